"""The separate patches of a map, at two thresholds, and the pieces of those that are objects touching."""

import math

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron._support.kernels import kernel
from cresceptron.vision._outlines.contour import POINTS, resampled

HIGH, LOW = 0.55, 0.3
"""The thresholds, as shares of the map's peak. Chosen: the low one joins the parts of one object."""


def blobs(odds: Array, smallest: float, largest: float) -> list[Points]:
    """Rings of `POINTS` points round the patches of a (rows, columns) map whose lengths are in this range."""
    odds = cv2.GaussianBlur(odds, (0, 0), 1.0)
    peak, rings = float(cv2.blur(odds, (5, 5)).max()), list[Points]()
    for level in HIGH, LOW:
        mask = cv2.morphologyEx((odds > level * peak).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours:
            area = cv2.contourArea(contour)
            if area > 0.15 * smallest**2:
                rings.append(resampled(contour[:, 0] + 0.5))
                if level == HIGH and area < 0.93 * cv2.contourArea(cv2.convexHull(contour)):
                    rings += _pieces(mask, contour, smallest)
    if not rings:
        return []
    stacked = np.array(rings)
    boxes = np.hstack([stacked.min(1), stacked.max(1)])
    lengths = (boxes[:, 2:] - boxes[:, :2]).max(1)
    fitting = np.flatnonzero((lengths >= smallest) & (lengths <= largest))
    return list(stacked[fitting[_distinct(boxes[fitting])]])


def _pieces(mask: Array, contour: Array, smallest: float) -> list[Points]:
    """One ring for each peak of the distance to the patch's rim."""
    left, top, width, height = cv2.boundingRect(contour)
    filled = np.zeros((height + 2, width + 2), np.uint8)
    cv2.drawContours(filled, [contour], 0, (1,), cv2.FILLED, offset=(1 - left, 1 - top))
    own = mask[top : top + height, left : left + width]
    if np.count_nonzero(own) < 0.9 * np.count_nonzero(filled):  # Large holes are gaps in a crowd.
        filled[1:-1, 1:-1] &= own
    depth = cv2.distanceTransform(filled, cv2.DIST_L2, 5)
    y, x = np.nonzero((depth >= cv2.dilate(depth, np.ones((5, 5)))) & (depth > max(0.3 * smallest, 2)))
    order = np.argsort(-depth[y, x], kind="stable")
    rings = _split(depth, x[order], y[order])
    return list(rings + np.array([left - 1, top - 1]))


@kernel
def _split(depth: Array, xs: Array, ys: Array) -> Array:
    """(pieces, POINTS, 2). A ray from a peak stops at the rim or, if that is far, near its own disk."""
    taken, count = np.empty(len(xs), np.int64), 0
    for n in range(len(xs)):
        free = True
        for other in taken[:count]:
            free &= (xs[n] - xs[other]) ** 2 + (ys[n] - ys[other]) ** 2 > (
                1.1 * depth[ys[other], xs[other]]
            ) ** 2
        taken[count] = n
        count += free
    rings = np.empty((count, POINTS, 2))
    for piece in range(count):
        x, y = xs[taken[piece]], ys[taken[piece]]
        radius = depth[y, x]
        for n in range(POINTS):
            cos, sin = math.cos(2 * math.pi * n / POINTS), math.sin(2 * math.pi * n / POINTS)
            reach = 0.8 * radius
            while reach < 1.6 * radius and depth[int(y + 0.5 + reach * sin), int(x + 0.5 + reach * cos)] > 0:
                reach += 0.5
            reach = reach if reach < 1.6 * radius else 1.1 * radius
            rings[piece, n, 0], rings[piece, n, 1] = x + 0.5 + reach * cos, y + 0.5 + reach * sin
        for _ in range(2):
            for n in range(POINTS):
                for axis in range(2):
                    beside = rings[piece, n - 1, axis] + rings[piece, (n + 1) % POINTS, axis]
                    rings[piece, n, axis] = (rings[piece, n, axis] + beside) / 3
    return rings


@kernel
def _distinct(boxes: Array) -> Array:
    """Which boxes (left, top, right, bottom) are not nearly the same as an earlier one."""
    kept = np.ones(len(boxes), np.bool_)
    for n in range(len(boxes)):
        near = 0.07 * (boxes[n, 2] - boxes[n, 0] + boxes[n, 3] - boxes[n, 1])
        for other in range(n):
            if abs(boxes[n, 0] - boxes[other, 0]) < near and kept[other]:
                apart = max(abs(boxes[n, 1] - boxes[other, 1]), abs(boxes[n, 2] - boxes[other, 2]))
                kept[n] &= max(apart, abs(boxes[n, 3] - boxes[other, 3])) > near
    return kept
