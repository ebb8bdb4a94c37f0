"""Step 1 of the paper, brightness normalization: a normalized picture becomes a vector of unit length."""

import math

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron.eigenspace.normalization import SIDE

CHROMA = 2.0
"""Chosen: color differences count this many times as much as gray ones, since pose changes them less."""

_COLORS = (CHROMA * np.eye(3) + (1 - CHROMA) / 3).astype(np.float32)
_LUMA = np.array([[0.299, 0.587, 0.114]], np.float32)
"""The weights of ITU-R BT.601."""


class Vectorizer:
    """Weighs a picture's coarse shape above its detail, the more so the wider the `gap` between views.

    Detail moves too far from one view to the next for a spline to follow it. So a Gaussian blur is
    added to the picture. Unlike a plain blur that loses nothing, and a reconstruction can undo it.
    With no `gap`, the pixels are taken as they are, as in the paper.
    """

    def __init__(self, gray: bool, gap: float | None, side: int = SIDE) -> None:
        self.side, self.mix = side, _LUMA if gray else _COLORS if gap else np.eye(3, dtype=np.float32)
        gap = gap or 0
        # Chosen by hand: both grow with the gap, and the blur never outweighs the detail more than twice.
        width, weight = max(0.45 * math.sqrt(gap), 1), min((gap / 14) ** 2, 2)
        apart = np.subtract.outer(np.arange(side), np.arange(side))
        blur = np.exp(-0.5 * (apart / width) ** 2) / (width * math.sqrt(2 * math.pi))
        self.smooth = np.asarray(np.eye(side) + weight * blur, np.float32)

    def __call__(self, normalized: Array) -> Array:
        """(n, side, side, 3 or 4) pictures as (n, channels × side × side) rows with ‖x‖ = 1."""
        side = self.side
        pixels = normalized.reshape(len(normalized), side * side, -1).astype(np.float32)[..., :3]
        rows = (self.mix @ pixels.swapaxes(1, 2)).reshape(-1, side) @ self.smooth
        vectors = (self.smooth @ rows.reshape(-1, side, side)).reshape(len(normalized), -1)
        vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
        return np.asarray(vectors)

    def picture(self, vector: Array, signed: bool = False) -> Image:
        """A vector as RGB bytes again, at full contrast. If `signed`, zero is mid-gray."""
        sharpen = np.linalg.inv(self.smooth)
        planes = (sharpen @ vector.reshape(-1, self.side, self.side) @ sharpen).transpose(1, 2, 0)
        pixels = planes.repeat(3, 2) if len(self.mix) == 1 else planes @ np.linalg.inv(self.mix)
        pixels = pixels / max(float(np.abs(pixels).max()), 1e-9)
        return np.ascontiguousarray(np.clip((pixels + 1) / 2 if signed else pixels, 0, 1) * 255, np.uint8)
