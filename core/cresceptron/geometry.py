"""Outlines, attention windows and the affine maps between pictures.

Points are (x, y). The top-left pixel covers (0, 0) to (1, 1), so the square (10, 10)-(20, 20) holds
100 pixels. OpenCV puts pixel centres on whole numbers; `warp` and `Outline.mask` hide that.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.errors import CresceptronError

FOVEA = 64
"""The side of the fovea, in pixels."""

SIZE_RATIO = 4 / 5
"""Each legal window size is this much of the next."""

FILL = 0.88
"""The share of the fovea's side that an object is taught at, on average."""

FARTHEST = 1e7
"""No place on a photo is this many pixels from its corner."""

Box = tuple[float, float, float, float]
"""Left, top, width, height."""


def scaling(scale: float, x: float = 0.0, y: float = 0.0) -> Affine:
    """The map that multiplies points by `scale`, then moves them by (x, y)."""
    return np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]], float)


def turning(degrees: float, scale: float = 1.0) -> Affine:
    """The map that turns points anticlockwise about (0, 0), as seen on a photo, and scales them."""
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def transform(affine: Affine, points: Points) -> Points:
    moved: Points = points @ affine[:2, :2].T + affine[:2, 2]
    return moved


def magnification(affine: Affine) -> float:
    """How many times longer the map makes things, averaged over directions."""
    (a, b, _), (c, d, _), _ = affine.tolist()
    return math.sqrt(abs(a * d - b * c))


def is_mirrored(affine: Affine) -> bool:
    return bool(affine[0, 0] * affine[1, 1] < affine[0, 1] * affine[1, 0])


def angle_of(affine: Affine) -> float:
    """The degrees that the map turns things anticlockwise, after any mirroring."""
    (a, b, _), (c, d, _), _ = affine.tolist()
    flip = -1 if is_mirrored(affine) else 1
    return math.degrees(math.atan2(b - flip * c, flip * a + d))


def warp(image: Array, to_image: Affine, width: int, height: int) -> Array:
    """The picture whose points `to_image` maps into `image`. Past the edge, the last pixel repeats."""
    (a, b, x), (c, d, y), _ = to_image.tolist()
    matrix = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def ring_area(ring: Points) -> float:
    return cv2.contourArea(ring.astype(np.float32))


def _clip_ring(ring: Points, width: int, height: int) -> Points:
    """Sutherland and Hodgman's clipping: against each side of the photo in turn."""
    for axis, sign, limit in ((0, 1, 0), (1, 1, 0), (0, -1, width), (1, -1, height)):
        depth = sign * (ring[:, axis] - limit)
        if (depth < 0).any():
            ahead, depth_ahead = np.roll(ring, -1, axis=0), np.roll(depth, -1)
            crosses = depth * depth_ahead < 0
            crossings = ring + (ahead - ring) * (depth / np.where(crosses, depth - depth_ahead, 1))[:, None]
            crossings[:, axis] = limit
            ring = np.stack([ring, crossings], axis=1)[np.column_stack([depth >= 0, crosses])]
    return ring


def _fill_ring(ring: Points, height: int, width: int) -> Array:
    """The pixels whose centres lie inside the ring, by the even-odd rule.

    OpenCV's `fillPoly` also paints every pixel that the border touches, which fattens small shapes.
    """
    start, end = ring, np.roll(ring, -1, axis=0)
    first, last = np.sort(np.ceil(np.clip([start[:, 1], end[:, 1]], 0, height) - 0.5).astype(int), axis=0)
    spans = last - first
    edge = np.repeat(np.arange(len(ring)), spans)
    row = np.arange(len(edge)) - np.repeat(np.cumsum(spans) - last, spans)
    (x0, y0), (x1, y1) = start[edge].T, end[edge].T
    column = np.ceil(np.clip(x0 + (row + 0.5 - y0) / (y1 - y0) * (x1 - x0), 0, width) - 0.5).astype(int)
    crossings = np.zeros((height, width + 1), np.uint8)
    np.bitwise_xor.at(crossings, (row, column), 1)
    return np.bitwise_xor.accumulate(crossings, axis=1)[:, :width].view(bool)


