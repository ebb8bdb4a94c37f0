"""The outline of an object that a person has pointed at, and has named already."""

import math
from collections.abc import Sequence
from statistics import median

from cresceptron import pretrained
from cresceptron._results.options import passes
from cresceptron._results.reviews import SAME_OBJECT, Finding
from cresceptron._support.progress import Progress, silent
from cresceptron._workflows.prompting import Prompt, outline_of
from cresceptron.geometry import Outline, box_iou
from cresceptron.network.retina import Retina
from cresceptron.pretrained._sam import prompted
from cresceptron.project import Project

_LIKE_SIZE = 2.0
"""An object is within this factor of its class's usual size in the photo."""

_OFF_CENTER = 0.2
"""People click within this share of an object's size from its middle."""

_ROOM = 1.25
"""A proposal's box is this much larger than the usual object, since a click is seldom in the middle."""


def outline_at(
    project: Project,
    retina: Retina,
    point: tuple[float, float],
    label: str,
    others: Sequence[Finding] = (),
    progress: Progress = silent,
) -> Outline:
    """What SAM 2 or the network outlines at the point, however unsure of its name, or else what stands out.

    `others` are the objects that the photo is known to hold. They tell the size, and are not given again.
    """
    state = project.search_state(progress)
    peers = [other.outline.size for other in others if other.label == label]
    size = median(peers or [e.size for e in state.examples if e.label == label and not e.counter] or [64])

    def suits(outline: Outline, any_size: bool) -> bool:
        is_new = all(box_iou(outline.box, other.outline.box) < SAME_OBJECT for other in others)
        fits = any_size or 1 / _LIKE_SIZE < outline.size / size < _LIKE_SIZE
        return is_new and fits and outline.contains(*point)

    for mask in [] if pretrained.lack() else prompted(retina, None, [(*point, True)]):
        if suits(mask.outline, False):
            return mask.outline
    for found in project.recognize(retina, point=point, min_confidence=0, progress=progress):
        is_aimed_at = math.dist(point, found.outline.center) < _OFF_CENTER * found.outline.size
        is_likely = found.label == label or passes(found.confidence)
        if suits(found.outline, not peers) and is_likely and is_aimed_at:
            return found.outline
    (x, y), half = point, _ROOM * size / 2
    left, top = max(x - half, 0), max(y - half, 0)
    right, bottom = min(x + half, retina.width), min(y + half, retina.height)
    proposed = outline_of(retina, Prompt((left, top, right - left, bottom - top)))
    box = Outline.of([(left, top), (right, top), (right, bottom), (left, bottom)])
    return proposed if proposed.contains(*point) else box
