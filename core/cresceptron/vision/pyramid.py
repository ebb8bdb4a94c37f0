"""A photo's cells at every size, cut into the square tiles that the screen correlates."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Array
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.network.natural import statistics
from cresceptron.network.retina import Retina
from cresceptron.vision.templates import CELL, PLANES, SIDE, cells, tints

TILE = 24
"""Cells to a tile's side."""

STEP = TILE - SIDE + 1
"""The places along a tile at which a template fits, and so the cells from one tile to the next."""

OVERHANG = 3
"""The cells by which a template may hang over the photo's edge."""

SHEET = 6
"""The most tiles along a sheet's side."""


@dataclass(frozen=True)
class Sheet:
    """Neighboring tiles of one size, which are made together."""

    pixel: float
    """The photo's pixels to one of this size."""
    lefts: range
    tops: range
    """Where the tiles start, in cells from the photo's corner."""

    def __len__(self) -> int:
        return len(self.lefts) * len(self.tops)


def sheets(
    retina: Retina, finest: float, coarsest: float, point: tuple[float, float] | None
) -> Iterator[Sheet]:
    """Cover the photo, or the windows that hold a `point`, at every `Sheet.pixel` in a range.

    Sizes form one fixed series and tiles one fixed grid, so a click meets the peaks that a full search does.
    """
    first, last = (round(math.log(1 / pixel, SIZE_RATIO)) for pixel in (finest, coarsest))
    for step in range(first, last + 1):
        pixel, starts = SIZE_RATIO**-step, []
        for axis, extent in enumerate((retina.width, retina.height)):
            tiles = range(-OVERHANG, math.ceil(extent / (pixel * CELL)) + OVERHANG - SIDE + 1, STEP)
            if point is not None:
                cell = math.floor(point[axis] / (pixel * CELL)) + OVERHANG
                tiles = tiles[max((cell - SIDE - 1) // STEP, 0) : max((cell + 2) // STEP + 1, 0)]
            starts.append([tiles[n : n + SHEET] for n in range(0, len(tiles), SHEET)])
        yield from (Sheet(pixel, lefts, tops) for lefts in starts[0] for tops in starts[1])


def tiles_of(retina: Retina, sheet: Sheet) -> tuple[Array, Array]:
    """The tiles, and the left, top and pixel of each.

    A tile holds the cells' edges less the natural mean, then their tints. Off the photo it is zero.
    """
    x, y, cell = sheet.lefts[0], sheet.tops[0], sheet.pixel * CELL
    grid = np.zeros((PLANES + 2, sheet.tops[-1] + TILE - y, sheet.lefts[-1] + TILE - x), np.float32)
    left, right = max(x, 0), min(x + grid.shape[2], math.ceil(retina.width / cell))
    top, bottom = max(y, 0), min(y + grid.shape[1], math.ceil(retina.height / cell))
    if right - left > 1 and bottom - top > 1:
        to_photo = scaling(sheet.pixel, left * cell, top * cell)
        picture = retina.view(to_photo, (right - left) * CELL, (bottom - top) * CELL)
        covered = grid[:, top - y : bottom - y, left - x : right - x]
        np.subtract(cells(picture), statistics()["cell_mean"][:, None, None], out=covered[:PLANES])
        covered[PLANES:] = tints(picture)
    tiles = sliding_window_view(grid, (TILE, TILE), (1, 2))[:, ::STEP, ::STEP].transpose(1, 2, 0, 3, 4)
    places = np.array([(left, top, sheet.pixel) for top in sheet.tops for left in sheet.lefts])
    return np.ascontiguousarray(tiles).reshape(-1, PLANES + 2, TILE, TILE), places
