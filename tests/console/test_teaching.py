import json
import shutil

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import scenes
from console.user import CTRL
from cresceptron import Prompt
from cresceptron.geometry import box_iou
from cresceptron_app.console.panels.settings import SettingsDialog


def test_teach_with_one_polygon_then_recognize_it_in_another_photo(launch, album, answers):
    user = launch()
    answers.append([album.photos[0]])
    user.press("Ctrl+O")
    user.draw(album.outlines[0][0].parts[0])
    user.push(user.workspace.teach.buttons["learn"])
    assert "new planes" in user.message and "reused" in user.message
    assert list(user.session.state.classes) == ["object 1"]
    user.type("a red fox")

    answers.append([album.photos[2]])
    user.press("Ctrl+O")
    user.push(user.workspace.teach.buttons["recognize"])
    assert user.labels == ["a red fox", "a red fox"]
    for truth in album.outlines[2]:
        assert box_iou(user.tasks.results.finding_at(truth.center).outline.box, truth.box) > 0.8


def test_learn_with_nothing_drawn_says_what_to_do(user):
    user.press("L")
    assert "Draw a polygon" in user.message and not user.session.state.examples


def test_an_outline_too_small_to_learn_gets_a_plain_message_and_stays(user):
    user.wheel((100, 100), 8, CTRL)
    user.draw([(100, 100), (108, 100), (108, 108), (100, 108)])
    user.press("L")
    assert user.session.message.error and "too small" in user.message
    assert user.outline and not user.session.state.examples


def test_learn_offers_class_for_an_object_that_is_already_recognized(teacher, album):
    teacher.press("Ctrl+N")
    teacher.draw(album.outlines[1][0].parts[0])
    teacher.press("L")
    assert "already recognized as “fox”" in teacher.message
    assert len(teacher.session.state.examples) == 2
    teacher.take_offer("Class")
    assert [example.label for example in teacher.session.state.examples] == ["fox", "owl", "fox"]


def test_enter_makes_a_new_class_all_the_same(teacher, album):
    teacher.press("Ctrl+N")
    teacher.draw(album.outlines[1][0].parts[0])
    teacher.press("L", "Return")
    assert list(teacher.session.state.classes) == ["fox", "owl", "object 1"]


def test_class_adds_an_exemplar_to_the_selected_class(teacher, album):
    teacher.press("Ctrl+N")
    teacher.draw(album.outlines[1][1].parts[0])
    teacher.pick_row(teacher.workspace.classes.list, 1)
    teacher.press("C", "C", wait=False)
    teacher.settle()
    assert [example.label for example in teacher.session.state.examples] == ["fox", "owl", "owl"]
    assert teacher.session.photo.key in teacher.workspace.strip.taught


def test_not_this_suppresses_a_false_detection_and_can_be_undone(teacher, tmp_path):
    picture, outline = scenes.toy(1)
    picture[62:98, 62:98] = scenes.toy(5)[0][62:98, 62:98]
    photo, outline = scenes.paste(scenes.clutter(7), (picture, outline), 160, 120)
    Image.fromarray(photo).save(tmp_path / "impostor.png")
    teacher.drop(tmp_path / "impostor.png")
    teacher.click(outline.center)
    assert teacher.labels == ["fox"]
    teacher.press("N")
    assert teacher.labels == [] and teacher.session.state.examples[-1].counter
    teacher.take_offer("Undo")
    assert teacher.labels == ["fox"]


def test_rename_merge_and_forget_classes_with_undo_and_redo(teacher, album):
    panel = teacher.workspace.classes
    teacher.press("R")
    teacher.pick_row(panel.list, 0, double=True)
    teacher.type("vixen")
    assert list(teacher.session.state.classes) == ["vixen", "owl"]
    assert sorted(teacher.labels) == ["owl", "vixen"]
    teacher.pick(panel.merge.menu(), "owl")
    assert teacher.labels == ["owl", "owl"]
    teacher.pick_row(panel.example_row, 0)
    teacher.pick(panel.forget.menu(), "selected example")
    assert [example.id for example in teacher.session.state.examples] == [album.state.examples[1].id]
    teacher.pick(panel.forget.menu(), "“owl”")
    assert panel.empty.isVisible() and not teacher.labels

    teacher.press(*["Ctrl+Z"] * 4)
    assert sorted(teacher.labels) == list(teacher.session.state.classes) == ["fox", "owl"]
    assert not teacher.window.isWindowModified()
    teacher.press("Ctrl+Shift+Z")
    assert list(teacher.session.state.classes) == ["vixen", "owl"]


