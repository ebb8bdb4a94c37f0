"""Turntable objects in the Cresceptron's workspace."""

import threading

import numpy as np
import pytest

import scenes
from cresceptron import Outline
from cresceptron._pose import views
from turntable_scenes import grid, render, save, turntable


@pytest.fixture
def owner(teacher):
    """A user who has also built an object, which no search has needed yet."""
    toy = turntable(1, grid((0, 20, 40)), "grapes")
    teacher.session.change("Build", lambda project, _: project.add_turntables([toy]))
    return teacher


def test_recognizing_an_object_changes_neither_the_project_nor_its_history(owner, tmp_path):
    picture = render(1, 28, backdrop=None)
    toy = np.ascontiguousarray(picture[..., :3]), Outline.from_mask(picture[..., 3])
    owner.settle()
    state, steps = owner.session.state, len(owner.session.history.past)
    owner.drop(save(tmp_path / "grapes.png", scenes.paste(scenes.clutter(0), toy, 150, 120)[0]))
    owner.press("R", "I")
    assert "grapes" in owner.labels
    assert owner.session.state is state and len(owner.session.history.past) == steps
    browser, top = owner.workspace.planes.panel, state.labels.index("grapes")
    browser.open_plane(14, top)
    owner.settle()
    assert browser.plane.title.text().startswith("grapes")


def test_its_class_is_listed_with_switches_that_can_be_set_and_undone(owner):
    owner.settle()
    classes = owner.workspace.classes
    owner.pick_row(classes.list, owner.session.state.labels.index("grapes"))
    assert classes.controls.isEnabled() and not classes.mirror.isChecked()
    owner.tick(classes.mirror)
    assert owner.session.search_state.classes["grapes"].mirror
    owner.press("Ctrl+Z")
    assert not owner.session.search_state.classes["grapes"].mirror and not classes.mirror.isChecked()


def test_a_lesson_does_not_wait_for_the_views_to_be_taught(teacher, album, monkeypatch, qtbot):
    started, session = threading.Event(), teacher.session

    def endless(state, turntable, progress):
        while True:
            started.set()
            progress(0, 1, "")

    monkeypatch.setattr(views, "_covering", endless)
    teacher.press("D", "D", "Ctrl+N")
    teacher.draw(album.outlines[3][0].parts[0])
    examples = len(session.state.examples)
    session.change("Build", lambda project, _: project.add_turntables([turntable(1)]))
    qtbot.waitUntil(started.is_set)
    teacher.press("R", "L", wait=False)
    qtbot.waitUntil(lambda: len(session.state.examples) == examples + 1, timeout=60_000)
    qtbot.waitUntil(lambda: "object 1" in teacher.labels, timeout=60_000)
    session.worker.cancel()
    session.worker.cancel("prepare")
