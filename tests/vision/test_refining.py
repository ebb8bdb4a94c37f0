import cv2
import numpy as np
import pytest

from cresceptron import Project, Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.geometry import Outline, scaling
from cresceptron.vision.attention import attend
from cresceptron.vision.decision import decide
from cresceptron.vision.refining import refined, with_ballots
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment
from scenes import clutter, paste, toy

SHAPE = 260, 320


def iou(one, other):
    a, b = one.mask(*SHAPE), other.mask(*SHAPE)
    return (a & b).sum() / (a | b).sum()


def best(project, photo):
    retina = Retina(photo)
    candidates = attend(Search.of(project.state, retina, SearchOptions()), silent)
    return retina, next(decide(project.state, candidates))[0]


def robot(arm, eye=(40, 40, 40)):
    """A red body with one arm at some angle, and its outline."""
    mask, end = np.zeros(SHAPE, np.uint8), 75 * np.array([np.cos(arm), np.sin(arm)])
    cv2.ellipse(mask, (160, 130), (42, 60), 0, 0, 360, 1, cv2.FILLED)
    cv2.line(mask, (160, 130), (end + np.array([160, 130])).astype(int), 1, 16)
    photo = np.where(mask[..., None], (200, 60, 50), (90, 140, 110)).astype(np.uint8)
    for x in 145, 175:
        cv2.circle(photo, (x, 105), 7, eye, cv2.FILLED)
    cv2.rectangle(photo, (145, 145), (175, 160), (240, 220, 90), cv2.FILLED)
    return photo, Outline.from_mask(mask)


def test_an_outline_follows_a_limb_that_has_moved():
    project, (photo, truth) = Project(), robot(2.9)
    project.learn(*robot(0.2), "robot")
    project.learn(*robot(-0.7), "robot")
    (found,) = project.recognize(photo)
    assert found.outline.contains(160 + 70 * np.cos(2.9), 130 + 70 * np.sin(2.9))
    assert iou(found.outline, truth) > 0.93


def test_the_other_candidates_outvote_a_border_that_went_astray(toys):
    photo, truth = paste(clutter(3, *SHAPE), toy(0), 160, 130)
    retina, right = best(toys, photo)
    astray = right._replace(ring=right.ring + np.array([22, 0]), ballots=None)
    voted = with_ballots([astray, right, right, right], [0, -0.3, -0.3, -0.3])[0]
    alone, outvoted = (refined(toys.state, retina, c, Outline((c.ring,))) for c in (astray, voted))
    assert iou(outvoted, truth) > max(0.9, iou(alone, truth))


def test_an_outline_takes_no_piece_of_a_like_object_beside_it():
    photo, truth = robot(-1.6)
    project = Project()
    project.learn(photo, truth, "robot")
    photo[60:200, 214:240] = 200, 60, 50
    retina, found = best(project, photo)
    outline = refined(project.state, retina, found, Outline((found.ring,)))
    assert len(outline.parts) == 1 and iou(outline, truth) > 0.93


def test_a_taught_hole_stays_open():
    mask = np.zeros(SHAPE, np.uint8)
    cv2.circle(mask, (160, 130), 45, 1, 40)
    photo = np.where(mask[..., None], clutter(1, *SHAPE) // 3 + np.uint8([150, 0, 0]), 90).astype(np.uint8)
    project = Project()
    project.learn(photo, Outline.from_mask(mask), "wreath")
    retina, found = best(project, photo)
    loose = found._replace(look=found.look._replace(fidelity=0.3))
    outline = segment(project.state, retina, loose, 0.9)
    assert len(outline.holes) == 1
    assert iou(outline, Outline.from_mask(mask)) > 0.9


@pytest.mark.parametrize("shift", [(-400, 0), (0, 400), (-190, -160)])
def test_a_border_that_lies_off_the_photo_gives_an_outline_within_it(toys, shift):
    retina, found = best(toys, paste(clutter(3, *SHAPE), toy(0), 160, 130)[0])
    look = found.look._replace(fidelity=0.3, fitted=scaling(1, *shift) @ found.look.fitted)
    outline = segment(toys.state, retina, found._replace(look=look, ring=found.ring + shift, ballots=None), 1)
    assert outline.area < 600
    assert all((ring >= 0).all() and (ring <= SHAPE[::-1]).all() for ring in outline.rings)
