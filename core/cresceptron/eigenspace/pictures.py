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
_AHEAD = 64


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
    """Each item's result or error, in order, from a few threads. No thread runs while the caller does."""

    def attempt(item: T) -> R | CresceptronError:
        try:
            return work(item)
        except CresceptronError as error:
            return error

    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(items), _AHEAD):
            results = []
            for done, result in enumerate(pool.map(attempt, items[start : start + _AHEAD]), start):
                progress(done, len(items), doing)
                results.append(result)
            yield from results
