"""Compiling the kernels ahead of need. After an install that takes seconds; later they load from disk."""

import numpy as np

from cresceptron.network.clutter import dead_leaves
from cresceptron.project import Project
from cresceptron.tracking import Tracker
from cresceptron.vision._outlines.blobs import blobs
from cresceptron.vision._outlines.figure import figure
from cresceptron.vision._outlines.palette import BINS
from cresceptron.vision._screening.bank import LANES


def warm_up() -> None:
    """Run one small lesson and one recognition. The launcher and the console both do it."""
    picture, project = dead_leaves(np.random.default_rng(0), 64), Project()
    project.learn(picture, [(8, 8), (56, 8), (56, 56), (8, 56)])
    picture[:, 44:] = 128
    for found in project.recognize(picture, min_confidence=0)[:1]:
        project.activity(picture, found.gaze).peaks(0)
        Tracker[int](lambda *_, found=found: [found], 0).add(0, picture, 0)
    # These are reached only by objects with limbs, objects that touch, and classes of many examples.
    figure(picture, np.ones(picture.shape[:2], np.float32), np.zeros(BINS, np.float32))
    blobs(np.kron(np.eye(2, dtype=np.float32), np.ones((12, 12), np.float32))[2:, :-2], 4, 64)
    for _ in range(LANES):
        project.learn(picture, [(8, 8), (56, 8), (56, 56), (8, 56)], "object 1")
    project.recognize(picture)
