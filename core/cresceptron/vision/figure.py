"""Figure and ground: which pixels near an expected outline belong to the object."""

import math

import numpy as np

from cresceptron.arrays import Array, Image
from cresceptron.kernels import at, kernel, real, whole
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
    flat, size, width = colors.reshape(-1), at(rows * columns), at(columns)
    bins, steps = np.zeros(rows * columns, np.uint32), np.zeros((2, rows * columns), np.float32)
    for channel in range(at(3)):
        middle, zoom = (real(BINS / 2), real(BINS / 128)) if channel else (real(0), real(BINS / 256))
        for i in range(size):
            place = min(max(middle + zoom * flat[channel * size + i], real(0)), real(BINS - 1))
            bins[i] = bins[i] * BINS + np.uint32(place)
    smooth(colors, whole(1))
    total = real(0)
    for channel in range(at(3)):
        for i in range(size - width):
            j = channel * size + i
            right, below = abs(flat[j + at(1)] - flat[j]), abs(flat[j + width] - flat[j])
            steps[0, i] += right
            steps[1, i] += below
            total += right + below
    leaks, usual = steps.reshape(-1), real(total / (2 * rows * columns) + 0.5)
    for i in range(at(2) * size):
        step = real(0.4) * leaks[i] / usual
        leaks[i] = real(0.95) / (real(1) + step + step * step)
    return bins, steps[0].reshape(rows, columns), steps[1].reshape(rows, columns)


@kernel
def _color_odds(bins: Array, odds: Array, depth: Array, stiffness: float) -> Array:
    counts, flat = np.zeros((2, BINS**3), np.float32), odds.reshape(-1)
    inside = real(0)
    for i in range(at(len(bins))):
        share = min(max(real(0.5) + real(0.25) * flat[i], real(0)), real(1))
        counts[0, bins[i]] += share
        counts[1, bins[i]] += real(1) - share
        inside += share
    smooth(counts.reshape(2 * BINS, BINS, BINS), whole(1))
    ratios, rare = np.zeros(BINS**3, np.float32), 1e-4
    for k in range(BINS**3):
        if counts[0, k] + counts[1, k] > 0:
            ratios[k] = math.log(
                (counts[0, k] / (inside + 1) + rare) / (counts[1, k] / (len(bins) - inside + 1) + rare)
            )
    prior = depth.reshape(-1)
    for i in range(at(len(bins))):
        color = min(max(ratios[bins[i]], real(-SURE)), real(SURE))
        flat[i] = color + real(stiffness) * prior[i]
    return odds


@kernel
def _spread(odds: Array, across: Array, down: Array) -> None:
    """Let the odds leak along rows and columns, both ways, and hardly at all across an edge."""
    rows, columns = odds.shape
    one = at(1)
    for y in range(at(rows)):
        for x in range(at(columns - 1)):
            odds[y, x + one] += across[y, x] * (odds[y, x] - odds[y, x + one])
        for back in range(at(columns - 1)):
            x = at(columns - 2) - back
            odds[y, x] += across[y, x] * (odds[y, x + one] - odds[y, x])
    for turn in range(2 * (rows - 1)):
        gap = at(min(turn, 2 * rows - 3 - turn))
        source, target = (gap, gap + one) if turn < rows - 1 else (gap + one, gap)
        for x in range(at(columns)):
            odds[target, x] += down[gap, x] * (odds[source, x] - odds[target, x])