@dataclass(frozen=True, eq=False)
class Outline:
    """The border of one object: one or more closed `parts`, less any `holes` cut in them."""

    parts: tuple[Points, ...]
    holes: tuple[Points, ...] = ()

    @classmethod
    def of(cls, polygon: ArrayLike, holes: Iterable[ArrayLike] = ()) -> Outline:
        """An outline from one list of (x, y) vertices, and one more for each hole."""
        try:
            rings = [np.array(ring, float) for ring in (polygon, *holes)]
        except (TypeError, ValueError) as error:
            raise CresceptronError("an outline must be a list of (x, y) points") from error
        if any(ring.ndim != 2 or ring.shape[1] != 2 or len(ring) < 3 for ring in rings):
            raise CresceptronError("an outline needs at least three (x, y) points")
        return cls((rings[0],), tuple(rings[1:]))

    @classmethod
    def from_mask(cls, mask: Array, tolerance: float = 0.5) -> Outline:
        """The border of the true pixels, simplified by `tolerance` pixels. An empty mask has no parts."""
        # Tracing at twice the size puts the border within a quarter of a pixel of the pixels' edges.
        inside = np.ascontiguousarray(mask, bool).view(np.uint8)
        left, top, width, height = cv2.boundingRect(inside)
        if not width:
            return cls(())
        crop = inside[top : top + height, left : left + width]
        doubled = cv2.resize(crop, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
        contours, tree = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        parts: list[Points] = []
        holes: list[Points] = []
        for contour, (_, _, _, parent) in zip(contours, tree[0]):
            simple = cv2.approxPolyDP(contour, 2 * tolerance, True)
            ring = ((simple if len(simple) >= 3 else contour)[:, 0] + 0.5) / 2 + (left, top)
            (parts if parent < 0 else holes).append(ring)
        return cls(tuple(parts), tuple(holes))

    @property
    def rings(self) -> tuple[Points, ...]:
        return self.parts + self.holes

    @cached_property
    def box(self) -> Box:
        points = np.concatenate(self.parts)
        (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
        return left, top, right - left, bottom - top

    @cached_property
    def hull(self) -> Points:
        """A convex polygon of a few vertices round the outline, in single precision as OpenCV wants it."""
        hull = cv2.convexHull(np.concatenate(self.parts).astype(np.float32))
        return (cv2.approxPolyN(hull, 10) if len(hull) > 10 else hull).reshape(-1, 2)

    @property
    def center(self) -> tuple[float, float]:
        """The middle of the box."""
        left, top, width, height = self.box
        return left + width / 2, top + height / 2

    @property
    def size(self) -> float:
        """The longer side of the box."""
        return max(self.box[2:])

    @property
    def area(self) -> float:
        return sum(map(ring_area, self.parts)) - sum(map(ring_area, self.holes))

    def transformed(self, affine: Affine) -> Outline:
        return Outline(*(tuple(transform(affine, r) for r in rings) for rings in (self.parts, self.holes)))

    def clipped(self, width: int, height: int) -> Outline:
        """The outline cut to a photo of that size. A ring that lies wholly off the photo is dropped."""
        left, top, across, down = self.box
        if min(left, top) >= 0 and left + across <= width and top + down <= height:
            return self
        cut = ([_clip_ring(ring, width, height) for ring in rings] for rings in (self.parts, self.holes))
        return Outline(*(tuple(ring for ring in rings if len(ring) >= 3) for rings in cut))

    def mask(self, height: int, width: int) -> Array:
        """(height, width) booleans: the pixels whose centres are inside."""
        mask = np.zeros((height, width), bool)
        rings = [(ring, True) for ring in self.parts] + [(ring, False) for ring in self.holes]
        # Large rings go first, so that an island inside a hole survives.
        for ring, inside in sorted(rings, key=lambda item: -float(np.ptp(item[0], axis=0).prod())):
            left, top = np.clip(np.floor(ring.min(0)), 0, (width, height)).astype(int)
            right, bottom = np.clip(np.ceil(ring.max(0)), 0, (width, height)).astype(int)
            mask[top:bottom, left:right][_fill_ring(ring - (left, top), bottom - top, right - left)] = inside
        return mask

    def contains(self, x: float, y: float) -> bool:
        return bool(self.transformed(scaling(1, 0.5 - x, 0.5 - y)).mask(1, 1)[0, 0])


def box_ious(some: Sequence[Box] | Array, others: Sequence[Box] | Array) -> Array:
    """(some, others): the `box_iou` of every pair at once."""
    a, b = np.reshape(some, (-1, 1, 4)), np.reshape(others, (1, -1, 4))
    sides = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    shared = np.maximum(sides, 0).prod(2)
    return np.asarray(shared / (a[..., 2:].prod(2) + b[..., 2:].prod(2) - shared + 1e-9))


def legal_size(size: float, steps: int = 0) -> float:
    """The legal window size nearest to `size`, or the one `steps` larger. 64 pixels is legal."""
    return float(FOVEA / SIZE_RATIO ** (round(math.log(FOVEA / size, SIZE_RATIO)) + steps))


@dataclass(frozen=True)
class Window:
    """An attention window: the square of side `size`, centred on (x, y), that is scaled to the fovea."""

    x: float
    y: float
    size: float

    def __post_init__(self) -> None:
        if not (abs(self.x) < FARTHEST and abs(self.y) < FARTHEST and 0 < self.size < FARTHEST):
            raise CresceptronError(f"a window needs a place on the photo and a size above 0, not {self}")

    @property
    def box(self) -> Box:
        return self.x - self.size / 2, self.y - self.size / 2, self.size, self.size

    @classmethod
    def around(cls, outline: Outline) -> Window:
        """The smallest legal window that holds the outline."""
        size = legal_size(max(outline.size, 1))
        return cls(*outline.center, size if size >= outline.size else legal_size(size, 1))

    @property
    def gaze(self) -> Affine:
        """The map from the fovea's points to the photo's."""
        return scaling(self.size / FOVEA, self.x - self.size / 2, self.y - self.size / 2)


def box_overlap(a: Box, b: Box) -> float:
    """The area that two boxes share."""
    width = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    height = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(width, 0) * max(height, 0)


def box_iou(a: Box, b: Box) -> float:
    shared = box_overlap(a, b)
    return shared / max(a[2] * a[3] + b[2] * b[3] - shared, 1e-12)
