"""Comparing a picture with an example's point by point, and finding the turn under which they agree."""

import math

import numpy as np

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.kernels import brief_kernel, kernel
from cresceptron.network.retina import Octaves, octave_of
from cresceptron.vision._outlines.contour import POINTS
from cresceptron.vision._outlines.sampling import color_at, is_inside

SPOKES = 24
_RADII = 0.5, 1.0, 1.5
"""Of a wheel's samples, in standard deviations of the outline. An ellipse's rim is at 2."""


@brief_kernel
def colors_at(octaves: Octaves, gaze: Affine, points: Points, apart: float) -> Array:
    """(n, 4): the colors at points of the fovea, then 1 if on the photo. They lie `apart` pixels apart."""
    image, zoom = octave_of(octaves, apart)
    colors = np.empty((len(points), 4), np.float32)
    for n in range(len(points)):
        x = zoom * (gaze[0, 0] * points[n, 0] + gaze[0, 1] * points[n, 1] + gaze[0, 2])
        y = zoom * (gaze[1, 0] * points[n, 0] + gaze[1, 1] * points[n, 1] + gaze[1, 2])
        colors[n, 0], colors[n, 1], colors[n, 2] = color_at(image, x, y)
        colors[n, 3] = is_inside(image, x, y, 0.0)
    return colors


@brief_kernel
def correlations(own: Array, seen: Array) -> tuple[float, float]:
    """The normalized cross-correlation of two sets of `colors_at`, in brightness and in hue."""
    sums, count = np.zeros((3, 5)), 1e-6
    for n in range(len(own)):
        count += seen[n, 3]
        for k in range(3):
            a, b = own[n, k] * seen[n, 3], seen[n, k] * seen[n, 3]
            sums[k, 0], sums[k, 1], sums[k, 2] = sums[k, 0] + a, sums[k, 1] + b, sums[k, 2] + a * b
            sums[k, 3], sums[k, 4] = sums[k, 3] + a * a, sums[k, 4] + b * b
    moments = np.zeros((2, 3))
    for k in range(3):
        a, b, row = sums[k, 0] / count, sums[k, 1] / count, min(k, 1)
        moments[row, 0] += sums[k, 2] / count - a * b
        moments[row, 1] += sums[k, 3] / count - a * a + 2
        moments[row, 2] += sums[k, 4] / count - b * b + 2
    return (
        moments[0, 0] / math.sqrt(moments[0, 1] * moments[0, 2]),
        moments[1, 0] / math.sqrt(moments[1, 1] * moments[1, 2]),
    )


@brief_kernel
def ellipse_of(ring: Points) -> Affine:
    """The symmetric map from a shape of unit covariance at the origin to the ring's inside."""
    area = x = y = xx = xy = yy = 0.0
    for n in range(len(ring)):
        x0, y0, x1, y1 = ring[n - 1, 0], ring[n - 1, 1], ring[n, 0], ring[n, 1]
        x0, y0, x1, y1 = x0 - ring[0, 0], y0 - ring[0, 1], x1 - ring[0, 0], y1 - ring[0, 1]
        cross = x0 * y1 - x1 * y0
        area, x, y = area + cross / 2, x + cross * (x0 + x1) / 6, y + cross * (y0 + y1) / 6
        xx, yy = (
            xx + cross * (x0 * x0 + x0 * x1 + x1 * x1) / 12,
            yy + cross * (y0 * y0 + y0 * y1 + y1 * y1) / 12,
        )
        xy += cross * (2 * x0 * y0 + x0 * y1 + x1 * y0 + 2 * x1 * y1) / 24
    area = math.copysign(max(abs(area), 1e-3), area)
    x, y = x / area, y / area
    xx, yy = max(xx / area - x * x, 0) + 0.1, max(yy / area - y * y, 0) + 0.1
    xy = min(max(xy / area - x * y, -0.99 * math.sqrt(xx * yy)), 0.99 * math.sqrt(xx * yy))
    root = math.sqrt(xx * yy - xy * xy)
    scale, ellipse = 1 / math.sqrt(xx + yy + 2 * root), np.eye(3)
    ellipse[0, 0], ellipse[0, 1], ellipse[0, 2] = (xx + root) * scale, xy * scale, x + ring[0, 0]
    ellipse[1, 0], ellipse[1, 1], ellipse[1, 2] = xy * scale, (yy + root) * scale, y + ring[0, 1]
    return ellipse


