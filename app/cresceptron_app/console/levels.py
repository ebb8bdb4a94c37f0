"""Brightness and contrast, for the eye alone: the network and the measures get the photo as it is."""

from dataclasses import dataclass

import cv2
import numpy as np

from cresceptron import Array, Image

Span = tuple[float, float]
"""The levels that are shown as black and as white."""

FULL: Span = 0, 255

DIM = 128
"""A photo is dim if its brightest parts stay under this level."""

NARROWEST = 16
"""Stretching fewer levels than this would show only noise."""


def span_of(image: Image) -> Span:
    """All of the levels, unless the photo is dim. A few hot pixels do not count."""
    step = max(1, max(image.shape[:2]) // 300)
    low, high = np.percentile(image[::step, ::step], (0.5, 99.8)).tolist()
    return FULL if high >= DIM else (low, max(high, low + NARROWEST))


@dataclass(frozen=True)
class Levels:
    brightness: int = 0
    contrast: int = 0
    """Each from -100 to 100."""
    automatic: bool = True
    """Whether a dim photo is stretched first."""

    def table(self, span: Span) -> Array | None:
        """What each level is shown as, or None if as itself."""
        low, high = span = span if self.automatic else FULL
        if span == FULL and not self.brightness and not self.contrast:
            return None
        shown = ((np.arange(256) - low) / (high - low)).clip(0, 1) ** 2 ** (-self.brightness / 50)
        shown = 0.5 + (shown - 0.5) * 2 ** (self.contrast / 50)
        return np.asarray(np.rint(255 * shown.clip(0, 1)), np.uint8)

    def applied(self, image: Image, span: Span | None = None) -> Image:
        """A picture as it is shown. For a part of a photo, give the photo's `span`."""
        table = self.table(span or span_of(image))
        return image if table is None else cv2.LUT(image, table)
