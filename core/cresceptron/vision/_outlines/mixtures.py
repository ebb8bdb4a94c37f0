"""How a patch's colors and slopes go together. It tells a red box with white letters from a red tool."""

import math

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import float32, kernel
from cresceptron.vision._outlines.patch import SIDE, Patch

_GRAYS, _HUES, _MEASURES = 3, 8, 6
_NAMES = _GRAYS + _HUES

PAIRS, MIXTURE = _NAMES * (_NAMES + 1) // 2, _MEASURES * (_MEASURES + 1) // 2 + 1
"""The numbers that each of the two functions writes."""

PLAIN = 0.1
"""A pair of one color counts this much. Chosen: the histogram of colors already speaks of those."""

STEADY, USUAL = 5e-4, 6e-3
"""A variance that is as good as none, and a middling one."""


@kernel
def count_pairs(patch: Patch, level: float, counts: Array) -> None:
    """Count which colors lie two pixels from which (Huang et al. 1997). `level` is the mean brightness."""
    names, weights = np.zeros((SIDE // 2, SIDE // 2), np.int64), patch.weights[0]
    for row in range(2, SIDE, 2):
        for column in range(2, SIDE, 2):
            if not patch.mask[row, column]:
                continue
            red, yellow = patch.colors[1, row, column], patch.colors[2, row, column]
            own = _name(patch.colors[0, row, column], red, yellow, level)
            names[row // 2, column // 2] = own
            for y, x in ((row - 2, column), (row, column - 2)):
                low, high = min(own, names[y // 2, x // 2]), max(own, names[y // 2, x // 2])
                weight = min(weights[row, column], weights[y, x])
                counts[high * (high + 1) // 2 + low] += weight * (PLAIN / 2 if low == high else 1)


@kernel
def _name(light: float, red: float, yellow: float, level: float) -> int:
    """One of three grays, or of eight hues."""
    if red * red + yellow * yellow < (0.13 * light + 7) ** 2:
        return int(light > 0.55 * level) + int(light > 1.25 * level)
    across, down = 0.92 * red + 0.39 * yellow, 0.92 * yellow - 0.39 * red  # Pure red is then in one sector.
    return _GRAYS + 4 * int(across > 0) + 2 * int(down > 0) + int(abs(across) > abs(down))


@kernel
def measure_mixture(patch: Patch, level: float, vector: Array) -> None:
    """The logarithm of the covariance of color, slope, curvature and depth (Tuzel, Porikli and Meer 2006)."""
    light, zoom, total = patch.colors[0], float32(1 / (level + 10)), 1e-6
    own, sums, products = np.empty(_MEASURES), np.zeros(_MEASURES), np.zeros((_MEASURES, _MEASURES))
    for row in range(1, SIDE - 1):
        for column in range(1 + row % 2, SIDE - 1, 2):
            weight = patch.weights[0, row, column]
            if weight == 0:
                continue
            left, right = light[row, column - 1], light[row, column + 1]
            above, below = light[row - 1, column], light[row + 1, column]
            own[0], total = zoom * light[row, column], total + weight
            own[1], own[2] = 2 * zoom * patch.colors[1, row, column], 2 * zoom * patch.colors[2, row, column]
            own[3] = math.sqrt(zoom * math.sqrt((right - left) ** 2 + (below - above) ** 2) / 2)
            own[4] = zoom * abs(left + right + above + below - 4 * light[row, column]) / 2
            own[5] = patch.depth[row, column]
            for i in range(_MEASURES):
                sums[i] += weight * own[i]
                for j in range(_MEASURES):
                    products[i, j] += weight * own[i] * own[j]
    for i in range(_MEASURES):
        for j in range(_MEASURES):
            products[i, j] = (products[i, j] - sums[i] * sums[j] / total) / total
    variances, axes = np.linalg.eigh(products)
    for k in range(_MEASURES):
        logarithm = math.log((max(variances[k], 0) + STEADY) / USUAL)
        for i in range(_MEASURES):
            for j in range(i + 1):
                vector[i * (i + 1) // 2 + j] += logarithm * axes[i, k] * axes[j, k] * (1 if i == j else 1.41)
    vector[MIXTURE - 1] = 5  # Once the vector is of unit length, its angle to another is then their distance.
