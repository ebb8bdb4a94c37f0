"""What the LabelMe and COCO readers both give: photos, each with its outlined objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np

from cresceptron._files.reading import MALFORMED, cause, is_file
from cresceptron._support.arrays import Image, Points
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron.examples import MOST_VERTICES
from cresceptron.formats.photos import Photo
from cresceptron.geometry import FARTHEST, Box, Outline, ring_area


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
    if not relative.name or len(relative.name) > 255 or min(written) < " ":
        raise ValueError(f"{written[:60]!r} is not the name of a photo")
    places = [folder / name for name in (relative, relative.name) for folder in folders]
    photos = (Photo.from_key(str(place)) for place in places)
    return next((photo for photo in photos if is_file(photo.path)), Photo(places[0]))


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


def rectangle(corners: Points) -> Points:
    (left, top), (right, bottom) = corners.min(0), corners.max(0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def enclosing(polygons: Sequence[Points]) -> Outline:
    """The outline that these polygons draw, without those that have no inside."""
    parts: list[Points] = []
    holes: list[Points] = []
    for polygon in polygons:
        loops = sorted(filter(_has_inside, _loops(polygon)), key=ring_area, reverse=True)
        parts += loops[:1]
        for loop in loops[1:]:
            border = loops[0].astype(np.float32)
            inside = all(cv2.pointPolygonTest(border, point, False) >= 0 for point in loop.tolist())
            (holes if inside else parts).append(loop)
    return Outline(tuple(parts), tuple(holes))


def _loops(polygon: Points) -> list[Points]:
    """Split a polygon wherever it returns to a vertex, as one does that walks in to draw a hole."""
    if len(polygon) > MOST_VERTICES:
        return [polygon]
    loops = []
    path: dict[tuple[float, ...], None] = {}
    for point in map(tuple, polygon.tolist()):
        if point in path:
            loop = [path.popitem()[0]]
            while loop[-1] != point:
                loop.append(path.popitem()[0])
            loops.append(np.array(loop[::-1]))
        path[point] = None
    return [*loops, np.array(list(path))]


def _has_inside(ring: Points) -> bool:
    """By its hull, since the two halves of a figure of eight have areas that cancel."""
    return len(ring) >= 3 and cv2.contourArea(cv2.convexHull(ring.astype(np.float32))) > 0.1
