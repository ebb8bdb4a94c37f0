"""A photo, ready to be looked at through any window."""

from collections.abc import Hashable
from functools import cached_property

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import FOVEA, magnification, scaling, warp


def is_gray(picture: Image) -> bool:
    """Whether no pixel of a sample of about 96 × 96 has channels more than a few levels apart."""
    rows, columns = (max(side // 96, 1) for side in picture.shape[:2])
    red, green, blue = picture[::rows, ::columns].transpose(2, 0, 1).astype(np.int16)
    return bool(max(np.abs(red - green).max(), np.abs(green - blue).max()) < 6)


class Retina:
    """The photo and its octaves, each half the size of the last. Any thread may read it."""

    def __init__(self, image: Image) -> None:
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise CresceptronError(
                f"a photo must be (rows, columns, 3) RGB bytes, not {image.shape} of {image.dtype}"
            )
        self.image = np.ascontiguousarray(image)
        self.height, self.width = image.shape[:2]
        self.memo: dict[Hashable, object] = {}
        """Features of the photo, which every search, click and view of it shares."""
        self._octaves = [self.image]
        while min(self._octaves[-1].shape[:2]) >= 16:
            rows, columns = (side // 2 for side in self._octaves[-1].shape[:2])
            even = self._octaves[-1][: 2 * rows, : 2 * columns]
            self._octaves.append(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))

    @cached_property
    def gray(self) -> bool:
        return is_gray(self.image)

    def octave(self, pixel: float) -> tuple[Image, int]:
        """The nearest finer octave for samples that are `pixel` apart, and how many times smaller it is."""
        octave = min(int(1.19 * pixel).bit_length() - 1, len(self._octaves) - 1) if pixel > 1 else 0
        return self._octaves[octave], 2**octave

    def view(self, to_photo: Affine, width: int, height: int) -> Image:
        """The picture whose points `to_photo` maps onto the photo."""
        image, reduction = self.octave(magnification(to_photo))
        return warp(image, to_photo / reduction, width, height)

    def fovea(self, gaze: Affine, margin: int = 0) -> Image:
        """What the network sees through a window, with `margin` more pixels on every side."""
        return self.view(gaze @ scaling(1, -margin, -margin), FOVEA + 2 * margin, FOVEA + 2 * margin)
