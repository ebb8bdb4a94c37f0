import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cresceptron import PRESETS, CresceptronError, Project, Retina
from cresceptron.examples import Switches
from cresceptron.geometry import Outline
from cresceptron.network import top
from cresceptron.vision._outlines.appearance import ASPECTS, describe, likenesses
from cresceptron.vision._outlines.contour import resampled
from cresceptron.vision._outlines.patch import SIDE, patch_of
from cresceptron.vision.rivalry import distinct, overlaps, unions_demoted, winners
from scenes import clutter, paste, toy

NAMES = "a", "b"
RISING = top.Curve("a", 0, 8, (*range(top.KNOTS), -5))


def test_a_curve_is_straight_between_knots_and_level_beyond_them():
    node = top.Node((RISING, RISING._replace(gate="b")), 0)
    evidence = np.array([(-3, 1), (2.5, 0.5), (99, 0), (top.MISSING, 1)])
    assert node.contributions(NAMES, evidence).tolist() == [[0, 0], [2.5, 1.25], [8, 0], [-5, -5]]


def test_a_top_plane_takes_its_higher_node_unless_it_is_strict():
    plane = {"first": top.Node((RISING,), 4), "second": top.Node((RISING._replace(evidence="b"),), 1)}
    drives, nodes = top.drive(
        plane, NAMES, np.array([(8.0, 2), (3, 2), (3, 2)]), np.array([False, False, True])
    )
    assert (drives.tolist(), nodes.tolist()) == ([4, 1, -1], [0, 1, 0])


def test_the_papers_top_plane_follows_equations_1_and_2():
    drives, _ = top.drive(
        top.of_the_paper(0.7).verdict, ("response",), np.array([[0.7], [0.35]]), np.zeros(2, bool)
    )
    assert list(map(top.confidence, drives)) == pytest.approx([0.98, 0.02], abs=0.003)


def test_rivalry_keeps_neighbors_and_one_class_within_another():
    frames = np.array([(0, 0, 1), (2, 1, 1), (26, 0, 1), (12, 12, 0.3), (12, 12, 0.3), (1, 1, 1.0)])
    masks = np.zeros((6, SIDE, SIDE), bool)
    masks[:, 4:-4, 4:-4] = True
    kinds, drives = np.array([0, 0, 0, 0, 1, 1]), np.array([6.0, 5, 4, 3, 2, 2.5])
    near = overlaps(frames, masks)
    assert winners(near, kinds, drives, np.arange(6), True).tolist() == [0, 2, 4]
    assert winners(near, kinds, drives, np.arange(6), False).tolist() == [0, 2, 5]


@pytest.mark.parametrize(("union", "second", "won"), [(1, 0, [1, 2]), (3, 0, [0]), (1, -2, [0])])
def test_two_that_touch_beat_their_union_unless_it_is_far_better(union, second, won):
    masks = np.zeros((3, SIDE, SIDE), bool)
    masks[0, 12:28, 4:36] = masks[1, 12:28, 4:20] = masks[2, 12:28, 20:36] = True
    near, kinds = overlaps(np.tile((0.0, 0, 1), (3, 1)), masks), np.zeros(3, int)
    claims = unions_demoted(near, kinds, np.array([union, 0.5, second]))
    assert winners(near, kinds, claims, np.arange(3), False).tolist() == won


def test_an_outline_round_a_stronger_one_of_its_class_is_dropped():
    squares = [(0, 0, 40), (-5, -5, 60), (38, 0, 40), (10, 10, 10)]
    outlines = [Outline.of(np.add((x, y), [(0, 0), (n, 0), (n, n), (0, n)])) for x, y, n in squares]
    assert distinct(outlines, np.array([0, 0, 0, 1])) == [0, 2, 3]


def test_color_likeness_ignores_the_angle_and_not_the_hue():
    def vector(picture, outline):
        return describe(patch_of(Retina(picture).octaves, resampled(outline.parts[0])), True).vector

    picture, outline = toy(0)
    turned = paste(clutter(0), toy(0), 160, 120, 1.3, 70)
    known = np.array([vector(*turned), vector(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), outline)])
    same, recolored = likenesses(vector(picture, outline), known)[:, ASPECTS.index("color")]
    assert same > 0.95 and recolored < 0.6


@pytest.mark.parametrize("match", ["automatic", "this very thing", "anything like it"])
def test_the_terms_add_up_to_the_confidence(toys, match):
    photo, _ = paste(paste(clutter(1), toy(1), 90, 110, angle=40)[0], toy(2), 230, 130, 0.9)
    toys.set_switches("bee", Switches(any_angle=True, match=match))
    toys.reject(photo, toys.recognize(photo, point=(230, 130), nearest_miss=True)[0])
    found = toys.recognize(photo, min_confidence=0)
    assert len(found) > 1 and found[0].label == "bee"
    for each in found:
        drive = sum(term.contribution for term in each.decision.terms) - each.decision.threshold
        assert 1 / (1 + math.exp(-drive)) == pytest.approx(each.confidence, abs=1e-9)
        assert each.decision.example == each.example
    assert any(term.name == "counter-example" for each in found for term in each.decision.terms)


def test_the_match_setting_orders_the_confidence_in_a_look_alike(toys):
    picture, outline = toy(0)
    photo, confidences = paste(clutter(2), (cv2.medianBlur(picture, 15), outline), 160, 120)[0], []
    for match in "this very thing", "automatic", "anything like it":
        toys.set_switches("ant", Switches(match=match))
        confidences.append(toys.recognize(photo, point=(160, 120), nearest_miss=True)[0].confidence)
    # The setting also moves the clutter that the find is compared with, by a hair.
    assert confidences[0] - 0.001 <= confidences[1] < confidences[2]
    with pytest.raises(CresceptronError, match="'exactly'"):
        Switches(match="exactly")


def test_another_calibration_is_just_another_preset(monkeypatch):
    default = PRESETS["default"]
    monkeypatch.setitem(PRESETS, "sterner", replace(default, calibration=default.calibration.raised(2)))
    drives = []
    for project in Project(), Project("sterner"):
        project.learn(*toy(0))
        drives.append(project.recognize(toy(0)[0], nearest_miss=True)[0].decision.drive)
    assert drives[0] - drives[1] == pytest.approx(2)
