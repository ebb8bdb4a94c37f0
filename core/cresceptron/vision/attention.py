"""Attention: which windows the network looks through, and when it stops."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from statistics import fmean

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron._support.kernels import brief_kernel
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import in_parallel, meanwhile
from cresceptron.geometry import Window
from cresceptron.vision import regions, scan, screen
from cresceptron.vision._outlines.patch import MARGIN, SIDE, place_of
from cresceptron.vision._patches import source as patches
from cresceptron.vision._patches.inspection import with_close_ups
from cresceptron.vision._patches.masks import with_masks
from cresceptron.vision._patches.planes import grow_patch_planes
from cresceptron.vision._patches.responses import maps_of
from cresceptron.vision.decision import glance
from cresceptron.vision.detail import look_closer
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.fixation import fixate, look, settle, settled_look
from cresceptron.vision.leftovers import leftovers
from cresceptron.vision.reconsidering import reconsidered
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.refining import with_ballots
from cresceptron.vision.search import Search, Source, Suggestion, oriented

SCREENED: tuple[tuple[Source, int], ...] = (screen.suggestions, 28), (regions.suggestions, 6)
PRETRAINED: tuple[tuple[Source, int], ...] = (
    (screen.suggestions, 36),
    (regions.suggestions, 12),
    (patches.suggestions, 12),
)
SCANNED: tuple[tuple[Source, int], ...] = ((scan.suggestions, 48),)
"""Each source, with its patience: how many of its looks may show nothing before it is given up."""

PLAUSIBLE, SURE = -1.6, -0.1
"""The drive at a glance that wins back some patience, and the one that settles a place.

Chosen: 17% and 48%.
"""

FOUND = -1.0
"""A photo holds something if a drive at a glance is over this. Chosen: nearly all such get a result."""

FULL, PATIENT = (2, 3), (1, 2)
"""The mean number of objects in a project's done photos, and how many times the patience that earns.

Chosen: in full photos more looks gain as much as the new exemplars do, and in sparse ones they find clutter.
The preset `pretrained` would lose by them.
"""

RIVAL = 0.8
"""At a settled place, only windows with this much of the first one's promise are still looked through."""

LOOKS, CROWD = 3, 12
"""The most looks that one source spends on a class at one place, and the finds past which it spends fewer."""

HOPELESS, THOROUGH = -2.5, 12
"""After the second number of looks, one of less `shape` than the first is dropped, at half the cost."""

WEAK, MANY = -1.0, 8
"""None is dropped once a find has so little `shape`, or so many are plausible: cells and seeds are such.

These four are chosen: hardly any find is lost by them.
"""

_BATCH = 6


def attend(search: Search, progress: Progress) -> list[Candidate]:
    """Automatic attention, or pointed if the search has a point."""
    if not search.state.settings.design.screened:
        return _Attention(search, progress).follow(SCANNED)
    attention = _Attention(search, progress)
    if pretrained := search.state.settings.design.pretrained:
        grow_patch_planes(search.state, progress)
        maps_of(search.state, search.retina, progress)  # Here, or each of the looks' threads would.
    attention.follow(PRETRAINED if pretrained else SCREENED)
    # Small sizes are costly, and full of chance matches. They are searched if there is reason to.
    if (search.floor < 0.8 * search.smallest).any() and attention.wants_smaller():
        attention.search = replace(search, smallest=search.floor, largest=0.8 * search.smallest.max())
        attention.follow(((screen.suggestions, 8),))
    candidates = with_ballots(attention.candidates, attention.drives)
    if candidates and search.thorough and not pretrained:  # There, SAM 2's masks are the second looks.
        candidates += reconsidered(search, candidates, progress)
    if candidates and (pretrained or search.thorough):
        candidates += leftovers(search, candidates)
    return _verified(search, candidates, progress, True)


