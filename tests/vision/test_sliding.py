import numpy as np
import pytest

from cresceptron import Project, Retina
from cresceptron.vision._screening import pyramid, sliding
from cresceptron.vision._screening.bank import bank_of
from cresceptron.vision._screening.templates import COARSE, templates_of
from scenes import clutter, paste, toy


def test_the_factored_scores_follow_the_whole_templates(toys):
    coarse, retina = bank_of(toys.state, False).coarse, Retina(paste(clutter(0), toy(0), 160, 120)[0])
    pyramid.fill(retina, 3, 0, 0)
    edges = pyramid.grid_of(retina, 3).edges
    whole = np.concatenate([templates_of(each.imprint).coarse for each in toys.state.network.exemplars])
    windows = np.array([edges[y : y + COARSE, x : x + COARSE] for y in range(8, 28) for x in range(10, 40)])
    exact = np.tensordot(windows, whole[coarse.numbers], ((1, 2, 3), (1, 2, 3))) / pyramid.LEVELS
    scores = sliding._projected(coarse, edges, 10, 8, 30, 20) @ coarse.weights.T
    assert np.corrcoef(scores.ravel(), exact.ravel())[0, 1] > 0.8
    assert scores.std() == pytest.approx(exact.std(), rel=0.25)


def test_scouts_lose_no_object_in_a_project_of_many_classes():
    project = Project()
    for number in range(60):
        project.learn(*toy(number))
    assert len(bank_of(project.state, False).coarse.weights) > 2 * sliding.AFFORDED
    for number in range(0, 60, 12):
        photo = paste(clutter(number), toy(number), 160, 120, 0.8, 7 * number)[0]
        assert [found.label for found in project.recognize(photo)] == [f"object {number + 1}"]
