"""Among the looks at one place, the strongest wins, and the others bear on its confidence."""

import numpy as np

from cresceptron.arrays import Array
from cresceptron.geometry import overlaps
from cresceptron.network import top
from cresceptron.network.settings import Settings
from cresceptron.vision.fixation import Look

SAME_PLACE = 0.5
"""The box IoU over which two looks are of one thing."""


def winners(settings: Settings, looks: list[Look]) -> list[tuple[float, Look]]:
    """The confidence and the look for each separate object, the most confident first."""
    boxes, claims = np.array([look.box for look in looks]).reshape(-1, 4), [look.candidate for look in looks]
    labels, counters = np.array([claim.label for claim in claims]), [claim.counter for claim in claims]
    if any(counters):
        near = (np.flatnonzero(overlaps(boxes, box)[0] > SAME_PLACE) for box in boxes)
        claims = [top.countered(claim, [claims[k] for k in others]) for claim, others in zip(claims, near)]
    beaten, found = np.array(counters, bool), []
    for k in np.argsort([-claim.drive for claim in claims], kind="stable"):
        if not beaten[k]:
            iou, nested = overlaps(boxes, boxes[k])
            beaten |= clash(iou, nested, labels == labels[k])
            rivals = [claims[j] for j in np.flatnonzero(iou > SAME_PLACE)]
            found.append((top.confidence(top.contested(settings, claims[k], rivals).drive), looks[k]))
    return sorted(found, key=lambda pair: -pair[0])


def clash(iou: Array, nested: Array, same_class: Array) -> Array:
    """Whether two looks cannot both be objects. One class may lie within another, as a label on a jar."""
    clashing: Array = (iou > 0.4) | (same_class & (nested > 0.7))
    return clashing
