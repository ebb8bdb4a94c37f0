"""The screen's templates: rigid views of an example, at a coarse and at a fine size.

Each is an exemplar LDA classifier (Hariharan, Malik and Ramanan 2012): the example's cells, whitened by
the covariance of cells in natural photos.
"""

from functools import cache
from itertools import cycle
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron._support.memo import remembered
from cresceptron._support.threads import single_threaded_blas
from cresceptron.geometry import SIZE_RATIO, scaling, turning
from cresceptron.network.growth import depth_inside
from cresceptron.network.natural import statistics
from cresceptron.network.planes import Imprint
from cresceptron.network.retina import Retina, is_gray
from cresceptron.vision._screening.pyramid import CELL, ORIENTATIONS, PLANES, cells, tints
from cresceptron.vision.reference import reference_of
from cresceptron.vision.search import TURN

FINE, COARSE = 9, 6
"""Cells to a template's side. Chosen: the object and the first cells outside it."""

COARSER = 2
"""The steps of the pyramid between the two."""

EXTENT = 35.0
"""An object's length in a fine template, in pixels."""

TURNS = 360 // TURN
NARROWED, WIDENED = TURNS, TURNS + 1
VIEWS = (*((TURN * n, 1.0) for n in range(TURNS)), (0, 0.78), (0, 1.2))
"""Degrees of turn, and how much the example is widened. A template follows for each of them mirrored."""

UPRIGHT = (0, NARROWED, 1, TURNS - 1, WIDENED)
"""The views in which an object counts as upright."""

MIRRORED, TURNED = 0.87, 0.93
"""Such a view counts this much. Chosen: enough for the upright view to win a tie."""

CONTRAST, TRACED = 60, 0.35
"""An example is also set on grounds this much lighter and darker than its rim, if its firmness is under this.

Chosen: the edge shows on either, and the outline then follows a real border.
"""


class Templates(NamedTuple):
    """One example's, a row for each of the `VIEWS` and then for each of them mirrored."""

    coarse: Array
    """(views, COARSE, COARSE, PLANES). In natural photos a score has a deviation of about 1."""
    fine: Array
    """(views, FINE, FINE, PLANES)."""
    colors: Array
    """(views, FINE, FINE, 3): the cells' tints, then each one's share of the object, or 0 if that is gray."""
    from_fovea: Array
    """(views, 3, 3): the map from the example's fovea to a fine template's pixels, about its middle."""


