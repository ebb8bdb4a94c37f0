"""What a follower sees of a frame: a small grid of edge directions, brightness and color."""

import math

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Image
from cresceptron._support.kernels import kernel
from cresceptron.geometry import magnification, scaling, warp

CELLS, CELL = 24, 4
"""Chosen for speed: the grid has this many cells each way, of this many pixels."""

_DIRECTIONS = 12
"""Chosen: edges are sorted into this many directions round the circle, so that their polarity counts."""

_FAINT = 10.0
"""Chosen: edges are scaled to their surroundings, but not those fainter than this sum over a cell."""


class Frame:
    """A picture, with the halved copies that large objects are sampled from."""

    def __init__(self, image: Image) -> None:
        self.image, self._levels = image, [image]

    def features(self, place: Affine) -> Array:
        """(channels, CELLS, CELLS). `place` maps the grid, in cells from its middle, to the frame."""
        to_frame = place @ scaling(1 / CELL, -CELLS / 2, -CELLS / 2)
        level = max(math.floor(math.log2(magnification(to_frame)) + 0.3), 0)
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) > 3:
            self._levels.append(
                cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        level = min(level, len(self._levels) - 1)
        return _cells(warp(self._levels[level], scaling(0.5**level) @ to_frame, CELLS * CELL, CELLS * CELL))


@kernel
def _cells(patch: Array) -> Array:
    """Histograms of oriented gradients (Dalal and Triggs 2005), and then three channels of color."""
    side = CELLS * CELL
    gray = np.empty((side, side), np.float32)
    cells = np.zeros((_DIRECTIONS + 3, CELLS, CELLS), np.float32)
    for y in range(side):
        for x in range(side):
            red, green, blue = float(patch[y, x, 0]), float(patch[y, x, 1]), float(patch[y, x, 2])
            gray[y, x] = (red + 2 * green + blue) / 4
            cells[_DIRECTIONS, y // CELL, x // CELL] += gray[y, x]
            cells[_DIRECTIONS + 1, y // CELL, x // CELL] += red - green
            cells[_DIRECTIONS + 2, y // CELL, x // CELL] += (red + green) / 2 - blue
    sums = np.zeros((CELLS + 2, CELLS + 2, _DIRECTIONS + 1), np.float32)
    for y in range(1, side - 1):
        row, down = int((y + 0.5) / CELL + 0.5), ((y + 0.5) / CELL + 0.5) % 1
        for x in range(1, side - 1):
            column, right = int((x + 0.5) / CELL + 0.5), ((x + 0.5) / CELL + 0.5) % 1
            dx, dy = gray[y, x + 1] - gray[y, x - 1], gray[y + 1, x] - gray[y - 1, x]
            # The way round a diamond stands in for the angle, which would cost more than all the rest.
            quarter = dy / (abs(dx) + abs(dy) + 1e-6)
            turn = (2 - quarter if dx < 0 else 4 + quarter if dy < 0 else quarter) * (_DIRECTIONS / 4)
            direction, strength = min(int(turn), _DIRECTIONS - 1), math.sqrt(dx * dx + dy * dy)
            ahead = strength * (turn - direction)
            for i, share in ((0, 1 - down), (1, down)):
                for j, weight in ((0, share * (1 - right)), (1, share * right)):
                    sums[row + i, column + j, direction] += weight * (strength - ahead)
                    sums[row + i, column + j, direction + 1] += weight * ahead
    energy = np.zeros((CELLS + 2, CELLS + 2), np.float32)
    for y in range(CELLS + 2):
        for x in range(CELLS + 2):
            sums[y, x, 0] += sums[y, x, _DIRECTIONS]
            for direction in range(_DIRECTIONS):
                energy[y, x] += sums[y, x, direction] ** 2
    light = cells[_DIRECTIONS].mean() + 10 * CELL * CELL
    for y in range(CELLS):
        for x in range(CELLS):
            norm = math.sqrt(energy[y : y + 3, x : x + 3].mean() + _FAINT**2)
            for direction in range(_DIRECTIONS):
                cells[direction, y, x] = min(sums[y + 1, x + 1, direction] / norm, 0.6)
            for channel in range(_DIRECTIONS, _DIRECTIONS + 3):
                cells[channel, y, x] *= (0.5 if channel == _DIRECTIONS else 0.8) / light
    for channel in range(len(cells)):
        cells[channel] -= cells[channel].mean()
    return cells
