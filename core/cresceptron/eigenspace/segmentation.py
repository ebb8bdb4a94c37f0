"""Separating an object from its backdrop."""

from collections.abc import Callable

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace.plain import plain_mask
from cresceptron.formats.images import shrunk

LARGEST = 256
"""Chosen: a larger picture is cut down to its object and reduced to this, eight times the normalized side."""

WORKING = 720
"""Chosen for speed: a `Cutter` is shown a picture of at most this size."""

Cutter = Callable[[Image], Array]
"""Any way to cut an object out: from RGB bytes to a mask of that size, as booleans or as bytes up to 255."""


def cut_with(cutter: Cutter, picture: Array) -> Array:
    """The picture with the cutter's mask as its alpha channel, which every later step then follows."""
    color = np.ascontiguousarray(shrunk(picture, WORKING)[..., :3])
    mask = np.asarray(cutter(color))
    if mask.shape != color.shape[:2] or mask.dtype not in (bool, np.uint8):
        raise CresceptronError(
            f"a mask is {color.shape[:2]} booleans or bytes, not {mask.shape} {mask.dtype}"
        )
    return np.dstack([color, mask * np.uint8(255) if mask.max() <= 1 else mask])


def cut_out(picture: Array, cropped: bool = False) -> Array:
    """The object on black, with its soft mask as a fourth channel.

    The picture is RGBA bytes, or RGB bytes with a plain backdrop.
    """
    if picture.shape[2] == 4:
        color, mask = np.ascontiguousarray(picture[..., :3]), np.ascontiguousarray(picture[..., 3])
    elif cropped:
        return cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    else:
        color, mask = picture, plain_mask(picture)
    layers = cv2.cvtColor(color, cv2.COLOR_RGB2RGBA)
    return cv2.multiply(layers, cv2.merge([mask] * 4), scale=1 / 255)


def reduced(picture: Array, cropped: bool = False) -> Array:
    """The object and a margin of backdrop, in at most `LARGEST` pixels each way."""
    side = max(picture.shape[:2])
    if side <= LARGEST or cropped:
        return shrunk(picture, LARGEST)
    step = max(1, side // LARGEST)
    sketch = np.ascontiguousarray(picture[::step, ::step])
    mask = np.ascontiguousarray(sketch[..., 3]) if sketch.shape[2] == 4 else plain_mask(sketch)
    left, top, width, height = (step * n for n in cv2.boundingRect(mask))
    if width:
        margin = max(width, height) // 10 + step
        rows = slice(max(top - margin, 0), top + height + margin)
        picture = picture[rows, max(left - margin, 0) : left + width + margin]
    return shrunk(np.ascontiguousarray(picture), LARGEST)
