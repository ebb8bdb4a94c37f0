"""A project reopens as it was left."""

import shutil

import pytest

from cresceptron import Project
from cresceptron_app.main import main


@pytest.fixture
def job(launch, album, project_path, tmp_path):
    """A folder with a project and its photos, left on the third photo with one rejection."""
    folder = tmp_path / "job"
    shutil.copytree(album.folder, folder / "photos")
    user = launch(project_path.rename(folder / project_path.name), folder / "photos")
    user.tasks.results.set_threshold(0.55)
    user.press("Ctrl+R", "D", "X", "Shift+Y", "Ctrl+S", "D", "Ctrl+Q")
    assert not user.window.isVisible()
    return folder


def assert_carries_on(user):
    user.press("T")
    assert user.session.photo.name == "3-foxes.png" and user.workspace.results.slider.value() == 55
    assert [row[-1] for row in user.counts] == ["5", "2", "1", "2", "0"]
    assert [tally.done for tally in user.tasks.survey.tallies] == [False, True, False, False]
    assert user.tasks.results.selected.detection and not user.window.isWindowModified()


def test_a_project_reopens_with_its_photos_place_results_and_threshold(job, launch):
    assert_carries_on(user := launch(job / "toys.cresceptron"))
    assert not any(tally.stale for tally in user.tasks.survey.tallies)


def test_it_does_so_after_moving_with_its_photos_and_a_command(job, launch):
    path = job.rename(job.with_name("moved")) / "toys.cresceptron"
    assert main(["rename", str(path), "owl", "barn owl"]) == 0
    assert_carries_on(user := launch(path))
    assert user.tasks.survey.tallies[0].stale and user.tasks.survey.tallies[0].counts["barn owl"] == 1


def test_it_asks_where_missing_photos_went(job, launch, answers, tmp_path):
    moved = (job / "photos").rename(tmp_path / "elsewhere")
    (moved / "2-both.png").rename(moved / "renamed.png")
    answers.extend(["Find them…", tmp_path])
    assert_carries_on(launch(job / "toys.cresceptron"))
    assert "4 photos cannot be found" in answers.asked[0]


def test_missing_photos_can_be_taken_out(job, launch, answers):
    (job / "photos/1-lesson.png").unlink()
    answers.append("Take them out")
    user = launch(job / "toys.cresceptron")
    assert len(user.tasks.album.photos) == 3 and user.session.photo.name == "3-foxes.png"


def test_another_photo_under_an_old_name_has_no_results_or_reviews(job, launch, album):
    shutil.copy(album.photos[3], job / "photos/2-both.png")
    user = launch(job / "toys.cresceptron")
    user.press("T")
    assert user.counts[2] == ["2-both.png", *"–––"]


def test_photos_can_be_taken_out_and_a_new_project_has_none(teacher, album, project_path):
    teacher.press("Ctrl+W")
    assert teacher.session.photo.name == "3-foxes.png" and album.photos[1].exists()
    teacher.press("Ctrl+Z")
    assert teacher.session.photo.name == "2-both.png" and len(teacher.tasks.album.photos) == 4
    teacher.press("Ctrl+W", "Ctrl+Shift+N")
    assert not teacher.tasks.album.photos and not teacher.session.photo
    assert teacher.workspace.welcome.isVisible()
    assert len(Project.load(project_path).load_work().photos) == 3
