"""From listed picture files to turntable objects."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import cv2
import numpy as np

from cresceptron._files.folders import natural_key
from cresceptron._files.reading import check_bytes, opened
from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted, listed
from cresceptron.eigenspace.backdrops import Backdrop, grab, is_box
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.pictures import cut_named, each, read_picture, read_reduced, read_shot, to_png
from cresceptron.eigenspace.plain import is_plain
from cresceptron.eigenspace.segmentation import Cutter, reduced
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Shot, View
from cresceptron.formats.images import read_image
from cresceptron.geometry import Outline, scaling

BackdropLike = str | PathLike[str] | Array | Outline | Cutter | None
"""A picture of the backdrop alone, an outline or a box round the object in the first view, or a `Cutter`."""

MOST_VIEWS = 50_000
"""Chosen to bound memory, as is `_LARGEST_FILE`."""

_LARGEST_FILE = 2**30

_SAMPLED = 12
"""Chosen for speed: the backdrop behind an outline is pieced together from this many views."""

_KEPT_WHOLE = 64 * 1024
"""Chosen: a file of up to this many bytes is stored as it is, since a PNG of its object is no smaller."""


class ViewReader:
    """Reads views and cuts them out in one way. It keeps them, so that a correction reads nothing again."""

    def __init__(self, cropped: bool = False, cutter: Cutter | None = None) -> None:
        if cropped and cutter:
            raise CresceptronError("views that are already cropped have no backdrop to be cut from")
        self.cropped, self.cutter = cropped, cutter
        self._read: dict[tuple[Path, int | None, Outline | None], tuple[bytes, Array]] = {}

    def read(self, shot: Shot) -> tuple[bytes, Array]:
        """The picture to keep, and its normalized form."""
        if (key := (shot.path, shot.frame, shot.outline)) not in self._read:
            self._read[key] = self._cut(shot)
        return self._read[key]

    def _cut(self, shot: Shot) -> tuple[bytes, Array]:
        data = None
        if shot.frame is None:
            with opened(shot.path) as file:
                check_bytes(shot.path, shot.path.stat().st_size, _LARGEST_FILE)
                data = file.read()
        picture = read_shot(shot) if data is None else read_picture(data, str(shot.path))
        if cutter := (partial(_drawn, shot.outline, len(picture)) if shot.outline else self.cutter):
            data, picture = None, cut_named(cutter, picture, shot.name)
        picture = reduced(picture, self.cropped)
        normalized = normalize(picture, self.cropped)
        if not normalized.any():
            hint = "" if self.cropped or cutter else ": if the views have none, build them as cropped"
            raise CresceptronError(f"{shot.name} shows only a backdrop" + hint)
        return data if data and len(data) <= _KEPT_WHOLE else to_png(picture), normalized

    def turntables(self, shots: Sequence[Shot], progress: Progress = silent) -> list[Turntable]:
        """Duplicate, unreadable or too few views raise, with their names."""
        if len(shots) > MOST_VIEWS:
            raise CresceptronError(f"there are {len(shots):,} views; the limit is {MOST_VIEWS:,} at a time")
        if nameless := [shot.file for shot in shots if not shot.object]:
            raise CresceptronError(f"no object is named for {listed(nameless)}")
        by_object, by_path = defaultdict(list), defaultdict(list)
        for shot in shots:
            by_object[shot.object].append(shot)
            by_path[shot.path, shot.frame].append(shot.file)
        layouts = {
            name: Layout.of(name, [View(b"", shot.angles, shot.file) for shot in own])
            for name, own in by_object.items()
        }
        if repeated := [files[0] for files in by_path.values() if len(files) > 1]:
            raise CresceptronError(
                f"a picture is one view, but these are listed more than once: {listed(repeated)}"
            )
        results = each(self.read, shots, progress, "Reading the views")
        if problems := [result for result in results if isinstance(result, CresceptronError)]:
            raise CresceptronError(listed(problems, "; ", most=3))
        turntables, rig = [], uuid.uuid4().hex
        backdrop = self.cutter if isinstance(self.cutter, Backdrop) else None
        for name in sorted(by_object, key=natural_key):
            own = by_object[name]
            views = tuple(View(self.read(shot)[0], shot.angles, shot.file) for shot in own)
            normalized = np.stack([self.read(shot)[1] for shot in own])
            made = Turntable(uuid.uuid4().hex, name, views, layouts[name], self.cropped, normalized)
            turntables.append(replace(made, rig=rig, backdrop=backdrop))
        return turntables


def read_turntables(
    shots: Sequence[Shot], cropped: bool = False, progress: Progress = silent, cutter: Cutter | None = None
) -> list[Turntable]:
    """Read and normalize every view. With no `cutter`, the backdrop is plain."""
    return ViewReader(cropped, cutter).turntables(shots, progress)


def cutter_for(
    backdrop: BackdropLike, shots: Sequence[Shot] = (), progress: Progress = silent
) -> Cutter | None:
    """The way to cut these views out, from what the user has said about their backdrop."""
    if isinstance(backdrop, Outline):
        if not shots:
            raise CresceptronError("an outline is for building; a query takes a picture of the backdrop")
        sample = shots[:: 1 + (len(shots) - 1) // _SAMPLED]
        return Backdrop.behind(
            backdrop, [np.ascontiguousarray(read_shot(s)[..., :3]) for s in sample], progress
        )
    if isinstance(backdrop, str | PathLike):
        return Backdrop.of(read_image(Path(backdrop)))
    return Backdrop.of(backdrop) if isinstance(backdrop, np.ndarray) else backdrop


def outline_through(points: Sequence[tuple[float, float]]) -> Outline:
    """A polygon or, from two points, the box that has them as opposite corners."""
    (left, top), (right, bottom) = points[0], points[-1]
    return Outline.of(
        points if len(points) > 2 else [(left, top), (right, top), (right, bottom), (left, bottom)]
    )


def _drawn(outline: Outline, height: int, picture: Image) -> Array:
    """The mask of an outline that was drawn on the picture at that height. In a box, the object is found."""
    mask = outline.transformed(scaling(len(picture) / height)).mask(*picture.shape[:2])
    return grab(picture, mask) if is_box(outline) else mask


def describe(turntables: Sequence[Turntable]) -> list[str]:
    """What was understood, in a line for each set of objects that were photographed alike."""
    alike = defaultdict(list)
    for turntable in turntables:
        alike[counted(len(turntable.views), "view"), str(turntable.layout)].append(turntable.name)
    return [
        f"{listed(names)}: {views}{' each' * (len(names) > 1)}; {angles}"
        for (views, angles), names in alike.items()
    ]


def doubts(turntables: Sequence[Turntable]) -> list[str]:
    """What was tolerated, but the user should know."""
    notes = []
    if crowded := [turntable.name for turntable in turntables if _lacks_backdrop(turntable)]:
        notes.append(
            f"no plain backdrop shows round {listed(crowded)}: give a picture of the backdrop alone, "
            "or an outline; if there is no backdrop, build as cropped"
        )
    if ragged := [t.name for t in turntables if t.name not in crowded and _is_ragged(t)]:
        notes.append(
            f"the cut-out of {listed(ragged)} is in pieces, and poses may be wrong: "
            "use a backdrop that it stands out from, or give a picture of the backdrop alone"
        )
    for turntable in turntables:
        if missing := turntable.layout.missing:
            lacking = counted(len(missing), "view")
            notes.append(f"{turntable.name!r} lacks {lacking}, bridged over: {listed(missing, '; ')}")
    return notes


def _is_ragged(turntable: Turntable) -> bool:
    """Whether the mask of a typical view lies in several pieces, none of them nearly all of it."""
    shares = []
    for mask in turntable.normalized[:: 1 + len(turntable.views) // _SAMPLED, ..., 3]:
        areas = np.bincount(cv2.connectedComponents((mask > 127).view(np.uint8))[1].ravel(), minlength=2)[1:]
        shares.append(areas.max() / max(int(areas.sum()), 1))
    return bool(np.median(shares) < 0.8)


def _lacks_backdrop(turntable: Turntable) -> bool:
    """Whether a middle view, which was taken to have a plain backdrop, has none."""
    picture = read_reduced(turntable.views[len(turntable.views) // 2].picture, False)
    return not turntable.cropped and picture.shape[2] == 3 and not is_plain(picture)
