import json
from collections import Counter

import pytest

from cresceptron.geometry import box_iou
from cresceptron_resources import DEMO
from cresceptron_resources.demo_project import PHOTOS, teach_demo

TRUTH = json.loads((DEMO / "truth.json").read_text())
LABELS = {category["id"]: category["name"] for category in TRUTH["categories"]}


@pytest.fixture(scope="module")
def project():
    return teach_demo()


def test_the_demo_is_at_most_3_mb():
    assert 0 < sum(file.stat().st_size for file in DEMO.rglob("*") if file.is_file()) <= 3_000_000


def test_the_demo_is_untitled_and_its_gear_has_a_hole(project):
    assert project.path is None
    assert [len(e.outline.holes) for e in project.state.examples if e.label == "gear"] == [1]


@pytest.mark.parametrize("photo", TRUTH["images"], ids=lambda photo: photo["file_name"])
def test_each_photo_gives_what_was_put_in_it_and_nothing_else(project, photo):
    truths = [truth for truth in TRUTH["annotations"] if truth["image_id"] == photo["id"]]
    truths = [truth for truth in truths if LABELS[truth["category_id"]] in project.state.labels]
    found = project.recognize(PHOTOS / photo["file_name"])
    assert Counter(each.label for each in found) == Counter(LABELS[truth["category_id"]] for truth in truths)
    for truth in truths:
        match = max(found, key=lambda each: box_iou(each.box, truth["bbox"]))
        assert match.label == LABELS[truth["category_id"]]
        assert box_iou(match.box, truth["bbox"]) > 0.7


@pytest.mark.parametrize("toy", ["duck", "truck", "house"])
def test_the_toys_in_clutter_get_their_poses(project, toy):
    truths = [truth for truth in TRUTH["annotations"] if LABELS[truth["category_id"]] == toy]
    found = project.recognize(PHOTOS / "4-toys.jpg")
    poses = [max(found, key=lambda each: box_iou(each.box, truth["bbox"])).pose for truth in truths]
    assert max(abs((pose - truth["pose"] + 180) % 360 - 180) for pose, truth in zip(poses, truths)) < 10
