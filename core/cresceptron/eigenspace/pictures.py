"""Picture files on their way to an eigenspace."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from cresceptron.arrays import Array
from cresceptron.eigenspace.segmentation import reduced
from cresceptron.errors import CresceptronError
from cresceptron.formats.images import read_layers
from cresceptron.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

_THREADS = 2
_CHUNK = 8


def read_picture(source: Path | bytes, name: str = "") -> Array:
    """RGB bytes, or RGBA if any of the picture is transparent."""
    color, alpha = read_layers(source, name)
    return color if alpha is None or alpha.min() == 255 else np.dstack([color, alpha])


def read_reduced(source: Path | bytes, cropped: bool, name: str = "") -> Array:
    return reduced(read_picture(source, name), cropped)


def to_png(picture: Array) -> bytes:
    order = cv2.COLOR_RGBA2BGRA if picture.shape[2] == 4 else cv2.COLOR_RGB2BGR
    return cv2.imencode(".png", cv2.cvtColor(picture, order))[1].tobytes()


def each(
    work: Callable[[T], R], items: Sequence[T], progress: Progress, doing: str
) -> Iterator[R | CresceptronError]:
    """Each item's result or error, in order, from a few threads."""

    def attempt(item: T) -> R | CresceptronError:
        try:
            return work(item)
        except CresceptronError as error:
            return error

    def chunk(start: int) -> list[R | CresceptronError]:
        return [attempt(item) for item in items[start : start + _CHUNK]]

    pool, starts = ThreadPoolExecutor(_THREADS), range(0, len(items), _CHUNK)
    try:
        for start, results in zip(starts, pool.map(chunk, starts)):
            progress(start, len(items), doing)
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)
