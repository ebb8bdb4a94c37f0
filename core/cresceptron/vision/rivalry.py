"""Among the looks at one place, the strongest wins, and the others bear on its confidence."""

from typing import NamedTuple

import cv2
from cv2.typing import Rect

from cresceptron._support.arrays import Points
from cresceptron.network import top
from cresceptron.network.settings import Settings
from cresceptron.vision.fixation import Look

SAME_PLACE = 0.5
"""The IoU over which two looks are of one thing."""

MOST_BORROWED = 7.0
"""The most drive that a look loses for lying on an object of another class. A clear one outlives it."""


class Overlap(NamedTuple):
    number: int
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
        self._hulls: list[tuple[Points, float, Rect]] = []

    def add(self, hull: Points) -> None:
        self._hulls.append((hull, cv2.contourArea(hull) + 1e-6, cv2.boundingRect(hull)))

    def overlapping(self, hull: Points) -> list[Overlap]:
        (left, top, width, height), area, found = cv2.boundingRect(hull), cv2.contourArea(hull) + 1e-6, []
        for index, (other, size, (x, y, across, down)) in enumerate(self._hulls):
            if -across < x - left < width and -down < y - top < height:
                shared = min(cv2.intersectConvexConvex(hull, other)[0], area, size)
                found.append(Overlap(index, shared / (area + size - shared), shared / area, shared / size))
        return found


def winners(settings: Settings, looks: list[Look], least: float) -> list[tuple[float, Look]]:
    """The confidence and the look for each separate object, the most confident first.

    Looks that cannot reach the `least` confidence are left out.
    """
    places, looks = Places(), sorted(looks, key=lambda look: -look.candidate.drive)
    for look in looks:
        places.add(look.hull)
    claims = [look.candidate for look in looks]
    beaten, won, found = {k for k, claim in enumerate(claims) if claim.counter}, set[int](), []
    for k, look in enumerate(looks):
        if top.confidence(look.candidate.drive) <= least:
            break
        if k in beaten:
            continue
        near = places.overlapping(look.hull)
        here = [o.number for o in near if o.iou > SAME_PLACE]
        claim = top.countered(claims[k], [claims[j] for j in here])
        # A look that a counter-example rules out takes its class's weaker ones with it, but leaves the place.
        ruled_out = claim.drive < min(claims[k].drive, 0)
        for other in near:
            same_class = claims[other.number].label == claim.label
            if other.number > k and other.clashes(same_class) and (same_class or not ruled_out):
                beaten.add(other.number)
                if ruled_out and not claims[other.number].counter:
                    claims[other.number] = claim
        if ruled_out:
            claims[k] = claim
            continue
        drive = top.contested(settings, claim, [claims[j] for j in here]).drive
        if settings.design.gated:
            drive -= _borrowed(look, [(claims[o.number].label, o.within) for o in near if o.number in won])
        found.append((top.confidence(drive), look))
        if drive > 0:
            won.add(k)
    return sorted(found, key=lambda pair: -pair[0])


def _borrowed(look: Look, stronger: list[tuple[str, float]]) -> float:
    """The drive that a look owes to edges of stronger objects, from their labels and its share in each."""
    shape = max(top.WEIGHTS["shape"] * look.inputs["shape"], 0)
    own = sum(share for label, share in stronger if label == look.candidate.label)
    return shape * own + min(shape * (sum(share for _, share in stronger) - own), MOST_BORROWED)
