"""What an outline holds, whichever way it is turned: its colors, its texture and its proportions."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import brief_kernel, float32, int64, kernel
from cresceptron.network.edges import VIVID, smooth
from cresceptron.vision._outlines.mixtures import MIXTURE, PAIRS, count_pairs, measure_mixture
from cresceptron.vision._outlines.patch import SIDE, Patch

HUES, SHADES, LIGHTS, GRAINS, PATTERNS = 12, 5, 16, 10, 10
"""The bins of the histograms. Chosen: an object has some hundreds of pixels to fill them."""

ASPECTS = ("color", "brightness", "grain", "pattern", "contrast", "color pairs", "mixture")
"""The parts of a description. Each is a vector of at most unit length, so a product of two is a likeness."""

_STARTS = np.cumsum([0, SHADES * HUES * HUES, LIGHTS, 2 * GRAINS, 2 * PATTERNS, 4, PAIRS, MIXTURE])
_LIGHT, _GRAIN, _PATTERN, _CONTRAST, _PAIRS, _MIXTURE, LENGTH = _STARTS[1:].tolist()
_AROUND = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


class Appearance(NamedTuple):
    vector: Array
    """(LENGTH,): the `ASPECTS`, one after another."""
    mask: Array
    frame: Array
    """These two are its `Patch`'s."""
    area: float
    """In the photo's pixels."""
    elongation: float
    """The logarithm of its length over its width."""
    spread: float
    """Its moment of inertia over an ellipse's, as a logarithm: more for an outline with limbs or bays."""
    blending: float
    """How like the colors just outside it its own are, from 0 to 1."""
    roughness: float
    """The mean change of brightness from one pixel of the patch to the next, well inside."""


@brief_kernel
def figures_of(appearance: Appearance, pixel: float) -> tuple[float, float, float, float]:
    """Its size times `pixel`, its elongation, its spread and its roughness, all as logarithms."""
    size = math.log(appearance.area * pixel**2) / 2
    return size, appearance.elongation, appearance.spread, math.log(appearance.roughness + 1)


@brief_kernel
def likenesses(vector: Array, known: Array) -> Array:
    """(n, ASPECTS): how like each of the (n, LENGTH) `known` descriptions one is, at most 1.

    For the histograms it is the Bhattacharyya coefficient.
    """
    products = np.empty((len(known), len(_STARTS) - 1), np.float32)
    for n in range(len(known)):
        for aspect in range(len(_STARTS) - 1):
            own, other = vector[_STARTS[aspect] : _STARTS[aspect + 1]], known[n, _STARTS[aspect] :]
            total = float32(0)
            for k in range(len(own)):
                total += own[k] * other[k]
            products[n, aspect] = total
    return products


@kernel
def color_bin(light: float, red: float, yellow: float) -> tuple[float, int, int]:
    """A color's place in the histograms: a shade from 0 to 1, and the row and column of its hue."""
    length = math.sqrt(red * red + yellow * yellow + float32(VIVID))
    half = float32(HUES / 2)
    return (
        math.sqrt(light * float32(1 / 256)),
        int(half + half * red / length),
        int(half + half * yellow / length),
    )


@kernel
def _moments(mask: Array) -> tuple[float, float, float, float]:
    """A mask's pixels, and the xx, xy and yy of its covariance."""
    count, sx, sy, sxx, sxy, syy = 1e-6, 0.0, 0.0, 0.0, 0.0, 0.0
    for row in range(SIDE):
        for column in range(SIDE):
            w, x, y = 1.0 * mask[row, column], column + 0.5, row + 0.5
            count, sx, sy = count + w, sx + w * x, sy + w * y
            sxx, sxy, syy = sxx + w * x * x, sxy + w * x * y, syy + w * y * y
    x, y = sx / count, sy / count
    return count, sxx / count - x * x + 0.1, sxy / count - x * y, syy / count - y * y + 0.1


