import cv2
import numpy as np

from cresceptron._knowledge.proposal import propose_outline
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
