"""Writing the objects found in many photos to every output that was asked for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np

from cresceptron._codecs.coco import coco_writer
from cresceptron._codecs.contact_sheet import sheet_writer
from cresceptron._codecs.counts import counts_writer
from cresceptron._codecs.export_folder import ExportFolder, route
from cresceptron._codecs.film import film_writer
from cresceptron._codecs.labelme import labelme_file
from cresceptron._codecs.masks import mask_file
from cresceptron._codecs.measures import Measurement, measure, measures, rounded
from cresceptron._codecs.mot import mot_writer
from cresceptron._codecs.overlays import overlay, overlay_file
from cresceptron._codecs.spreadsheet import csv_writer
from cresceptron._codecs.yolo_folder import YoloFolder
from cresceptron._files.reading import cause
from cresceptron._results.counting import Scale
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.photos import Photo
from cresceptron.tracking import Line

_MEASURED = (
    *("object_area", "perimeter", "length", "object_width", "equivalent_diameter", "mean_intensity", "unit"),
)
"""The fields of a `Measurement`. `area` and `width` are the names of other columns, in pixels."""

CSV_COLUMNS = (
    *("photo", "label", "confidence", "x", "y", "angle", "scale", "area", "pose", "light", "tilt"),
    *("mirrored", "left", "top", "width", "height", "number", "review"),
    *_MEASURED,
    *("track", "seconds"),
)


@dataclass(frozen=True)
class Outputs:
    """Where results go: files for the whole run, and folders with a file for each photo."""

    coco: Path | None = None
    csv: Path | None = None
    labelme: Path | None = None
    masks: Path | None = None
    overlays: Path | None = None
    overwrite: bool = False
    """Whether to replace files that we did not write, or that were edited since."""
    counts: Path | None = None
    yolo: Path | None = None
    yolo_boxes: bool = False
    """Whether the YOLO files hold boxes, and not outlines."""
    mot: Path | None = None
    video: Path | None = None
    """This and `mot` are for the frames of one video."""
    line: Line | None = None
    """If given, `counts` also holds the tracks that cross it."""
    sheet: Path | None = None
    """A contact sheet of the objects, as a PNG."""

    def __bool__(self) -> bool:
        return any(isinstance(value, str | PathLike) for value in vars(self).values())


class Exporter:
    """Leaving its block in any way completes the whole run's files with the photos added so far.

    If there are none, the files that were there stay.
    """

    def __init__(
        self,
        outputs: Outputs,
        labels: Iterable[str],
        colors: Mapping[str, str] | None = None,
        scale: Scale | None = None,
    ) -> None:
        self._outputs, self._colors, self._scale = outputs, colors, scale
        self._labels = list(labels)
        self._whole = False
        """Whether the files hold at least one photo, and no half of one."""

    def __enter__(self) -> Self:
        outputs = self._outputs
        files = [
            Path(file).resolve()
            for file in (outputs.coco, outputs.csv, outputs.counts, outputs.mot, outputs.sheet)
            if file
        ]
        if twice := next((file for file in files if files.count(file) > 1), None):
            raise CresceptronError(f"{twice} cannot be both of two outputs")
        endings = {".json": outputs.labelme, "_mask.png": outputs.masks, "_overlay.jpg": outputs.overlays}
        self._files: list[ExitStack] = []
        try:
            self._add_coco = outputs.coco and self._open(
                coco_writer(Path(outputs.coco), self._labels, outputs.overwrite)
            )
            self._add_row = outputs.csv and self._open(
                csv_writer(Path(outputs.csv), CSV_COLUMNS, outputs.overwrite)
            )
            self._add_counts = outputs.counts and self._open(
                counts_writer(Path(outputs.counts), self._labels, outputs.overwrite, outputs.line)
            )
            self._add_tracks = outputs.mot and self._open(mot_writer(Path(outputs.mot), outputs.overwrite))
            self._add_cells = outputs.sheet and self._open(
                sheet_writer(Path(outputs.sheet), outputs.overwrite)
            )
            self._add_picture = outputs.video and self._open(film_writer(Path(outputs.video)))
            self._yolo = outputs.yolo and YoloFolder(
                Path(outputs.yolo), self._labels, outputs.yolo_boxes, outputs.overwrite
            )
            self._folders = {
                ending: ExportFolder(Path(root), outputs.overwrite)
                for ending, root in endings.items()
                if root
            }
        except BaseException:
            self._discard()
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if not self._whole:
            self._discard()
            return
        problems = []
        for file in self._files:  # One that fails must not cost the others.
            try:
                file.close()
            except CresceptronError as problem:
                problems.append(str(problem))
        if problems:
            raise CresceptronError("; ".join(problems))

    def _open[T](self, writer: AbstractContextManager[T]) -> T:
        self._files.append(file := ExitStack())
        return file.enter_context(writer)

    def _discard(self) -> None:
        for file in self._files:
            file.__exit__(GeneratorExit, GeneratorExit(), None)

    def add(self, photo: Photo, image: Image, findings: Sequence[Finding]) -> list[CresceptronError]:
        """Write one photo's results. Returns an error for each of its own files that was not written."""
        height, width = image.shape[:2]
        problems = []
        try:
            measured = self._measure(photo, image, findings) if self._add_row else []
            seconds = photo.seconds if self._add_row or self._add_picture else None
        except CresceptronError as error:  # The file has gone since it was read.
            return [error]
        self._whole = False
        if self._add_counts:
            self._add_counts(photo, findings)
        if self._add_coco:
            self._add_coco(photo, height, width, findings)
        if self._add_row:
            for number, finding in enumerate(findings, 1):
                self._add_row(_row(photo, number, finding, measured[number - 1], seconds))
        if self._add_tracks:
            self._add_tracks(photo.frame or 0, findings)
        if self._add_cells:
            self._add_cells(photo.name, image, findings)
        if self._add_picture:
            self._add_picture(np.asarray(overlay(image, findings, self._labels, self._colors)), seconds or 0)
        self._whole = True

        try:
            if self._yolo:
                self._yolo.add(photo, image, findings)
        except CresceptronError as error:
            problems.append(error)
        for ending, folder in self._folders.items():
            name = folder.name_for(photo, ending)
            try:
                folder.write(name, photo, self._content(folder.root / name, ending, photo, image, findings))
            except CresceptronError as error:
                problems.append(error)
        return problems

    def _measure(self, photo: Photo, image: Image, findings: Sequence[Finding]) -> list[Measurement]:
        if not findings:
            return []
        samples, scale = photo.samples(image), self._scale or photo.scale()
        return [measure(finding.outline, samples, scale) for finding in findings]

    def _content(
        self, path: Path, ending: str, photo: Photo, image: Image, findings: Sequence[Finding]
    ) -> bytes:
        try:
            if ending == ".json":
                return labelme_file(route(path.parent, photo), photo, image, findings)
            if ending == "_mask.png":
                return mask_file(findings, *image.shape[:2])
            return overlay_file(image, findings, self._labels, self._colors)
        except (CresceptronError, MemoryError, OSError, ValueError) as error:
            raise CresceptronError(f"cannot write {path}: {cause(error)}") from error


def _row(
    photo: Photo, number: int, finding: Finding, measured: Measurement, seconds: float | None
) -> list[object]:
    cells = {
        "photo": photo.name,
        "label": finding.label,
        "confidence": rounded(finding.confidence, 4),
        "number": number,
        "seconds": seconds and rounded(seconds, 4),
        **dict(zip(("left", "top", "width", "height"), map(rounded, finding.box))),
        **measures(finding),
        **dict(zip(_MEASURED, map(_cell, measured))),
    }
    return [cells.get(column) for column in CSV_COLUMNS]


def _cell(value: object) -> object:
    """Six figures, since a unit may make a size very small or very large."""
    if not isinstance(value, float):
        return value
    return None if math.isnan(value) else float(f"{value:.6g}")