@kernel
def describe(patch: Patch, thorough: bool) -> Appearance:
    """The last two aspects are left empty unless it is `thorough`."""
    frame, colors, vector = patch.frame, patch.colors, np.zeros(LENGTH, np.float32)
    count, xx, xy, yy = _moments(patch.mask)
    counts, means = np.zeros((2 * SHADES, HUES, HUES), np.float32), np.zeros((2, 4), np.float32)
    for row in range(SIDE):
        for column in range(SIDE):
            zone = 0 if patch.mask[row, column] else 1
            weight = patch.weights[zone, row, column]
            if weight == 0:
                continue
            light, red, yellow = colors[0, row, column], colors[1, row, column], colors[2, row, column]
            shade, i, j = color_bin(light, red, yellow)
            place = min(max(shade * (SHADES + 1) - float32(1.5), float32(0)), float32(SHADES - 1.001))
            counts[zone * SHADES + int(place), i, j] += weight * (int(place) + 1 - place)
            counts[zone * SHADES + int(place) + 1, i, j] += weight * (place - int(place))
            means[zone, 0], means[zone, 1] = means[zone, 0] + weight * light, means[zone, 1] + weight * red
            means[zone, 2], means[zone, 3] = means[zone, 2] + weight * yellow, means[zone, 3] + weight
            if not zone:
                _vote(vector, int64(_LIGHT), int64(LIGHTS), shade * (LIGHTS - 1), weight)
    smooth(counts, int64(1))
    flat = counts.reshape(-1)
    for k in range(_LIGHT):
        vector[k] = flat[k]
    level = means[0, 0] / (means[0, 3] + 1e-6)
    roughness = _texture(colors[0], patch.depth, patch.mask, level, vector)
    if thorough:
        count_pairs(patch, level, vector[_PAIRS:_MIXTURE])
        _roots(vector[_PAIRS:_MIXTURE])
        measure_mixture(patch, level, vector[_MIXTURE:])
        _unit(vector[_MIXTURE:])
    _roots(flat[_LIGHT:])
    for aspect in range(4):
        _roots(vector[_STARTS[aspect] : _STARTS[aspect + 1]])
    blending = float32(0)
    for k in range(_LIGHT):
        blending += vector[k] * flat[_LIGHT + k]
    for channel in range(3):
        inside, outside = means[0, channel] / (means[0, 3] + 1e-6), means[1, channel] / (means[1, 3] + 1e-6)
        vector[_CONTRAST + channel] = (inside - outside) * (2 if channel else 1)
    vector[_PAIRS - 1] = 6  # It stands for "no contrast", so that two faint ones are alike.
    _unit(vector[_CONTRAST:_PAIRS])
    det = xx * yy - xy * xy
    ratio = (xx + yy) / (2 * math.sqrt(det))
    elongation, spread = (
        math.log(ratio + math.sqrt(max(ratio**2 - 1, 0))),
        math.log(4 * math.pi * math.sqrt(det) / (count + 1)),
    )
    return Appearance(
        vector,
        patch.mask,
        frame,
        max(count, 1) * frame[2] ** 2,
        elongation,
        spread,
        blending * 1.0,
        roughness,
    )


@kernel
def _texture(lights: Array, near: Array, mask: Array, level: float, vector: Array) -> float:
    """At two scales, count the slopes by steepness, and the local binary patterns (Ojala et al. 2002)."""
    total, count, noise = 0.0, 1e-6, float32(0.02 * level + 1)
    for row in range(2, SIDE - 2):
        for column in range(2 + row % 2, SIDE - 2, 2):
            if not mask[row, column]:
                continue
            weight, here = max(near[row, column] - float32(0.8), float32(0.002)), lights[row, column]
            for scale in range(2):
                dx = lights[row, column + scale + 1] - lights[row, column - scale - 1]
                dy = lights[row + scale + 1, column] - lights[row - scale - 1, column]
                slope = math.sqrt(dx * dx + dy * dy)
                relative = math.sqrt(slope / (slope + float32(0.4) * (level + 20)))
                _vote(vector, _GRAIN + scale * GRAINS, int64(GRAINS), relative * (GRAINS - 1), weight)
                brighter, changes, last = 0, 0, lights[row - scale - 1, column + scale + 1] > here + noise
                for k in range(8):
                    now = (
                        lights[row + (scale + 1) * _AROUND[k, 1], column + (scale + 1) * _AROUND[k, 0]]
                        > here + noise
                    )
                    brighter, changes, last = brighter + now, changes + (now != last), now
                vector[_PATTERN + scale * PATTERNS + (brighter if changes <= 2 else 9)] += weight
                total, count = total + weight * slope * (1 - scale) / 2, count + weight / 2
    return total / count


@kernel
def _vote(vector: Array, start: int, bins: int, place: float, weight: float) -> None:
    """Share a vote between the two bins of a histogram that `place` lies between."""
    low = min(int(place), bins - 2)
    vector[start + low] += weight * (low + 1 - place)
    vector[start + low + 1] += weight * (place - low)


@kernel
def _roots(counts: Array) -> None:
    for k in range(len(counts)):
        counts[k] = math.sqrt(max(counts[k], float32(0)))
    _unit(counts)


@kernel
def _unit(vector: Array) -> None:
    square = float32(1e-12)
    for k in range(len(vector)):
        square += vector[k] * vector[k]
    for k in range(len(vector)):
        vector[k] /= math.sqrt(square)
