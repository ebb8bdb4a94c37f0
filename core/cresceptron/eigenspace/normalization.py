"""Step 1 of the paper: scale normalization. An object becomes a small picture of fixed size."""

import math

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron.eigenspace.segmentation import cut_out
from cresceptron.geometry import scaling

SIDE = 32
"""Chosen for speed: finer detail than this many pixels moves too far between views for a spline to follow."""

REACH = 2.3
"""Chosen: the picture reaches this many radii of gyration from the centroid, to hold most objects whole."""

FINGERPRINT = f"2 {SIDE} {REACH}"
"""Names the way that views are normalized. Raise its first number with any change to that way."""

_OVERSAMPLING = 4
"""Chosen: the picture is sampled this much finer and then averaged, against aliasing."""

_SMALLEST_AREA = 16
"""Chosen: a mask of fewer pixels is dust."""


def normalize(picture: Array, cropped: bool = False, side: int = SIDE) -> Array:
    """(side, side, 4) bytes: the object on black, and its mask. All zero if there is only backdrop."""
    layers = cut_out(picture, cropped)
    if cropped:
        return cv2.resize(layers, (side, side), interpolation=cv2.INTER_AREA)
    frame = framing(cv2.extractChannel(layers, 3))
    return np.zeros((side, side, 4), np.uint8) if frame is None else resample(layers, frame, side)


def framing(mask: Array) -> Affine | None:
    """The map from the normalized picture to the mask, by its centroid and radius of gyration.

    A bounding box jumps from view to view. Moments move smoothly, and so the manifold does.
    """
    moments = cv2.moments(mask)
    mass = moments["m00"]
    if mass < 255 * _SMALLEST_AREA:
        return None
    reach = REACH * math.sqrt((moments["mu20"] + moments["mu02"]) / mass)
    x, y = moments["m10"] / mass + 0.5, moments["m01"] / mass + 0.5
    return scaling(2 * reach / SIDE, x - reach, y - reach)


def resample(picture: Array, frame: Affine, side: int = SIDE) -> Array:
    """The part of the picture that a frame holds, as a square. It is black past the picture's edge."""
    matrix = frame[:2] / (_OVERSAMPLING, _OVERSAMPLING, 1)
    matrix[:, 2] += (matrix[:, 0] + matrix[:, 1] - 1) / 2
    size = (_OVERSAMPLING * SIDE,) * 2
    fine = cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA)


def is_gray(pictures: Array) -> Array:
    """Whether a picture has no color at all; given several, an answer for each."""
    red, green, blue = (pictures[..., channel] for channel in range(3))
    return np.asarray(((red == green) & (green == blue)).all(axis=(-2, -1)))
