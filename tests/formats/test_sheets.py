"""Reviews belong to a photo's content."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL.PngImagePlugin import PngInfo

from cresceptron import Project, Review, Sheet, Sheets
from cresceptron.formats.batch import recognize_all
from cresceptron.formats.photos import list_photos
from cresceptron_app.main import main
from formats.made import picture_file, scene, taught, video_file, washer
from formats.test_project_file import SAMPLES, rewrite

BLANK = np.full((160, 256, 3), 120, np.uint8)


def verdicts(project, path):
    outcomes = recognize_all(project, list_photos([path]).photos)
    return [sorted((f.label, f.verdict) for f in outcome.findings if f.verdict) for outcome in outcomes]


def with_a_washer_in(path, frame=0):
    project, photo = taught(1), list_photos([path]).photos[frame]
    sheet = Sheet(photo.identify(photo.read()), (Review("corrected", "washer", washer(), 1),))
    project.state = replace(project.state, sheets=Sheets([sheet]))
    return project


def test_reviews_follow_a_photo_that_is_moved_linked_or_tagged_and_not_its_name(tmp_path):
    photo = picture_file(tmp_path / "card/a.png", scene())
    project, tags = with_a_washer_in(photo), PngInfo()
    tags.add_text("Rating", "5")
    (tmp_path / "link").symlink_to(photo.parent)
    tagged = picture_file(tmp_path / "tagged.png", scene(), pnginfo=tags)
    for path in (tmp_path / "link", shutil.copy(photo, tmp_path / "b.png"), tagged):
        assert verdicts(project, path) == [[("washer", "corrected")]]
    assert verdicts(project, picture_file(photo, BLANK)) == [[]]


def test_reviews_keep_to_their_frame_of_a_moved_video(tmp_path):
    video = video_file(tmp_path / "a.avi", [BLANK, scene()])
    project = with_a_washer_in(video, 1)
    assert verdicts(project, video.rename(tmp_path / "b.avi")) == [[], [("washer", "corrected")]]


def test_a_done_photo_gains_nothing_from_a_search(tmp_path):
    project = with_a_washer_in(photo := picture_file(tmp_path / "a.png", scene()))
    project.state = replace(project.state, sheets=Sheets(replace(s, done=True) for s in project.state.sheets))
    (outcome,) = recognize_all(project, list_photos([photo]).photos)
    assert outcome.detections and [finding.label for finding in outcome.findings] == ["washer"]


REVIEWED = [[("duck", "corrected"), ("toy 1", "accepted")]]


@pytest.fixture
def old(tmp_path):
    """A project that 1.0 saved after reviewing `scene()`, and that photo, where the project says it is."""
    photo = picture_file(tmp_path / "card/IMG_0001.png", scene())
    path = Path(shutil.copy(SAMPLES / "format-1-reviewed.cresceptron", tmp_path))
    with ZipFile(path) as archive:
        record = json.loads(archive.read("reviews.jsonl"))
    rewrite(path, {"reviews.jsonl": json.dumps(record | {"photo": str(photo)})})
    return path, photo


def test_reviews_of_format_1_go_to_the_content_of_their_photo(old, tmp_path):
    path, photo = old
    Project.load(path).save()
    moved = photo.rename(tmp_path / "renamed.png")
    assert verdicts(Project.load(path), moved) == REVIEWED
    assert verdicts(Project.load(path), picture_file(photo, BLANK)) == [[]]


def test_reviews_of_format_1_do_not_go_to_a_later_photo_of_that_name(old, tmp_path):
    path, photo = old
    moved = shutil.move(photo.parent, tmp_path / "archive")
    os.utime(path, (1, 1))
    Project.load(path).save()
    assert verdicts(Project.load(path), picture_file(photo, BLANK)) == [[]]
    assert main(["recognize", str(path), str(moved)]) == 0
    assert verdicts(Project.load(path), (moved / photo.name).rename(tmp_path / "renamed.png")) == REVIEWED


def test_reviews_of_format_1_stay_with_a_photo_that_was_touched_since(old):
    path, photo = old
    os.utime(path, (1, 1))
    assert verdicts(Project.load(path), photo) == REVIEWED
