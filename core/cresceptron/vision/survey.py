"""A search of the whole photo. The pretrained models make it slow, so clicks and later searches share it."""

from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

from cresceptron._knowledge.state import State
from cresceptron._results.options import SearchOptions
from cresceptron._support.memo import remembered
from cresceptron._support.progress import Progress
from cresceptron._support.threads import single_threaded_blas
from cresceptron.network.retina import Retina
from cresceptron.vision.attention import attend
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.search import Search


@single_threaded_blas()
def survey(state: State, retina: Retina, options: SearchOptions, progress: Progress) -> list[Candidate]:
    """The candidates of an automatic search. If another thread is at work on the photo, it waits."""
    search = Search.of(state, retina, replace(options, point=None))
    if not state.settings.design.pretrained:
        return attend(search, progress)
    while not _turn(retina).acquire(timeout=0.1):
        progress(0, 1, "Searching")
    try:
        made, asked = _surveys(state), (state.studies, options.any_angle, options.min_size)
        if retina not in made or made[retina][0] != asked:
            made[retina] = asked, attend(search, progress)
        return made[retina][1]
    finally:
        _turn(retina).release()


@remembered
def _turn(retina: Retina) -> Lock:
    return Lock()


@remembered
def _surveys(state: State) -> WeakKeyDictionary[Retina, tuple[object, list[Candidate]]]:
    """The latest of each photo: what else it depends on, and its candidates."""
    return WeakKeyDictionary()
