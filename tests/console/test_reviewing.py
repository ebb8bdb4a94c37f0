"""Review at speed: the keys, selecting several, adding, repairing, the gallery, and done photos."""

import pytest

from console.test_folders import export, rows
from console.user import SHIFT
from cresceptron.geometry import box_iou


def test_the_keyboard_alone_gets_through_a_folder(teacher):
    teacher.press("A", "R", "Shift+D")
    assert teacher.session.photo.name == "2-both.png" and teacher.tasks.results.selected
    teacher.press("Del", "Shift+D")
    assert teacher.labels == ["fox", "fox"]
    teacher.press("2", "Shift+D", "Shift+D", "T")
    assert "Every photo is done" in teacher.message
    assert [row[-1] for row in teacher.counts] == ["5", "2", "1", "2", "0"]
    assert teacher.counts[3] == ["3-foxes.png", "1", "1", "2"]


def test_a_photo_opens_with_its_least_sure_result_selected_and_arrows_step(teacher):
    teacher.press("Ctrl+R", "D")
    results = teacher.tasks.results
    assert results.selected is results.findings[-1]
    teacher.press("Right")
    assert results.selected is results.findings[0]


def test_a_done_photo_is_frozen_until_it_is_reopened(teacher, album):
    results = teacher.tasks.results
    teacher.click(album.outlines[1][0].center)
    teacher.press("Shift+Y", "R")
    results.set_threshold(0.1)
    assert teacher.labels == ["✓ fox"] and "done" in teacher.message
    results.set_threshold(1)
    assert teacher.labels == ["✓ fox"]
    results.set_threshold(0.5)
    teacher.press("Shift+Y")
    assert sorted(teacher.labels) == ["owl", "✓ fox"]


def test_a_photo_cannot_be_marked_done_before_its_results_have_been_seen(teacher, slow_engine):
    teacher.press(*["Shift+D"] * 20, wait=False)
    slow_engine.set()
    teacher.settle()
    assert teacher.session.photo.name == "3-foxes.png" and len(teacher.session.state.sheets) == 1


def test_undo_says_what_it_did_and_goes_back_to_the_photo(teacher):
    teacher.press("R", "Shift+D", "Ctrl+Z")
    assert teacher.session.photo.name == "2-both.png" and not teacher.tasks.results.done
    assert teacher.message == "Undid “Mark done”."


@pytest.mark.parametrize("way", ["shift click", "shift drag", "all", "table"])
def test_several_results_are_judged_at_once(teacher, album, way):
    teacher.press("R", "Esc")
    if way == "shift click":
        for outline in album.outlines[1]:
            teacher.click(outline.center, SHIFT)
    elif way == "shift drag":
        teacher.drag((5, 5), (315, 235), held=SHIFT)
    elif way == "all":
        teacher.press("Ctrl+A")
    else:
        teacher.pick_row(teacher.workspace.results.table, 0)
        teacher.press("Shift+Down")
    teacher.press("2")
    assert teacher.labels == ["✓ owl", "✓ owl"]
    teacher.press("Ctrl+Z", "Ctrl+A", "Del")
    assert teacher.labels == []


def test_one_click_adds_an_object_and_a_digit_then_only_chooses_the_next_class(teacher, album):
    fox, owl = album.outlines[1]
    teacher.press("V", "2")
    teacher.double_click(fox.center)
    teacher.press("1")
    teacher.click(owl.center)
    added = {finding.label: finding.outline for finding in teacher.tasks.results.findings}
    assert len(teacher.labels) == 2 and len(teacher.session.state.examples) == 2
    assert box_iou(added["owl"].box, fox.box) > 0.8 and box_iou(added["fox"].box, owl.box) > 0.8


def test_an_object_that_is_like_nothing_taught_can_be_added_by_a_click_or_a_box(teacher, album):
    stranger = album.outlines[3][0]
    teacher.press("V", "D", "D")
    teacher.click(stranger.center)
    assert teacher.tasks.results.finding_at(stranger.center).label == "fox"
    teacher.drag((10, 10), (60, 50))
    assert teacher.labels == ["✓ fox", "✓ fox"]


