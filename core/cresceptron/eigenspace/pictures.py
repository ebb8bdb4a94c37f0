"""Picture files on their way to an eigenspace."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.eigenspace.segmentation import Cutter, cut_with, reduced
from cresceptron.eigenspace.views import Shot
from cresceptron.formats.images import read_layers
from cresceptron.formats.photos import Photo

_CHUNK = 8
"""Chosen: a view is read so fast that a thread should take several at a time."""


def read_picture(source: Path | bytes, name: str = "") -> Array:
    """RGB bytes, or RGBA if any of the picture is transparent."""
    color, alpha = read_layers(source, name)
    return color if alpha is None or alpha.min() == 255 else np.dstack([color, alpha])


def read_shot(shot: Shot) -> Array:
    return read_picture(shot.path) if shot.frame is None else Photo(shot.path, shot.frame).read()


def read_reduced(source: Path | bytes, cropped: bool, name: str = "") -> Array:
    return reduced(read_picture(source, name), cropped)


def cut_named(cutter: Cutter, picture: Array, name: str) -> Array:
    """As `cut_with`, but an error names the picture."""
    try:
        return cut_with(cutter, picture)
    except CresceptronError as error:
        raise CresceptronError(f"cannot cut out {name}: {error}") from error


def to_png(picture: Array) -> bytes:
    order = cv2.COLOR_RGBA2BGRA if picture.shape[2] == 4 else cv2.COLOR_RGB2BGR
    return cv2.imencode(".png", cv2.cvtColor(picture, order))[1].tobytes()


def each[T, R](
    work: Callable[[T], R], items: Sequence[T], progress: Progress, doing: str
) -> Iterator[R | CresceptronError]:
    """Each item's result or error, in order, from a few threads."""

    def attempt(item: T) -> R | CresceptronError:
        try:
            return work(item)
        except CresceptronError as error:
            return error

    return in_parallel(attempt, items, progress, doing, _CHUNK)
