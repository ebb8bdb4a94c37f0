"""The peaks of the screen's scores, and which of them repeat each other."""

import math

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import brief_kernel, float32, int64, kernel, uint64
from cresceptron.vision.pyramid import STEP
from cresceptron.vision.templates import PLANES, SIDE

LEAST = 2.0
"""The least promise that is worth a look."""


@kernel
def find_peaks(scores: Array, bonus: Array, tiles: Array, colors: Array) -> Array:
    """(promise, template, x, y, tile) for each local maximum of `scores` (x, y, template, tile).

    The promise is the score, adjusted for color, plus the `bonus` of its template and tile.
    """
    count, flat, extra = uint64(bonus.size), scores.reshape(-1), bonus.reshape(-1)
    down, across = count, count * uint64(STEP)
    found, n = np.empty((bonus.size * STEP * STEP // 8, 5), np.float32), 0
    high = np.empty(bonus.size, np.float32)
    for x in range(STEP):
        for y in range(STEP):
            here = uint64(x) * across + uint64(y) * down
            # At a tile's border, a place stands in for the neighbor that it lacks.
            up, under = down if y > 0 else uint64(0), down if y < STEP - 1 else uint64(0)
            west, east = here - across if x > 0 else here, here + across if x < STEP - 1 else here
            for i in range(count):
                before = max(max(flat[west - up + i], flat[west + i]), flat[west + under + i])
                after = max(max(flat[east - up + i], flat[east + i]), flat[east + under + i])
                beside = max(flat[here - up + i], flat[here + under + i])
                best = flat[here + i] >= max(max(before, after), beside)
                high[i] = flat[here + i] + extra[i] if best else float32(0)
            for i in range(count):
                if high[i] > LEAST and n < len(found):
                    score, (template, tile) = flat[here + i], divmod(int64(i), bonus.shape[1])
                    distance, layout = _compare_tints(tiles, tile, x, y, colors, template)
                    found[n, 0] = score * math.exp(-1.5 * distance) + layout + extra[i]
                    found[n, 1], found[n, 4] = template, tile
                    found[n, 2] = x + _vertex(flat[west + i], score, flat[east + i])
                    found[n, 3] = y + _vertex(flat[here - up + i], score, flat[here + under + i])
                    n += found[n, 0] > LEAST
    return found[:n]


@kernel
def _compare_tints(
    tiles: Array, tile: int, x: int, y: int, colors: Array, template: int
) -> tuple[float, float]:
    """The squared distance between the mean tints of a template and of the cells, and their correlation."""
    distance = covariance = float32(0)
    seen_variance = own_variance = float32(0.005)
    for channel in range(uint64(2)):
        seen_mean = own_mean = float32(0)
        for row in range(uint64(SIDE)):
            for column in range(uint64(SIDE)):
                share, own = (
                    colors[uint64(template), 2, row, column],
                    colors[uint64(template), channel, row, column],
                )
                seen = tiles[uint64(tile), uint64(PLANES) + channel, uint64(y) + row, uint64(x) + column]
                seen_mean, own_mean = seen_mean + share * seen, own_mean + share * own
                seen_variance, own_variance = (
                    seen_variance + share * seen * seen,
                    own_variance + share * own * own,
                )
                covariance += share * seen * own
        seen_variance, own_variance = seen_variance - seen_mean**2, own_variance - own_mean**2
        distance, covariance = distance + (seen_mean - own_mean) ** 2, covariance - seen_mean * own_mean
    return distance, covariance / math.sqrt(seen_variance * own_variance)


@kernel
def _vertex(before: float, peak: float, after: float) -> float:
    """Where a parabola through three scores is highest, from the middle one. At a border, 0."""
    return 0.5 * (after - before) / (2 * peak - before - after) if max(before, after) < peak else 0.0


@brief_kernel
def next_distinct(boxes: Array, templates: Array, kinds: Array, taken: Array, count: int, start: int) -> int:
    """The first peak from `start` that repeats none of the first `count` `taken`.

    A repeat has nearly the same box, and a template of the same kind: one exemplar, lying alike.
    """
    for k in range(start, len(boxes)):
        own, repeats = templates[k], False
        for j in taken[:count]:
            other = templates[j]
            if kinds[own, 0] == kinds[other, 0]:
                width = min(boxes[j, 2], boxes[k, 2]) - max(boxes[j, 0], boxes[k, 0])
                shared = max(width, 0) * max(min(boxes[j, 3], boxes[k, 3]) - max(boxes[j, 1], boxes[k, 1]), 0)
                both = boxes[j, 4] + boxes[k, 4]
                if shared > 0.55 * (both - shared):
                    alike = 0.0
                    for axis in range(1, 5):
                        alike += kinds[own, axis] * kinds[other, axis]
                    repeats |= alike > 0.6
        if not repeats:
            return k
    return len(boxes)
