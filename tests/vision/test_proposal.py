import cv2
import numpy as np

from cresceptron import Project, Retina
from cresceptron._knowledge.proposal import object_within, propose_outline
from cresceptron.geometry import Outline
from scenes import clutter, paste, toy


def test_a_box_round_an_object_proposes_its_outline():
    photo, outline = paste(cv2.blur(clutter(0), (15, 15)), toy(1), 160, 120)
    left, top, width, height = outline.box
    proposed = propose_outline(photo, (left - 8, top - 8, width + 16, height + 16)).mask(240, 320)
    assert (proposed ^ outline.mask(240, 320)).sum() < 0.15 * outline.area


def test_a_box_round_nothing_proposes_the_box():
    proposed = propose_outline(np.full((99, 99, 3), 90, np.uint8), (20, 30, 40, 50))
    assert isinstance(proposed, Outline) and proposed.box == (20, 30, 40, 50)


def test_a_box_whose_only_edges_are_in_its_corners_is_learned_whole():
    photo = np.full((300, 300, 3), 128, np.uint8)
    photo[44:49, 44:49] = 0
    project = Project()
    project.learn(photo, [(50, 50), (250, 50), (250, 250), (50, 250)])
    assert len(project.state.network.exemplars[0].imprint.outline.parts[0]) == 4


def test_a_boxed_thing_with_thin_limbs_is_not_learned_as_its_hull():
    photo, mask = cv2.blur(clutter(3), (25, 25)), np.zeros((240, 320), np.uint8)
    for start, end in ((90, 120), (230, 120)), ((160, 50), (160, 190)):
        cv2.line(mask, start, end, 1, 16)
    photo[mask > 0] = 220, 30, 30
    left, top, width, height = cv2.boundingRect(mask)
    box = Outline.of(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height) + (left, top))
    assert (object_within(Retina(photo), box).mask(240, 320) ^ (mask > 0)).sum() < 0.25 * mask.sum()
