"""Measuring, painting, cutting and joining outlines. Shapely does the geometry."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from cresceptron.geometry import Outline, ring_area

_CRUMB = 0.02
"""A piece that is less than this share of the largest piece is a slip of the hand."""

_SMOOTHING = 0.2
"""How many pixels an edited border may be moved by, to spare vertices."""


class Sizes(NamedTuple):
    area: float
    perimeter: float
    """The borders of holes count too."""
    length: float
    """The longer side of the smallest rectangle, at any angle, that holds the object."""
    width: float
    diameter: float
    """That of a disc of the same area."""


def sizes(outline: Outline, across: float = 1, down: float = 1) -> Sizes:
    """An object's sizes, where a pixel is `across` wide and `down` high."""
    shape = shapely.transform(as_shape(outline), lambda points: points * (across, down))
    if shape.is_empty:
        return Sizes(0, 0, 0, 0, 0)
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape))
    width, length = sorted(np.hypot(*np.diff(corners[:3], axis=0).T).tolist())
    return Sizes(shape.area, shape.length, length, width, 2 * math.sqrt(shape.area / math.pi))


def as_shape(outline: Outline) -> BaseGeometry:
    """A valid shape, even of rings that cross. Large rings go first, so an island in a hole survives."""
    rings = [(ring, True) for ring in outline.parts] + [(ring, False) for ring in outline.holes]
    shape: BaseGeometry = shapely.Polygon()
    for ring, inside in sorted(rings, key=lambda item: -ring_area(item[0])):
        if len(ring) >= 3:
            area = shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)
            shape = shape.union(area) if inside else shape.difference(area)
    return shape


def stroke(points: ArrayLike, radius: float) -> Outline:
    """What a round brush covers along a path, which may be one point."""
    path = np.array(points, float)
    return _outline(_polygons(shapely.LineString([path[0], *path]).buffer(radius, quad_segs=6)))


def touches(a: Outline, b: Outline) -> bool:
    return as_shape(a).intersects(as_shape(b))


def painted(outline: Outline, paint: Outline) -> Outline:
    return _outline(_pieces(as_shape(outline).union(as_shape(paint))))


def erased(outline: Outline, cut: Outline) -> Outline:
    """It has no parts if nothing is left."""
    return _outline(_pieces(as_shape(outline).difference(as_shape(cut))))


def split(outline: Outline, line: ArrayLike) -> list[Outline]:
    """The pieces that a line cuts an object into, the largest first, or else the object itself."""
    shape = as_shape(outline)
    pieces = _pieces(shape.difference(shapely.LineString(np.array(line, float)).buffer(0.01)))
    return [_outline([piece]) for piece in pieces] if len(pieces) > len(_pieces(shape)) else [outline]


def joined(outlines: Sequence[Outline]) -> Outline:
    """One object of several. A hairline gap between them closes, and a wider one leaves separate parts."""
    whole = shapely.union_all([as_shape(outline) for outline in outlines])
    return _outline(_polygons(whole.buffer(1, join_style="mitre").buffer(-1, join_style="mitre")))


def _polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return sorted((p for p in parts if isinstance(p, shapely.Polygon) and p.area), key=lambda p: -p.area)


def _pieces(shape: BaseGeometry) -> list[shapely.Polygon]:
    polygons = _polygons(shape)
    return [polygon for polygon in polygons if polygon.area > _CRUMB * polygons[0].area]


def _outline(polygons: Iterable[shapely.Polygon]) -> Outline:
    simple = [piece for polygon in polygons for piece in _polygons(polygon.simplify(_SMOOTHING))]
    return Outline(
        tuple(shapely.get_coordinates(polygon.exterior)[:-1] for polygon in simple),
        tuple(shapely.get_coordinates(hole)[:-1] for polygon in simple for hole in polygon.interiors),
    )
