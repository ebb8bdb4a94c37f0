"""Where the papers meet: the Cresceptron finds an object in clutter, and its manifold tells the pose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._results.detection import Detection
from cresceptron._results.options import SearchOptions
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.in_clutter import pose_of
from cresceptron.eigenspace.lessons import candidates
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.examples import Example, Switches
from cresceptron.network.planes import Network
from cresceptron.network.retina import Retina
from cresceptron.vision.recognition import recognize

COVERED = 0.984
"""A view need not be taught if the network already knows it this surely. Clutter will lower that."""

_OVERLAP = 0.85
_SWITCHES = Switches(mirror=False)


def add_objects(state: State, turntables: Sequence[Turntable]) -> State:
    """Add built objects. One with a known name replaces the old one, and what the network learned of it."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.with_objects(turntables)))


def remove_object(state: State, name: str) -> State:
    """Drop a manifold and the examples that came from its views. Examples that the user drew stay."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.without(name)))


def teach_turntables(state: State, progress: Progress = silent) -> State:
    """Teach the network the objects that were built since it last looked. With none, return `state`."""
    state = _without_stale_views(state)
    pending = [turntable for turntable in state.eigenspaces.objects if not turntable.taught]
    for done, turntable in enumerate(pending):

        def report(*_: object, done: int = done, name: str = turntable.name) -> None:
            progress(done, len(pending), f"Learning {name} from its turntable views")

        for example in _covering(state, turntable, report):
            state = _teach(state, example)
    if not pending:
        return state
    taught = [replace(turntable, taught=True) for turntable in pending]
    return replace(state, eigenspaces=state.eigenspaces.with_objects(taught))


def with_poses(state: State, image: Image, detections: list[Detection]) -> list[Detection]:
    """Give each turntable object its angles. A mirror image is on no manifold, so it gets none."""
    spaces = state.eigenspaces
    return [
        replace(found, **pose_of(spaces, found.label, image, found.outline, found.angle)._asdict())
        if found.label in spaces.names and not found.mirrored
        else found
        for found in detections
    ]


def _covering(state: State, turntable: Turntable, progress: Progress) -> Iterator[Example]:
    """The views that a network of this object alone does not yet recognize when it comes to them."""
    alone = State(Network(state.settings))
    for example in candidates(turntable):
        progress(0, 1, "")
        if not _knows(alone, example):
            try:
                alone = _teach(alone, example)
            except CresceptronError:  # Too blank to learn.
                continue
            yield example


def _knows(state: State, example: Example) -> bool:
    """Whether it finds all of the object. One flat side of a box is a sure match from far round."""
    retina = Retina(example.image)
    truth = example.outline.mask(retina.height, retina.width)
    for found in recognize(state, retina, SearchOptions(example.window, min_confidence=COVERED))[:1]:
        mask = found.mask(retina.height, retina.width)
        return bool((mask & truth).sum() > _OVERLAP * (mask | truth).sum())
    return False


def _teach(state: State, example: Example) -> State:
    classes = {**state.classes, example.label: state.classes.get(example.label, _SWITCHES)}
    return teaching.teach(replace(state, classes=classes), example)


def _without_stale_views(state: State) -> State:
    current = {turntable.id for turntable in state.eigenspaces.objects if turntable.taught}
    stale = {e.id for e in state.examples if e.turntable and e.id.partition("-")[0] not in current}
    return teaching.forget(state, stale) if stale else state
