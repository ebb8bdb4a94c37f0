"""From a backtracked response to the object's outline.

The taught outline is bent to where backtracking found the parts. Then the photo's colors and edges
move it, as far as the match leaves in doubt.
"""

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron.geometry import Outline, ring_area, scaling, transform
from cresceptron.network.backtracking import CENTERS
from cresceptron.network.circuit import ENTRIES, Circuit
from cresceptron.network.layers import NODE
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, Network, remembered
from cresceptron.network.retina import Retina
from cresceptron.vision.figure import figure
from cresceptron.vision.fixation import Look

EXACT = 0.8
"""From this fidelity up, the taught outline fits as it is."""

WORTH_REFINING = 0.25
"""A detection of less confidence keeps the bent outline."""

STIFFNESS = 0.05
"""The odds that a pixel of depth inside the bent outline is worth, for a match no better than chance."""

ZOOM, BAND = 1.5, 16
"""Refining works on this many pixels to one of the fovea, and on so many of those round the outline."""


def segment(network: Network, retina: Retina, look: Look, confidence: float) -> Outline:
    """The object's outline, on the photo and within it."""
    exemplar, doubt = network.exemplars[look.exemplar], min(1 - look.candidate.fidelity / EXACT, 1)
    outline = _bent(network, look) if doubt > 0 else exemplar.outline
    if doubt > 0 and confidence > WORTH_REFINING:
        firmness = remembered(exemplar, "firmness", lambda: _firmness(exemplar))
        outline = _refined(retina, look.fitted, outline, STIFFNESS * firmness / doubt)
    return outline.transformed(look.fitted).clipped(retina.width, retina.height)


def _bent(network: Network, look: Look) -> Outline:
    """The exemplar's outline under the fitted gaze, each vertex drawn along by the level-3 parts near it."""
    exemplar, parts = network.exemplars[look.exemplar], ENTRIES[3]

    def prepare() -> list[tuple[Points, Array]]:
        shares, rings = Circuit.of(network, exemplar).shares[parts], map(_subdivided, exemplar.outline.rings)
        pulls = [
            (ring, shares * np.exp(-((ring[:, None] - CENTERS[parts]) ** 2).sum(2) / 72)) for ring in rings
        ]
        return [(ring, pull / (pull.sum(1, keepdims=True) + 0.005)) for ring, pull in pulls]

    found = CENTERS[parts] + NODE * look.response.moves[parts]
    strays = transform(np.linalg.solve(look.fitted, look.gaze), found) - CENTERS[parts]
    rings = tuple(ring + pull @ strays for ring, pull in remembered(exemplar, "pulls", prepare))
    return Outline(rings[: len(exemplar.outline.parts)], rings[len(exemplar.outline.parts) :])


def _subdivided(ring: Points) -> Points:
    """The ring with a vertex at least every 4 pixels."""
    closed = np.vstack([ring, ring[:1]])
    along = np.concatenate([[0], np.hypot(*np.diff(closed, axis=0).T).cumsum()])
    stops = np.union1d(along[:-1], np.arange(0, along[-1], 4.0))
    return np.column_stack([np.interp(stops, along, column) for column in closed.T])


def _firmness(exemplar: Exemplar) -> float:
    """More than 1 for an outline that color would not have drawn, such as a face's without the neck."""
    outline, side = exemplar.outline, len(exemplar.picture)
    gaze = scaling(1, PICTURE_MARGIN, PICTURE_MARGIN)
    outlines = outline, _refined(Retina(exemplar.picture), gaze, outline, 0.1)
    taught, redrawn = (each.transformed(gaze).mask(side, side) for each in outlines)
    changed = float((taught ^ redrawn).sum() / (taught.sum() + 1))
    return 1 + 18 * changed**2


def _refined(retina: Retina, gaze: Affine, outline: Outline, stiffness: float) -> Outline:
    """The outline, in the fovea's pixels, moved to where figure gives way to ground."""
    left, top, width, height = outline.box
    zoom = ZOOM * min(1, 80 / outline.size)
    to_fovea = scaling(1 / zoom, left - BAND, top - BAND)
    columns, rows = (round((side + 2 * BAND) * zoom) for side in (width, height))
    mask = outline.transformed(np.linalg.inv(to_fovea)).mask(rows, columns).view(np.uint8)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3)
    odds = figure(retina.view(gaze @ to_fovea, columns, rows), depth, stiffness / zoom)
    found, area = Outline.from_mask(odds > 0, tolerance=0.7), np.count_nonzero(mask)

    def telling(rings: tuple[Points, ...], taught: tuple[Points, ...]) -> tuple[Points, ...]:
        """Specks and pinholes are noise, unless the taught outline has some as small."""
        least = min([area / 10, *(ring_area(ring) * zoom**2 / 4 for ring in taught)])
        return tuple(ring for ring in rings if ring_area(ring) > least)

    refined = Outline(telling(found.parts, outline.parts), telling(found.holes, outline.holes))
    return refined.transformed(to_fovea) if refined.area > area / 2 else outline
