"""The likeliest places in a photo get a close-up. It says which class each is most like, and in what pose."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron._support.progress import Progress
from cresceptron.geometry import Box, Outline, box_iou, box_ious, box_overlap
from cresceptron.network.top import MISSING
from cresceptron.vision import evidence
from cresceptron.vision._patches.closeup import close_up, frame_of, with_hair
from cresceptron.vision._patches.evidence import MASK, NAMES, lead
from cresceptron.vision._patches.gallery import gallery_of, handicaps_of
from cresceptron.vision._patches.lesson import WAYS
from cresceptron.vision._patches.masks import WHOLE, is_traceable
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.faces import face_likeness
from cresceptron.vision.fixation import settled_look
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.rivalry import SAME_OBJECT, SAME_PLACE
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import EXACT, segment

MOST, LIKELY, CROWD = 8, -3.5, -1.0
"""So many places get a close-up, if their drive at a glance is over the second. Chosen for a search's time.

None does if more than that are over the third: the rest could not be ranked with them.
Nor does one under the third that lies within a stronger place, unless the search is thorough.
"""

DOUBTFUL = -2.2, 2.0
"""A class of several examples gains less, so it gets close-ups only between these drives. Chosen for time.

That does not hold for faces, nor in a thorough search.
"""

CONTENDERS, NEAR = 2, 0.05
"""So many kinds get a new look at a place, if their likeness is this near to the best. Chosen."""

SETTLED = 0.8
"""If an alignment leaves less box IoU than this, a part's close-up is taken again. Chosen."""

_FIRST = len(evidence.NAMES) + NAMES.index("close-up")


class _Inspection(NamedTuple):
    likenesses: Array
    """(kinds,): that of each one's nearest example."""
    poses: list[tuple[int, Affine]]
    """The exemplar and the gaze of each contender, the best first."""
    part: Outline | None = None
    """The taught outline in the best pose, if nothing else can say how far the object reaches."""


def with_close_ups(search: Search, candidates: list[Candidate], progress: Progress) -> list[Candidate]:
    """The candidates and one more for each contender, all with what the close-ups say of them."""
    wanted, inspections = _places(search, candidates), []
    for done, place in enumerate(wanted):
        progress(done, len(wanted), "Looking")
        if seen := _inspected_place(search, place):
            inspections.append((place, seen))
    told = candidates + [each for place, seen in inspections for each in _contenders(search, place, seen)]
    for number, overlaps in enumerate(box_ious(_boxes(told), _boxes([place for place, _ in inspections]))):
        if overlaps.max(initial=0) > SAME_PLACE:
            told[number] = _told(search, told[number], inspections[overlaps.argmax()][1])
    return told


def _places(search: Search, candidates: list[Candidate]) -> list[Candidate]:
    """Those that get a close-up."""
    best, drives = likely(search.state, candidates, LIKELY, True)
    if np.count_nonzero(drives[best] > CROWD) > MOST:
        return []
    boxes = _boxes([candidates[n] for n in best[:MOST].tolist()])
    return [
        candidates[n]
        for rank, n in enumerate(best[:MOST].tolist())
        if _is_worth(search, candidates[n], drives[n])
        and (drives[n] > CROWD or search.thorough or not _is_piece(boxes[rank], boxes[:rank]))
    ]


def _inspected_place(search: Search, place: Candidate) -> _Inspection | None:
    outline = segment(search.state, search.retina, place, 0)
    seen = _inspected(search, outline, place.look.exemplar, place.look.fitted)
    if not (seen and _is_part(search, place)):
        return seen
    part = _laid(search, *seen.poses[0])
    if part.parts and box_iou(part.box, outline.box) < SETTLED:
        seen = _inspected(search, part, *seen.poses[0]) or seen
    return seen._replace(part=part)


def _contenders(search: Search, place: Candidate, seen: _Inspection) -> Iterator[Candidate]:
    for index, gaze in seen.poses:
        look = settled_look(search.state, search.retina, index, gaze)
        ring = None if seen.part else place.ring
        rival = examine(search.state, search.retina, look, ring, bool(place.outline))
        rival.evidence[MASK:] = place.evidence[MASK:]
        yield rival._replace(outline=place.outline, in_crowd=place.in_crowd)


def _told(search: Search, candidate: Candidate, seen: _Inspection) -> Candidate:
    kinds = kinds_of(search.state)
    kind = kinds.of[candidate.look.exemplar]
    own, rivals = seen.likenesses[kind], seen.likenesses[kinds.labels != kinds.labels[kind]]
    candidate.evidence[_FIRST : _FIRST + 2] = own, lead(3 * own, 3 * rivals)
    laid = seen.part and seen.part.parts and _is_part(search, candidate)
    return candidate._replace(outline=seen.part) if laid else candidate


def _boxes(candidates: list[Candidate]) -> list[Box]:
    return [each.box for each in candidates]


def _is_worth(search: Search, candidate: Candidate, drive: float) -> bool:
    kinds, point = kinds_of(search.state), search.options.point
    kind = kinds.of[candidate.look.exemplar]
    needy = kinds.alike[kind] == MISSING or kinds.faces[kind] > 0.5 or search.thorough
    return bool(needy or DOUBTFUL[0] < drive < DOUBTFUL[1]) and candidate.may_hold(point)


def _is_piece(box: Box, stronger: list[Box]) -> bool:
    return any(box_overlap(box, other) > SAME_OBJECT * box[2] * box[3] for other in stronger)


def _is_part(search: Search, candidate: Candidate) -> bool:
    """Whether neither the edges nor SAM 2 can say how far it reaches, as for a turned face."""
    look = candidate.look
    return look.fidelity <= EXACT and not (candidate.outline or is_traceable(search.state, look, WHOLE))


def _laid(search: Search, exemplar: int, gaze: Affine) -> Outline:
    taught = search.state.network.exemplars[exemplar].imprint.outline
    return taught.transformed(gaze).clipped(search.retina.width, search.retina.height)


def _inspected(search: Search, outline: Outline, exemplar: int, gaze: Affine) -> _Inspection | None:
    state, gallery = search.state, gallery_of(search.state)
    if not outline.parts or outline.area < 16:
        return None
    imprints, kinds = [each.imprint for each in state.network.exemplars], kinds_of(state).of
    outline = with_hair(outline, face_likeness(imprints[exemplar]))
    seen, poses = close_up(search.retina, outline, gaze), []
    allowed = np.array([(True, search.switches(n).mirror) for n in range(len(kinds))])
    likes = np.where(allowed, gallery.likenesses(seen) - handicaps_of(state)[:, None], -1)
    bests = np.array([likes[members].max() for members in state.members.values()])
    for kind in np.argsort(-bests, kind="stable")[:CONTENDERS]:
        index, way = np.argwhere((likes == bests[kind]) & (kinds == kind)[:, None])[0].tolist()
        taught = frame_of(with_hair(imprints[index].outline, face_likeness(imprints[index])), WAYS[way])
        if bests[kind] > bests.max() - NEAR:
            moved = gallery.aligned(seen, index, way)
            moved = moved if 0.25 < np.linalg.det(moved) < 4 else np.eye(3)
            poses.append((index, frame_of(outline, gaze) @ moved @ np.linalg.inv(taught)))
    return _Inspection(bests, poses)
