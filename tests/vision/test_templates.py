import cv2
import numpy as np
import pytest

from cresceptron import Project, Retina
from cresceptron.geometry import Outline, scaling
from cresceptron.vision._screening import pyramid
from cresceptron.vision._screening.climbing import fine_score, packed
from cresceptron.vision._screening.templates import FINE, templates_of
from cresceptron.vision.consensus import template_scores
from scenes import clutter, paste, toy


def test_scores_in_bytes_are_those_in_floats(toys):
    fine = templates_of(toys.state.network.exemplars[0].imprint).fine
    retina = Retina(paste(clutter(0), toy(0), 160, 120)[0])
    pyramid.fill(retina, 5, 0, 0)
    edges = pyramid.grid_of(retina, 5).edges
    places = [(x, y) for x in range(8, 24) for y in range(8, 20)]
    exact = [(edges[y : y + FINE, x : x + FINE] * fine[0]).sum() / pyramid.LEVELS for x, y in places]
    weights = packed(fine)
    assert max(exact) > 5
    assert [fine_score(edges.ravel(), edges.shape[1], weights, 0, *place) for place in places] == (
        pytest.approx(exact, abs=0.3)
    )


def member(seed):
    """One of a kind of wheel, each with scratches of its own."""
    picture, random = np.full((160, 160, 3), 40, np.uint8), np.random.default_rng(seed)
    cv2.circle(picture, (80, 80), 50, (190,) * 3, cv2.FILLED, cv2.LINE_AA)
    cv2.rectangle(picture, (60, 50), (100, 85), (70,) * 3, cv2.FILLED)
    for start, end in random.integers(48, 112, (7, 2, 2)).tolist():
        cv2.line(picture, start, end, (int(random.integers(256)),) * 3, 3, cv2.LINE_AA)
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return picture, Outline.of(80 + 50 * np.column_stack([np.cos(turns), np.sin(turns)]))


def scores(project, seed):
    example = project.state.examples[0]
    gaze = scaling(example.scale, *example.origin) @ example.window.gaze
    return template_scores(project.state, 0, Retina(member(seed)[0]), gaze)


def test_the_kin_template_suits_new_members_better_and_follows_the_lessons():
    project = Project()
    project.learn(*member(0), "wheel")
    own, kin = scores(project, 9)
    assert own == kin
    for seed in range(1, 4):
        project.learn(*member(seed), "wheel")
    own, kin = np.mean([scores(project, seed) for seed in range(10, 16)], 0)
    assert kin > own + 0.5
