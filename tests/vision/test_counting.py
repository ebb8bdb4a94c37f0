"""Accuracy on real photos of things that only resemble each other."""

from pathlib import Path

import numpy as np
import pytest

from cresceptron import Project
from cresceptron.evaluation import evaluate
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import box_iou
from cresceptron_resources import DEMO

NUCLEI = Path(__file__).parent / "samples/nuclei"
PHOTOS = {each.photo.name: each for each in read_dataset([DEMO / "truth.json"], DEMO / "photos").photos}


def boxed(outline, room=2):
    left, top, width, height = outline.box
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width + 2 * room, height + 2 * room) + (
        left - room,
        top - room,
    )


def matched(found, shapes):
    return sum(any(box_iou(each.box, shape.outline.box) > 0.6 for each in found) for shape in shapes)


@pytest.mark.parametrize("number", range(1, 24, 4))
def test_one_boxed_coin_finds_all_24(number):
    coins, project = PHOTOS["5-coins.jpg"], Project()
    project.learn(photo := coins.read(), boxed(coins.shapes[number].outline), "coin")
    found = project.recognize(photo)
    assert len(found) == matched(found, coins.shapes) == 24
    # The corners of the box are not the coin.
    assert np.median([each.outline.area / (each.box[2] * each.box[3]) for each in found]) == pytest.approx(
        np.pi / 4, abs=0.03
    )


def test_one_boxed_nucleus_counts_the_demos_others():
    nuclei, project = PHOTOS["6-nuclei.jpg"], Project()
    typical = sorted(nuclei.shapes, key=lambda shape: shape.outline.area)[-6]
    project.learn(photo := nuclei.read(), boxed(typical.outline), "nucleus")
    found = project.recognize(photo)
    assert matched(found, nuclei.shapes) >= max(0.75 * len(nuclei.shapes), 0.9 * len(found))


def test_three_dim_nuclei_find_those_of_other_fields():
    import_lessons(project := Project(), [NUCLEI / "teach"])
    score = evaluate(project, read_dataset([NUCLEI / "truth.json"], NUCLEI / "photos").photos).overall()
    assert score.precision > 0.9 and score.recall > 0.7 and score.mask_iou > 0.8
