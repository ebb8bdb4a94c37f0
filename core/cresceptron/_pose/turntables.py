"""Where the papers meet: the Cresceptron finds an object in clutter, and its manifold tells the pose."""

from collections.abc import Sequence
from dataclasses import replace

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._pose.views import SWITCHES, search_state, stale_views
from cresceptron._results.detection import Detection
from cresceptron._support.arrays import Image
from cresceptron.eigenspace.in_clutter import pose_of
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.examples import Example, Switches


def add_objects(state: State, turntables: Sequence[Turntable]) -> State:
    """Add built objects. One with a known name replaces the old one, and what the network learned of it."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.with_objects(turntables)))


def remove_object(state: State, name: str) -> State:
    """Drop a manifold and the examples that came from its views. Examples that the user drew stay."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.without(name)))


def adopt_views(state: State, label: str) -> State:
    """If the label is a turntable object's, make the views that searches use examples of the project.

    A class's switches and counter-examples are stored with its examples, so this comes before such an edit.
    """
    if label not in (turntable.name for turntable in state.eigenspaces.untaught):
        return state
    taught = [replace(turntable, taught=True) for turntable in state.eigenspaces.untaught]
    return replace(search_state(state), eigenspaces=state.eigenspaces.with_objects(taught))


def teach(state: State, example: Example) -> State:
    """Learn one example. If it is the first that is drawn for a turntable object, mirroring stays off."""
    taught, label = teaching.teach(state, example), example.label
    if label not in state.eigenspaces.names:
        return taught
    return replace(taught, classes={**taught.classes, label: switches_of(state, label)})


def switches_of(state: State, label: str) -> Switches:
    """A class's switches, even if it is a turntable object that has no example in the project."""
    return state.classes.get(label, SWITCHES) if label in state.eigenspaces.names else state.switches(label)


def with_poses(state: State, image: Image, detections: list[Detection]) -> list[Detection]:
    """Give each turntable object the angles that its manifold supports. A mirror image is on no manifold."""
    spaces = state.eigenspaces
    return [
        replace(found, **pose_of(spaces, found.label, image, found.outline, found.angle)._asdict())
        if found.label in spaces.names and not found.mirrored
        else found
        for found in detections
    ]


def _without_stale_views(state: State) -> State:
    return teaching.forget(state, stale) if (stale := stale_views(state)) else state
