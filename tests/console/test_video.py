"""A video in the console, and a video that stands in for a camera."""

import threading
import time

import cv2
import pytest
from PySide6.QtWidgets import QApplication

import scenes
from cresceptron import CresceptronError
from cresceptron.formats.camera import Camera
from cresceptron.formats.photos import list_photos
from cresceptron_app.console.tasks.watching import DEVICE
from formats.made import video_file

GROUND = cv2.GaussianBlur(scenes.clutter(1, 240, 400), (0, 0), 25)


def frame(x):
    """A fox at `x`, and an owl that stands still. Then the fox's outline."""
    return scenes.paste(scenes.paste(GROUND, scenes.toy(2), 340, 180, 0.8)[0], scenes.toy(1), x, 70)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return video_file(
        tmp_path_factory.mktemp("video") / "clip.avi", [frame(70 + 8 * n)[0] for n in range(20)]
    )


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    """Long enough for any test."""
    sway = [frame(120 + 2 * abs(n - 10))[0] for n in range(20)]
    return video_file(tmp_path_factory.mktemp("camera") / "feed.avi", sway * 60)


@pytest.fixture
def viewer(launch, project_path, clip):
    user = launch(project_path, clip)
    user.press("Ctrl+R")
    return user


def labels_by_frame(user):
    found = (user.tasks.results.findings_in(photo.key) for photo in user.tasks.album.photos)
    return {tuple(sorted(finding.label for finding in findings)) for findings in found}


def test_playing_tracks_the_video_and_runs_to_its_end(launch, project_path, clip, qtbot):
    user = launch(project_path, clip)
    user.press("Space", wait=False)
    qtbot.waitUntil(lambda: not user.tasks.playing.playing, timeout=60_000)
    user.settle()
    player = user.workspace.player
    assert user.session.photo.name.endswith("19") and player.time.text() == "0:00.8 / 0:00.8"
    assert {finding.track for finding in user.tasks.results.findings} == {1, 2}
    assert player.counts.full_text.startswith("Distinct objects") and len(user.session.marks["tracks"]) == 2


def test_scrubbing_keeps_the_zoom_and_the_chosen_object(viewer):
    for label, point in (("fox", (70, 70)), ("owl", (340, 180))):
        viewer.workspace.player.slider.setValue(0)
        viewer.settle()
        viewer.click(point)
        viewer.canvas.zoom(1.1)
        scale = viewer.canvas.scale
        viewer.workspace.player.slider.setValue(12)
        viewer.settle()
        assert viewer.session.detection.label == label and viewer.canvas.scale == scale


def test_a_line_counts_what_crosses_it(viewer):
    viewer.choose("Count", "across a line")
    viewer.drag((150, 10), (150, 230))
    assert "Crossed forward: fox 1.  Crossed backward: 0." in viewer.workspace.player.counts.full_text


def test_a_correction_carries_along_its_track_as_one_step(viewer):
    viewer.click((70, 70))
    viewer.press("2")
    assert labels_by_frame(viewer) == {("owl", "owl")}
    viewer.click((340, 180))
    viewer.press("X")
    assert labels_by_frame(viewer) == {("owl",)}
    viewer.press("Ctrl+Z", "Ctrl+Z")
    assert labels_by_frame(viewer) == {("fox", "owl")}


def test_a_corrected_outline_moves_with_its_object(viewer):
    viewer.click((70, 70))
    viewer.press("E")
    viewer.drag(viewer.outline.parts[0][viewer.outline.parts[0][:, 1].argmax()], (70, 150))
    viewer.press("Y")
    [fox] = (
        f for f in viewer.tasks.results.findings_in(viewer.tasks.album.photos[15].key) if f.label == "fox"
    )
    assert fox.verdict == "corrected" and fox.outline.contains(70 + 8 * 15, 135)


def test_tracks_outlive_a_search_of_one_frame_and_a_restart(viewer, launch, project_path):
    viewer.press("D", "R")
    assert {finding.track for finding in viewer.tasks.results.findings} == {1, 2}
    viewer.press("Ctrl+S")
    assert {finding.track for finding in launch(project_path).tasks.results.findings} == {1, 2}


def test_choose_some_frames_and_export_their_video(viewer, tmp_path):
    viewer.push(viewer.workspace.player.buttons["frames"])
    dialog = QApplication.activeModalWidget()
    dialog.first.setValue(4)
    dialog.stride.setValue(3)
    viewer.press("Return")
    assert [photo.frame for photo in viewer.tasks.album.photos] == [4, 7, 10, 13, 16, 19]
    viewer.window.commands["export"].trigger()
    dialog = QApplication.activeModalWidget()
    dialog.folder.setText(str(tmp_path / "out"))
    for name in ("mot", "video"):
        dialog.exports[name].setChecked(True)
    viewer.push(dialog.start)
    assert len(list_photos([tmp_path / "out/overlays.mp4"]).photos) == 6
    assert len((tmp_path / "out/tracks.txt").read_text().splitlines()) == 12


def cameras():
    return [thread for thread in threading.enumerate() if thread.name == "cresceptron-camera"]


def test_a_camera_drops_the_frames_that_nobody_takes(feed):
    with Camera(feed) as camera:
        first = camera.take()
        time.sleep(0.5)
        assert camera.take().number > first.number + 1
    assert not cameras()


def test_a_camera_that_is_missing_or_stops_says_so(clip, tmp_path):
    with Camera(tmp_path / "video9") as camera, pytest.raises(CresceptronError, match="cannot be opened"):
        camera.take()
    with Camera(clip) as camera, pytest.raises(CresceptronError, match="may have been unplugged"):
        while camera.take():
            pass


def frames_pass(user, qtbot, count=3):
    for _ in range(count):
        with qtbot.waitSignal(user.session.photo_changed, timeout=60_000):
            pass


def test_freeze_a_frame_teach_from_it_and_go_on(launch, feed, qtbot, monkeypatch):
    monkeypatch.setenv(DEVICE, str(feed))
    user = launch()
    user.press("Ctrl+K", wait=False)
    frames_pass(user, qtbot)
    user.press("Space")
    frozen = user.session.photo
    user.teach(scenes.paste(GROUND, scenes.toy(2), 340, 180, 0.8)[1], "owl")
    assert user.session.photo is frozen and user.session.state.labels == ["owl"]
    user.canvas.setFocus()
    user.press("Space", wait=False)
    frames_pass(user, qtbot)
    assert user.labels == ["owl"] and len(user.tasks.results.identities) <= 2
    user.press("Ctrl+K")
    qtbot.waitUntil(lambda: not cameras())


def test_the_planes_follow_the_chosen_object_and_drawing_freezes(launch, project_path, feed, qtbot):
    user = launch(project_path)
    user.press("I")
    user.tasks.watching.open(feed)
    frames_pass(user, qtbot)
    user.click((130, 70), wait=False)
    gazes = set()
    while len(gazes) < 3:
        frames_pass(user, qtbot, 1)
        assert user.session.detection.label == "fox"
        gazes.add(user.session.gaze.tobytes())
    user.press("Ctrl+N")
    assert not user.tasks.watching.live and user.tasks.watching.camera


def test_an_unplugged_camera_is_reported_and_released(launch, clip, qtbot):
    user = launch()
    user.tasks.watching.open(clip)
    qtbot.waitUntil(lambda: "unplugged" in user.message, timeout=60_000)
    assert not user.tasks.watching.camera and not cameras() and user.session.photo
