"""From a candidate to the object's outline.

An exact match keeps the taught outline. A crisp border is taken as it was traced, if the object is a plain
part, or has no limbs and is small or one of a crowd. Any other is refined.
"""

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine
from cresceptron.geometry import Outline, transform
from cresceptron.network.retina import Retina
from cresceptron.vision._outlines.patch import place_of
from cresceptron.vision.evidence import NAMES, Candidate
from cresceptron.vision.fixation import expected_of
from cresceptron.vision.reference import reference_of
from cresceptron.vision.refining import refined

EXACT = 0.65
"""From this fidelity up, the taught outline fits as it is. Chosen: only the very same view reaches it."""

SNUG = 0.35
"""Under this misfit, in the fovea's pixels, the traced border is the example's. Chosen: about its noise."""

FIRM, CRISP = 0.45, 0.55
"""Chosen: the firmness over which a traced border is not trusted, and the support over which it is crisp."""

SMALL, CROWD = 80, 8
"""Pixels across, and likely candidates in a photo.

Chosen: refining gains little under the first. Over the second, it lets like objects run into each other.
"""

WORTH_REFINING = 0.2
"""A detection of less confidence is not refined. Chosen: few look at its outline."""

_BORDER, _CLEAN, _LIMBED = map(NAMES.index, ("border", "clean", "limbed"))


def pose_of(candidate: Candidate) -> Affine:
    """The best map from the example's fovea onto the photo. A crisp border is sharper than the parts are."""
    snug = candidate.misfit < SNUG and candidate.evidence[_BORDER] > 0.7
    return candidate.pose if snug or candidate.look.shape < 5 else candidate.look.fitted


def segment(state: State, retina: Retina, candidate: Candidate, confidence: float) -> Outline:
    """The object's outline, on the photo and within it."""
    look, border = candidate.look, candidate.evidence[_BORDER]
    imprint = state.network.exemplars[look.exemplar].imprint
    taught = imprint.outline
    traced = Outline((candidate.ring,), tuple(transform(candidate.pose, hole) for hole in taught.holes))
    if not state.settings.design.screened:  # The paper traces no border: the outline only follows the parts.
        outline = expected_of(state, look)
    elif candidate.outline:
        outline = candidate.outline
    elif look.fidelity > EXACT and (candidate.misfit < 2 * SNUG or border < 0.7):
        outline = taught.transformed(pose_of(candidate))
    elif confidence > WORTH_REFINING and (len(taught.parts) > 1 or _is_rough(candidate)):
        outline = refined(state, retina, candidate, traced)
    elif reference_of(imprint).firmness > FIRM and border < CRISP + 0.1:
        outline = expected_of(state, look)
    else:
        outline = traced
    return outline.clipped(retina.width, retina.height)


def is_compact(candidate: Candidate) -> bool:
    """Whether its example has no limbs."""
    return candidate.evidence[_LIMBED] < 0.4


def _is_rough(candidate: Candidate) -> bool:
    evidence, size = candidate.evidence, place_of(candidate.appearance.frame)[2]
    crowded = candidate.ballots is not None and np.count_nonzero(candidate.ballots[0].drives > 0) > CROWD
    simple = evidence[_CLEAN] > 0.5 or ((size < SMALL or crowded) and is_compact(candidate))
    return not (simple and evidence[_BORDER] > CRISP)
