"""Separating an object from a plain backdrop: dark, any even color, or transparent."""

from functools import lru_cache

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron.formats.images import shrunk

LARGEST = 256
"""Chosen: a larger picture is cut down to its object and reduced to this, eight times the normalized side."""

FAINTEST = 8
"""Chosen: the mask begins this many gray levels from the backdrop, which is above a JPEG's noise."""

_RAMP = 20
"""Chosen: the mask is full this many levels further. A soft edge makes its moments move smoothly."""

_STRAYING = 40
"""Chosen: a pixel of the frame that is this many levels from the backdrop is the object touching it."""

_EDGE_SAMPLES = 12
"""Chosen for speed: the backdrop is judged from this many pixels along each side."""

_SPECK = 0.05
"""Chosen: a separate blob under this share of the largest one's area is dust."""


def cut_out(picture: Array, cropped: bool = False) -> Array:
    """The object on black, with its soft mask as a fourth channel. The picture is RGB or RGBA bytes."""
    if picture.shape[2] == 4:
        color, mask = np.ascontiguousarray(picture[..., :3]), np.ascontiguousarray(picture[..., 3])
    elif cropped:
        return cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    else:
        color, mask = picture, _soft_mask(picture)
    layers = cv2.cvtColor(color, cv2.COLOR_RGB2RGBA)
    return cv2.multiply(layers, cv2.merge([mask] * 4), scale=1 / 255)


def reduced(picture: Array, cropped: bool = False) -> Array:
    """The object and a margin of backdrop, in at most `LARGEST` pixels each way."""
    side = max(picture.shape[:2])
    if side <= LARGEST or cropped:
        return shrunk(picture, LARGEST)
    step = max(1, side // LARGEST)
    sketch = np.ascontiguousarray(picture[::step, ::step])
    mask = np.ascontiguousarray(sketch[..., 3]) if sketch.shape[2] == 4 else _soft_mask(sketch)
    left, top, width, height = (step * n for n in cv2.boundingRect(mask))
    if width:
        margin = max(width, height) // 10 + step
        rows = slice(max(top - margin, 0), top + height + margin)
        picture = picture[rows, max(left - margin, 0) : left + width + margin]
    return shrunk(np.ascontiguousarray(picture), LARGEST)


def backdrop(picture: Image) -> tuple[Array, float]:
    """The backdrop's color, and how many gray levels it typically strays from that.

    It is the color that most of the frame agrees on. Corners count extra, since an object that fills
    the picture still leaves them.
    """
    frame = picture.reshape(-1, 3).take(_frame(*picture.shape[:2]), axis=0).T.astype(np.int16, order="C")
    apart = np.abs(frame[:, ::3, None] - frame[:, None]).max(0)
    from_best = apart[np.minimum(apart, _STRAYING).sum(1).argmin()]
    strays, close = sorted(stray for stray in from_best.tolist() if stray < _STRAYING), from_best <= FAINTEST
    return frame @ (close / np.count_nonzero(close)), strays[len(strays) // 2]


@lru_cache
def _frame(height: int, width: int) -> Array:
    """The numbers of some pixels along the four sides, with each corner repeated."""
    along = np.concatenate([np.linspace(0, 1, _EDGE_SAMPLES), [0, 0, 1, 1]])
    zeros, ones = np.zeros_like(along), np.ones_like(along)
    rows, columns = np.r_[zeros, ones, along, along], np.r_[along, along, zeros, ones]
    return np.asarray(np.rint(rows * (height - 1)) * width + np.rint(columns * (width - 1)), int)


def _soft_mask(picture: Image) -> Array:
    """Bytes that rise smoothly with a pixel's difference from the backdrop, so that moments do too."""
    color, unevenness = backdrop(picture)
    plain = cv2.repeat(
        np.rint(color).astype(np.uint8)[None, None].repeat(picture.shape[1], 1), len(picture), 1
    )
    red, green, blue = cv2.split(cv2.absdiff(picture, plain))
    difference = cv2.max(cv2.max(red, green), blue)
    gain, faintest = 255 / _RAMP, max(FAINTEST, 3 * unevenness)
    return _without_specks(cv2.addWeighted(difference, gain, difference, 0, -gain * faintest))


def _without_specks(mask: Array) -> Array:
    """Dust far from the object would move its centroid and swell its radius."""
    blobs, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if len(blobs) > 1:
        areas = [cv2.contourArea(blob) for blob in blobs]
        least = _SPECK * max(areas)
        cv2.drawContours(mask, [b for b, area in zip(blobs, areas) if area <= least], -1, (0,), cv2.FILLED)
    return mask
