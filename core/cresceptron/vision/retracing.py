"""A second try for the best few inexact candidates.

Another view of a thing, or another member of a kind, does not have the example's border. So the photo's
colors move the border that was traced, and the new one is examined: with the same look, and with a look
that is aimed at it afresh.
"""

from functools import partial

import numpy as np

from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import ring_area
from cresceptron.vision._outlines.contour import resampled
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.fixation import settled_look
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.regions import suggested
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import is_rough, refined

MOST, LIKELY = 3, -2.0
"""So many of the best candidates get a second try, if their drive at a glance is over this.

Chosen: more gain nothing.
"""


def with_second_tries(search: Search, candidates: list[Candidate], progress: Progress) -> list[Candidate]:
    if not candidates:
        return candidates
    best = [candidates[n] for n in likely(search.state, candidates, LIKELY, False)[0][:MOST]]
    rough = [each for each in best if is_rough(search.state, each)]
    tries = in_parallel(partial(_retraced, search), rough, progress, "Looking")
    return candidates + [each for pair in tries for each in pair]


def _retraced(search: Search, first: Candidate) -> list[Candidate]:
    state, retina, kinds = search.state, search.retina, kinds_of(search.state).of
    ring = resampled(max(refined(state, retina, first).parts, key=ring_area))
    members = np.flatnonzero(kinds == kinds[first.look.exemplar])
    looks = first.look, settled_look(state, retina, *suggested(search, members, ring).aim())
    return [examine(state, retina, each, ring, exact=True) for each in looks]
