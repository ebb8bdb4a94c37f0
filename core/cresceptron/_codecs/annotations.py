"""What every reader of annotations gives: photos, each with its outlined objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cresceptron._files.reading import MALFORMED, cause, is_file
from cresceptron._support.arrays import Image, Points
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron.formats.photos import Photo
from cresceptron.geometry import FARTHEST, Box, Outline


@dataclass(frozen=True, eq=False)
class Shape:
    """One annotated object."""

    label: str
    outline: Outline
    box: Box
    traced: bool = True
    """False if only a box was drawn."""
    crowd: bool = False
    """A region that is not scored: COCO's crowd of many objects, or what VOC calls difficult."""


@dataclass(frozen=True)
class Annotated:
    """One photo's annotations. The photo is not read until it is asked for."""

    file: Path
    photo: Photo
    shapes: Sequence[Shape]
    skipped: int
    """How many more shapes there were that enclose nothing."""
    size: tuple[int, int] | None
    """The width and height that the file says the photo has."""
    embedded: Callable[[], Image] | None = None

    @property
    def objects(self) -> list[Shape]:
        """Some tools mark every mask as a crowd. A true crowd stands beside single objects of its kind."""
        single = {shape.label for shape in self.shapes if not shape.crowd}
        return [shape for shape in self.shapes if not (shape.crowd and shape.label in single)]

    def read(self) -> Image:
        if not self.embedded and not is_file(self.photo.path):
            raise missing_photo(self.file, self.photo.name)
        image = (self.embedded or self.photo.read)()
        height, width = image.shape[:2]
        if self.size and self.size != (width, height):
            raise CresceptronError(
                f"{self.file} was drawn on {self.size[0]} × {self.size[1]} pixels, but {self.photo.name} is "
                f"{width} × {height}: it has been resized or turned since"
            )
        return image


def missing_photo(file: Path, name: str) -> CresceptronError:
    return CresceptronError(f"{file}: its photo {name} is missing; give the photos' folder as --photos")


@contextmanager
def parsing(what: object) -> Iterator[None]:
    """Report a value of the wrong shape inside the block as a fault of `what`."""
    try:
        yield
    except (*MALFORMED, CresceptronError) as error:
        raise CresceptronError(f"{what}: {cause(error)}") from error


def as_label(value: object) -> str:
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise ValueError("it has no label")
    return normalize_label(str(value))


def as_points(value: object) -> Points:
    """From a list of (x, y) pairs, or a flat list of x, y, x, y."""
    try:
        points = np.array(value, float)
        if points.ndim == 1 or (points.ndim == 2 and points.shape[1] == 2):
            points = points.reshape(-1, 2)
            if (np.abs(points) < FARTHEST).all():
                return points
    except MALFORMED:
        pass
    raise ValueError("its points are not pairs of numbers on a photo")


def as_size(width: float | str | None, height: float | str | None) -> tuple[int, int] | None:
    """Some tools write 0 or -1 for a size that they do not know."""
    size = int(float(width or 0)), int(float(height or 0))
    return size if min(size) > 0 else None
