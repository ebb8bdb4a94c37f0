"""A photo, ready to be looked at through any window."""

import math
from functools import cached_property

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import FOVEA, magnification, scaling, warp
from cresceptron.network.color import is_gray


class Retina:
    """The photo and its octaves, each half the size of the last. Any thread may read it."""

    def __init__(self, image: Image) -> None:
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise CresceptronError(
                f"a photo must be (rows, columns, 3) RGB bytes, not {image.shape} of {image.dtype}"
            )
        self.image = np.ascontiguousarray(image)
        self.height, self.width = image.shape[:2]
        self._octaves = [self.image]
        while min(self._octaves[-1].shape[:2]) >= 16:
            rows, columns = (side // 2 for side in self._octaves[-1].shape[:2])
            even = self._octaves[-1][: 2 * rows, : 2 * columns]
            self._octaves.append(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))

    @cached_property
    def gray(self) -> bool:
        return is_gray(self.image)

    def view(self, to_photo: Affine, width: int, height: int) -> Image:
        """The picture whose points `to_photo` maps onto the photo, taken from the nearest finer octave."""
        octave = math.floor(math.log2(max(magnification(to_photo), 1e-9)) + 0.25)
        octave = min(max(octave, 0), len(self._octaves) - 1)
        return warp(self._octaves[octave], to_photo / 2**octave, width, height)

    def fovea(self, gaze: Affine, margin: int = 0) -> Image:
        """What the network sees through a window, with `margin` more pixels on every side."""
        return self.view(gaze @ scaling(1, -margin, -margin), FOVEA + 2 * margin, FOVEA + 2 * margin)
