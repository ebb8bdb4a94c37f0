"""YOLO's text files, one a photo: a line for each object, with places as shares of the photo's sides."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from cresceptron._codecs.annotations import Annotated, Shape, as_label, missing_photo, parsing
from cresceptron._codecs.photo_finder import PhotoFinder
from cresceptron._codecs.polygons import enclosing, rectangle
from cresceptron._files.reading import is_file, read_text
from cresceptron._support.arrays import Points
from cresceptron.formats.images import read_size
from cresceptron.formats.photos import Photo

CLASS_LISTS = ("classes.txt", "obj.names", "classes.names", "data.yaml", "dataset.yaml", "data.yml")

_LEVELS_UP = 3
"""`data.yaml` lies two folders above `labels/train/a.txt`."""

_OVERHANG = 0.5
"""A place may lie this far off the photo. One that is farther is in pixels."""


@dataclass(frozen=True)
class _Classes:
    file: Path | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    keypoints: bool = False
    """Whether the numbers after a box are a pose's keypoints, which would pass for a polygon."""


class YoloReader:
    """It reads each list of classes only once, so make one for each dataset."""

    def __init__(self, finder: PhotoFinder) -> None:
        self._finder = finder
        self._classes_near = cache(_classes_near)
        self.unnamed = False
        """Whether any object was read that has only a number for its label."""

    def claims(self, file: Path) -> bool:
        """Whether a text file that was found in a folder is meant as labels, not as a list or a note."""
        if file.name in CLASS_LISTS:
            return False
        try:
            return "labels" in file.absolute().parts[-3:-1] or bool(self._photo(file))
        except ValueError:  # It is named like two photos.
            return True

    def read(self, file: Path) -> Annotated:
        lines = [(n, line.split()) for n, line in enumerate(read_text(file).splitlines(), 1) if line.strip()]
        classes = self._classes_near(file.absolute().parent)
        with parsing(file):
            rows = [_row(number, words, classes) for number, words in lines]
            photo = self._photo(file)
        if photo is None:
            raise missing_photo(file, f"{file.stem}.*")
        size = read_size(photo.path)
        drawn = [(label, enclosing([polygon * size]), traced) for label, polygon, traced in rows]
        shapes = [
            Shape(label, outline, outline.box, traced) for label, outline, traced in drawn if outline.parts
        ]
        self.unnamed |= bool(shapes) and not classes.file
        return Annotated(file, photo, shapes, len(rows) - len(shapes), size)

    def _photo(self, file: Path) -> Photo | None:
        """Beside the file, or in the same place under `images` as the file has under `labels`."""
        here = file.absolute().parent
        mirrors = [
            up.with_name("images") / here.relative_to(up)
            for up in (here, *here.parents)
            if up.name == "labels"
        ]
        given = [self._finder.photos] if self._finder.photos else []
        return self._finder.namesake(file, [*given, here, *mirrors, here.parent / "images"])


def _row(number: int, words: list[str], classes: _Classes) -> tuple[str, Points, bool]:
    """A line's label, its polygon, and whether that is more than a box. A last, odd number is a score."""
    with parsing(f"line {number}"):
        try:
            index, *places = map(float, words)
        except ValueError:
            index, places = math.nan, []
        if not (index.is_integer() and index >= 0 and len(places) >= 4):
            raise ValueError("it is not a class's number followed by a box or a polygon, as YOLO's lines are")
        count = 4 if classes.keypoints else len(places) // 2 * 2
        points = np.reshape(places[:count], (-1, 2))
        if not (np.abs(points - 0.5) <= 0.5 + _OVERHANG).all():
            raise ValueError("its places are not shares of the photo's sides, from 0 to 1")
        if classes.file and int(index) not in classes.names:
            raise ValueError(f"{classes.file} names no class {index:.0f}")
        label = as_label(classes.names.get(int(index), int(index)))
    if count > 4:
        return label, points, True
    return label, rectangle(np.array([points[0] - points[1] / 2, points[0] + points[1] / 2])), False


def _classes_near(folder: Path) -> _Classes:
    lists = (place / name for place in [folder, *folder.parents][:_LEVELS_UP] for name in CLASS_LISTS)
    file = next(filter(is_file, lists), None)
    return read_classes(file) if file else _Classes()


def read_classes(file: Path) -> _Classes:
    text = read_text(file)
    if file.suffix not in (".yaml", ".yml"):
        return _Classes(file, dict(enumerate(text.rstrip().splitlines())))
    import yaml

    with parsing(file):
        try:
            data = yaml.load(text, yaml.BaseLoader)  # This makes only text, so `no` and `007` stay labels.
        except yaml.YAMLError as error:
            raise ValueError(f"it is not valid YAML: {error}") from error
        if isinstance(names := data["names"], str):
            raise ValueError("its names are not a list")
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        return _Classes(file, {int(index): name for index, name in numbered}, "kpt_shape" in data)
