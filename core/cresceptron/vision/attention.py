"""Attention: which windows the network looks through."""

from collections.abc import Iterator
from itertools import islice

from cresceptron._knowledge.state import State
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import THREADS, in_parallel
from cresceptron.geometry import Window
from cresceptron.network.retina import Retina
from cresceptron.vision import scan, screen
from cresceptron.vision.fixation import Look, fixate, hull_under, look, settle
from cresceptron.vision.rivalry import Places
from cresceptron.vision.search import Search, Suggestion, oriented

PATIENCE = 48
"""How many looks may show nothing before the search ends; twice as many until something is found.

Each new object wins a quarter of them back.
"""

FOUND = 3.0
"""The drive that settles that a place holds an object."""

RIVAL = 0.7
"""At such a place, only windows with this much of the first one's promise are still looked through."""

_BATCH = 8


def attend_window(search: Search, retina: Retina, window: Window, progress: Progress) -> list[Look]:
    """Manual attention: every exemplar looks through one window, turned and mirrored as its class allows."""
    state, looks = search.state, []
    allowed = [search.orientations(index) for index in range(len(state.examples))]
    ways = sorted({way for own in allowed for way in own})
    for done, way in enumerate(ways):
        progress(done, len(ways), "Looking")
        gaze = window.gaze @ oriented(*way)
        fixation = fixate(state, retina, gaze)
        looks += [look(state, retina, n, gaze, fixation) for n, own in enumerate(allowed) if way in own]
    looks.sort(key=lambda first: -first.candidate.drive)
    return [settle(state, retina, first) for first in looks[:PATIENCE]]


def attend(search: Search, retina: Retina, progress: Progress) -> list[Look]:
    """Automatic attention, or pointed if the search has a point."""
    source = screen if search.state.settings.design.screened else scan
    return follow(search, retina, source.suggestions(search, retina, progress), progress)


def follow(
    search: Search, retina: Retina, suggestions: Iterator[Suggestion], progress: Progress
) -> list[Look]:
    """Look through the windows in order, until many have shown nothing new.

    There is no cap: each new object buys more looks, so a full tray is counted to the end.
    """
    state, found, patience = search.state, _Found(search.state), 2 * PATIENCE
    looks: list[Look] = []

    def work(share: list[Suggestion]) -> list[Look]:
        return [settle(state, retina, look(state, retina, each.exemplar, each.gaze)) for each in share]

    waiting = (each for each in suggestions if each.promise > RIVAL * found.promise_at(each))
    while patience > 0 and (batch := list(islice(waiting, _BATCH))):
        progress(len(looks), len(looks) + patience, "Looking")
        shares = [batch[thread::THREADS] for thread in range(THREADS)]
        done = list(in_parallel(work, shares, silent, ""))
        for number, suggestion in enumerate(batch):
            seen = done[number % THREADS][number // THREADS]
            looks.append(seen)
            if found.promise_at(suggestion):
                continue
            if seen.candidate.drive > FOUND and not seen.candidate.counter:
                found.add(suggestion, seen)
                patience = min(patience + PATIENCE // 4, PATIENCE)
            else:
                patience -= 1
    return looks


class _Found:
    """The places that are known to hold an object."""

    def __init__(self, state: State) -> None:
        self._state, self._places = state, Places()
        self._objects: list[tuple[str, float]] = []

    def add(self, suggestion: Suggestion, seen: Look) -> None:
        self._places.add(seen.hull)
        self._objects.append((seen.candidate.label, suggestion.promise))

    def promise_at(self, suggestion: Suggestion) -> float:
        """The greatest promise among the objects that this window would clash with or lie in, or 0."""
        if not self._objects:
            return 0
        label, best = self._state.examples[suggestion.exemplar].label, 0.0
        hull = hull_under(suggestion.gaze, self._state.network.exemplars[suggestion.exemplar])
        for overlap in self._places.overlapping(hull):
            other, promise = self._objects[overlap.number]
            if overlap.clashes(other == label) or overlap.within > 0.8:
                best = max(best, promise)
        return best
