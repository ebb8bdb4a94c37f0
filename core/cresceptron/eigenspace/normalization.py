"""Step 1 of the paper: an object becomes a picture of fixed size, and that a vector of unit length."""

import math

import cv2
import numpy as np

from cresceptron.arrays import Affine, Array
from cresceptron.eigenspace.segmentation import cut_out
from cresceptron.geometry import scaling

SIDE = 32

REACH = 2.3
"""The normalized picture reaches this many radii of gyration from the object's centroid."""

CHROMA = 2.0
"""Color differences count this many times as much as gray ones."""

FINGERPRINT = f"1 {SIDE} {REACH}"
"""Names the way that views are normalized. Raise its first number with any change to that way."""

_OVERSAMPLING = 3
_SMALLEST_AREA = 16


def _smoothing(weight: float = 1.5, width: float = 1.6) -> Array:
    """The matrix that adds to a row of pixels `weight` times its Gaussian blur.

    Coarse shape changes slowly with pose, so a spline follows it between views, and it counts most.
    Unlike a plain blur this loses nothing, so a reconstruction can undo it.
    """
    apart = np.subtract.outer(np.arange(SIDE), np.arange(SIDE))
    blur = np.exp(-0.5 * (apart / width) ** 2) / (width * math.sqrt(2 * math.pi))
    return np.asarray(np.eye(SIDE) + weight * blur, np.float32)


_SMOOTH = _smoothing()
_COLORS = (CHROMA * np.eye(3) + (1 - CHROMA) / 3).astype(np.float32)


def normalize(picture: Array, cropped: bool = False) -> Array:
    """(SIDE, SIDE, 4) bytes: the object on black, and its mask. All zero if there is only backdrop."""
    layers = cut_out(picture, cropped)
    if cropped:
        return cv2.resize(layers, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    frame = framing(cv2.extractChannel(layers, 3))
    return np.zeros((SIDE, SIDE, 4), np.uint8) if frame is None else resample(layers, frame)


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


def resample(picture: Array, frame: Affine) -> Array:
    """The SIDE × SIDE picture whose points `frame` maps into `picture`, black past the edge."""
    matrix = frame[:2] / (_OVERSAMPLING, _OVERSAMPLING, 1)
    matrix[:, 2] += (matrix[:, 0] + matrix[:, 1] - 1) / 2
    size = (_OVERSAMPLING * SIDE,) * 2
    fine = cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def is_gray(normalized: Array) -> Array:
    """For each of (n, SIDE, SIDE, 4) pictures, whether it has no color at all."""
    red, green, blue = (normalized[..., channel] for channel in range(3))
    return np.asarray(((red == green) & (green == blue)).all(axis=(-2, -1)))


def to_vectors(normalized: Array, gray: bool) -> Array:
    """(n, SIDE, SIDE, 3 or 4) pictures as rows with ‖x‖ = 1, which removes the light's brightness."""
    mix = np.array([[0.299, 0.587, 0.114]], np.float32) if gray else _COLORS
    pixels = normalized[..., :3].reshape(len(normalized), SIDE * SIDE, 3).astype(np.float32)
    planes = (mix @ pixels.swapaxes(1, 2)).reshape(-1, SIDE, SIDE)
    vectors = (_SMOOTH @ planes @ _SMOOTH).reshape(len(normalized), len(mix) * SIDE * SIDE)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
    return np.asarray(vectors)


def to_pixels(vector: Array) -> Array:
    """Undo `to_vectors`, but for brightness: (SIDE, SIDE, 3) floats, which an eigenvector has of both signs."""
    sharpen = np.linalg.inv(_SMOOTH)
    planes = (sharpen @ vector.reshape(-1, SIDE, SIDE) @ sharpen).transpose(1, 2, 0)
    return np.asarray(planes.repeat(3, 2) if planes.shape[2] == 1 else planes @ np.linalg.inv(_COLORS))


def to_picture(vector: Array, signed: bool = False) -> Array:
    """A vector as RGB bytes at full contrast. If `signed`, zero is mid-gray."""
    pixels = to_pixels(vector)
    pixels /= max(float(np.abs(pixels).max()), 1e-9)
    return np.asarray(np.clip((pixels + 1) / 2 if signed else pixels, 0, 1) * 255, np.uint8)
