"""The outline that is reported. In the preset `pretrained`, SAM 2 and a matte improve the network's own."""

from cresceptron._knowledge.state import State
from cresceptron.geometry import Outline, box_iou
from cresceptron.network.retina import Retina
from cresceptron.pretrained import _sam
from cresceptron.vision._patches.masks import AGREES, WHOLE, is_traceable
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.fixation import expected_of
from cresceptron.vision.matting import matted
from cresceptron.vision.segmentation import EXACT, WORTH_REFINING, segment

SMALL = 0.25
"""Under this share of the photo across, SAM 2's mask is coarser than the photo. Chosen: larger ones lose."""

SAME_PICTURE = 0.85
"""From this fidelity up, even a large object keeps its taught outline. Chosen: only a copy reaches it."""


def finished(state: State, retina: Retina, candidate: Candidate, confidence: float) -> Outline:
    outline, look = segment(state, retina, candidate, confidence), candidate.look
    enough = candidate.in_crowd or confidence <= WORTH_REFINING
    if enough or not (state.settings.design.pretrained and outline.parts):
        return outline
    small = outline.size < SMALL * max(retina.width, retina.height)
    if look.fidelity > (EXACT if small else SAME_PICTURE):
        return outline
    if not candidate.outline and is_traceable(state, look, WHOLE):
        traced = _sam.in_boxes(retina, [outline.box], [expected_of(state, look)])[0].outline
        outline = traced if traced.parts and box_iou(traced.box, outline.box) > AGREES else outline
    return matted(retina, outline) if small else outline
