"""What the LabelMe and COCO readers both give: photos, each with its outlined objects."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np

from cresceptron.arrays import Image, Points
from cresceptron.errors import CresceptronError
from cresceptron.formats.photos import Photo
from cresceptron.formats.reading import FARTHEST, MALFORMED, cause, is_file
from cresceptron.geometry import Box, Outline


@dataclass(frozen=True, eq=False)
class Shape:
    """One annotated object."""

    label: str
    outline: Outline
    box: Box
    traced: bool = True
    """False if only a box was drawn."""
    crowd: bool = False
    """COCO's mark for a region of many objects."""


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

    def read(self) -> Image:
        if not self.embedded and not is_file(self.photo.path):
            raise CresceptronError(f"{self.file}: its photo {self.photo.name} is missing")
        image = (self.embedded or self.photo.read)()
        height, width = image.shape[:2]
        if self.size and self.size != (width, height):
            raise CresceptronError(
                f"{self.file} was drawn on {self.size[0]} × {self.size[1]} pixels, but {self.photo.name} is "
                f"{width} × {height}: it has been resized or turned since"
            )
        return image


@contextmanager
def parsing(what: object) -> Iterator[None]:
    """Report a value of the wrong shape inside the block as a fault of `what`."""
    try:
        yield
    except (*MALFORMED, CresceptronError) as error:
        raise CresceptronError(f"{what}: {cause(error)}") from error


def find_photo(written: str, folders: Sequence[Path]) -> Photo:
    """The photo that an annotation names, which may have been on another machine when it was written."""
    relative = Path(PureWindowsPath(written).as_posix())
    if "\0" in written or not relative.name:
        raise ValueError(f"{written!r} is not the name of a photo")
    places = [folder / name for name in (relative, relative.name) for folder in folders]
    photos = (Photo.from_key(str(place)) for place in places)
    return next((photo for photo in photos if is_file(photo.path)), Photo(places[0]))


def as_label(value: object) -> str:
    """Labels that look the same are the same."""
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise ValueError("it has no label")
    return unicodedata.normalize("NFC", str(value).strip())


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


def rectangle(corners: Points) -> Points:
    (left, top), (right, bottom) = corners.min(0), corners.max(0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def enclosing(rings: Sequence[Points]) -> Outline:
    """An outline of the rings that have an inside. A figure of eight has one, though its area sums to 0."""
    hulls = ((ring, cv2.convexHull(ring.astype(np.float32))) for ring in rings if len(ring) >= 3)
    return Outline(tuple(ring for ring, hull in hulls if cv2.contourArea(hull) > 0.1))
