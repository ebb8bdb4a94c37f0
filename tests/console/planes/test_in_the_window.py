from dataclasses import replace

import numpy as np

from cresceptron.geometry import transform
from cresceptron_app.console.canvas.painting import WINDOW


def test_the_planes_follow_a_clicked_object_and_then_the_dragged_window(teacher, album):
    def answers():
        return {tile.caption: tile.value for tile in panel.overview.figure.rows[0].tiles}

    teacher.press("I")
    panel, fox = teacher.workspace.planes.panel, album.outlines[1][0]
    teacher.click(fox.center)
    assert answers()["fox"] > 0.5 > answers()["owl"]

    teacher.press("W")
    window, before = teacher.session.window, answers()
    teacher.drag((window.x, window.y), np.add((window.x, window.y), (-40, 50)))
    assert teacher.session.detection is None
    assert answers()["fox"] < before["fox"]


def test_browse_a_layer_by_keyboard_among_the_window_s_shortcuts(teacher):
    teacher.press("I")
    panel = teacher.workspace.planes.panel
    teacher.push(panel.tabBar(), panel.tabBar().tabRect(1).center())
    panel.layer.grid.setFocus()
    teacher.press("End", "Home", "Right", "Right", "Left")
    second = panel.layer.grid.tiles[1]
    teacher.press("Return")
    assert panel.plane.trail == [(second.layer, second.plane)]


def test_changing_to_the_paper_preset_starts_no_scan_and_marks_the_results_stale(teacher, album):
    teacher.press("I")
    panel, status = teacher.workspace.planes.panel, teacher.window.status
    panel.setCurrentWidget(panel.why)
    teacher.click(album.outlines[1][0].center)
    assert "default" in status.preset.text()
    assert not status.stale.isVisible() and not panel.why.notice.isVisible()
    found = teacher.session.detection
    teacher.window.tasks.teaching.configure("paper", 0.7)
    teacher.settle()
    assert teacher.session.detection is found
    assert "paper" in status.preset.text()
    assert status.stale.isVisible() and panel.why.notice.isVisible()
    teacher.session.undo()
    teacher.settle()
    assert not status.stale.isVisible() and not panel.why.notice.isVisible()


def test_the_planes_own_window_opens_large(teacher):
    teacher.workspace.detach_planes()
    teacher.settle()
    dock = teacher.workspace.docks["Look inside"]
    assert dock.isFloating() and min(dock.width(), dock.height()) > 600


def test_the_frame_on_the_photo_shows_a_mirrored_fovea(teacher, album):
    def is_flagged(x):
        place = teacher.canvas.place_of(*transform(found.gaze, np.array([x, 1.5]))).toPoint()
        return teacher.canvas.grab().toImage().pixelColor(place) == WINDOW

    teacher.click(album.outlines[1][0].center)
    found = teacher.session.detection
    assert is_flagged(3) and not is_flagged(61)
    teacher.session.select(replace(found, gaze=found.gaze @ [[-1, 0, 64], [0, 1, 0], [0, 0, 1]]))
    assert is_flagged(61) and not is_flagged(3)
