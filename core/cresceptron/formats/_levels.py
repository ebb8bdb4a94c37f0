"""Measurements of any depth, range and number of bands, as the 256 levels of a picture."""

import math

import cv2
import numpy as np

from cresceptron._support.arrays import Array

_SAMPLED_PIXELS = 2**20
_ROWS_AT_A_TIME = 256

_DETAIL = 6
"""A range that is this many times the noise holds more than noise. Noise alone spans about 4."""

_NARROWEST, _NARROWEST_IF_BLANK = 25, 250
"""No less than this many times the noise is stretched over the levels, so that noise stays faint."""

_MARGIN = 1 / 8
"""A stretched range gets this much room on either side, so what lies beyond it still stands out."""

_BAND_COLORS = np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)], np.float32)
"""The last is for every further band."""


def eight_bits(samples: Array) -> Array:
    """Gray or color samples as bytes. See "Deep pictures" in docs/formats.md."""
    if samples.dtype == np.uint8:
        return samples
    black, step = _scale(samples)
    levels = np.empty(samples.shape, np.uint8)
    for top in range(0, len(samples), _ROWS_AT_A_TIME):
        rows = slice(top, top + _ROWS_AT_A_TIME)
        with np.errstate(over="ignore"):
            levels[rows] = np.fmin(np.fmax((samples[rows].astype(float) - black) / step, 0), 255)
    return levels


def composite(bands: Array) -> Array:
    """(rows, columns, bands) as one picture of bytes. Each has its own range; blank ones are left out."""
    numbers = [n for n in range(bands.shape[2]) if (bands[..., n] != bands[0, 0, n]).any()] or [0]
    if len(numbers) == 1:
        return eight_bits(bands[..., numbers[0]])
    colors = _BAND_COLORS[np.minimum(numbers, len(_BAND_COLORS) - 1)]
    picture = np.zeros((*bands.shape[:2], 3), np.float32)
    for number, weights in zip(numbers, colors / np.maximum(colors.sum(0), 1)):
        picture += eight_bits(bands[..., number])[..., None] * weights
    return picture.astype(np.uint8) if bands.shape[2] <= 3 else eight_bits(picture)  # Blending flattens it.


def _scale(samples: Array) -> tuple[float, float]:
    """The value at which level 0 starts, and the width of a level."""
    low, high, narrowest = _range(samples)
    if samples.dtype.kind == "f" and high <= 256 / 255:
        black, step = -0.5 / 255, 1 / 255
    else:  # Cameras store 10, 12 or 14 bits in a 16-bit file.
        black, step = 0.0, 2.0 ** max(0, 2 * math.ceil(int(high).bit_length() / 2) - 8)
    if high == low or (low >= -step and high - low >= 64 * step):
        return black, step
    span = max(high - low, narrowest)
    return low - _MARGIN * span, (1 + 2 * _MARGIN) * span / 256


def _range(samples: Array) -> tuple[float, float, float]:
    """The least and greatest value that belong to the scene, and the least span worth stretching.

    Hot and dead pixels do not belong, nor does a flat fill far from all else, such as a border or "no data",
    unless there is nothing but noise without them.
    """
    stride = math.ceil(math.sqrt(samples.shape[0] * samples.shape[1] / _SAMPLED_PIXELS))
    values = samples[::stride, ::stride].astype(float)
    known = np.abs(values) <= np.finfo(np.float32).max
    if not known.any():
        return 0, 0, 0
    middle = float(np.median(values[known]))  # Single precision is enough for what differs from it.
    values = np.where(known, values - middle, 0).astype(np.float32)
    smooth = cv2.medianBlur(values, 5)
    low, high = float(smooth.min()), float(smooth.max())
    between = (smooth > low) & (smooth < high)
    noise = float(np.median(np.abs(values - smooth)[between if between.any() else known]))
    ranges = [(low, high)]
    if between.any():
        least, most = float(smooth[between].min()), float(smooth[between].max())
        span = most - least
        ranges.insert(0, (least if least - low > span else low, most if high - most > span else high))
    for low, high in ranges:
        if high - low > _DETAIL * noise:
            return low + middle, high + middle, _NARROWEST * noise
    return float(values.min()) + middle, float(values.max()) + middle, _NARROWEST_IF_BLANK * noise
