"""Figure and ground: which pixels near an expected outline belong to the object."""

import math

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import float32, int64, kernel, uint64
from cresceptron.network.edges import opponent_colors, smooth
from cresceptron.vision._outlines.appearance import HUES
from cresceptron.vision._outlines.palette import BINS, SHADES, binned

ROUNDS = 3

SURE, RARE = 3.8, 6e-5
"""No color's odds, as a logarithm, count for more than the first. Each has a share of the second."""

RIM = 7
"""So many pixels at the picture's edges are surely ground. Chosen: a third of the room round an outline."""

RECALLED = 0.5, 0.95
"""Between these likenesses to the examples' colors, those take the place of the figure's own.

Chosen: another view of a thing is near the second, and another member of a kind is often under the first.
"""


@kernel
def figure(picture: Image, prior: Array, known: Array) -> Array:
    """Each pixel's log odds of being the object's. `prior` has them before any color is seen.

    The colors of the figure and of the ground are estimated from the odds, and the odds from the colors,
    by turns. `known` is the histogram of the examples' colors.
    """
    bins, leaks, odds = binned(picture)[0].reshape(-1), _leaks(picture), prior * float32(4)
    flat, before, recalled = odds.reshape(-1), prior.reshape(-1), 0.0
    rim = _histograms(bins, _rim(prior))[1]
    for turn in range(ROUNDS):
        own, ground = _histograms(bins, flat)
        if not turn:
            likeness = 0.0
            for k in range(BINS):
                likeness += math.sqrt(own[k] * known[k])
            recalled = min(max((likeness - RECALLED[0]) / (RECALLED[1] - RECALLED[0]), 0.0), 1.0)
        for k in range(BINS):
            if own[k] + ground[k] > 0:
                # A color that stays clear of the rim may be a part that the outline has missed.
                usual = math.sqrt((ground[k] + RARE) * (min(ground[k], 2 * rim[k]) + RARE))
                ratio = (own[k] + recalled * (known[k] - own[k]) + RARE) / usual
                own[k] = min(max(math.log(ratio), -SURE), SURE)
        for i in range(uint64(len(bins))):
            flat[i] = before[i] + own[uint64(bins[i])]
        _spread(odds, leaks[0], leaks[1])
    return odds


@kernel
def _rim(prior: Array) -> Array:
    """Odds, flattened, under which only the picture's rim is ground."""
    rows, columns = prior.shape
    odds = np.empty(rows * columns, np.float32)
    for y in range(rows):
        for x in range(columns):
            outer = min(min(y, rows - 1 - y), min(x, columns - 1 - x)) < RIM
            odds[y * columns + x] = -9 if outer and prior[y, x] < 0 else 9
    return odds


@kernel
def _leaks(picture: Image) -> Array:
    """(2, rows, columns): the share of its odds that leaks from each pixel to the right, and downward."""
    colors = opponent_colors(picture)
    smooth(colors, int64(1))
    _, rows, columns = colors.shape
    flat, size, width = colors.reshape(-1), uint64(rows * columns), uint64(columns)
    leaks, total = np.zeros(2 * rows * columns, np.float32), float32(0)
    for channel in range(uint64(3)):
        for i in range(size - width):
            j = channel * size + i
            right, below = abs(flat[j + uint64(1)] - flat[j]), abs(flat[j + width] - flat[j])
            leaks[i] += right
            leaks[size + i] += below
            total += right + below
    usual = float32(total / (2 * rows * columns) + 0.5)
    for i in range(uint64(2) * size):
        step = float32(0.5) * leaks[i] / usual
        leaks[i] = float32(0.99) / (float32(1) + step + step * step)
    return leaks.reshape(2, rows, columns)


@kernel
def _histograms(bins: Array, odds: Array) -> tuple[Array, Array]:
    """Of the figure's colors, and of the ground's."""
    counts, inside = np.zeros((2, BINS), np.float32), float32(0)
    for i in range(uint64(len(bins))):
        share = min(max(float32(0.5) + float32(0.25) * odds[i], float32(0)), float32(1))
        counts[0, uint64(bins[i])] += share
        counts[1, uint64(bins[i])] += float32(1) - share
        inside += share
    smooth(counts.reshape(2 * SHADES, HUES, HUES), int64(1))
    for k in range(BINS):
        counts[0, k] /= inside + float32(1)
        counts[1, k] /= float32(len(bins) + 1) - inside
    return counts[0], counts[1]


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
