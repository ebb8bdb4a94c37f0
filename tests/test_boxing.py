"""Boxes as loose as those of the done photos."""

import csv
import json

import cv2
import numpy as np
import pytest
from PIL import Image

import scenes
from cresceptron import Outline, Project
from cresceptron._results.reviews import Review, apply_reviews
from cresceptron.formats.batch import recognize_all
from cresceptron.formats.export import Outputs
from cresceptron.formats.photos import Photo

FOX = scenes.toy(1)


def scene(seed, places=((85, 110), (235, 130))):
    photo, outlines = cv2.GaussianBlur(scenes.clutter(seed), (0, 0), 25), []
    for place in places:
        photo, outline = scenes.paste(photo, FOX, *place)
        outlines.append(outline)
    return photo, outlines


def boxed(outline, margin):
    (left, top), (right, bottom) = np.reshape(outline.box, (2, 2)).cumsum(0) + np.array([[-margin], [margin]])
    return Outline.of([(left, top), (right, top), (right, bottom), (left, bottom)])


def studied(margin, photos=2):
    """With a `margin` of None, the done photos' objects are outlined."""
    project, (photo, foxes) = Project(), scene(0)
    project.learn(photo, foxes[0], "fox", source="lesson.png")
    for photo, foxes in map(scene, range(1, photos + 1)):
        project.learn_complete(
            photo, [("fox", fox if margin is None else boxed(fox, margin)) for fox in foxes]
        )
    return project


@pytest.fixture(scope="module")
def loose():
    return studied(6)


def test_the_box_is_as_loose_as_the_persons_and_the_outline_stays_true(loose, tmp_path):
    photo, (fox,) = scene(5, [(160, 120)])
    loose.save(tmp_path / "a.cresceptron")
    for project in loose, Project.load(tmp_path / "a.cresceptron"):
        (found,) = project.recognize(photo)
        assert found.box == pytest.approx(boxed(fox, 6).box, abs=2)
        assert found.outline.box == pytest.approx(fox.box, abs=2)


def test_no_box_leaves_the_photo(loose):
    across = scene(5)[1][0].box[2]
    (found,) = loose.recognize(scene(5, [(across / 2 + 1, 120)])[0])
    assert found.box[0] == 0 and found.box[2] > across + 3


@pytest.mark.parametrize(("margin", "photos"), [(None, 2), (-4, 2), (6, 1)])
def test_outlines_tight_boxes_or_a_few_loose_ones_teach_no_margin(margin, photos):
    (found,) = studied(margin, photos).recognize(scene(5, [(160, 120)])[0])
    assert found.box == found.outline.box


def test_an_accepted_result_is_one_object_however_wide_its_margin():
    (found,) = studied(16).recognize(scene(5, [(160, 120)])[0])
    wider = type(found)(**vars(found) | {"margin": found.margin._replace(pixels=50)})
    assert len(apply_reviews([wider], [Review("accepted", "fox", found.outline, 1)])) == 1


def test_exports_hold_the_loose_box_but_leave_a_drawn_one_alone(loose, tmp_path):
    pictures = scene(5, [(160, 120)])[0], scene(1)[0]
    photos = [Photo(tmp_path / name) for name in ("new.png", "done.png")]
    for photo, picture in zip(photos, pictures):
        Image.fromarray(picture).save(photo.path)
    outputs = Outputs(tmp_path / "a.json", tmp_path / "a.csv", yolo=tmp_path / "yolo", yolo_boxes=True)
    new, _ = recognize_all(loose, photos, outputs)
    (found,) = new.detections
    first, *drawn = (each["bbox"] for each in json.loads(outputs.coco.read_text())["annotations"])
    assert first == pytest.approx(found.box, abs=0.01)
    assert np.allclose(sorted(drawn), [boxed(fox, 6).box for fox in scene(1)[1]], atol=0.01)
    row = next(csv.DictReader(outputs.csv.read_text(encoding="utf-8-sig").splitlines()))
    assert float(row["width"]) == pytest.approx(found.box[2], abs=0.01)
    assert float(row["area"]) == pytest.approx(found.outline.area, rel=0.01)
    width = float((outputs.yolo / "labels/new.txt").read_text().split()[3])
    assert 320 * width == pytest.approx(found.box[2], abs=0.01)
