"""The results' masks, outlines, boxes and edges, drawn on one clear picture that is laid over the photo.

OpenCV draws them, since Qt takes a millisecond to stroke each outline, and a tray has a hundred.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from PySide6.QtGui import QColor, QImage

from cresceptron import Affine, Array
from cresceptron.geometry import scaling, transform

FRACTION_BITS = 4


class Shapes:
    def __init__(self, width: int, height: int, to_view: Affine, pixel_ratio: float) -> None:
        size = round(width * pixel_ratio), round(height * pixel_ratio)
        self.picture = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
        self.picture.fill(0)
        self.picture.setDevicePixelRatio(pixel_ratio)
        self._pixels = np.frombuffer(self.picture.bits(), np.uint8).reshape(size[1], size[0], 4)
        self._to_fixed = scaling(2**FRACTION_BITS) @ scaling(pixel_ratio, -0.5, -0.5) @ to_view
        self._ratio = pixel_ratio

    def fill(self, rings: Sequence[Array], color: QColor) -> None:
        cv2.fillPoly(self._pixels, self._fixed(rings), _premultiplied(color), cv2.LINE_8, FRACTION_BITS)

    def stroke(self, rings: Sequence[Array] | Array, color: QColor, width: int) -> None:
        """Draw closed rings, or an (n, 2, 2) array of segments."""
        closed, width = not isinstance(rings, np.ndarray), round(width * self._ratio)
        ink = _premultiplied(color)
        cv2.polylines(self._pixels, self._fixed(rings), closed, ink, width, cv2.LINE_AA, FRACTION_BITS)

    def _fixed(self, rings: Sequence[Array] | Array) -> list[Array]:
        if isinstance(rings, np.ndarray):
            return list(transform(self._to_fixed, rings).astype(np.int32))
        return [transform(self._to_fixed, ring).astype(np.int32) for ring in rings]


def _premultiplied(color: QColor) -> list[float]:
    return [color.alphaF() * value for value in (color.blue(), color.green(), color.red(), 255)]
