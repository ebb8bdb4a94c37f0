"""Correcting what a source was understood to hold."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import scenes
from console.user import LEFT, PLAIN
from cresceptron.eigenspace import Angles
from turntable_scenes import before, grid, save, spin, table


@pytest.fixture
def drop(launch):
    def drop(path):
        user = launch()
        user.push(user.window.tabs, user.window.tabs.tabRect(1).center())
        user.drop(path)
        user.page = user.window.eigenspace.panel
        return user, user.page.importer, user.page.importer.gallery

    return drop


def dialog():
    return QApplication.activeModalWidget()


def answer(user, text):
    QTest.keyClicks(dialog().focusWidget(), text)
    user.press("Return")


def test_thin_rename_drop_and_say_that_the_poses_are_lights(drop, tmp_path):
    user, importer, gallery = drop(table(tmp_path / "set.csv", [1, 2], grid(range(0, 120, 20))))
    importer.every.setValue(2)
    user.settle()
    user.push(gallery.drop_object)
    user.push(gallery.rename)
    answer(user, "grapes")
    importer.axis.setCurrentIndex(1)
    importer.axis.activated.emit(1)
    user.settle()
    user.push(importer.build)
    [grapes] = user.session.state.eigenspaces.objects
    assert grapes.name == "grapes" and grapes.views[0].source == "set/toy2-0.png"
    assert [view.angles for view in grapes.views] == [Angles(light=angle) for angle in (0, 40, 80)]


def test_a_repeated_angle_and_a_broken_file_can_be_mended(drop, tmp_path):
    source = table(tmp_path / "set.csv", [1], grid((0, 20, 20, 60, 80)))
    (tmp_path / "set/toy1-4.png").write_text("no")
    user, importer, gallery = drop(source)
    assert "2 views at pose 20°" in importer.summary.text() and not importer.build.isEnabled()
    user.pick_row(gallery.views, 2)
    user.push(gallery.correct)
    answer(user, "40")
    assert "toy1-4.png is not a picture" in importer.summary.text()
    user.pick_row(gallery.views, 4)
    user.push(gallery.drop_views)
    assert "pose 0° to 60° every 20°" in importer.summary.text() and importer.build.isEnabled()
    user.push(importer.reset)
    assert gallery.views.count() == 5 and not importer.build.isEnabled()


def test_a_cut_out_is_fixed_by_clicking_round_the_object(drop, tmp_path):
    user, importer, gallery = drop(table(tmp_path / "set.csv", [1], grid((0, 20, 40))))
    user.pick_row(gallery.views, 1)
    user.push(gallery.fix)
    for point in [(64, 40), (84, 80), (44, 80)]:
        user.push(dialog().pad, dialog().pad.place_of(*point).toPoint())
    user.press("Return")
    rows = (importer.preview.turntables[0].normalized[1, ..., 3] > 127).sum(1)
    assert (np.diff(rows[rows > 0]) >= 0).all(), "the mask is the triangle"


@pytest.mark.parametrize("way", ["picture", "box"])
def test_a_video_on_a_busy_backdrop_becomes_an_object(drop, tmp_path, answers, way):
    ground = scenes.clutter(0)
    user, importer, gallery = drop(spin(tmp_path / "grapes.avi", ground, np.arange(80) * 5))
    assert "one turn takes 2.88 s" in importer.summary.text() and gallery.views.count() == 36
    assert "no plain backdrop shows" in importer.summary.text() and len(importer.ends.tiles) == 2
    if way == "picture":
        answers.append([save(tmp_path / "empty.png", ground)])
        user.pick(importer.backdrop.menu(), "picture")
    else:
        importer.backdrop.menu().actions()[-1].trigger()
        user.settle()
        pad, middle = dialog().pad, np.array(ground.shape[1::-1]) / 2
        start, end = (pad.place_of(*(middle + by)).toPoint() for by in (-52, 52))
        QTest.mousePress(pad, LEFT, PLAIN, start)
        QTest.mouseMove(pad, end + QPoint(1, 1))
        QTest.mouseRelease(pad, LEFT, PLAIN, end)
        user.press("Return")
    assert "no plain backdrop shows" not in importer.summary.text()
    user.push(importer.build)
    user.drop(save(tmp_path / "query.png", before(ground, 1, 133)))
    found = user.page.selection.answer.estimate
    assert (found.nearest, found.angles.pose) == ("grapes", pytest.approx(133, abs=3))
