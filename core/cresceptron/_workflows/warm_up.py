"""Compiling the kernels ahead of need. After an install that takes seconds; later they load from disk."""

import numpy as np

from cresceptron.network.clutter import dead_leaves
from cresceptron.project import Project
from cresceptron.tracking import Tracker


def warm_up() -> None:
    """Run one small lesson and one recognition. The launcher and the console both do it."""
    picture, project = dead_leaves(np.random.default_rng(0), 64), Project()
    project.learn(picture, [(8, 8), (56, 8), (56, 56), (8, 56)])
    picture[:, 44:] = 128  # An exact match would skip the kernels that refine an outline.
    for found in project.recognize(picture)[:1]:
        project.activity(picture, found.gaze).peaks(0)
        Tracker[int](lambda *_, found=found: [found], 0).add(0, picture, 0)
