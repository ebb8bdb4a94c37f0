"""What an outline holds, whichever way it is turned: its colors, its texture and its proportions."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron._support.kernels import brief_kernel, float32, int64, kernel, uint64
from cresceptron.network.edges import VIVID, smooth
from cresceptron.network.retina import Octaves, octave_of
from cresceptron.vision._outlines.sampling import color_at, is_inside

SIDE = 40
"""Of the square patch that an outline is measured on.

Chosen: the object is about half as fine as in the fovea.
"""

MARGIN = 1.25
"""The patch's side, in the outline's."""

HUES, SHADES, LIGHTS, GRAINS, PATTERNS = 12, 5, 16, 10, 10
"""The bins of the histograms. Chosen: an object has some hundreds of pixels to fill them."""

ASPECTS = ("color", "brightness", "grain", "pattern", "contrast")
"""The parts of a description. Each is a vector of at most unit length, so a product of two is a likeness."""

_STARTS = np.cumsum([0, SHADES * HUES * HUES, LIGHTS, 2 * GRAINS, 2 * PATTERNS, 4])
_LIGHT, _GRAIN, _PATTERN, _CONTRAST, LENGTH = _STARTS[1:].tolist()
_AROUND = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


class Appearance(NamedTuple):
    vector: Array
    """(LENGTH,): the `ASPECTS`, one after another."""
    mask: Array
    """(SIDE, SIDE) booleans: the part of the patch that is in the outline and on the photo."""
    frame: Array
    """The patch's left and top on the photo, and the photo's pixels to one of its own."""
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
def place_of(frame: Array) -> tuple[float, float, float]:
    """The x and y of the middle of the outline in a frame, and its size."""
    return frame[0] + SIDE / 2 * frame[2], frame[1] + SIDE / 2 * frame[2], SIDE / MARGIN * frame[2]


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
    """Add a weight to each of the (rows, columns) `sums` that a ring winds round. See `Appearance.frame`."""
    rows, columns = sums.shape
    winding = np.zeros((rows, columns + 1), np.int8)
    for n in range(len(ring)):
        x0, y0 = (ring[n - 1, 0] - frame[0]) / frame[2], (ring[n - 1, 1] - frame[1]) / frame[2]
        x1, y1 = (ring[n, 0] - frame[0]) / frame[2], (ring[n, 1] - frame[1]) / frame[2]
        for row in range(max(math.ceil(min(y0, y1) - 0.5), 0), min(math.ceil(max(y0, y1) - 0.5), rows)):
            x = x0 + (row + 0.5 - y0) / (y1 - y0) * (x1 - x0)
            winding[row, min(max(math.ceil(x - 0.5), 0), columns)] += 1 if y1 > y0 else -1
    for row in range(uint64(rows)):
        turns = 0
        for column in range(uint64(columns)):
            turns += winding[row, column]
            sums[row, column] += float32(weight) if turns else float32(0)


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
def describe(octaves: Octaves, ring: Points) -> Appearance:
    frame = _frame(ring, octaves[0].shape[1], octaves[0].shape[0])
    image, zoom = octave_of(octaves, frame[2])
    near, mask = np.zeros((1, SIDE, SIDE), np.float32), np.zeros((SIDE, SIDE), np.bool_)
    fill(near[0], ring, frame, 1.0)
    for row in range(SIDE):
        for column in range(SIDE):
            x, y = frame[0] + (column + 0.5) * frame[2], frame[1] + (row + 0.5) * frame[2]
            mask[row, column] = near[0, row, column] > 0 and is_inside(image, zoom * x, zoom * y, 0.0)
    smooth(near, int64(6))
    count, xx, xy, yy = _moments(mask)
    det, vector = xx * yy - xy * xy, np.zeros(LENGTH, np.float32)
    counts, lights = np.zeros((2 * SHADES, HUES, HUES), np.float32), np.zeros((SIDE, SIDE), np.float32)
    means = np.zeros((2, 4), np.float32)
    for row in range(SIDE):
        for column in range(SIDE):
            depth = near[0, row, column]
            if depth < 0.01:
                continue
            x, y = zoom * (frame[0] + (column + 0.5) * frame[2]), zoom * (frame[1] + (row + 0.5) * frame[2])
            light, red, yellow = color_at(image, x, y)
            lights[row, column], zone = light, 0 if mask[row, column] else 1
            if zone and (depth > 0.3 or not is_inside(image, x, y, 0.0)):
                continue
            weight = float32(1) if zone else depth * depth  # The rim is mixed with the ground.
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
    roughness = _texture(lights, near[0], mask, level, vector)
    _roots(flat[_LIGHT:])
    for aspect in range(4):
        _roots(vector[_STARTS[aspect] : _STARTS[aspect + 1]])
    blending = float32(0)
    for k in range(_LIGHT):
        blending += vector[k] * flat[_LIGHT + k]
    for channel in range(3):
        inside, outside = means[0, channel] / (means[0, 3] + 1e-6), means[1, channel] / (means[1, 3] + 1e-6)
        vector[_CONTRAST + channel] = (inside - outside) * (2 if channel else 1)
    vector[LENGTH - 1] = 6  # It stands for "no contrast", so that two faint ones are alike.
    _unit(vector[_CONTRAST:])
    ratio = (xx + yy) / (2 * math.sqrt(det))
    elongation, spread = (
        math.log(ratio + math.sqrt(max(ratio**2 - 1, 0))),
        math.log(4 * math.pi * math.sqrt(det) / (count + 1)),
    )
    return Appearance(
        vector, mask, frame, max(count, 1) * frame[2] ** 2, elongation, spread, blending * 1.0, roughness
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
