import csv
import json
import shutil
import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from cresceptron import Project
from cresceptron.formats.photos import Photo
from cresceptron_app.console.panels.export import ExportDialog


def export(user, folder=None, *exports, wait=True, only_done=False):
    user.press("Ctrl+E")
    dialog = next(dialog for dialog in user.window.findChildren(ExportDialog) if dialog.isVisible())
    for name, box in dialog.exports.items():
        if exports and box.isChecked() != (name in exports):
            user.tick(box)
    if only_done:
        user.tick(dialog.reviewed)
    if folder:
        dialog.folder.setText(str(folder))
    user.press("Return", wait=wait)
    user.window.activateWindow()
    QApplication.processEvents()


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_photos_come_by_menu_drop_and_paste(launch, album, answers):
    user = launch()
    answers.append(album.folder)
    user.choose("File", "folder")
    assert len(user.tasks.album.photos) == 4
    user.drop(album.photos[2])
    assert user.session.photo.name == "3-foxes.png"
    QApplication.clipboard().setImage(QImage(str(album.photos[3])).copy(0, 0, 201, 99))
    user.press("Ctrl+V")
    QApplication.clipboard().clear()
    assert user.session.photo.image.shape == (99, 201, 3) and len(user.tasks.album.photos) == 5


def test_the_strip_decodes_only_the_thumbnails_in_view(launch, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(200):
        cv2.imwrite(str(tmp_path / "many" / f"{number}.png"), np.full((8, 8), number, np.uint8))
    user = launch(tmp_path / "many")
    assert 4 < len(user.workspace.strip.thumbnails) < 20
    user.pick_row(user.workspace.strip, 3)
    assert user.session.photo.name == "3.png"


def test_the_strip_marks_the_photos_that_were_taught_from(teacher):
    described = [teacher.workspace.strip.describe(photo) for photo in teacher.tasks.album.photos]
    assert ["Taught from" in words for words in described] == [True, False, False, False]


def test_a_video_opens_as_its_frames(launch, album, project_path, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "clip.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 5, (320, 240))
    for path in album.photos:
        video.write(cv2.imread(str(path)))
    video.release()
    user = launch(project_path, tmp_path / "clip.avi")
    user.press("D", "D", "R")
    assert len(user.tasks.album.photos) == 4 and user.labels == ["fox", "fox"]


def test_an_unreadable_photo_is_named_and_the_console_carries_on(launch, album, project_path, tmp_path):
    folder = shutil.copytree(album.folder, tmp_path / "photos")
    (folder / "1-zz.png").write_bytes(b"not a picture")
    user = launch(project_path, folder)
    user.press("D")
    assert user.session.message.error and "1-zz.png" in user.message and user.session.photo is None
    user.press("D")
    assert user.session.photo.name == "2-both.png" and not user.session.message.error
    export(user, tmp_path / "out", "csv")
    assert "1-zz.png" in user.message and len(rows(tmp_path / "out/results.csv")) == 6


def test_an_export_writes_every_format_and_keeps_the_results(teacher, tmp_path):
    out = tmp_path / "out"
    export(teacher, out, "csv", "coco", "labelme", "masks", "overlays")
    assert f"6 objects in 4 photos. The files are in {out}." in teacher.message
    assert len(json.loads((out / "coco.json").read_text())["annotations"]) == 6
    for pattern in ("labelme/[0-9]*.json", "masks/*.png", "overlays/*.jpg"):
        assert len(list(out.glob(pattern))) == 4
    teacher.press("D")
    assert teacher.labels == ["fox", "fox"]


def test_a_rerun_writes_the_same_exports_until_other_photos_are_opened(teacher, album, tmp_path):
    export(teacher, tmp_path, "csv")
    teacher.press("Shift+Y")
    export(teacher)
    assert [row["review"] for row in rows(tmp_path / "results.csv")].count("accepted") == 2
    teacher.drop(album.folder)
    teacher.press("Ctrl+E")
    assert teacher.window.findChildren(ExportDialog)[-1].folder.text() == f"{album.folder} results"


def test_an_export_keeps_a_table_that_is_not_ours(teacher, tmp_path):
    (tmp_path / "results.csv").write_text("mine")
    export(teacher, tmp_path, "csv")
    assert "results.csv" in teacher.message and (tmp_path / "results.csv").read_text() == "mine"


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_stopping_recognize_all_keeps_what_is_finished(teacher, tmp_path, monkeypatch, qtbot, how):
    stuck, recognize, calls = threading.Event(), Project.recognize, []

    def sticking(project, *arguments, progress, **keywords):
        calls.append(1)
        while len(calls) == 3:
            stuck.set()
            progress(0, 1, "")
        return recognize(project, *arguments, progress=progress, **keywords)

    monkeypatch.setattr(Project, "recognize", sticking)
    export(teacher, tmp_path / "out", "csv", wait=False)
    qtbot.waitUntil(
        lambda: stuck.is_set() and teacher.window.status.cancel_button.isVisible(), timeout=20_000
    )
    if how == "cancel":
        teacher.push(teacher.window.status.cancel_button)
        assert "2 of 4 photos" in teacher.message and len(teacher.labels) == 2
    else:
        teacher.window.close()
        teacher.settle()
    assert {row["photo"] for row in rows(tmp_path / "out/results.csv")} == {"1-lesson.png", "2-both.png"}


def test_reviews_are_made_by_key_saved_and_left_alone_by_a_rerun(
    teacher, launch, album, project_path, tmp_path
):
    owl = album.outlines[1][1]
    teacher.press("R")
    teacher.click(owl.center)
    teacher.press("X")
    assert teacher.labels == ["fox"] and teacher.session.detection.label == "fox"
    teacher.press("Y")
    teacher.press("D", "R")
    teacher.click(album.outlines[2][0].center)
    teacher.press("E")
    teacher.drag(teacher.outline.parts[0][0], (80, 70))
    teacher.pick_row(teacher.workspace.classes.list, 1)
    teacher.press("Y", "Ctrl+S")
    assert sorted(teacher.labels) == ["fox", "✓ owl"] and len(teacher.session.state.examples) == 2

    later = launch(project_path, album.folder)
    export(later, tmp_path / "out", "csv")
    found = {(row["photo"][0], row["label"], row["review"]) for row in rows(tmp_path / "out/results.csv")}
    assert found - {("1", "fox", ""), ("1", "owl", "")} == {
        ("2", "fox", "accepted"),
        ("3", "fox", ""),
        ("3", "owl", "corrected"),
    }


def test_one_key_goes_to_the_least_certain_photo_not_yet_reviewed(teacher, album):
    teacher.press("U")
    assert "Recognize all" in teacher.message
    teacher.press("Ctrl+R")
    results = teacher.tasks.results
    keys = [Photo(path).key for path in album.photos[:3]]
    expected = sorted(keys, key=lambda key: results.findings_in(key)[-1].confidence)
    visited = []
    for _ in album.photos:
        teacher.press("U")
        visited.append(teacher.session.photo.key)
        teacher.press(*["Y"] * len(teacher.labels) or ["X"])
    assert [key for key in dict.fromkeys(visited) if key in keys] == expected
    teacher.press("U")
    assert "Every result has been reviewed" in teacher.message


@pytest.mark.parametrize("confidence, words", [(0.3, "only a near miss"), (0.05, "Every result has been")])
def test_review_visits_a_near_miss_but_not_a_far_one(
    launch, album, project_path, monkeypatch, confidence, words
):
    recognize = Project.recognize

    def weakly(*arguments, **keywords):
        return [replace(recognize(*arguments, **keywords)[0], confidence=confidence)]

    monkeypatch.setattr(Project, "recognize", weakly)
    user = launch(project_path, album.photos[1])
    user.press("Ctrl+R")
    user.press("U")
    assert words in user.message


def test_accept_a_whole_photo_and_add_an_object_that_was_missed(teacher):
    teacher.press("R", "Shift+Y", "Ctrl+N")
    teacher.draw([(20, 170), (70, 170), (70, 220), (20, 220)])
    teacher.press("Y")
    assert "select its class" in teacher.message
    teacher.pick_row(teacher.workspace.classes.list, 1)
    teacher.press("Y")
    assert sorted(teacher.labels) == ["✓ fox", "✓ owl", "✓ owl"] and len(teacher.session.state.examples) == 2
    teacher.press("Ctrl+Z")
    assert len(teacher.labels) == 2 and teacher.outline
