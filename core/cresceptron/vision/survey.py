"""A search of the whole photo. The pretrained models make it slow, so clicks and later searches share it."""

from collections.abc import Hashable
from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

from cresceptron._knowledge.state import State
from cresceptron._results.options import SearchOptions
from cresceptron._support.memo import remembered
from cresceptron._support.progress import Progress
from cresceptron.network.retina import Retina
from cresceptron.vision.attention import attend
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.search import Search


def survey(state: State, retina: Retina, options: SearchOptions, progress: Progress) -> list[Candidate]:
    """The candidates of an automatic search. If another thread is at work on the photo, it waits."""
    search = Search.of(state, retina, replace(options, point=None))
    if not state.settings.design.pretrained:
        return attend(search, progress)
    while not _turn(retina).acquire(timeout=0.1):
        progress(0, 1, "Searching")
    try:
        made, key = (
            _surveys(state).setdefault(retina, {}),
            (search.thorough, options.any_angle, options.min_size),
        )
        if key not in made:
            made[key] = attend(search, progress)
        return made[key]
    finally:
        _turn(retina).release()


@remembered
def _turn(retina: Retina) -> Lock:
    return Lock()


@remembered
def _surveys(state: State) -> WeakKeyDictionary[Retina, dict[Hashable, list[Candidate]]]:
    return WeakKeyDictionary()
