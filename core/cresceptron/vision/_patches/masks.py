"""SAM 2's part in a search: it traces the likely candidates, and what else the patch planes point at."""

from itertools import compress

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron.geometry import Box, Outline, box_iou, box_ious, ring_area
from cresceptron.pretrained import _sam
from cresceptron.pretrained._sam import Mask
from cresceptron.vision import segmentation
from cresceptron.vision._outlines.contour import main_ring
from cresceptron.vision._outlines.patch import place_of
from cresceptron.vision._patches import probes
from cresceptron.vision._patches.evidence import MASK
from cresceptron.vision._patches.lesson import TRUSTED, patches_of
from cresceptron.vision._patches.responses import maps_of
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.fixation import Look, expected_of
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.regions import examined
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import EXACT, is_compact, segment

LIKELY = -2.5
"""The drive at a glance that earns a candidate a prompt.

Chosen: 8%, so a photo of nothing seldom needs the model.
"""

CROWD, SMALL = 12, 0.3
"""A photo needs no model if it has more compact finds than the first, each under this share of it across.

Chosen: their own borders are as good.
"""

THRONG = 18
"""A thorough search outlines up to so many all the same, unless they have few pixels. Chosen for its time."""

SURE = -1.0
"""Over this drive a candidate claims its peaks. Chosen."""

CLOSE = 0.4
"""From this fidelity up, a look knows the object's extent. Chosen: other views and kin stay under it."""

WHOLE = 0.6
"""An example that is less `traceable` is a part of something, of which the model would give the whole."""

AGREES = 0.7
"""A mask whose box has this IoU with a candidate's is that candidate's outline.

Chosen: with less, it is a part.
"""

GAP, KIN = 0.04, 0.75
"""A mask's piece is the object's if it lies within the first share of the mask's size from the largest,
or has the second share of that one's vote. Chosen: a ragged mask breaks at thin places.
"""

SINGLE = 0.7
"""A probe's mask is a group if its largest piece, by which it would be judged, is less of it. Chosen."""


def with_masks(
    search: Search, candidates: list[Candidate], progress: Progress, roam: bool = True
) -> list[Candidate]:
    """The candidates and one more for each mask, all with what the masks say of them.

    With `roam`, masks are also made where the patch planes respond and no candidate is likely.
    """
    state, retina = search.state, search.retina
    if not _outlinable(state).any():
        return candidates
    best, drives = likely(state, candidates, LIKELY, True)
    if _is_crowd(search, [candidates[n] for n in best if drives[n] > SURE]):
        return [each._replace(in_crowd=True) for each in candidates]
    inexact = [candidates[n] for n in best if candidates[n].look.fidelity <= EXACT]
    inexact = [each for each in inexact if each.may_hold(search.options.point)]
    outlines = [segment(state, retina, each, 1) for each in inexact]
    boxes = [(o if o.parts else each).box for o, each in zip(outlines, inexact)]
    masks = _sam.in_boxes(retina, boxes, [expected_of(state, each.look) for each in inexact], progress)
    traced = [_traced(search, mask, each.look) for mask, each in zip(masks, inexact) if mask.outline.parts]
    if roam:
        known = [candidates[n] for n in best if drives[n] > SURE] + traced
        traced += _probed(search, probes.at_peaks(search, known, progress), known)
    if roam and search.thorough:
        # Of an animal, most points give a part, and two of those would pass for two animals.
        traced += filter(is_compact, _probed(search, probes.all_over(search, progress), traced))
        traced += _probed(search, probes.in_regions(search, list(map(_box, traced)), progress), traced)
    traced = [each for each in traced if not _overruled(search, each)]
    return _compared(search, candidates, traced)


def _is_crowd(search: Search, finds: list[Candidate]) -> bool:
    sizes = np.array([place_of(each.appearance.frame)[2] for each in finds if is_compact(each)])
    if len(sizes := sizes[sizes < SMALL * search.side]) <= CROWD:
        return False
    return bool(not search.thorough or len(sizes) > THRONG or np.median(sizes) < segmentation.SMALL)


