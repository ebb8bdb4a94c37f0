"""Image primitives: what the input planes (layer 0) answer to."""

from typing import Protocol

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import int64, kernel, uint64
from cresceptron.network.edges import directional_edges, normalize, opponent_colors, smooth
from cresceptron.network.natural import statistics


class Primitive(Protocol):
    """The interface between pictures and the network."""

    node: int
    """Pixels per node of an input plane: 1 or 2."""
    names: tuple[str, ...]
    """One for each input plane."""
    angles: Array
    """For drawing: the direction across each plane's edges, in radians clockwise from the x axis."""

    def planes(self, image: Image) -> Array:
        """(planes, rows // node, columns // node) float32 responses."""

    def learnable(self, depth: Array) -> Array:
        """How much of each response is learned, from 0 to 1, given its node's pixels inside the outline."""

    def drawn(self, weights: Array) -> Array:
        """How strongly to draw each of (..., planes) weights as an edge."""


class ZeroCrossings:
    """The paper's primitive: zero-crossings of the second derivative, in 8 directions at 2 scales."""

    SCALES = (1.0, 2.0)
    LEAST_SLOPE = 4.0
    """Gray levels per pixel at the finer scale. A crossing on a gentler slope is noise."""

    node = 1
    names = tuple(f"{scale} edge {45 * k}°" for scale in ("fine", "coarse") for k in range(8))
    angles: Array = np.tile(np.arange(8) * np.pi / 4, 2)

    def planes(self, image: Image) -> Array:
        gray = opponent_colors(image)[0]
        planes = []
        for sigma in self.SCALES:
            blurred = cv2.GaussianBlur(gray, (0, 0), sigma)
            rows, columns = blurred.shape
            padded = np.pad(blurred, 2, mode="edge")
            for angle in self.angles[:8]:
                dx, dy = round(np.cos(angle)), round(np.sin(angle))
                behind, here, ahead, beyond = (
                    padded[2 + k * dy :, 2 + k * dx :][:rows, :columns] for k in (-1, 0, 1, 2)
                )
                crossing = (behind - 2 * here + ahead > 0) & (here - 2 * ahead + beyond <= 0)
                planes.append(crossing & ((ahead - here) / np.hypot(dx, dy) > self.LEAST_SLOPE / sigma))
        return np.array(planes, np.float32)

    def learnable(self, depth: Array) -> Array:
        return np.asarray(depth > -1.5, np.float32)[None]

    def drawn(self, weights: Array) -> Array:
        return weights


class InhibitedEdges:
    """Graded edges, less their surround, and with the directions decorrelated.

    Inhibition is what keeps clutter from exciting every plane: a wrong edge now lowers a response.
    """

    node = 2
    names = tuple(f"{kind} {45 * k}°" for kind in ("edge", "signed edge") for k in range(4))
    angles: Array = np.tile(np.arange(4) * np.pi / 4, 2)

    def planes(self, image: Image) -> Array:
        return _decorrelated_edges(image, statistics()["mix"])

    def learnable(self, depth: Array) -> Array:
        # Which side of the outline is brighter depends on the background, so the sign is not learned there.
        shares: Array = np.clip((depth + np.repeat([2.5, -1], 4)[:, None, None]) / 1.5, 0, 1)
        return shares

    def drawn(self, weights: Array) -> Array:
        either, signed = weights[..., :4], weights[..., 4:]
        return np.concatenate([np.hypot(either, signed) * (either > 0), np.zeros_like(signed)], -1)


@kernel
def inhibited_edges(image: Image) -> Array:
    """Edges normalized for contrast, each less the mean of its like within a few nodes."""
    planes: Array = directional_edges(image, int64(4), int64(2))
    smooth(planes, int64(1))
    normalize(planes, int64(4), 2.0, int64(0))
    surround = np.empty(planes.shape, np.float32)
    flat, around = planes.reshape(-1), surround.reshape(-1)
    for i in range(uint64(len(flat))):
        around[i] = flat[i]
    smooth(surround, int64(4))
    for i in range(uint64(len(flat))):
        flat[i] -= around[i]
    return planes


@kernel
def _decorrelated_edges(image: Image, mix: Array) -> Array:
    """Inhibited edges, mixed so that they are independent in natural photos, and with their energy evened."""
    planes = inhibited_edges(image)
    mixed = np.zeros(planes.shape, np.float32)
    source, target, size = planes.reshape(-1), mixed.reshape(-1), uint64(planes.shape[1] * planes.shape[2])
    for out in range(uint64(len(planes))):
        for plane in range(uint64(len(planes))):
            weight = mix[plane, out]
            if weight != 0:
                for i in range(size):
                    target[out * size + i] += weight * source[plane * size + i]
    normalize(mixed, len(planes), 0.4, int64(4))
    return mixed
