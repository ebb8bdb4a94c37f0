"""The state that a search uses: the project's own, with its turntable objects' views taught as examples.

It is derived from the project and kept in `Eigenspaces.lessons`, so a search changes nothing. The views
come before the user's examples, so that one more lesson costs one more lesson here too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._results.options import SearchOptions
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.lessons import candidates, object_id
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.examples import Example, Switches
from cresceptron.network.planes import Network
from cresceptron.network.retina import Retina
from cresceptron.vision.recognition import recognize

COVERED = 0.6
"""Chosen: a view is not taught if it is matched with this fidelity already. Clutter lowers that."""

_OVERLAP = 0.85
"""Chosen: a known view's mask has this IoU too, since one flat side of a box matches from far round."""

SWITCHES = Switches(mirror=False)
"""Those that an object's class starts with. A mirror image is on no manifold."""


def search_state(state: State, progress: Progress = silent) -> State:
    """Teach whatever is not in the cache yet. What is finished stays there, even after a cancel."""
    cache, pending = state.eigenspaces.lessons, state.eigenspaces.untaught
    for done, turntable in enumerate(pending):

        def report(*_: object, done: int = done, name: str = turntable.name) -> None:
            progress(done, len(pending), f"Learning {name} from its turntable views")

        if (state.settings, turntable.id) not in cache.views:
            cache.views[state.settings, turntable.id] = tuple(_covering(state, turntable, report))
    if ready := ready_state(state):
        return ready
    lessons = _lessons(state)
    grown = reusable(state)
    for done in range(len(grown.examples), len(lessons)):
        progress(done, len(lessons), "Growing the network")
        grown = teaching.teach(grown, lessons[done])
        cache.grown = grown.examples, grown.network
    cache.grown = grown.examples, grown.network
    return _with_lessons(state, lessons, grown.network)


def ready_state(state: State) -> State | None:
    """The same as `search_state` if that needs no teaching, and otherwise None."""
    cache = state.eigenspaces.lessons
    if any((state.settings, turntable.id) not in cache.views for turntable in state.eigenspaces.untaught):
        return None
    lessons = _lessons(state)
    if _ids(lessons) == _ids(state.examples):
        return state
    if (grown := cache.grown) and grown[1].settings == state.settings and _ids(grown[0]) == _ids(lessons):
        return _with_lessons(state, lessons, grown[1])
    return None


def reusable(state: State) -> State:
    """The cached network, cut down to the longest run of first lessons that this state has too."""
    empty, ids = State(Network(state.settings)), _ids(_lessons(state))
    cached = state.eigenspaces.lessons.grown
    if cached is None or cached[1].settings != state.settings:
        return empty
    examples, network = cached
    wanted = set(ids)
    kept = [example.id for example in examples if example.id in wanted]
    shared = [own for own, _ in takewhile(lambda pair: pair[0] == pair[1], zip(kept, ids))]
    grown = State(network, examples, dict.fromkeys((example.label for example in examples), SWITCHES))
    if shared and len(shared) < len(examples):
        grown = teaching.forget(grown, set(_ids(examples)) - set(shared))
    return grown if _ids(grown.examples) == shared else empty


def stale_views(state: State) -> set[str]:
    """The ids of examples that came from an object that has since been removed or built again."""
    current = {turntable.id for turntable in state.eigenspaces.objects if turntable.taught}
    return {e.id for e in state.examples if e.turntable and object_id(e.id) not in current}


def _lessons(state: State) -> list[Example]:
    """The views that have been chosen so far, then the project's examples."""
    chosen, stale = state.eigenspaces.lessons.views, stale_views(state)
    lessons = [
        view if view.label == turntable.name else replace(view, label=turntable.name)
        for turntable in state.eigenspaces.untaught
        for view in chosen.get((state.settings, turntable.id), ())
    ]
    lessons += [example for example in state.examples if example.id not in stale]
    labels = {example.label for example in lessons if not example.counter}
    return [example for example in lessons if example.label in labels]


def _with_lessons(state: State, lessons: Sequence[Example], network: Network) -> State:
    labels = {example.label for example in lessons}
    classes = {label: state.classes.get(label, SWITCHES) for label in state.labels if label in labels}
    return replace(state, network=network, examples=tuple(lessons), classes=classes)


def _ids(examples: Sequence[Example]) -> list[str]:
    return [example.id for example in examples]


def _covering(state: State, turntable: Turntable, progress: Progress) -> Iterator[Example]:
    """The views that a network of this object alone does not yet recognize when it comes to them."""
    alone = State(Network(state.settings), classes={turntable.name: SWITCHES})
    for example in candidates(turntable):
        progress(0, 1, "")
        if not (alone.examples and _knows(alone, example)):
            try:
                alone = teaching.teach(alone, example)
            except CresceptronError:  # Too blank to learn.
                continue
            yield example


def _knows(state: State, example: Example) -> bool:
    retina = Retina(example.image)
    truth = example.outline.mask(retina.height, retina.width)
    for found in recognize(state, retina, SearchOptions(example.window))[:1]:
        mask = found.mask(retina.height, retina.width)
        return found.trace.fidelity > COVERED and bool((mask & truth).sum() > _OVERLAP * (mask | truth).sum())
    return False
