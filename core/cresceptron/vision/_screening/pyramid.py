"""A photo's cells at every size. They are made when first wanted, and kept with the photo."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import float32, int64, kernel
from cresceptron._support.memo import remembered
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.network.edges import VIVID, directional_edges, normalize, opponent_colors
from cresceptron.network.natural import statistics
from cresceptron.network.retina import Retina

CELL = 4
"""Pixels to a cell's side."""

ORIENTATIONS = 6
PLANES = 2 * ORIENTATIONS

PAD = 8
"""Empty cells round a grid. Chosen: room for a template whose middle is just off the photo."""

LEVELS = 28
"""A grid holds its edges as bytes, with this many steps to 1. Chosen: rounding moves a score by 0.1."""

BLOCK = 128
"""Cells to the side of a block that is made at once. Chosen: a click in a huge photo needs only a few."""


@kernel
def cells(image: Image) -> Array:
    """(PLANES, rows, columns): the edges in each cell of a picture, as in HOG (Dalal and Triggs 2005)."""
    planes = directional_edges(image, int64(ORIENTATIONS), int64(CELL))
    normalize(planes, int64(ORIENTATIONS), 12.0, int64(0))
    return planes


def tints(image: Image) -> Array:
    """(2, rows, columns): each cell's color, as a place in the unit disk."""
    colors = opponent_colors(np.ascontiguousarray(image[CELL // 2 :: CELL, CELL // 2 :: CELL]))[1:]
    normalize(colors, 2, VIVID, 0)
    return colors


def pixel_of(step: int) -> float:
    """The photo's pixels to one of a grid. Sizes form the paper's series."""
    return SIZE_RATIO**-step


class Grid(NamedTuple):
    """The cells of one size, with `PAD` empty ones on every side."""

    edges: Array
    """(rows, columns, PLANES), less the natural mean, in `LEVELS`."""
    tints: Array
    """(rows, columns, 2)."""


@remembered
def grid_of(retina: Retina, step: int) -> Grid:
    """It is empty until `fill` is called for a block, and takes no memory until then."""
    cell = pixel_of(step) * CELL
    shape = [math.ceil(extent / cell) + 2 * PAD for extent in (retina.height, retina.width)]
    return Grid(np.zeros((*shape, PLANES), np.int8), np.zeros((*shape, 2), np.float32))


def blocks(retina: Retina, step: int, area: Array) -> list[tuple[int, int, int]]:
    """The step, left and top of each block that a window reaches from an area (left, top, right, bottom)."""
    rows, columns = (side - 2 * PAD for side in grid_of(retina, step).edges.shape[:2])
    left, top, right, bottom = (area / (pixel_of(step) * CELL)).tolist()
    return [
        (step, x, y)
        for y in range(max(int(top - PAD), 0) // BLOCK * BLOCK, min(int(bottom + PAD), rows), BLOCK)
        for x in range(max(int(left - PAD), 0) // BLOCK * BLOCK, min(int(right + PAD), columns), BLOCK)
    ]


@remembered
def fill(retina: Retina, step: int, left: int, top: int) -> None:
    """Make one block of a grid."""
    grid, pixel = grid_of(retina, step), pixel_of(step)
    part = np.s_[PAD + top : PAD + top + BLOCK, PAD + left : PAD + left + BLOCK]
    rows, columns = grid.edges[:-PAD, :-PAD][part].shape[:2]
    to_photo = scaling(pixel, (left - 1) * pixel * CELL, (top - 1) * pixel * CELL)
    picture = retina.view(to_photo, (columns + 2) * CELL, (rows + 2) * CELL)
    _store(cells(picture), tints(picture), statistics()["cell_mean"], *grid, PAD + left, PAD + top)


@kernel
def _store(
    edges: Array, colors: Array, mean: Array, to_edges: Array, to_tints: Array, x: int, y: int
) -> None:
    """Copy planes, without their outermost cells, into a grid's arrays from this column and row."""
    for row in range(edges.shape[1] - 2):
        for column in range(edges.shape[2] - 2):
            to, tint = to_edges[y + row, x + column], to_tints[y + row, x + column]
            for k in range(PLANES):
                to[k] = np.rint((edges[k, row + 1, column + 1] - mean[k]) * float32(LEVELS))
            for k in range(2):
                tint[k] = colors[k, row + 1, column + 1]
