"""What a search finds beyond its windows: the masks of a thorough search."""

from dataclasses import replace

import numpy as np

import scenes
from cresceptron import Project, Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import Outline, box_ious
from cresceptron.vision._patches import masks, probes
from cresceptron.vision.attention import attend
from cresceptron.vision.search import Search
from cresceptron_resources import DEMO


def ring(x, y, width, height):
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], float)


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


def test_a_mask_keeps_only_the_pieces_that_are_its_object(models):
    project, photo = Project("pretrained"), scenes.cells()
    project.learn(photo, scenes.disk((150, 110), 31), "cell")
    search = Search.of(project.state, Retina(photo), SearchOptions())
    halves = [ring(125, 85, 26, 50), ring(153, 85, 22, 50)]
    mask = Outline((*halves, ring(10, 250, 30, 30)), (ring(130, 100, 5, 5), ring(20, 260, 5, 5)))
    kept = masks._own_pieces(search, mask, attend(search, silent)[0].look)
    assert (kept.box, len(kept.holes)) == ((125, 85, 50, 50), 1)
