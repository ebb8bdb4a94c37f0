"""What a search finds beyond its windows: the leftovers of a crowd, and the masks of a thorough search."""

from dataclasses import replace

import cv2
import numpy as np

import scenes
from cresceptron import Project, Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import Outline, box_iou, box_ious
from cresceptron.vision._patches import masks, probes
from cresceptron.vision.attention import attend
from cresceptron.vision.leftovers import leftovers
from cresceptron.vision.search import Search
from cresceptron_resources import DEMO

MIDDLES = (60, 70), (150, 110), (260, 90), (340, 160), (80, 210), (190, 230), (290, 240), (200, -22)
SLIVER = 178, 0, 44, 9


def cells():
    photo = np.full((300, 400, 3), 25, np.uint8)
    for middle in MIDDLES:
        cv2.circle(photo, middle, 31, (90, 200, 120), cv2.FILLED, cv2.LINE_AA)
    noise = np.random.default_rng(0).integers(0, 12, photo.shape, np.uint8)
    return cv2.GaussianBlur(photo, (0, 0), 1) + noise


def ring(x, y, width, height):
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


def test_a_sliver_at_the_edge_of_a_crowd_is_a_leftover(models):
    project, photo = Project("pretrained"), cells()
    project.learn(photo, cv2.ellipse2Poly((150, 110), (31, 31), 0, 0, 360, 15), "cell")
    search = Search.of(project.state, Retina(photo), SearchOptions())
    rest = [each for each in attend(search, silent) if each.ring[:, 1].max() > 30]
    (sliver,) = leftovers(search, rest)
    assert box_iou(sliver.outline.box, SLIVER) > 0.6
    assert len(project.recognize(photo)) in (7, 8)


def test_probes_outline_objects_with_no_window_to_go_by(models):
    project, photo = Project("pretrained"), Retina(read_image(DEMO / "photos/1-collage.jpg"))
    import_lessons(project, [DEMO / "lessons"])
    boxes = [each.box for each in project.recognize(photo)]
    search = Search.of(project.state, photo, SearchOptions())
    for asked in probes.all_over(search, silent), probes.in_regions(search, [], silent):
        assert (box_ious(boxes, [each.mask.outline.box for each in asked]).max(1) > 0.8).sum() >= 2
    corner = replace(search, options=SearchOptions(point=(0, 0)), reach=2)
    assert probes.all_over(corner, silent) == []


def test_a_done_photo_makes_searches_thorough_until_it_is_undone(toys):
    def thorough(state):
        return Search.of(state, Retina(photo), SearchOptions()).thorough

    before, (photo, outline) = toys.state, scenes.toy(0)
    toys.learn_complete(photo, [("ant", outline)])
    assert thorough(toys.state) and not thorough(before)


def test_specks_are_reported_once_done_photos_count_them(models):
    def specked(*middles):
        photo = cells()
        for middle in middles:
            cv2.circle(photo, middle, 4, (60, 120, 80), cv2.FILLED, cv2.LINE_AA)
        return photo

    def disk(middle, radius):
        return "cell", cv2.ellipse2Poly(middle, (radius, radius), 0, 0, 360, 15)

    def found():
        return [each.box for each in project.recognize(specked((130, 170)), min_confidence=0.2)]

    project, speck = Project("pretrained"), [(126, 166, 9, 9)]
    project.learn(cells(), disk((150, 110), 31)[1], "cell")
    assert box_ious(speck, found()).max() < 0.5
    middles = (30, 140), (220, 160), (360, 40), (370, 260), (130, 275), (110, 25)
    objects = [disk(middle, 31) for middle in MIDDLES[:7]] + [disk(middle, 4) for middle in middles]
    project.learn_complete(specked(*middles), objects)
    assert box_ious(speck, found()).max() > 0.5


def test_a_mask_keeps_only_the_pieces_that_are_its_object(models):
    project, photo = Project("pretrained"), cells()
    project.learn(photo, cv2.ellipse2Poly((150, 110), (31, 31), 0, 0, 360, 15), "cell")
    search = Search.of(project.state, Retina(photo), SearchOptions())
    halves = [ring(125, 85, 26, 50), ring(153, 85, 22, 50)]
    mask = Outline((*halves, ring(10, 250, 30, 30)), (ring(130, 100, 5, 5), ring(20, 260, 5, 5)))
    kept = masks._own_pieces(search, mask, attend(search, silent)[0].look)
    assert (kept.box, len(kept.holes)) == ((125, 85, 50, 50), 1)
