"""In a thorough search, a doubtful find is looked at again, through a window that fits its refined outline.

The first window came from a rigid template or a patch of color, and often holds only a part of the object.
"""

from collections.abc import Iterator
from itertools import compress, islice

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

    finds = list(islice(_doubtful(search, candidates), MOST))
    return list(filter(None, in_parallel(again, finds, progress, "Looking")))


def _doubtful(search: Search, candidates: list[Candidate]) -> Iterator[Candidate]:
    """The strongest first."""
    best, drives = likely(search.state, candidates, DOUBTFUL[0], True)
    kinds = kinds_of(search.state).of[[each.look.exemplar for each in candidates]]
    for n in best[drives[best] < DOUBTFUL[1]].tolist():
        if (find := candidates[n]).may_hold(search.options.point):
            rivals = compress(
                candidates, (kinds != kinds[n]) & (drives > max(drives[n] - CLOSE, DOUBTFUL[0]))
            )
            if box_ious([find.box], [each.box for each in rivals]).max(initial=0) <= SAME_PLACE:
                yield find
