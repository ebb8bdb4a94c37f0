from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from cresceptron import Project
from cresceptron._pose import turntables as pose
from cresceptron.geometry import box_iou
from cresceptron_app.console.canvas import painting
from cresceptron_app.console.tasks.results import Style


def test_click_an_object_to_recognize_it(teacher, album):
    assert teacher.window.commands["click_tool"].isChecked() and "recognize" in teacher.hint
    fox, owl = album.outlines[1]
    teacher.click(owl.center)
    assert teacher.labels == ["owl"] and "That is “owl”" in teacher.message
    teacher.click(fox.center)
    assert sorted(teacher.labels) == ["fox", "owl"]
    assert box_iou(teacher.session.detection.box, fox.box) > 0.8 and not teacher.tasks.drawing.draft


def test_recognize_in_the_attention_window_alone(teacher, album):
    teacher.press("W")
    teacher.click(album.outlines[1][1].center)
    teacher.press("]")
    teacher.workspace.teach.scope.setFocus()
    teacher.press("Down")
    teacher.push(teacher.workspace.teach.buttons["recognize"])
    assert teacher.labels == ["owl"]


def test_the_table_sorts_counts_and_is_linked_to_the_canvas_both_ways(teacher, album):
    panel = teacher.workspace.results
    teacher.press("R")
    assert panel.summary.text() == "2 objects" and "fox × 1" in " ".join(panel.counts.text().split())
    header = panel.table.horizontalHeader()
    for order in (["fox", "owl"], ["owl", "fox"]):
        teacher.push(header.viewport(), QPoint(20, 8))
        assert teacher.labels == order
    teacher.pick_row(panel.table, 1)
    assert teacher.session.detection.label == "fox"
    teacher.click(album.outlines[1][1].center)
    assert [index.data() for index in panel.table.selectionModel().selectedRows()] == ["owl"]


def test_the_slider_filters_without_recomputing(teacher):
    teacher.press("R")
    teacher.push(teacher.workspace.results.slider)
    teacher.press("End", wait=False)
    assert teacher.labels == [] and teacher.session.worker.idle
    teacher.press(*["PgDown"] * 5, wait=False)
    assert len(teacher.labels) == 2 and teacher.session.worker.idle


def test_each_style_draws_the_results_differently(teacher):
    pictures = [teacher.canvas.grab().toImage()]
    teacher.press("R")
    for style in Style:
        assert teacher.workspace.results.styles.currentText() == style.value
        picture = teacher.canvas.grab().toImage()
        assert picture not in pictures
        pictures.append(picture)
        teacher.press("M")


def test_an_untaught_object_is_unknown(teacher):
    teacher.press("D", "D", "R")
    assert teacher.labels == [] and teacher.message.startswith("Unknown")
    assert teacher.workspace.results.summary.text() == "Unknown"
    assert teacher.tasks.results.miss.confidence < 0.5 and "nearest miss" in teacher.message


def test_unknown_shows_the_nearest_miss_which_can_be_taught(teacher, album):
    teacher.push(teacher.workspace.results.slider)
    teacher.press("End")
    teacher.click(album.outlines[1][0].center)
    assert "nearest miss is “fox”" in teacher.message
    assert teacher.session.detection is teacher.tasks.results.miss
    teacher.press("E", "C")
    assert [example.label for example in teacher.session.state.examples] == ["fox", "owl", "fox"]


def test_one_key_turns_a_result_into_a_polygon(teacher, album):
    teacher.click(album.outlines[1][0].center)
    teacher.press("E")
    assert teacher.window.commands["edit_tool"].isChecked()
    teacher.drag(teacher.outline.parts[0][0], (235, 60))
    assert teacher.outline.box[1] == pytest.approx(60, abs=1)


def test_the_search_range_is_shown_and_can_be_set_and_a_click_ignores_it(teacher, album):
    panel = teacher.workspace.results
    smallest, largest = teacher.session.project.search_range(240, 320)
    assert panel.smallest.value() == round(smallest) and f"{largest:.0f}" in panel.largest.text()
    teacher.press("R")
    teacher.push(panel.smallest)
    teacher.press("Ctrl+A")
    teacher.type("230")
    assert teacher.labels == []
    teacher.click(album.outlines[1][0].center)
    assert teacher.labels == ["fox"]
    teacher.push(panel.automatic)
    assert len(teacher.labels) == 2 and panel.smallest.value() == round(smallest)


