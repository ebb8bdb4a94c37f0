"""Among the looks at one place, the strongest wins, and the others bear on its confidence."""

from typing import NamedTuple

import cv2
import numpy as np

from cresceptron.arrays import Points
from cresceptron.network import top
from cresceptron.network.settings import Settings
from cresceptron.vision.fixation import Look

SAME_PLACE = 0.5
"""The IoU over which two looks are of one thing."""

MOST_BORROWED = 7.0
"""The most drive that a look loses for edges that a stronger object explains. A clear one outlives it."""


class Overlap(NamedTuple):
    index: int
    iou: float
    within: float
    """The share of the hull in question that lies in this one."""
    around: float
    """The share of this one that lies in the hull in question."""

    def clashes(self, same_class: bool) -> bool:
        """Whether both cannot be objects. One class may lie within another, as a label does on a jar."""
        return self.iou > 0.35 or (same_class and max(self.within, self.around) > 0.4)


class Places:
    """The convex hulls of some looks. Boxes would not do: those of two slanting bolts overlap."""

    def __init__(self) -> None:
        self._hulls: list[tuple[Points, float]] = []
        self._corners = np.zeros((16, 4), np.float32)

    def add(self, hull: Points) -> None:
        if len(self._hulls) == len(self._corners):
            self._corners = np.vstack([self._corners] * 2)
        self._corners[len(self._hulls)] = _corners(hull)
        self._hulls.append((hull, cv2.contourArea(hull) + 1e-6))

    def overlapping(self, hull: Points) -> list[Overlap]:
        left, top, right, bottom = _corners(hull)
        boxes, area, found = self._corners[: len(self._hulls)], cv2.contourArea(hull) + 1e-6, []
        for index in np.flatnonzero((boxes * (1, 1, -1, -1) < (right, bottom, -left, -top)).all(1)).tolist():
            other, size = self._hulls[index]
            shared = min(cv2.intersectConvexConvex(hull, other)[0], area, size)
            found.append(Overlap(index, shared / (area + size - shared), shared / area, shared / size))
        return found


def _corners(hull: Points) -> tuple[int, int, int, int]:
    left, top, width, height = cv2.boundingRect(hull)
    return left, top, left + width, top + height


def winners(settings: Settings, looks: list[Look]) -> list[tuple[float, Look]]:
    """The confidence and the look for each separate object, the most confident first."""
    places, claims = Places(), [look.candidate for look in looks]
    for look in looks:
        places.add(look.hull)
    beaten, found = {k for k, claim in enumerate(claims) if claim.counter}, []
    for counter in beaten:
        for near in places.overlapping(looks[counter].hull):
            if near.iou > SAME_PLACE and near.index not in beaten:
                left = top.countered(looks[near.index].candidate, [claims[counter]])
                claims[near.index] = min(claims[near.index], left, key=lambda claim: claim.drive)
    won: set[int] = set()
    for k in sorted(range(len(claims)), key=lambda k: -claims[k].drive):
        if k not in beaten:
            near = places.overlapping(looks[k].hull)
            beaten.update(o.index for o in near if o.clashes(claims[o.index].label == claims[k].label))
            claim = top.contested(settings, claims[k], [claims[o.index] for o in near if o.iou > SAME_PLACE])
            borrowed = (
                sum(o.within for o in near if o.index in won)
                * top.WEIGHTS["shape"]
                * looks[k].inputs["shape"]
            )
            drive = claim.drive - min(max(borrowed, 0), MOST_BORROWED) * settings.design.gated
            found.append((top.confidence(drive), looks[k]))
            if drive > 0:
                won.add(k)
    return sorted(found, key=lambda pair: -pair[0])