def test_undoing_a_lesson_brings_its_outline_back(user, album):
    user.teach(album.outlines[0][0], "fox")
    assert user.outline is None
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.session.state.classes and len(user.outline.parts[0]) == 11
    user.press("Ctrl+Y")
    assert user.outline is None and len(user.session.state.classes) == 1


def test_a_class_has_switches_for_mirroring_and_any_angle(teacher):
    panel = teacher.workspace.classes
    teacher.pick_row(panel.list, 1)
    teacher.tick(panel.mirror)
    teacher.tick(panel.any_angle)
    fox, owl = teacher.session.state.classes.values()
    assert (fox.mirror, fox.any_angle, owl.mirror, owl.any_angle) == (True, True, False, False)
    teacher.press("Ctrl+Z")
    assert panel.any_angle.isChecked()
    QTest.keyClick(panel.match, Qt.Key.Key_Down)
    teacher.settle()
    assert [each.match for each in teacher.session.state.classes.values()] == ["automatic", "this very thing"]


def test_changing_the_vigilance_regrows_the_network(teacher):
    before = teacher.session.state.network
    teacher.press("Ctrl+,")
    dialog = teacher.window.findChild(SettingsDialog)
    teacher.push(dialog.vigilance)
    teacher.press("Up", "Up", "Return")
    assert teacher.session.state.settings.vigilance == round(before.settings.vigilance + 0.02, 2)
    assert teacher.session.state.network is not before and len(teacher.session.state.examples) == 2


def test_import_labelme_and_coco_files_and_hear_of_a_bad_one(user, album, answers, tmp_path):
    shutil.copy(album.photos[0], tmp_path / "a.png")
    fox, owl = (outline.parts[0] for outline in album.outlines[0])
    labelme = {"imagePath": "a.png", "imageData": None, "shapes": [{"label": "fox", "points": fox.tolist()}]}
    coco = {
        "images": [{"id": 1, "file_name": "a.png", "width": 320, "height": 240}],
        "categories": [{"id": 1, "name": "owl"}],
        "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "segmentation": [owl.ravel().tolist()]}],
    }
    for name, text in {"a": json.dumps(labelme), "bad": "{", "coco": json.dumps(coco)}.items():
        (tmp_path / f"{name}.json").write_text(text)
    answers.append([tmp_path / "a.json", tmp_path / "bad.json"])
    user.press("Ctrl+I")
    assert user.session.message.error and "bad.json" in user.message
    user.drop(tmp_path / "coco.json")
    assert list(user.session.state.classes) == ["fox", "owl"]


@pytest.mark.parametrize("known", [False, True])
def test_a_name_typed_straight_after_learn_runs_no_shortcuts(teacher, album, known):
    teacher.press(*[] if known else ["D", "D"], "Ctrl+N")
    photo = teacher.session.photo
    teacher.draw(album.outlines[1 if known else 3][0].parts[0])
    teacher.press("L", *"CAD", "Return", wait=False)
    teacher.settle()
    assert [example.label.lower() for example in teacher.session.state.examples] == ["fox", "owl", "cad"]
    assert teacher.session.photo is photo and teacher.canvas.hasFocus()


def test_learn_pressed_while_an_outline_is_proposed_takes_that_outline(user):
    user.tasks.outlining.propose(Prompt((30, 50, 120, 120)))
    user.press("L", *"AX", "Return", wait=False)
    user.settle()
    assert [label.lower() for label in user.session.state.classes] == ["ax"]


def test_draw_takes_a_drag_that_starts_on_the_attention_window(teacher, album):
    teacher.click(album.outlines[1][0].center)
    teacher.press("Ctrl+N")
    left, top, side, _ = teacher.session.window.box
    teacher.drag((left, top), (left + side, top + side))
    assert teacher.outline.contains(*album.outlines[1][0].center)
