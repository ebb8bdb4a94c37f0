"""The small square of a photo's colors on which an outline is measured."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron._support.kernels import brief_kernel, float32, int64, kernel, uint64
from cresceptron.network.edges import smooth
from cresceptron.network.retina import Octaves, octave_of
from cresceptron.vision._outlines.sampling import color_at, is_inside

SIDE = 40
"""In pixels. Chosen: the object is about half as fine as in the fovea."""

MARGIN = 1.25
"""The patch's side, in the outline's."""


class Patch(NamedTuple):
    """Each picture is (SIDE, SIDE)."""

    frame: Array
    """Its left and top on the photo, and the photo's pixels to one of its own."""
    colors: Array
    """Three pictures: the opponent colors, in and near the outline."""
    mask: Array
    """Booleans: what is in the outline and on the photo."""
    depth: Array
    """The inside of the outline, blurred."""
    weights: Array
    """Two pictures: how much a pixel counts for the object, and for the ground just outside it."""


@kernel
def patch_of(octaves: Octaves, ring: Points) -> Patch:
    frame = _frame(ring, octaves[0].shape[1], octaves[0].shape[0])
    image, zoom = octave_of(octaves, frame[2])
    inside, depth = np.zeros((SIDE, SIDE), np.float32), np.empty((1, SIDE, SIDE), np.float32)
    fill(inside, ring, frame, 1.0)
    for row in range(SIDE):
        for column in range(SIDE):
            depth[0, row, column] = inside[row, column]
    smooth(depth, int64(6))
    colors, weights = np.zeros((3, SIDE, SIDE), np.float32), np.zeros((2, SIDE, SIDE), np.float32)
    mask = np.zeros((SIDE, SIDE), np.bool_)
    for row in range(SIDE):
        for column in range(SIDE):
            near = depth[0, row, column]
            if near < 0.01:
                continue
            x, y = zoom * (frame[0] + (column + 0.5) * frame[2]), zoom * (frame[1] + (row + 0.5) * frame[2])
            colors[0, row, column], colors[1, row, column], colors[2, row, column] = color_at(image, x, y)
            if not is_inside(image, x, y, 0.0):
                continue
            if inside[row, column] > 0:
                mask[row, column], weights[0, row, column] = True, near * near  # The rim is partly ground.
            elif near <= 0.3:
                weights[1, row, column] = 1
    return Patch(frame, colors, mask, depth[0], weights)


@brief_kernel
def place_of(frame: Array) -> tuple[float, float, float]:
    """The x and y of the middle of the outline in a frame, and its size."""
    return frame[0] + SIDE / 2 * frame[2], frame[1] + SIDE / 2 * frame[2], SIDE / MARGIN * frame[2]


@brief_kernel
def _frame(ring: Points, width: int, height: int) -> Array:
    left, top, right, bottom = 1e9, 1e9, 0.0, 0.0
    for n in range(len(ring)):
        x, y = min(max(ring[n, 0], 0), width), min(max(ring[n, 1], 0), height)
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    side, frame = MARGIN * max(right - left, bottom - top, 2), np.empty(3)
    frame[0], frame[1], frame[2] = (left + right - side) / 2, (top + bottom - side) / 2, side / SIDE
    return frame


@kernel
def fill(sums: Array, ring: Points, frame: Array, weight: float) -> None:
    """Add a weight to each of the (rows, columns) `sums` that a ring winds round. See `Patch.frame`."""
    left, right = _reach(ring[:, 0], frame[0], frame[2], sums.shape[1])
    top, bottom = _reach(ring[:, 1], frame[1], frame[2], sums.shape[0])
    winding = np.zeros((bottom - top, right - left + 1), np.int8)
    for n in range(len(ring)):
        x0, y0 = (ring[n - 1, 0] - frame[0]) / frame[2], (ring[n - 1, 1] - frame[1]) / frame[2]
        x1, y1 = (ring[n, 0] - frame[0]) / frame[2], (ring[n, 1] - frame[1]) / frame[2]
        for row in range(max(math.ceil(min(y0, y1) - 0.5), top), min(math.ceil(max(y0, y1) - 0.5), bottom)):
            x = x0 + (row + 0.5 - y0) / (y1 - y0) * (x1 - x0)
            winding[row - top, min(max(math.ceil(x - 0.5), left), right) - left] += 1 if y1 > y0 else -1
    for row in range(uint64(bottom - top)):
        turns, line = 0, sums[uint64(top) + row, left:right]
        for column in range(uint64(right - left)):
            turns += winding[row, column]
            line[column] += float32(weight) if turns else float32(0)


@kernel
def _reach(places: Array, start: float, pixel: float, count: int) -> tuple[int, int]:
    """The first pixel along one axis that some places may cover, and the one after the last."""
    low = high = places[0]
    for place in places:
        low, high = min(low, place), max(high, place)
    first = min(max(math.floor((low - start) / pixel), 0), count)
    return first, min(max(math.ceil((high - start) / pixel), first), count)
