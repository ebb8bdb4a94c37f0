"""Click to outline: the object that a box and clicks mean, by SAM 2 if it is there, or else by GrabCut."""

from dataclasses import dataclass

import cv2
import numpy as np

from cresceptron import pretrained
from cresceptron._knowledge.proposal import propose_outline
from cresceptron._support.arrays import Points
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import Box, Outline, box_overlap
from cresceptron.network.retina import Retina
from cresceptron.pretrained import _sam

_REACHES = 1 / 14, 1 / 7, 2 / 7, 4 / 7
"""How far round a click GrabCut looks, as shares of the photo, until the object fits."""


@dataclass(frozen=True)
class Prompt:
    """How a person has pointed at one object."""

    box: Box | None = None
    clicks: tuple[tuple[float, float, bool], ...] = ()
    """Each is x, y, and whether that point belongs to the object."""

    def clicked(self, x: float, y: float, belongs: bool = True) -> Prompt:
        return Prompt(self.box, (*self.clicks, (x, y, belongs)))


def prepare_prompts(retina: Retina) -> None:
    """Spend now the time that a photo's first prompt would, and that loading the model takes."""
    if not pretrained.lack():
        _sam.prepare(retina)


def outline_of(retina: Retina, prompt: Prompt) -> Outline:
    """The outline that is meant. Where nothing stands out, it is the box, or a square round the click."""
    inside = np.array([click[:2] for click in prompt.clicks if click[2]])
    if not prompt.box and not len(inside):
        raise CresceptronError("a prompt needs a box, or a click on the object")
    if not pretrained.lack() and (masks := _sam.prompted(retina, prompt.box, prompt.clicks)):
        return _simplified(masks[0].outline)
    if prompt.box:
        return propose_outline(
            retina.image,
            _holding(retina, [*np.reshape(prompt.box, (2, 2)).cumsum(0), *inside], 0),
            prompt.clicks,
        )
    tried = []
    for share in _REACHES:
        box = _holding(retina, list(inside), share * max(retina.width, retina.height))
        tried.append(outline := propose_outline(retina.image, box, prompt.clicks))
        if outline.size > max(box[2:]) / 8 and _is_clear_of(retina, outline, box):
            return outline
    return tried[1]


def _simplified(outline: Outline) -> Outline:
    """With few enough vertices to be edited by hand."""

    def simpler(ring: Points) -> Points:
        fewer = cv2.approxPolyDP(ring.astype(np.float32), max(outline.size / 120, 0.5), True)[:, 0]
        return fewer.astype(float) if len(fewer) >= 3 else ring

    return Outline(tuple(map(simpler, outline.parts)), tuple(map(simpler, outline.holes)))


def _is_clear_of(retina: Retina, outline: Outline, box: Box) -> bool:
    """Whether the outline keeps away from the sides of the box, but for those that end the photo."""
    wider = _holding(retina, list(np.concatenate(outline.parts)), max(box[2:]) / 20)
    return box_overlap(wider, box) > 0.999 * wider[2] * wider[3]


def _holding(retina: Retina, points: list[Points], margin: float) -> Box:
    """The box of some points with a margin, as far as it is on the photo."""
    left, top = np.maximum(np.min(points, 0) - margin, 0).tolist()
    right, bottom = np.minimum(np.max(points, 0) + margin, (retina.width, retina.height)).tolist()
    return left, top, right - left, bottom - top
