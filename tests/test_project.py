import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from cresceptron import CresceptronError, Project, Window
from cresceptron._knowledge import teaching
from scenes import clutter, paste, toy

PHOTO = paste(paste(clutter(0), toy(1), 90, 110, 0.8)[0], toy(2), 230, 130)[0]


def results(project):
    found = project.recognize(PHOTO, min_confidence=0.1)
    assert len(found) >= 2
    return [(each.label, each.confidence, each.box) for each in found]


def test_saving_loading_and_regrowing_give_the_same_detections(toys, tmp_path):
    toys.save(tmp_path / "toys.cresceptron")
    loaded = Project.load(tmp_path / "toys.cresceptron")
    assert results(loaded) == results(toys)
    loaded.state = teaching.regrow(loaded.state, loaded.state.settings)
    assert results(loaded) == results(toys)


def test_learn_names_a_new_class_and_a_known_label_adds_an_exemplar(toys):
    assert [toys.learn(*toy(seed)).example.label for seed in (3, 4)] == ["object 1", "object 2"]
    toys.learn(*toy(5), " ant ")
    assert list(toys.state.classes) == ["ant", "bee", "cat", "object 1", "object 2"]
    found = toys.recognize(paste(clutter(0), toy(5), 160, 120)[0])[0]
    assert (found.label, found.example) == ("ant", toys.state.examples[-1].id)


def test_renaming_onto_a_known_class_merges_them(toys):
    toys.rename("cat", "bee")
    assert list(toys.state.classes) == ["ant", "bee"]
    assert [found.label for found in toys.recognize(PHOTO)] == ["bee", "bee"]


def test_a_forgotten_class_is_not_found_and_an_empty_project_finds_nothing(toys):
    toys.forget_class("bee")
    assert [found.label for found in toys.recognize(PHOTO) if found.confidence > 0.95] == ["cat"]
    for example in toys.state.examples:
        toys.forget(example.id)
    assert toys.recognize(PHOTO) == [] and not any(map(len, toys.state.network.levels.values()))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda p: p.learn(PHOTO, [(0, 0), (4, 0), (4, 4)]), "too small"),
        (lambda p: p.learn(PHOTO, [(0, 0), (50, 50), (99, 99)]), "encloses nothing"),
        (lambda p: p.learn(PHOTO, [(400, 0), (500, 0), (500, 99)]), "no part of the photo"),
        (lambda p: p.learn(*toy(0), "  "), "name"),
        (lambda p: p.recognize(np.zeros((9, 9))), "RGB"),
        (lambda p: p.recognize(PHOTO, min_size=0), "above 0"),
        (lambda p: p.recognize(PHOTO, min_confidence=50), "0 to 1"),
        (lambda p: p.recognize(PHOTO, point=(np.nan, 3)), "not a place"),
        (lambda p: p.recognize(PHOTO, window=Window(9, 9, 0)), "above 0"),
        (lambda p: p.learn(*toy(0), window=Window(140, 140, 90)), "outside the attention window"),
        (lambda p: p.forget("nothing"), "no example"),
        (lambda p: p.rename("dog", "cat"), "no class"),
        (lambda p: p.configure(vigilance=2), "vigilance"),
        (lambda p: p.configure("modern"), "no preset"),
        (lambda p: p.save(), "no file"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(toys, mistake, cause):
    before = toys.state
    with pytest.raises(CresceptronError, match=cause):
        mistake(toys)
    assert toys.state is before


@pytest.mark.parametrize(
    "work",
    [lambda p, stop: p.recognize(PHOTO, progress=stop), lambda p, stop: p.configure("paper", progress=stop)],
)
def test_raising_from_progress_cancels(toys, work):
    def stop(done, total, doing):
        if done:
            raise InterruptedError

    before = toys.state
    with pytest.raises(InterruptedError):
        work(toys, stop)
    assert toys.state is before


FORKING = """
import multiprocessing
from cresceptron import Project
from scenes import toy

def count(_):
    return len(project.recognize(toy(0)[0]))

project = Project()
project.learn(*toy(0))
count(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(count, [0]).get(60))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only forked processes inherit a thread pool")
def test_a_forked_process_recognizes_too():
    done = subprocess.run(
        [sys.executable, "-c", FORKING], cwd=Path(__file__).parent, capture_output=True, text=True
    )
    assert done.stdout.strip() == "[1]", done.stderr
