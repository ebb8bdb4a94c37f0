import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtWidgets import QToolButton

import scenes
from cresceptron import inspection
from cresceptron.geometry import Window
from cresceptron.network.layers import OUTPUT_LAYER


@pytest.fixture
def plane(panel, click):
    """The view of level 5's strongest plane."""
    click(panel.overview.figure, panel.overview.figure.cell(2, 0))
    assert panel.currentWidget() is panel.plane
    return panel.plane


def test_a_plane_shows_who_made_it_and_who_uses_it(plane):
    assert plane.creator.caption == "Lesson 2\n<b>bee</b>"
    assert plane.classes.text() == "Used by <b>bee</b> alone."
    assert plane.classes.textFormat() == Qt.TextFormat.PlainText
    pattern = plane.pattern.picture
    assert len(np.unique(np.frombuffer(pattern.constBits(), np.uint8))) > 2


def test_a_low_plane_names_the_classes_that_share_it(panel, session, settle):
    planes = range(inspection.layer_size(session.state, 1))
    shared = next(p for p in planes if len(inspection.describe(session.state, 1, p).classes) == 3)
    panel.open_plane(1, shared)
    settle()
    assert panel.plane.classes.text() == "Shared by 3 classes: ant, <b>bee</b>, cow."


def test_read_the_value_under_the_cursor(plane, qtbot):
    view = plane.response
    qtbot.mouseMove(view, view.square.topRight().toPoint() + QPoint(-2, 1))
    qtbot.waitUntil(lambda: view.caption.startswith("Node"))
    assert view.caption == f"Node ({len(view.response) - 1}, 0): {view.response[0, -1]:.2f}"


def test_the_receptive_field_is_on_the_object_while_the_plane_shows(panel, plane, session, go_to):
    (mark,) = session.marks["plane"]
    assert session.detection.outline.contains(*mark.lines[0].mean(0))
    go_to(panel.growth)
    assert session.marks == {}


def test_click_through_the_inputs_from_a_class_to_the_edges_and_back(panel, click):
    click(panel.overview.figure, panel.overview.figure.cell(0, 0))
    plane = panel.plane
    for _ in range(14):
        click(plane.inputs.viewport(), plane.inputs.cell(0))
    assert [layer for layer, _ in plane.trail] == list(range(14, -1, -1))
    assert plane.inputs.count == 0
    for _ in range(14):
        click(plane.back)
    assert plane.title.text().startswith("<b>bee</b>")
    click(plane.back)
    assert panel.currentWidget() is panel.overview


def test_go_up_through_the_parents_to_the_class(plane, click):
    click(plane.upward)
    for _ in range(3):
        click(plane.inputs.viewport(), plane.inputs.cell(0))
    assert [layer for layer, _ in plane.trail] == [11, 12, 13, 14]
    assert plane.title.text().startswith("<b>bee</b>") and plane.inputs.count == 0


def test_a_blurred_plane_also_lists_the_parts_of_its_pattern(plane, session, click):
    _, number = plane.trail[0]
    parts = inspection.describe(session.state, 10, number).inputs
    tiles = list(plane.inputs.tiles.values())
    assert (tiles[0].layer, tiles[0].plane) == (10, number)
    assert [(tile.plane, tile.value) for tile in tiles[1:]] == [(part.plane, part.weight) for part in parts]
    click(plane.inputs.viewport(), plane.inputs.cell(1))
    assert plane.trail[-1] == (9, parts[0].plane)


def test_a_plane_stays_through_a_lesson_and_closes_when_its_example_is_forgotten(plane, session, settle):
    title = plane.title.text()
    session.change("Learn", lambda project, _: project.learn(*scenes.toy(7)))
    settle()
    assert plane.title.isVisible() and plane.title.text() == title
    session.change("Forget", lambda project, _: project.forget_class("<b>bee</b>"))
    settle()
    assert plane.hint.isVisible()
    assert session.marks == {}


def test_with_no_photo_a_plane_still_shows_its_pattern(plane, session, settle):
    session.show_photo(None)
    settle()
    assert plane.pattern.isVisible() and plane.pattern.picture
    assert plane.response.picture is None


def test_step_through_the_backtracking_from_the_top_node_to_the_edges(panel, session, go_to, press):
    def marked():
        return sum(len(mark.lines) for mark in session.marks["backtracking"])

    view, trace = go_to(panel.backtracking), session.detection.trace
    assert marked() == 1
    assert f"{session.detection.confidence:.2f}" in view.story.text()
    for level in range(6, 0, -1):
        press(view.slider, "Right")
        assert view.story.text().startswith(f"Level {level}")
        assert marked() == len(trace.parts(level).planes)
    press(view.slider, "Right")
    assert np.array_equal(session.marks["backtracking"][0].lines.reshape(-1, 4), trace.edges)


def test_click_a_backtracked_part_for_its_plane(panel, session, go_to, click):
    view, parts = go_to(panel.backtracking), session.detection.trace.parts(4)
    click(next(button for button in view.findChildren(QToolButton) if button.text() == "4"))
    heaviest = parts.weights.argmax()
    click(view.stage, QRectF(*view.stage.to_view(parts.centers[heaviest]), 1, 1))
    assert panel.plane.trail == [(OUTPUT_LAYER[4], parts.planes[heaviest])]


def test_moving_the_window_ends_the_backtracking(panel, session, settle, go_to):
    view = go_to(panel.backtracking)
    session.set_window(Window(60, 60, 64))
    settle()
    assert view.hint.isVisible()
    assert session.marks == {}