@brief_kernel
def wheel_of(octaves: Octaves, ring: Points, ellipse: Affine) -> Array:
    """(SPOKES, n): how far the ring reaches and what colors it holds, in each direction, with its
    slant undone.
    """
    wheel = np.zeros((SPOKES, 1 + 3 * len(_RADII)))
    a, b, d = ellipse[0, 0], ellipse[0, 1], ellipse[1, 1]
    image, zoom = octave_of(octaves, math.sqrt(a * d - b * b) / 2)
    for n in range(POINTS):
        x, y = ring[n, 0] - ellipse[0, 2], ring[n, 1] - ellipse[1, 2]
        x, y = (d * x - b * y) / (a * d - b * b), (a * y - b * x) / (a * d - b * b)
        spoke = round(math.atan2(y, x) * SPOKES / (2 * math.pi)) % SPOKES
        wheel[spoke, 0] = max(wheel[spoke, 0], math.sqrt(x * x + y * y))
    for spoke in range(SPOKES):
        cos, sin = math.cos(2 * math.pi * spoke / SPOKES), math.sin(2 * math.pi * spoke / SPOKES)
        wheel[spoke, 0] = 60 * (wheel[spoke, 0] or 1)  # A unit of reach counts as this many gray levels.
        for k, radius in enumerate(_RADII):
            x, y = ellipse[0, 2] + radius * (a * cos + b * sin), ellipse[1, 2] + radius * (b * cos + d * sin)
            light, red, yellow = color_at(image, zoom * x, zoom * y)
            wheel[spoke, 3 * k + 1], wheel[spoke, 3 * k + 2], wheel[spoke, 3 * k + 3] = light / 2, red, yellow
    square = 2000.0
    for k in range(wheel.shape[1]):
        mean = 0.0
        for spoke in range(SPOKES):
            mean += wheel[spoke, k] / SPOKES
        for spoke in range(SPOKES):
            wheel[spoke, k] -= mean
            square += wheel[spoke, k] ** 2
    for k in range(wheel.size):
        wheel[k // wheel.shape[1], k % wheel.shape[1]] /= math.sqrt(square)
    return wheel


@kernel
def aligned(
    own: Array, seen: Array, start: Affine, end: Affine, mirror: bool, any_angle: bool
) -> tuple[float, Affine]:
    """The map from one ellipse to another under which their wheels agree most, and how well they do.

    It should also distort little, and upright wins a tie.
    """
    best, gaze = -1e9, np.eye(3)
    det = start[0, 0] * start[1, 1] - start[0, 1] ** 2
    p, q, r = start[1, 1] / det, -start[0, 1] / det, start[0, 0] / det
    for flip in range(1, -2 if mirror else 0, -2):
        for turn in range(SPOKES):
            cos, sin = math.cos(2 * math.pi * turn / SPOKES), math.sin(2 * math.pi * turn / SPOKES)
            # The turn takes the direction t to turn + t, or to turn + 180° - t if it mirrors.
            e, f = flip * (end[0, 0] * cos + end[0, 1] * sin), end[0, 1] * cos - end[0, 0] * sin
            g, h = flip * (end[1, 0] * cos + end[1, 1] * sin), end[1, 1] * cos - end[1, 0] * sin
            a, b, c, d = e * p + f * q, e * q + f * r, g * p + h * q, g * q + h * r
            upright = abs(math.atan2(b - flip * c, flip * a + d)) < 0.4
            score = (
                0.1 * upright
                + 0.03 * flip
                - 1.5 * math.log((a * a + b * b + c * c + d * d) / (2 * abs(a * d - b * c)))
            )
            for spoke in range(SPOKES):
                other = (turn + flip * spoke + (flip < 0) * SPOKES * 3 // 2) % SPOKES
                for k in range(own.shape[1]):
                    score += own[spoke, k] * seen[other, k]
            if score > best and (upright or any_angle):
                best, gaze[0, 0], gaze[0, 1], gaze[1, 0], gaze[1, 1] = score, a, b, c, d
    for axis in range(2):
        gaze[axis, 2] = end[axis, 2] - gaze[axis, 0] * start[0, 2] - gaze[axis, 1] * start[1, 2]
    return best, gaze
