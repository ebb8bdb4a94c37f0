"""From a candidate to the object's outline.

An exact match keeps the taught outline. Any other takes the border that was traced. If the object has limbs,
which a border of a few points cannot follow, or the border is faint, the photo's colors then move it.
"""

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron.geometry import Outline, ring_area, scaling, transform
from cresceptron.network.retina import Retina
from cresceptron.vision._outlines.figure import figure
from cresceptron.vision.evidence import NAMES, Candidate
from cresceptron.vision.reference import reference_of

EXACT = 0.65
"""From this fidelity up, the taught outline fits as it is. Chosen: only the very same view reaches it."""

SNUG = 0.35
"""Under this misfit, in the fovea's pixels, the traced border is the example's. Chosen: about its noise."""

FIRM, LIMBED, CRISP = 0.45, 0.12, 0.55
"""Chosen: the firmness over which a traced border is not trusted, the spread over which an outline has limbs,
and the support over which a border needs no help from color."""

WORTH_REFINING = 0.3
"""A detection of less confidence is not refined by color. Chosen: few look at its outline."""

STIFFNESS = 0.3
"""The odds that a pixel of depth inside the border is worth. Chosen: color can then move it a few pixels."""

TAUGHT = 0.3
"""The taught outline's share in that depth. Chosen: it brings back limbs that the traced border cut off."""

ZOOM, BAND = 1.5, 16
"""Refining works on this many pixels to one of the fovea, and on so many of those round the outline."""

_BORDER = NAMES.index("border")


def pose_of(candidate: Candidate) -> Affine:
    """The best map from the example's fovea onto the photo. A crisp border is sharper than the parts are."""
    snug = candidate.misfit < SNUG and candidate.evidence[_BORDER] > 0.7
    return candidate.pose if snug or candidate.look.shape < 5 else candidate.look.fitted


def segment(state: State, retina: Retina, candidate: Candidate, confidence: float) -> Outline:
    """The object's outline, on the photo and within it."""
    taught = state.network.exemplars[candidate.look.exemplar].imprint.outline
    if not state.settings.design.screened:  # The paper traces no border: the outline only follows the parts.
        outline = taught.transformed(candidate.look.fitted)
    elif candidate.outline:
        outline = candidate.outline
    elif (pose := _taught_pose(state, candidate)) is not None:
        outline = taught.transformed(pose)
    elif confidence > WORTH_REFINING and is_rough(state, candidate):
        outline = refined(state, retina, candidate)
    else:
        outline = _traced(candidate, taught)
    return outline.clipped(retina.width, retina.height)


def _taught_pose(state: State, candidate: Candidate) -> Affine | None:
    """Where the taught outline lies, if that is better than the traced border."""
    look, border = candidate.look, candidate.evidence[_BORDER]
    if look.fidelity > EXACT and (candidate.misfit < 2 * SNUG or border < 0.7):
        return pose_of(candidate)
    firmness = reference_of(state.network.exemplars[look.exemplar].imprint).firmness
    return look.fitted if firmness > FIRM and border < CRISP + 0.1 else None


def _traced(candidate: Candidate, taught: Outline) -> Outline:
    return Outline((candidate.ring,), tuple(transform(candidate.pose, hole) for hole in taught.holes))


def is_rough(state: State, candidate: Candidate) -> bool:
    """Whether its outline is the traced border, and that is faint or has limbs to follow."""
    imprint = state.network.exemplars[candidate.look.exemplar].imprint
    simple = reference_of(imprint).appearance.spread < LIMBED and len(imprint.outline.parts) == 1
    return _taught_pose(state, candidate) is None and not (simple and candidate.evidence[_BORDER] > CRISP)


def refined(state: State, retina: Retina, candidate: Candidate) -> Outline:
    """The traced border, moved by the photo's colors."""
    gaze, taught = candidate.look.fitted, state.network.exemplars[candidate.look.exemplar].imprint.outline
    start = _traced(candidate, taught).transformed(np.linalg.inv(gaze))
    return _refined(retina, gaze, start, taught).transformed(gaze)


def _depth(mask: Array) -> Array:
    inside, outside = (cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 3) for side in (mask, ~mask))
    return np.asarray(inside - outside)


def _refined(retina: Retina, gaze: Affine, outline: Outline, taught: Outline) -> Outline:
    """The outline, in the fovea's pixels, moved to where figure gives way to ground."""
    left, top, width, height = outline.box
    zoom = ZOOM * min(1, 80 / outline.size)
    to_fovea = scaling(1 / zoom, left - BAND, top - BAND)
    columns, rows = (round((side + 2 * BAND) * zoom) for side in (width, height))
    mask, expected = (
        each.transformed(np.linalg.inv(to_fovea)).mask(rows, columns) for each in (outline, taught)
    )
    depth = (1 - TAUGHT) * _depth(mask) + TAUGHT * _depth(expected).clip(-rows, rows)
    odds = figure(retina.view(gaze @ to_fovea, columns, rows), depth, STIFFNESS / zoom)
    found, area = Outline.from_mask(odds > 0, tolerance=0.7), np.count_nonzero(mask)

    def telling(rings: tuple[Points, ...], known: tuple[Points, ...]) -> tuple[Points, ...]:
        """Specks and pinholes are noise, unless the taught outline has some as small."""
        least = min([area / 10, *(ring_area(ring) * zoom**2 / 4 for ring in known)])
        return tuple(ring for ring in rings if ring_area(ring) > least)

    refined = Outline(telling(found.parts, outline.parts), telling(found.holes, outline.holes))
    return refined.transformed(to_fovea) if refined.area > area / 2 else outline