@remembered
@single_threaded_blas()
def templates_of(imprint: Imprint) -> Templates:
    outline, grounds = imprint.outline, _on_grounds(imprint)
    diameter = 2 * cv2.minEnclosingCircle(outline.hull)[1]
    centered = scaling(EXTENT / max(outline.size, 0.77 * diameter)) @ scaling(1, *-np.array(outline.center))
    maps = np.array([turning(turn) @ np.diag([stretch, 1, 1]) @ centered for turn, stretch in VIEWS])
    # The other three quarters of the turn are the first quarter's cells, moved.
    made = maps[[*range(TURNS // 4), NARROWED, WIDENED]]
    coarse, _ = _made(imprint, grounds, scaling(SIZE_RATIO**COARSER) @ made, COARSE)
    fine, colors = _made(imprint, grounds, made, FINE)
    colors = _all_views(colors * np.float32(not is_gray(imprint.picture)), edges=False)
    worth = np.array([1 if view in UPRIGHT else TURNED for view in range(len(VIEWS))], np.float32)
    worth = np.concatenate([worth, MIRRORED * worth])[:, None, None, None]
    maps = np.concatenate([maps, np.diag([-1, 1, 1]) @ maps])
    return Templates(_all_views(coarse) * worth, _all_views(fine) * worth, colors, maps)


def _on_grounds(imprint: Imprint) -> list[Retina]:
    """The example's picture, and as often the object on plain grounds.

    A template of the picture alone holds its clutter, and lacks the border wherever the ground is like
    the object.
    """
    own, picture = Retina(imprint.picture), imprint.picture
    if reference_of(imprint).firmness > TRACED:
        return [own]
    outline = imprint.outline.transformed(scaling(1, imprint.margin, imprint.margin))
    depth = depth_inside(outline, len(picture), 1)
    rim = picture[(depth >= min(0, depth.max())) & (depth < 3)].mean(0)
    cover = np.clip(depth + 0.5, 0, 1)[..., None]
    light, dark = (
        Retina((picture * cover + ground * (1 - cover)).clip(0, 255).astype(np.uint8))
        for ground in (rim + CONTRAST, rim - CONTRAST)
    )
    return [own, light, own, dark, dark, own, light, own]


def _made(imprint: Imprint, grounds: list[Retina], views: Array, side: int) -> tuple[Array, Array]:
    """The weights and the colors for (n, 3, 3) views, each as (n, side, side, planes)."""
    mean = mean_cells(grounds, scaling(1, imprint.margin, imprint.margin) @ np.linalg.inv(views), side)
    depth = depths(imprint, views, side)
    inside = np.clip(depth / 3 + 0.3, 0, 1)
    inside /= inside.sum((1, 2), keepdims=True) + 1e-9
    return weights_for(mean, depth), np.concatenate([mean[..., PLANES:], inside], 3, dtype=np.float32)


def mean_cells(pictures: list[Retina], to_picture: Array, side: int) -> Array:
    """(n, side, side, PLANES + 2): the cells and tints under (n, 3, 3) maps from a template's middle.

    They are averaged over the shifts, tilts and zooms that the screen's steps leave, which take turns among
    some `pictures` of the same thing.
    """
    wide = (side + 2) * CELL
    shaken = list(zip(cycle(pictures), _shakes(wide)))
    strip = cv2.vconcat(
        [each.view(view @ shake, wide, wide) for view in to_picture for each, shake in shaken]
    )
    grids = np.concatenate([cells(strip), tints(strip)]).reshape(
        PLANES + 2, -1, len(shaken), side + 2, side + 2
    )
    return np.asarray(grids.mean(2)[:, :, 1:-1, 1:-1].transpose(1, 2, 3, 0))


def depths(imprint: Imprint, views: Array, side: int) -> Array:
    """(n, side, side, 1): how far inside the example's outline each cell of some views lies."""
    outlines = map(imprint.outline.transformed, scaling(1, side * CELL / 2, side * CELL / 2) @ views)
    return np.array([depth_inside(outline, side, CELL) for outline in outlines])[..., None]


def weights_for(mean: Array, depth: Array) -> Array:
    """(n, side, side, PLANES): the templates for some `mean_cells` and their `depths`."""
    # As in the network, the sign of an edge counts only inside the outline.
    used = depth > np.repeat([-CELL, -1], ORIENTATIONS)
    seen = (mean[..., :PLANES] - statistics()["cell_mean"]) * used
    rows, matrix = (len(seen), -1), covariance(seen.shape[1])
    return _whiten(seen.reshape(rows), used.reshape(rows), matrix).reshape(seen.shape)


@cache
def _shakes(side: int) -> list[Affine]:
    return [
        turning(5 * tilt, 1.08 ** (x * y * tilt)) @ scaling(1, x - side / 2, y - side / 2)
        for x in (-1, 1)
        for y in (-1, 1)
        for tilt in (-1, 1)
    ]


@cache
def covariance(side: int) -> Array:
    """Between any two numbers of a template, in natural photos, with a ridge added."""
    y, x, plane = np.indices((side, side, PLANES)).reshape(3, -1)
    lagged = statistics()["cell_covariance"]
    matrix: Array = lagged[plane[:, None], plane, y - y[:, None] + FINE - 1, x - x[:, None] + FINE - 1]
    matrix[np.diag_indices(len(plane))] += 0.12 * matrix.diagonal().mean()
    return matrix


def _whiten(seen: Array, used: Array, matrix: Array) -> Array:
    """For each row, the weights on its `used` numbers that best tell it from natural photos.

    They solve matrix × weights = seen, where that is the covariance. Conjugate gradients do it for all rows
    at once.
    """
    residual: Array = seen.astype(np.float32)
    weights, direction = np.zeros_like(residual), residual.copy()
    for _ in range(10):
        pushed = direction @ matrix * used
        before = (residual**2).sum(1, keepdims=True) + 1e-12
        step = before / ((direction * pushed).sum(1, keepdims=True) + 1e-12)
        weights += step * direction
        residual -= step * pushed
        direction = residual + (residual**2).sum(1, keepdims=True) / before * direction
    # The own score is also the variance in clutter. A power a little over 1/2 gives plain objects a chance.
    own = (weights * seen).sum(1, keepdims=True) + 1e-9
    scaled: Array = weights * 60**0.1 / own**0.6
    return scaled.astype(np.float32)


def _all_views(made: Array, edges: bool = True) -> Array:
    """Every view, from those of the first quarter turn and the two stretched ones."""
    directions = np.arange(ORIENTATIONS)

    def redirected(grids: Array, sources: Array) -> Array:
        """Direction k takes the edges of `sources[k]`. Past a half turn, that is the same axis reversed."""
        if not edges:
            return grids
        signs = np.where(sources // ORIENTATIONS % 2, np.float32(-1), np.float32(1))
        axes = sources % ORIENTATIONS
        return np.concatenate([grids[..., axes], grids[..., ORIENTATIONS + axes] * signs], -1)

    quarters = [made[:-2]]
    for _ in range(3):
        quarters.append(redirected(np.rot90(quarters[-1], axes=(1, 2)), directions + ORIENTATIONS // 2))
    plain = np.concatenate([*quarters, made[-2:]])
    return np.concatenate([plain, redirected(plain[:, :, ::-1], ORIENTATIONS - directions)])
