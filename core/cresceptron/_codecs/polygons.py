"""Outlines to and from the plain polygons of annotation files, which have no word for a hole."""

from collections.abc import Sequence

import cv2
import numpy as np

from cresceptron._support.arrays import Points
from cresceptron.examples import MOST_VERTICES
from cresceptron.geometry import Outline, box_overlap, ring_area, scaling, transform, turning

_UNIT_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 64, endpoint=False)).view(float).reshape(-1, 2)

_LARGEST_DRAWING = 4096
"""Outlines that cross are resolved as pixels, no more than this many across."""


def rectangle(corners: Points, clockwise: float = 0) -> Points:
    """The upright box round some points, then turned about its middle by so many degrees."""
    (left, top), (right, bottom) = corners.min(0), corners.max(0)
    box = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return transform(turning(-clockwise), box - box.mean(0)) + box.mean(0) if clockwise else box


def ellipse(box: Points) -> Points:
    """The one that fills a box, which is given as its four corners in order and may be turned."""
    return np.asarray(box.mean(0) + _UNIT_CIRCLE @ np.array([box[1] - box[0], box[3] - box[0]]) / 2)


def enclosing(polygons: Sequence[Points]) -> Outline:
    """The outline that these polygons draw, without those that have no inside."""
    parts: list[Points] = []
    holes: list[Points] = []
    for polygon in polygons:
        loops = sorted(filter(_has_inside, _loops(polygon)), key=ring_area, reverse=True)
        parts += loops[:1]
        for loop in loops[1:]:
            (holes if _holds(loops[0], loop) else parts).append(loop)
    return Outline(tuple(parts), tuple(holes))


def as_polygons(outline: Outline) -> list[Points]:
    """One for each part. It walks in to each of its holes, round it the other way, and back."""
    if not all(any(_holds(part, hole) for part in outline.parts) for hole in outline.holes):
        redrawn = _redrawn(outline)
        outline = redrawn if redrawn.parts else Outline(outline.parts)
    polygons = list(outline.parts)
    for hole in outline.holes:
        holders = [n for n, part in enumerate(outline.parts) if _holds(part, hole)]
        if holders:
            n = min(holders, key=lambda n: ring_area(outline.parts[n]))
            polygons[n] = _walking_in(polygons[n], outline.parts[n], hole)
    return polygons


def as_polygon(outline: Outline) -> Points:
    """One polygon for all of an outline. It also walks out to each further part, and back."""
    polygon, *others = as_polygons(outline)
    for other in others:
        place = int(np.linalg.norm(polygon - other.mean(0), axis=1).argmin())
        other = np.roll(other, -np.linalg.norm(other - polygon[place], axis=1).argmin(), axis=0)
        polygon = np.concatenate([polygon[: place + 1], other, other[:1], polygon[place:]])
    return polygon


def without(outline: Outline, cut: Outline) -> Outline:
    """What is left of an outline once another is erased from it. That may be nothing."""
    if not box_overlap(outline.box, cut.box):
        return outline
    border = np.concatenate(cut.parts)
    if len(outline.rings) == len(cut.rings) == 1 and _holds(outline.parts[0], border):
        return Outline(outline.parts, cut.parts)
    return _redrawn(outline, cut)


def _redrawn(outline: Outline, cut: Outline | None = None) -> Outline:
    """The border of an outline's pixels, less those of `cut`."""
    zoom = min(1, _LARGEST_DRAWING / (outline.size + 2))
    left, top = np.floor(outline.box[:2])
    to_drawing = scaling(zoom) @ scaling(1, -left, -top)
    width, height = (int(side * zoom) + 2 for side in outline.box[2:])
    pixels = outline.transformed(to_drawing).mask(height, width)
    if cut:
        erased = pixels & cut.transformed(to_drawing).mask(height, width)
        if not erased.any():
            return outline
        pixels ^= erased
    return Outline.from_mask(pixels).transformed(np.linalg.inv(to_drawing))


def _walking_in(polygon: Points, border: Points, hole: Points) -> Points:
    """The way in starts at the vertex of the part's own `border` that is nearest to the hole."""
    if (_signed_area(hole) > 0) == (_signed_area(border) > 0):
        hole = hole[::-1]
    door = border[np.linalg.norm(border - hole.mean(0), axis=1).argmin()]
    hole = np.roll(hole, -np.linalg.norm(hole - door, axis=1).argmin(), axis=0)
    place = (polygon == door).all(1).argmax()
    return np.concatenate([polygon[: place + 1], hole, hole[:1], polygon[place:]])


def _loops(polygon: Points) -> list[Points]:
    """Split a polygon wherever it returns to a vertex, as one does that walks in to draw a hole."""
    if len(polygon) > MOST_VERTICES:
        return [polygon]
    loops = []
    path: dict[tuple[float, ...], None] = {}
    for point in map(tuple, polygon.tolist()):
        if point in path:
            loop = [path.popitem()[0]]
            while loop[-1] != point:
                loop.append(path.popitem()[0])
            loops.append(np.array(loop[::-1]))
        path[point] = None
    return [*loops, np.array(list(path))]


def _holds(ring: Points, points: Points) -> bool:
    """Whether another ring's vertices lie in this one, and the middles of its sides too."""
    border, points = ring.astype(np.float32), np.concatenate([points, (points + np.roll(points, 1, 0)) / 2])
    return all(cv2.pointPolygonTest(border, point, True) >= -1e-3 for point in points.tolist())


def _signed_area(ring: Points) -> float:
    return cv2.contourArea(ring.astype(np.float32), oriented=True)


def _has_inside(ring: Points) -> bool:
    """By its hull, since the two halves of a figure of eight have areas that cancel."""
    return len(ring) >= 3 and cv2.contourArea(cv2.convexHull(ring.astype(np.float32))) > 0.1
