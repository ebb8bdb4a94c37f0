"""A photo, ready to be looked at through any window."""

import math
from collections.abc import Hashable
from functools import cached_property

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.kernels import brief_kernel
from cresceptron.geometry import FOVEA, magnification, scaling, warp

OCTAVES = 10
"""Every photo has as many, so that a kernel is compiled for them once."""

Octaves = tuple[Image, ...]


def is_gray(picture: Image) -> bool:
    """Whether no pixel of a sample of about 96 × 96 has channels more than a few levels apart."""
    rows, columns = (max(side // 96, 1) for side in picture.shape[:2])
    red, green, blue = picture[::rows, ::columns].transpose(2, 0, 1).astype(np.int16)
    return bool(max(np.abs(red - green).max(), np.abs(green - blue).max()) < 6)


@brief_kernel
def octave_for(pixel: float) -> int:
    """The nearest finer octave for samples that are `pixel` apart."""
    return min(max(int(math.log2(1.19 * pixel + 1e-9)), 0), OCTAVES - 1)


@brief_kernel
def octave_of(octaves: Octaves, pixel: float) -> tuple[Image, float]:
    """That octave's picture, and its pixels to one of the photo's."""
    octave = octave_for(pixel)
    return octaves[octave], 1 / (1 << octave)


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
        octaves = [self.image.view()]
        while len(octaves) < OCTAVES:
            rows, columns = (max(side // 2, 1) for side in octaves[-1].shape[:2])
            even = octaves[-1][: 2 * rows, : 2 * columns]
            octaves.append(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))
        for octave in octaves:
            octave.flags.writeable = False
        self.octaves: Octaves = tuple(octaves)

    @cached_property
    def gray(self) -> bool:
        return is_gray(self.image)

    def view(self, to_photo: Affine, width: int, height: int) -> Image:
        """The picture whose points `to_photo` maps onto the photo."""
        octave = octave_for(magnification(to_photo))
        return warp(self.octaves[octave], to_photo / (1 << octave), width, height)

    def fovea(self, gaze: Affine, margin: int = 0) -> Image:
        """What the network sees through a window, with `margin` more pixels on every side."""
        return self.view(gaze @ scaling(1, -margin, -margin), FOVEA + 2 * margin, FOVEA + 2 * margin)
