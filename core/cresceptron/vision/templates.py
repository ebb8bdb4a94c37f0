"""The screen's templates: coarse, rigid views of an exemplar, which only tell attention where to look."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from cresceptron.arrays import Affine, Array, Image
from cresceptron.examples import Switches
from cresceptron.geometry import magnification, scaling, transform
from cresceptron.kernels import kernel
from cresceptron.network.edges import directional_edges, normalize
from cresceptron.network.growth import depth_inside
from cresceptron.network.natural import statistics
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, remembered
from cresceptron.vision.retina import Retina

CELL = 4
"""Pixels to a cell's side."""

SIDE = 8
"""Cells to a template's side."""

ORIENTATIONS = 6
TURNS = 18
"""The views that any-angle search tries."""

P = {
    "fill": 0.95,
    "ridge": 0.2,
    "power": 0.35,
    "out": -2.0,
    "in": 1.0,
    "tilt": 8,
    "zoom": 1.08,
    "shift": 1.0,
    "steps": 12,
}


@dataclass(frozen=True, eq=False)
class Template:
    weights: Array
    """(planes, SIDE, SIDE)."""
    from_fovea: Affine
    """The map from the exemplar's fovea to the template's pixels."""
    size: float
    """The exemplar's longer side, before any turn, in the template's pixels."""
    box: tuple[float, float]
    """The width and height that the exemplar has in it."""
    own: float


@kernel
def cells(image: Image) -> Array:
    planes = directional_edges(image, np.int64(ORIENTATIONS), np.int64(CELL))  # type: ignore[arg-type]
    normalize(planes, ORIENTATIONS, 4.0, 0)
    return planes


def templates_of(exemplar: Exemplar, switches: Switches) -> list[Template]:
    """One template for each way that the class's switches let the object lie."""
    turns = TURNS if switches.any_angle else 1
    views = remembered(exemplar, ("templates", turns), lambda: _make(exemplar, turns))
    return views if switches.mirror else views[:turns]


def _turn(degrees: float, zoom: float = 1.0) -> Affine:
    cos, sin = zoom * math.cos(math.radians(degrees)), zoom * math.sin(math.radians(degrees))
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _make(exemplar: Exemplar, turns: int) -> list[Template]:
    """The views at so many angles, then their mirror images."""
    retina, points = Retina(exemplar.picture), np.concatenate(exemplar.outline.parts)
    views, boxes, seen, used = [], [], [], []
    for turn in range(turns):
        view = _turn(360 * turn / turns)
        turned = transform(view, points)
        zoom = P["fill"] * SIDE * CELL / np.ptp(turned, axis=0).max()
        view = scaling(zoom, *(SIDE * CELL / 2 - zoom * (turned.min(0) + turned.max(0)) / 2)) @ view
        depth = depth_inside(exemplar.outline.transformed(view), SIDE, CELL)
        views.append(view)
        boxes.append(tuple(zoom * np.ptp(turned, axis=0)))
        seen.append(_jittered_cells(retina, view).ravel())
        used.append((depth > np.repeat([P["out"], P["in"]], ORIENTATIONS)[:, None, None]).ravel())
    weights, own = _whiten(np.array(seen) * used, np.array(used))
    weights = weights.reshape(turns, -1, SIDE, SIDE)
    flip = np.array([[-1, 0, SIDE * CELL], [0, 1, 0], [0, 0, 1]])
    return [
        Template(pattern, side @ view, exemplar.outline.size * magnification(view), box, float(o))
        for side, patterns in ((np.eye(3), weights), (flip, _mirrored(weights)))
        for pattern, view, box, o in zip(patterns, views, boxes, own)
    ]


def _jittered_cells(retina: Retina, view: Affine) -> Array:
    """The mean cells of a view, over the small shifts, tilts and zooms that the screen's steps leave."""
    middle, side = SIDE * CELL / 2, (SIDE + 2) * CELL
    to_picture = scaling(1, PICTURE_MARGIN, PICTURE_MARGIN) @ np.linalg.inv(view) @ scaling(1, middle, middle)
    pictures = [retina.view(to_picture @ jitter, side, side) for jitter in _jitters(side)]
    grids = cells(cv2.vconcat(pictures)).reshape(-1, len(pictures), SIDE + 2, SIDE + 2)
    mean: Array = grids[:, :, 1:-1, 1:-1].mean(1) - statistics()["cell_mean"][:, None, None]
    return mean


@cache
def _jitters(side: int) -> list[Affine]:
    signs = np.array([(x, y, t, x * y * t) for x in (-1, 1) for y in (-1, 1) for t in (-1, 1)])
    return [
        _turn(P["tilt"] * t, P["zoom"] ** z)
        @ scaling(1, P["shift"] * x - side / 2, P["shift"] * y - side / 2)
        for x, y, t, z in signs
    ]


@cache
def _covariance() -> Array:
    """Between any two numbers of a template, in natural photos, with a ridge added."""
    plane, y, x = np.indices((2 * ORIENTATIONS, SIDE, SIDE)).reshape(3, -1)
    lagged = statistics()["cell_covariance"]
    covariance: Array = lagged[plane[:, None], plane, y - y[:, None] + SIDE - 1, x - x[:, None] + SIDE - 1]
    return covariance + np.float32(P["ridge"] * covariance.diagonal().mean()) * np.eye(
        len(plane), dtype=np.float32
    )


def _whiten(seen: Array, used: Array) -> tuple[Array, Array]:
    """For each row, the weights on its `used` numbers that best tell it from natural photos.

    They solve covariance × weights = seen. Conjugate gradients do that for all rows at once.
    """
    residual = seen.astype(np.float32)
    weights, direction = np.zeros_like(residual), residual.copy()
    for _ in range(int(P["steps"])):
        pushed = direction @ _covariance() * used
        before = (residual**2).sum(1, keepdims=True) + 1e-12
        step = before / ((direction * pushed).sum(1, keepdims=True) + 1e-12)
        weights += step * direction
        residual -= step * pushed
        direction = residual + (residual**2).sum(1, keepdims=True) / before * direction
    # Dividing by the deviation in clutter would favor detailed objects, and by the own score plain ones.
    own = (weights * seen).sum(1, keepdims=True) + 1e-9
    weights = (weights / own ** (0.5 + P["power"] / 2)).astype(np.float32)
    return weights, (weights * seen).sum(1)


def _mirrored(weights: Array) -> Array:
    """Mirroring sends direction k to 180° less k. For k = 0 that is the same axis, with its sign changed."""
    order = -np.arange(ORIENTATIONS) % ORIENTATIONS
    flipped = weights[:, np.concatenate([order, ORIENTATIONS + order]), :, ::-1].copy()
    flipped[:, ORIENTATIONS] *= -1
    return flipped
