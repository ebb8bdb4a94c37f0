"""Pose in clutter: the Cresceptron finds a turntable object, and its manifold tells the pose."""

from collections.abc import Sequence
from dataclasses import replace

from cresceptron import teaching
from cresceptron.arrays import Image
from cresceptron.detection import Detection
from cresceptron.eigenspace.views import Turntable
from cresceptron.progress import Progress, silent
from cresceptron.state import State


def teach_turntables(state: State, progress: Progress = silent) -> State:
    return state


def with_poses(state: State, image: Image, detections: list[Detection]) -> list[Detection]:
    return detections


def add_objects(state: State, turntables: Sequence[Turntable]) -> State:
    """Add built objects. One with a known name replaces the old one, and what the network learned of it."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.with_objects(turntables)))


def remove_object(state: State, name: str) -> State:
    """Drop a manifold and the examples that came from its views. Examples that the user drew stay."""
    return _without_stale_views(replace(state, eigenspaces=state.eigenspaces.without(name)))


def _without_stale_views(state: State) -> State:
    """The id of a view's example begins with that of its object."""
    current = {turntable.id for turntable in state.eigenspaces.objects if turntable.taught}
    stale = {e.id for e in state.examples if e.turntable and e.id.partition("-")[0] not in current}
    return teaching.forget(state, stale) if stale else state
