import threading

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

import scenes
from cresceptron import Project, inspection
from cresceptron.activity import Activity
from cresceptron.geometry import Window
from cresceptron.network.layers import LAYERS
from cresceptron_app.console import theme
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.planes.grid import TileGrid


def peaks(session, layer):
    return Activity(session.state, session.photo.retina, session.gaze).peaks(layer)


def test_every_empty_view_says_what_to_do(empty_panel, go_to):
    for view in empty_panel.views:
        go_to(view)
        words = view.about if view is empty_panel.layer else view.hint
        assert words.isVisible()
        assert any(verb in words.text().lower() for verb in ("teach", "click", "recognize"))


def test_see_the_edges_before_anything_is_taught(empty_panel, session, settle, click):
    session.show_photo(OpenPhoto.of(scenes.clutter(1), "photo"), Window(100, 100, 80))
    settle()
    figure = empty_panel.overview.figure
    assert {row.layer for row in figure.rows if row.tiles} == {0}
    click(figure, figure.cell(7, 1))
    assert empty_panel.plane.creator.caption.startswith("Built in")


def test_the_overview_stacks_the_planes_that_gave_most_over_the_edges(panel, session):
    rows = panel.overview.figure.rows
    assert [LAYERS[row.layer].level for row in rows[:8]] == [7, 6, 5, 4, 3, 2, 1, 0]
    assert rows[0].tiles[0].caption == "<b>bee</b>"
    assert rows[0].tiles[0].value > 0.5 > rows[0].tiles[1].value
    for row in rows[:7]:
        gifts = Activity(session.state, session.photo.retina, session.gaze).gifts(row.layer)
        assert [gifts[tile.plane] for tile in row.tiles] == sorted(gifts, reverse=True)[: len(row.tiles)]
        assert [tile.value for tile in row.tiles] == [peaks(session, row.layer)[t.plane] for t in row.tiles]
    assert sum(len(row.tiles) for row in rows[7:]) == inspection.layer_size(session.state, 0)


def test_the_planes_follow_the_attention_window_and_end_where_it_ends(panel, session, settle):
    updates = []
    panel.overview.updated.connect(lambda: updates.append(1))
    for x in range(220, 60, -4):
        session.set_window(Window(x, 120, 100))
    settle()
    best = panel.overview.figure.rows[1].tiles[0]
    assert best.value == pytest.approx(peaks(session, 13)[best.plane])
    assert panel.overview.figure.rows[0].tiles[0].value < 0.5
    assert len(updates) == 2, "the first and the last of 40 moves"


def test_planes_of_one_photo_never_land_on_the_next(panel, session, settle):
    release, seen = threading.Event(), []
    panel.overview.updated.connect(lambda: seen.append(panel.overview.figure.fovea))
    session.set_window(Window(220, 120, 100))
    session.worker.submit(lambda _: release.wait(10))
    session.show_photo(OpenPhoto.of(np.zeros((99, 99, 3), np.uint8), "black"), Window(50, 50, 64))
    release.set()
    settle()
    assert [fovea.pixelColor(32, 32).name() for fovea in seen] == ["#000000"]


def test_a_hidden_panel_does_no_work_and_catches_up(panel, session, settle):
    panel.hide()
    session.set_window(Window(60, 120, 100))
    assert session.worker.idle
    panel.show()
    settle()
    assert panel.overview.figure.rows[0].tiles[0].value < 0.5


def test_browse_a_whole_layer_by_response_then_by_age(panel, session, click, press):
    figure, grid = panel.overview.figure, panel.layer.grid
    click(figure, QRectF(0, figure.band(5).top(), 40, 20))
    assert panel.currentWidget() is panel.layer
    responses = peaks(session, 5)
    press(panel.layer.order, "Down")
    assert grid.count == len(responses) > 2 * len(grid.tiles)
    assert grid.tiles[0].value == pytest.approx(responses.max())
    press(grid, "End")
    assert grid.tiles[grid.count - 1].value == pytest.approx(responses.min())
    press(panel.layer.order, "Down")
    assert [grid.tiles[place].plane for place in range(5)] == [0, 1, 2, 3, 4]
    press(grid, "Right", "Down", "Return")
    assert panel.plane.trail == [(5, grid.columns + 1)]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_open_a_plane_of_every_layer(panel, session, go_to, click, press, preset):
    project = Project(preset)
    project.learn(*scenes.toy(1), "bee")
    session.replace_project(project)
    session.set_window(Window(220, 120, 125))
    press(go_to(panel.layer).layers, "End")
    press(panel.layer.order, "Down")
    for layer in LAYERS:
        click(panel.layer.grid.viewport(), panel.layer.grid.cell(0))
        assert f"Layer {layer.number}: {layer.kind}" in panel.plane.title.text()
        assert panel.plane.response.response.max() == pytest.approx(peaks(session, layer.number).max())
        click(panel.plane.back)
        press(panel.layer.layers, "Up")
    assert not session.message.error


def test_the_grid_asks_only_for_the_rows_in_view_of_20_000_planes(qtbot):
    grid = TileGrid()
    qtbot.addWidget(grid)
    grid.resize(500, 500)
    grid.show()
    grid.show_tiles(20_000, {})
    with qtbot.waitSignal(grid.moved):
        qtbot.keyClick(grid, Qt.Key.Key_End)
    assert 19_999 in grid.wanted
    assert len(grid.wanted) < 60
    assert QRectF(grid.viewport().rect()).contains(grid.cell(19_999))


def test_the_growth_plot_follows_lessons_undo_and_the_theme(panel, session, settle, go_to):
    def curves():
        return [curve.getData()[1].tolist() for curve in panel.growth.plot.listDataItems()]

    go_to(panel.growth)
    before = curves()
    assert [curve[-1] for curve in before] == list(inspection.plane_counts(session.state).values())
    session.change("Learn", lambda project, _: project.learn(*scenes.toy(7)))
    settle()
    assert curves()[-1] == [0, 1, 2, 3, 4]
    session.undo()
    settle()
    assert curves() == before
    theme.use("dark")
    assert panel.growth.plot.backgroundBrush().color() == theme.colors().base


def test_save_any_view_as_a_picture(panel, go_to, click, answers, tmp_path):
    click(panel.overview.figure, panel.overview.figure.cell(2, 0))
    for view in panel.views:
        path = tmp_path / f"{view.name}.png"
        answers.extend([path, 2 * panel.currentWidget().width()])
        go_to(view)
        click(panel.save)
        picture = QImage(str(path))
        assert picture.size() == 2 * view.size()
        assert len({picture.pixel(x, y) for x in range(0, 1000, 9) for y in range(0, 1000, 9)}) > 20


def test_a_figure_leaves_out_the_controls_and_can_be_vectors(panel, go_to, click, answers, tmp_path):
    view = go_to(panel.backtracking)
    answers.extend([tmp_path / "a.png", view.width(), tmp_path / "a.svg", tmp_path / "a.pdf"])
    for _ in range(3):
        click(panel.save)
    strip = QImage(str(tmp_path / "a.png")).copy(view.slider.geometry())
    assert len({strip.pixel(x, y) for x in range(strip.width()) for y in range(strip.height())}) == 1
    assert view.slider.isVisible()
    assert "top node" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
