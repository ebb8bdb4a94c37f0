"""Figure and ground: which pixels near an expected outline belong to the object."""

import math

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import float32, int64, kernel, uint64
from cresceptron.network.edges import opponent_colors, smooth

BINS = 16
"""Along each axis of the color histograms."""

SURE = 3.0
"""No color's odds, as a logarithm, count for more than this."""


def figure(picture: Image, depth: Array, stiffness: float) -> Array:
    """Each pixel's odds of being the object's: above 0 if it is. `depth` is its distance inside the outline.

    The colors of the figure and of the ground are estimated from the odds, and the odds from the colors,
    by turns. `stiffness` is what a pixel of depth adds to the odds.
    """
    colors = opponent_colors(picture)
    bins, across, down = _describe(colors)
    odds = depth * np.float32(0.6)
    for _ in range(2):
        odds = _color_odds(bins, odds, depth, stiffness)
        _spread(odds, across, down)
    return odds


@kernel
def _describe(colors: Array) -> tuple[Array, Array, Array]:
    """Each pixel's color bin, and its steps to the right and downward as shares that odds leak across."""
    _, rows, columns = colors.shape
    flat, size, width = colors.reshape(-1), uint64(rows * columns), uint64(columns)
    bins, steps = np.zeros(rows * columns, np.uint32), np.zeros((2, rows * columns), np.float32)
    for channel in range(uint64(3)):
        middle, zoom = (
            (float32(BINS / 2), float32(BINS / 128)) if channel else (float32(0), float32(BINS / 256))
        )
        for i in range(size):
            place = min(max(middle + zoom * flat[channel * size + i], float32(0)), float32(BINS - 1))
            bins[i] = bins[i] * BINS + np.uint32(place)
    smooth(colors, int64(1))
    total = float32(0)
    for channel in range(uint64(3)):
        for i in range(size - width):
            j = channel * size + i
            right, below = abs(flat[j + uint64(1)] - flat[j]), abs(flat[j + width] - flat[j])
            steps[0, i] += right
            steps[1, i] += below
            total += right + below
    leaks, usual = steps.reshape(-1), float32(total / (2 * rows * columns) + 0.5)
    for i in range(uint64(2) * size):
        step = float32(0.4) * leaks[i] / usual
        leaks[i] = float32(0.95) / (float32(1) + step + step * step)
    return bins, steps[0].reshape(rows, columns), steps[1].reshape(rows, columns)


@kernel
def _color_odds(bins: Array, odds: Array, depth: Array, stiffness: float) -> Array:
    counts, flat = np.zeros((2, BINS**3), np.float32), odds.reshape(-1)
    inside = float32(0)
    for i in range(uint64(len(bins))):
        share = min(max(float32(0.5) + float32(0.25) * flat[i], float32(0)), float32(1))
        counts[0, bins[i]] += share
        counts[1, bins[i]] += float32(1) - share
        inside += share
    smooth(counts.reshape(2 * BINS, BINS, BINS), int64(1))
    ratios, rare = np.zeros(BINS**3, np.float32), 1e-4
    for k in range(BINS**3):
        if counts[0, k] + counts[1, k] > 0:
            ratios[k] = math.log(
                (counts[0, k] / (inside + 1) + rare) / (counts[1, k] / (len(bins) - inside + 1) + rare)
            )
    prior = depth.reshape(-1)
    for i in range(uint64(len(bins))):
        color = min(max(ratios[bins[i]], float32(-SURE)), float32(SURE))
        flat[i] = color + float32(stiffness) * prior[i]
    return odds


@kernel
def _spread(odds: Array, across: Array, down: Array) -> None:
    """Let the odds leak along rows and columns, both ways, and hardly at all across an edge."""
    rows, columns = odds.shape
    one = uint64(1)
    for y in range(uint64(rows)):
        for x in range(uint64(columns - 1)):
            odds[y, x + one] += across[y, x] * (odds[y, x] - odds[y, x + one])
        for back in range(uint64(columns - 1)):
            x = uint64(columns - 2) - back
            odds[y, x] += across[y, x] * (odds[y, x + one] - odds[y, x])
    for turn in range(2 * (rows - 1)):
        gap = uint64(min(turn, 2 * rows - 3 - turn))
        source, target = (gap, gap + one) if turn < rows - 1 else (gap + one, gap)
        for x in range(uint64(columns)):
            odds[target, x] += down[gap, x] * (odds[source, x] - odds[target, x])
