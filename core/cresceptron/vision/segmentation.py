"""From a candidate to the object's outline.

An exact match keeps the taught outline. A compact object takes the border that was traced. One with limbs,
which a border of a few points cannot follow, takes the taught outline bent to where backtracking found its
parts, and then moved by the photo's colors.
"""

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.memo import remembered
from cresceptron.geometry import Outline, ring_area, scaling, transform
from cresceptron.network.backtracking import CENTERS
from cresceptron.network.circuit import ENTRIES, circuit_of
from cresceptron.network.layers import NODE
from cresceptron.network.planes import Imprint, Network
from cresceptron.network.retina import Retina
from cresceptron.vision._outlines.figure import figure
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.fixation import Look
from cresceptron.vision.reference import reference_of

EXACT = 0.75
"""From this fidelity up, the taught outline fits as it is. Chosen: only the very same view reaches it."""

SNUG = 0.35
"""Under this misfit, in the fovea's pixels, the traced border is the example's. Chosen: about its noise."""

FIRM, LIMBED = 0.45, 0.12
"""Over this firmness a traced border is not to be trusted, and over this spread an outline has limbs.

Chosen.
"""

WORTH_REFINING = 0.3
"""A detection of less confidence is not refined by color. Chosen: few look at its outline."""

STIFFNESS = 0.05
"""The odds that a pixel of depth inside the bent outline is worth.

Chosen: color then decides within the band.
"""

ZOOM, BAND = 1.5, 16
"""Refining works on this many pixels to one of the fovea, and on so many of those round the outline."""


def pose_of(candidate: Candidate) -> Affine:
    """The best map from the example's fovea onto the photo. Borders are sharper than parts, if they agree."""
    return candidate.pose if candidate.misfit < SNUG or candidate.look.shape < 5 else candidate.look.fitted


def segment(state: State, retina: Retina, candidate: Candidate, confidence: float) -> Outline:
    """The object's outline, on the photo and within it."""
    if not state.settings.design.screened:  # The paper traces no border: the outline only follows the parts.
        taught = state.network.exemplars[candidate.look.exemplar].imprint.outline
        return taught.transformed(candidate.look.fitted).clipped(retina.width, retina.height)
    look, imprint = candidate.look, state.network.exemplars[candidate.look.exemplar].imprint
    own, taught = reference_of(imprint), imprint.outline
    if candidate.outline:
        outline = candidate.outline
    elif look.fidelity > EXACT:
        outline = taught.transformed(pose_of(candidate))
    elif own.firmness > FIRM:
        outline = taught.transformed(look.fitted)
    elif confidence > WORTH_REFINING and (own.appearance.spread > LIMBED or len(taught.parts) > 1):
        traced = Outline((candidate.ring,)).transformed(np.linalg.inv(look.fitted))
        start = _bent(state.network, look) if look.shape > 5 else traced
        outline = _refined(retina, look.fitted, start, STIFFNESS * (1 + 6 * own.firmness)).transformed(
            look.fitted
        )
    else:
        outline = Outline((candidate.ring,), tuple(transform(candidate.pose, hole) for hole in taught.holes))
    return outline.clipped(retina.width, retina.height)


def _bent(network: Network, look: Look) -> Outline:
    """The exemplar's outline under the fitted gaze, each vertex drawn along by the level-3 parts near it."""
    exemplar, parts = network.exemplars[look.exemplar], ENTRIES[3]
    shares, count = circuit_of(network, exemplar).shares[parts], len(exemplar.imprint.outline.parts)
    found = CENTERS[parts] + NODE * look.response.moves[parts]
    strays = shares[:, None] * (transform(np.linalg.solve(look.fitted, look.gaze), found) - CENTERS[parts])
    rings = tuple(
        ring + near @ strays / (near @ shares + 0.005)[:, None] for ring, near in _nearness(exemplar.imprint)
    )
    return Outline(rings[:count], rings[count:])


@remembered
def _nearness(imprint: Imprint) -> list[tuple[Points, Array]]:
    """Each ring, and (vertices, 64): how near each vertex is to each level-3 part, from 0 to 1."""
    rings = map(_subdivided, imprint.outline.rings)
    return [(ring, np.exp(-((ring[:, None] - CENTERS[ENTRIES[3]]) ** 2).sum(2) / 72)) for ring in rings]


def _subdivided(ring: Points) -> Points:
    """The ring with a vertex at least every 4 pixels."""
    closed = np.vstack([ring, ring[:1]])
    along = np.concatenate([[0], np.hypot(*np.diff(closed, axis=0).T).cumsum()])
    stops = np.union1d(along[:-1], np.arange(0, along[-1], 4.0))
    return np.column_stack([np.interp(stops, along, column) for column in closed.T])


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