def attend_window(search: Search, window: Window, progress: Progress) -> list[Candidate]:
    """Manual attention: every exemplar looks through one window, turned and mirrored as its class allows."""
    state, retina, looks = search.state, search.retina, []
    allowed = [search.orientations(index) for index in range(len(state.examples))]
    ways = sorted({way for own in allowed for way in own})
    for done, way in enumerate(ways):
        progress(done, len(ways), "Looking")
        inputs = fixate(state, retina, gaze := window.gaze @ oriented(*way))
        looks += [look(state, index, gaze, inputs) for index, own in enumerate(allowed) if way in own]
    looks.sort(key=lambda first: -first.shape)
    seen = [examine(state, retina, settle(state, retina, first)) for first in looks[:32]]
    return _verified(search, seen, progress, False) if state.settings.design.screened else seen


def _verified(search: Search, candidates: list[Candidate], progress: Progress, roam: bool) -> list[Candidate]:
    """With the evidence that is too costly to have for every candidate."""
    if candidates and search.state.settings.design.pretrained:
        candidates = with_close_ups(search, with_masks(search, candidates, progress, roam), progress)
    if candidates:
        look_closer(search, candidates, progress)
    return candidates


def _persistence(state: State) -> float:
    if not state.studies or state.settings.design.pretrained:
        return 1
    return float(np.interp(fmean(len(study.sheet.reviews) for study in state.studies), FULL, PATIENT))