def is_traceable(state: State, look: Look, least: float) -> bool:
    """Whether the model sees the example as its teacher did."""
    return bool(patches_of(state, look.exemplar).traceable > least and _outlinable(state)[look.exemplar])


def _outlinable(state: State) -> Array:
    """(exemplars,): all but faces, since the model finds no border between a face and the head."""
    kinds = kinds_of(state)
    return np.asarray(kinds.faces[kinds.of] <= 0.5)


def _overruled(search: Search, traced: Candidate) -> bool:
    """Whether a close match puts the object elsewhere. The model may take a face for the whole bust."""
    if traced.look.fidelity <= CLOSE:
        return False
    expected = expected_of(search.state, traced.look).clipped(search.retina.width, search.retina.height)
    return bool(expected.parts) and box_iou(expected.box, _box(traced)) < AGREES


def _traced(search: Search, mask: Mask, seen: Look) -> Candidate:
    candidate = examine(search.state, search.retina, seen, main_ring(mask.outline), exact=True)
    if len(mask.outline.parts) > 1:
        mask = mask._replace(outline=_own_pieces(search, mask.outline, seen))
    return _with_mask(candidate, mask)


def _own_pieces(search: Search, outline: Outline, seen: Look) -> Outline:
    """Without those that are other objects in the box. What hides an object may cut it into several too."""
    maps, kind = maps_of(search.state, search.retina)[0], kinds_of(search.state).of[seen.exemplar]
    pieces = sorted(outline.parts, key=ring_area, reverse=True)
    votes = np.array([maps.votes_at(0.6 * ring + 0.4 * ring.mean(0))[:, kind].mean() for ring in pieces])
    gaps = np.array([np.linalg.norm(ring[:, None] - pieces[0], axis=2).min() for ring in pieces])
    kept = Outline(tuple(compress(pieces, (gaps <= GAP * outline.size) | (votes > KIN * votes[0]))))
    return Outline(kept.parts, tuple(hole for hole in outline.holes if kept.contains(*hole[0])))


def _with_mask(candidate: Candidate, mask: Mask) -> Candidate:
    candidate.evidence[MASK] = mask.quality
    return candidate._replace(outline=mask.outline)


def _probed(search: Search, asked: list[probes.Probe], known: list[Candidate]) -> list[Candidate]:
    """A candidate for each mask that is large enough, is one thing, and is not there already."""
    found, seen = [], list(map(_box, known))
    for mask, kind in asked:
        members = np.flatnonzero(kinds_of(search.state).of == kind)
        if not mask.outline.parts or mask.outline.size <= 0.7 * search.floor[members].min():
            continue
        single = ring_area(ring := main_ring(mask.outline)) > SINGLE * mask.outline.area
        if single and box_ious([mask.outline.box], seen).max(initial=0) < 0.85:
            seen.append(mask.outline.box)
            found.append(_with_mask(examined(search, members, ring), mask))
    return found


def _box(candidate: Candidate) -> Box:
    return (candidate.outline or candidate).box


def _compared(search: Search, candidates: list[Candidate], traced: list[Candidate]) -> list[Candidate]:
    """Tell each candidate of the mask that is most like it, and give it that outline if it is better."""
    if not traced:
        return candidates
    told, masks = [], list(map(_box, traced))
    for each in candidates + traced:
        overlaps = box_ious([_box(each)], masks)[0]
        mask = traced[overlaps.argmax()]
        if overlaps.max() > 0.2:
            each.evidence[MASK + 1 :] = overlaps.max(), mask.evidence[MASK]
        trusted = is_traceable(search.state, each.look, TRUSTED) and each.look.fidelity <= EXACT
        told.append(each._replace(outline=mask.outline) if trusted and overlaps.max() > AGREES else each)
    return told
