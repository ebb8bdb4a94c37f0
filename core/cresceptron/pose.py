"""Pose in clutter: the Cresceptron finds a turntable object, and its manifold tells the pose."""

from cresceptron.arrays import Image
from cresceptron.detection import Detection
from cresceptron.progress import Progress, silent
from cresceptron.state import State


def teach_turntables(state: State, progress: Progress = silent) -> State:
    return state


def with_poses(state: State, image: Image, detections: list[Detection]) -> list[Detection]:
    return detections