class _Attention:
    """There is no cap on looks: each new object buys more, so a full tray is counted to the end."""

    def __init__(self, search: Search, progress: Progress) -> None:
        self.search, self._progress = search, progress
        self.candidates: list[Candidate] = []
        self.drives: list[float] = []
        """Theirs, at a glance."""
        self._count = 0
        self._hasty = search.state.settings.design.screened and not search.state.settings.design.pretrained
        """Whether the network's response alone may rule a window out."""
        self._places, self._masks = np.zeros((64, 7)), np.zeros((64, SIDE, SIDE), bool)
        """For each plausible candidate: its frame, kind, drive, source and promise; and its mask."""

    def follow(self, sources: tuple[tuple[Source, int], ...]) -> list[Candidate]:
        (first, patience), *rest = sources
        later = [(meanwhile(partial(source, self.search, silent)), patience) for source, patience in rest]
        self._follow(first(self.search, self._progress), 0, patience)
        for number, (suggestions, patience) in enumerate(later, 1):
            self._follow(suggestions(self._progress, "Searching"), number, patience)
        return self.candidates

    def wants_smaller(self) -> bool:
        """Whether nothing was found, or something was that is about as small as the search went."""
        found = self._places[: self._count][self._places[: self._count, 4] > FOUND]
        return not len(found) or bool(found[:, 2].min() * SIDE < 1.6 * self.search.smallest.min())

    def _follow(self, suggestions: Iterator[Suggestion], source: int, most: float) -> None:
        """Look through the windows in order, until many have shown nothing new."""
        search, kinds = self.search, kinds_of(self.search.state).of
        patience = most = most * _persistence(search.state)

        def standing(each: Suggestion, place: tuple[float, float, float] | None = None) -> int:
            x, y, size = place or (*each.center, each.size)
            known = self._places[: self._count]
            return _standing(known, self._masks, x, y, size, kinds[each.exemplar], source, each.promise)

        put_off: list[Suggestion] = []
        while patience > 0:
            earlier = iter(put_off)
            waiting = (each for each in chain(earlier, suggestions) if standing(each) != _SETTLED)
            batch, put_off = _apart(waiting, max(_BATCH, self._count // 8))
            put_off += earlier
            if not batch:
                break
            self._progress(len(self.candidates), len(self.candidates) + round(patience), "Looking")
            looked = list(in_parallel(self._examined, batch))
            patience -= sum(1 if standing(e) == _NEW else 0.5 for e, c in zip(batch, looked) if c is None)
            if not (seen := list(filter(None, looked))):
                continue
            self.candidates += seen
            self.drives += (drives := glance(search.state, seen).tolist())
            for each, candidate, drive in zip(compress(batch, looked), seen, drives):
                # A look can drift from a new place onto an object that is known.
                if standing(each) != _NEW or standing(each, place_of(candidate.appearance.frame)) != _NEW:
                    patience -= 0.25 if drive > PLAUSIBLE else 0.5
                elif drive > PLAUSIBLE:
                    patience = min(patience + most / (6 if drive > 0 else 20), most)
                else:
                    patience -= 1
                if drive > PLAUSIBLE:
                    self._add(candidate, kinds[each.exemplar], drive, source, each.promise)

    def _examined(self, suggestion: Suggestion) -> Candidate | None:
        state, retina = self.search.state, self.search.retina
        seen = settled_look(state, retina, *suggestion.aim())
        hasty = self._hasty and suggestion.border is None and len(self.candidates) >= THOROUGH
        return None if hasty and seen.shape < HOPELESS else examine(state, retina, seen, suggestion.border)

    def _add(self, candidate: Candidate, *about: float) -> None:
        if self._count == len(self._places):
            self._places, self._masks = (np.concatenate([old, old]) for old in (self._places, self._masks))
        self._places[self._count] = *candidate.appearance.frame, *about
        self._masks[self._count] = candidate.appearance.mask
        self._count += 1
        self._hasty &= candidate.look.shape > WEAK and self._count < MANY


def _apart(waiting: Iterator[Suggestion], count: int) -> tuple[list[Suggestion], list[Suggestion]]:
    """The next few suggestions, and those put off because the look at one of these may settle them."""
    batch, put_off, places = list[Suggestion](), list[Suggestion](), np.empty((count, 3))
    for each in waiting:
        if len(put_off) < 2 * count and _is_taken(places[: len(batch)], *each.center, each.size):
            put_off.append(each)
            continue
        places[len(batch)] = *each.center, each.size
        batch.append(each)
        if len(batch) == count:
            break
    return batch, put_off


@brief_kernel
def _is_taken(places: Array, x: float, y: float, size: float) -> bool:
    for n in range(len(places)):
        if abs(x - places[n, 0]) + abs(y - places[n, 1]) < 0.3 * places[n, 2] and size < 1.4 * places[n, 2]:
            return True
    return False


_NEW, _KNOWN, _SETTLED = range(3)


@brief_kernel
def _standing(
    places: Array, masks: Array, x: float, y: float, size: float, kind: int, source: int, promise: float
) -> int:
    """Whether a suggestion is for a new place, for one that holds a candidate, or is not worth a look."""
    standing, looks = _NEW, 0
    for n in range(len(places)):
        column, row = (x - places[n, 0]) / places[n, 2], (y - places[n, 1]) / places[n, 2]
        share, own, drive = size / (SIDE / MARGIN * places[n, 2]), places[n, 5] == source, places[n, 4]
        kin, weaker = own and places[n, 3] == kind, promise < RIVAL * places[n, 6]
        # A larger window round an object is that object again, or it and its neighbors.
        near = ((column - SIDE / 2) ** 2 + (row - SIDE / 2) ** 2) * places[n, 2] ** 2 < (0.45 * size) ** 2
        if kin and weaker and near and share > 1.25 and drive > SURE:
            return _SETTLED
        if share > 1.4 or not (0 <= column < SIDE and 0 <= row < SIDE):
            continue
        central = abs(column - SIDE / 2) + abs(row - SIDE / 2) < SIDE / 5
        if not (central or masks[n, int(row), int(column)]):
            continue
        same = central and share > 0.7
        looks += same and kin
        if drive > SURE:
            outdone = weaker if own else drive > SURE + 1.5
            enough = kin and len(places) > CROWD  # In a crowd, one good look at each object is enough.
            if outdone or enough or not (same or (own and not kin)):
                return _SETTLED
        standing = _KNOWN if same or drive > 0 else standing
    return _SETTLED if looks >= (LOOKS if len(places) <= CROWD else LOOKS - 1) else standing
