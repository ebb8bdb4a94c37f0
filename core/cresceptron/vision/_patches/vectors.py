"""The input planes: a unit vector for each patch of a picture."""

from functools import cache
from importlib.resources import files
from threading import Lock
from typing import NamedTuple

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array
from cresceptron._support.memo import remembered
from cresceptron._support.progress import Progress, silent
from cresceptron.network.retina import Retina
from cresceptron.pretrained._dino import grid_over, patch_vectors

FILE = files(__package__) / "natural.npz"

USUAL, FINER = 32, (48, 64, 96, 128, 160)
"""Patches along a photo's longer side. Chosen: the last takes seconds, and 30 MB."""

SQUARE = 28
"""In place of the usual number, for a square photo. It then has as many patches as one of 4 by 3."""

SPAN = 3
"""The patches across the smallest class's examples that a finer grid is chosen to give.

Chosen: fewer blur.
"""

FINEST = 7
"""The fewest of the photo's pixels across a patch.

Chosen: enlarging it further shows the model nothing new.
"""

_reading = Lock()
"""A search waits for the thread that is preparing its photo, and does not repeat the work."""


class Grid(NamedTuple):
    to_photo: Affine
    """From patches to pixels."""
    vectors: Array
    """(rows, columns, LENGTH)."""

    @property
    def pixel(self) -> float:
        """The photo's pixels across one patch."""
        return float(self.to_photo[0, 0])


@cache
def natural() -> dict[str, Array]:
    """The `mean` patch of ordinary photos, and their typical `patches`.

    `resources/make/patches.py` finds them.
    """
    with FILE.open("rb") as file:
        return {name: array.astype(np.float32) for name, array in np.load(file).items()}


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def read(retina: Retina, to_photo: Affine, rows: int, columns: int, progress: Progress = silent) -> Array:
    return unit(patch_vectors(retina, to_photo, rows, columns, progress) - natural()["mean"])


@remembered
def _smallest(state: State) -> float:
    sizes = (
        [state.examples[n].size for n in members] for (_, no), members in state.members.items() if not no
    )
    return float(min(map(np.median, sizes), default=np.inf))


def grids_of(state: State, retina: Retina, progress: Progress = silent) -> list[Grid]:
    """The photo's patches, fine enough for the smallest class.

    If that is very fine, the usual grid follows.
    """
    side = max(retina.width, retina.height)
    fine = min((USUAL, *FINER), key=lambda across: abs(across - SPAN * side / _smallest(state)))
    if fine == USUAL and min(retina.width, retina.height) > 0.9 * side:
        fine = SQUARE
    fine = min(fine, max(side // (8 * FINEST) * 8, USUAL // 2))
    with _reading:
        return [
            _grid(retina, across, progress=progress) for across in (fine, USUAL)[: 1 + (fine >= 2 * USUAL)]
        ]


@remembered
def _grid(retina: Retina, across: int, *, progress: Progress) -> Grid:
    to_photo, rows, columns = grid_over(retina, across)
    return Grid(to_photo, read(retina, to_photo, rows, columns, progress))