def test_a_right_click_relabels_rejects_and_adds(teacher, album):
    fox = album.outlines[1][0]
    teacher.press("R")
    teacher.right_click(fox.center, "It is “owl”")
    assert sorted(teacher.labels) == ["owl", "✓ owl"]
    teacher.right_click(fox.center, "ject")
    teacher.right_click(fox.center, "Add one “fox”")
    assert sorted(teacher.labels) == ["owl", "✓ fox"]


def test_the_brush_and_the_eraser_repair_a_result_in_place(teacher, album):
    results, (x, y) = teacher.tasks.results, album.outlines[1][0].center
    teacher.press("R", "B")
    teacher.drag((x, y), (x, 230))
    assert results.finding_at((x, 228)).label == "fox" and len(teacher.labels) == 2
    teacher.press("Shift+B", "]")
    teacher.click((x, 228))
    assert not results.finding_at((x, 228)) and results.finding_at((x, y)).verdict == "corrected"
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert sorted(teacher.labels) == ["fox", "owl"]


def test_the_brush_also_works_on_the_polygon_in_hand(user):
    user.draw([(30, 30), (130, 30), (130, 130), (30, 130)])
    user.press("B")
    user.drag((100, 80), (180, 80))
    user.click((50, 50), SHIFT)
    assert user.outline.contains(175, 80) and not user.outline.contains(50, 50)


def test_split_and_join(teacher, album):
    results, (x, y) = teacher.tasks.results, album.outlines[1][0].center
    teacher.press("R", "K")
    area = results.finding_at((x, y)).outline.area
    teacher.drag((x, y - 80), (x, y + 80))
    assert sorted(teacher.labels) == ["owl", "✓ fox", "✓ fox"]
    teacher.press("Q")
    teacher.click((x - 10, y))
    teacher.click((x + 10, y), SHIFT)
    teacher.press("J", "R")
    assert sorted(teacher.labels) == ["owl", "✓ fox"]
    assert results.finding_at((x, y)).outline.area == pytest.approx(area, rel=0.02)


def test_the_gallery_judges_a_class_across_the_folder(teacher):
    teacher.press("Ctrl+R", "G")
    view = teacher.workspace.gallery.view
    confidences = [tile.finding.confidence for tile in view.tiles]
    assert len(confidences) == 4 and confidences == sorted(confidences) and view.width() > 450
    assert not any(view.pictures[tile.finding.outline].isNull() for tile in view.tiles)
    teacher.pick_row(view, 0)
    teacher.press("X", "2", "Ctrl+A", "Y")
    verdicts = sorted((r.verdict, r.label) for sheet in teacher.session.state.sheets for r in sheet.reviews)
    assert verdicts == [*[("accepted", "fox")] * 2, ("corrected", "owl"), ("rejected", "fox")]
    assert not view.tiles


def test_a_double_click_in_the_gallery_shows_the_result_in_its_photo(teacher):
    teacher.press("Ctrl+R", "G")
    view = teacher.workspace.gallery.view
    place = next(n for n, tile in enumerate(view.tiles) if tile.photo.name == "3-foxes.png")
    tile = view.tiles[place]
    teacher.pick_row(view, place, double=True)
    assert teacher.session.photo.source == tile.photo and teacher.tasks.results.selected is tile.finding


def test_export_only_the_photos_that_are_done(teacher, tmp_path):
    teacher.press("R", "Shift+D")
    export(teacher, tmp_path / "out", "counts", "yolo", only_done=True)
    assert [row["photo"] for row in rows(tmp_path / "out/counts.csv")] == ["2-both.png", "total"]
    assert [path.name for path in tmp_path.glob("out/yolo/labels/*")] == ["2-both.txt"]


def test_the_keys_that_a_near_miss_names_work_on_arrival_and_after_a_lesson(teacher):
    teacher.tasks.results.set_threshold(1)
    teacher.press("Ctrl+R", "D")
    assert "press E and then C" in teacher.workspace.results.empty.text()
    assert teacher.window.commands["correct"].isEnabled()
    teacher.press("U", "E", "C", "U")
    assert len(teacher.session.state.examples) == 3 and "X dismisses" in teacher.message
    assert teacher.window.commands["accept"].isEnabled() and teacher.window.commands["reject"].isEnabled()
