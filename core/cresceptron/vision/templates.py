"""The screen's templates: coarse, rigid views of an exemplar, which only tell attention where to look."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Image
from cresceptron._support.threads import single_threaded_blas
from cresceptron.examples import Switches
from cresceptron.geometry import magnification, scaling, transform, turning
from cresceptron.network.color import VIVID, is_gray
from cresceptron.network.edges import directional_edges, normalize, opponent_colors
from cresceptron.network.growth import depth_inside
from cresceptron.network.natural import statistics
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, remembered
from cresceptron.network.retina import Retina
from cresceptron.vision.search import TURN

CELL = 4
"""Pixels to a cell's side."""

SIDE = 8
"""Cells to a template's side."""

ORIENTATIONS = 6
PLANES = 2 * ORIENTATIONS

FILL = 1.1
"""An object's longer side, in template sides. Losing its tips costs less than finer cells gain."""

UPRIGHT = ((0, 1.1), (18, 0.9), (-18, 0.9), (0, 0.75))
"""The views of an exemplar that are screened for: degrees of tilt, and how much it is widened."""

ANY_ANGLE = tuple((degrees, 1.0) for degrees in range(0, 360, TURN))


@dataclass(frozen=True, eq=False)
class Template:
    weights: Array
    """(PLANES, SIDE, SIDE). In natural photos their score has a deviation of a little under 1."""
    colors: Array
    """(3, SIDE, SIDE): the cells' `tints`, then each one's share of the object, or zeros if that is gray."""
    from_fovea: Affine
    """The map from the exemplar's fovea to the template's pixels."""
    size: float
    """The exemplar's longer side, before any turn, in the template's pixels."""
    box: Array
    """The width and height that the exemplar has in it."""
    slanted: bool
    """Whether it shows the object from another viewpoint than the one taught."""


def cells(image: Image) -> Array:
    """(PLANES, rows, columns): the edges in each cell of a picture."""
    planes = directional_edges(image, ORIENTATIONS, CELL)
    normalize(planes, ORIENTATIONS, 12.0, 0)
    return planes


def tints(image: Image) -> Array:
    """(2, rows, columns): each cell's color, as a place in the unit disk."""
    colors = opponent_colors(np.ascontiguousarray(image[CELL // 2 :: CELL, CELL // 2 :: CELL]))[1:]
    normalize(colors, 2, VIVID, 0)
    return colors


def templates_of(exemplar: Exemplar, switches: Switches) -> list[Template]:
    """One template for each way that the class's switches let the object lie."""
    views = ANY_ANGLE if switches.any_angle else UPRIGHT
    plain = remembered(exemplar, views, lambda: _make(exemplar, views))
    if not switches.mirror:
        return plain
    return plain + remembered(exemplar, ("mirrored", views), lambda: list(map(_mirrored, plain)))


@single_threaded_blas()
def _make(exemplar: Exemplar, views: tuple[tuple[float, float], ...]) -> list[Template]:
    retina, colored = Retina(exemplar.picture), not is_gray(exemplar.picture)
    points = np.concatenate(exemplar.outline.parts).clip(
        -PICTURE_MARGIN, len(exemplar.picture) - PICTURE_MARGIN
    )
    drafts, used = [], []
    for degrees, stretch in views:
        view = turning(degrees) @ np.diag([stretch, 1, 1])
        turned = transform(view, points)
        zoom = FILL * SIDE * CELL / np.ptp(turned, axis=0).max()
        view = scaling(zoom, *(SIDE * CELL / 2 - zoom * (turned.min(0) + turned.max(0)) / 2)) @ view
        depth = depth_inside(exemplar.outline.transformed(view), SIDE, CELL)
        edges, colors = _jittered(retina, view)
        inside = np.clip(depth / 3 + 0.3, 0, 1)
        inside *= colored / (inside.sum() + 1e-9)
        size, box = exemplar.outline.size * magnification(view), zoom * np.ptp(turned, axis=0)
        drafts.append(Template(edges, np.concatenate([colors, inside[None]]), view, size, box, stretch < 1))
        # As in the network, the sign of an edge counts only inside the outline.
        used.append(depth > np.repeat([-CELL, -1], ORIENTATIONS)[:, None, None])
    seen = np.array([draft.weights for draft in drafts]) * used
    weights = _whiten(seen.reshape(len(views), -1), np.reshape(used, (len(views), -1))).reshape(seen.shape)
    return [replace(draft, weights=whitened) for draft, whitened in zip(drafts, weights)]


def _jittered(retina: Retina, view: Affine) -> tuple[Array, Array]:
    """A view's cells and tints, averaged over the shifts, tilts and zooms that the screen's steps leave."""
    middle, side = SIDE * CELL / 2, (SIDE + 2) * CELL
    to_picture = scaling(1, PICTURE_MARGIN, PICTURE_MARGIN) @ np.linalg.inv(view) @ scaling(1, middle, middle)
    strip = cv2.vconcat([retina.view(to_picture @ jitter, side, side) for jitter in _jitters(side)])
    grids = np.concatenate([cells(strip), tints(strip)]).reshape(PLANES + 2, -1, SIDE + 2, SIDE + 2)
    mean = grids[:, :, 1:-1, 1:-1].mean(1)
    return mean[:PLANES] - statistics()["cell_mean"][:, None, None], mean[PLANES:]


@cache
def _jitters(side: int) -> list[Affine]:
    return [
        turning(6 * tilt, 1.08 ** (x * y * tilt)) @ scaling(1, x - side / 2, y - side / 2)
        for x in (-1, 1)
        for y in (-1, 1)
        for tilt in (-1, 1)
    ]


@cache
def _covariance() -> Array:
    """Between any two numbers of a template, in natural photos, with a ridge added."""
    plane, y, x = np.indices((PLANES, SIDE, SIDE)).reshape(3, -1)
    lagged = statistics()["cell_covariance"]
    covariance: Array = lagged[plane[:, None], plane, y - y[:, None] + SIDE - 1, x - x[:, None] + SIDE - 1]
    covariance[np.diag_indices(len(plane))] += 0.2 * covariance.diagonal().mean()
    return covariance


def _whiten(seen: Array, used: Array) -> Array:
    """For each row, the weights on its `used` numbers that best tell it from natural photos.

    They solve covariance × weights = seen. Conjugate gradients do that for all rows at once.
    """
    residual = seen.astype(np.float32)
    weights, direction = np.zeros_like(residual), residual.copy()
    for _ in range(12):
        pushed = direction @ _covariance() * used
        before = (residual**2).sum(1, keepdims=True) + 1e-12
        step = before / ((direction * pushed).sum(1, keepdims=True) + 1e-12)
        weights += step * direction
        residual -= step * pushed
        direction = residual + (residual**2).sum(1, keepdims=True) / before * direction
    # The own score is also the variance in clutter. A power a little over 1/2 gives plain objects a chance.
    own = (weights * seen).sum(1, keepdims=True) + 1e-9
    scaled: Array = weights / own**0.6
    return scaled.astype(np.float32)


def _mirrored(template: Template) -> Template:
    """Mirroring sends direction k to 180° less k. For k = 0 that is the same axis, with its sign changed."""
    order = -np.arange(ORIENTATIONS) % ORIENTATIONS
    weights = 0.93 * template.weights[np.concatenate([order, ORIENTATIONS + order]), :, ::-1]
    weights[ORIENTATIONS] *= -1
    flip = np.array([[-1, 0, SIDE * CELL], [0, 1, 0], [0, 0, 1]])
    return replace(
        template, weights=weights, colors=template.colors[:, :, ::-1], from_fovea=flip @ template.from_fovea
    )