def test_a_pose_is_shown_with_its_detection(teacher, monkeypatch):
    def with_poses(state, image, detections):
        return [replace(found, pose=37.5) if found.label == "fox" else found for found in detections]

    table = teacher.workspace.results.table
    teacher.press("R")
    plain = teacher.canvas.grab().toImage()
    assert table.isColumnHidden(4)
    monkeypatch.setattr(pose, "with_poses", with_poses)
    teacher.press("R")
    assert table.model().index(teacher.labels.index("fox"), 4).data() == "37.5°"
    assert not table.isColumnHidden(4) and teacher.canvas.grab().toImage() != plain


def test_results_are_kept_while_browsing(teacher):
    teacher.press("R", "D")
    assert teacher.labels == []
    teacher.press("A")
    assert sorted(teacher.labels) == ["fox", "owl"]


def test_a_result_never_lands_on_the_wrong_photo(teacher, slow_engine):
    teacher.press("R", "D", "D", wait=False)
    slow_engine.set()
    teacher.settle()
    assert teacher.session.photo.name == "4-neither.png"
    assert teacher.labels == [] and not teacher.tasks.results.current.queries


def test_recognize_pressed_while_a_photo_opens_is_for_that_photo(teacher):
    teacher.press("D", "R", wait=False)
    teacher.settle()
    assert teacher.labels == ["fox", "fox"]


def test_moving_on_does_not_wait_for_a_long_search(teacher, slow_engine):
    teacher.press("R", wait=False)
    teacher.press("D")
    assert teacher.session.photo.name == "3-foxes.png"


def test_long_work_shows_progress_and_can_be_cancelled(teacher, slow_engine, qtbot):
    status = teacher.window.status
    teacher.press("R", wait=False)
    qtbot.waitUntil(status.cancel_button.isVisible)
    assert (status.progress.value(), status.progress.maximum()) == (1, 2)
    teacher.push(status.cancel_button)
    assert teacher.labels == [] and not status.progress.isVisible()
    slow_engine.set()
    teacher.press("R")
    assert len(teacher.labels) == 2


def test_closing_in_the_middle_of_work(teacher, slow_engine):
    teacher.press("R", "Ctrl+Q", wait=False)
    teacher.settle()
    assert not teacher.window.isVisible() and teacher.session.worker.idle


def test_the_count_in_the_message_bar_follows_the_results(teacher):
    teacher.tasks.teaching.set_switch("fox", any_angle=False)
    teacher.press("D", "R")
    assert "Found 2 objects" in teacher.message and "Any angle" in teacher.message
    teacher.tasks.teaching.set_switch("fox", any_angle=True)
    teacher.settle()
    assert teacher.message == "Found 2 objects."
    teacher.tasks.teaching.set_switch("fox", any_angle=False)
    teacher.tasks.results.set_threshold(1.01)
    assert "Found 0 objects" in teacher.message


@pytest.mark.parametrize("keys", ["R", "RE", "RY"])
def test_what_was_said_of_one_photo_does_not_stay_over_the_next(teacher, keys):
    teacher.press(*keys)
    assert teacher.session.message.text
    teacher.press("D")
    assert not teacher.session.message.text


def test_the_hint_for_a_correction_names_accept(teacher):
    teacher.press("R", "E")
    teacher.hover((160, 230))
    assert "Accept or Class" in teacher.hint


def test_the_bar_gives_the_confidence_that_the_caption_has(teacher, album, monkeypatch):
    recognize, fox = Project.recognize, album.outlines[1][0]
    confidences = iter([0.9, 0.56, 0.56])

    def unevenly(*arguments, **keywords):
        confidence = next(confidences)
        return [replace(found, confidence=confidence) for found in recognize(*arguments, **keywords)]

    monkeypatch.setattr(Project, "recognize", unevenly)
    teacher.press("R")
    teacher.click(fox.center)
    assert "0.90" in teacher.message
    teacher.press("Ctrl+N")
    teacher.draw(fox.parts[0])
    teacher.press("L")
    assert "already recognized as “fox”, with confidence 0.90" in teacher.message


def test_captions_keep_their_class_in_a_crowd(teacher, monkeypatch):
    captions = []
    monkeypatch.setattr(painting, "MOST_NAMED", 1)
    monkeypatch.setattr(painting.Overlay, "_caption", lambda _, text, *place: captions.append(text))
    teacher.press("R", "Esc")
    captions.clear()
    teacher.canvas.grab()
    assert sorted(captions) == ["fox", "owl"]
