"""In a thorough search, a doubtful find is looked at again, through a window that fits its refined outline.

The first window came from a rigid template or a patch of color, and often holds only a part of the object.
"""

from itertools import compress

import numpy as np

from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import box_ious
from cresceptron.vision._outlines.contour import main_ring
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.regions import examined
from cresceptron.vision.rivalry import SAME_PLACE
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment

MOST, DOUBTFUL = 6, (-2.5, 2.0)
"""So many finds get a second look, if their drives at a glance are between these. Chosen for time."""

CLOSE = 2.0
"""None does if another kind's claim to its place has less than this much less drive.

Chosen: there the name is in doubt, and more looks give more wrong names.
"""


def reconsidered(search: Search, candidates: list[Candidate], progress: Progress) -> list[Candidate]:
    """One more candidate for each. It keeps the outline, which would wander if it were refined again."""
    kinds = kinds_of(search.state).of

    def again(find: Candidate) -> Candidate | None:
        if not (outline := segment(search.state, search.retina, find, 1)).parts:
            return None
        members = np.flatnonzero(kinds == kinds[find.look.exemplar])
        return examined(search, members, main_ring(outline), exact=False)._replace(outline=outline)

    return list(filter(None, in_parallel(again, _doubtful(search, candidates)[:MOST], progress, "Looking")))


def _doubtful(search: Search, candidates: list[Candidate]) -> list[Candidate]:
    """The strongest first."""
    best, drives = likely(search.state, candidates, DOUBTFUL[0], True)
    best = best[drives[best] < DOUBTFUL[1]]
    kinds = kinds_of(search.state).of[[each.look.exemplar for each in candidates]]
    boxes = np.array([each.box for each in candidates])
    close = (kinds != kinds[best, None]) & (drives > np.maximum(drives[best, None] - CLOSE, DOUBTFUL[0]))
    contested = (close & (box_ious(boxes[best], boxes) > SAME_PLACE)).any(1)
    finds = compress((candidates[n] for n in best.tolist()), ~contested)
    return [each for each in finds if each.may_hold(search.options.point)]
