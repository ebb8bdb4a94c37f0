import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from cresceptron import Project
from cresceptron_app.console.planes.panel import PlaneBrowser


@pytest.fixture
def discs(tmp_path):
    """A red disc at (100, 120) and a blue one that touches it."""
    photo = np.random.default_rng(0).integers(110, 122, (240, 320, 3), np.uint8)
    cv2.circle(photo, (100, 120), 40, (220, 60, 40), cv2.FILLED)
    cv2.circle(photo, (168, 120), 34, (40, 80, 220), cv2.FILLED)
    Image.fromarray(photo).save(tmp_path / "discs.png")
    return tmp_path / "discs.png"


def test_with_the_models_clicks_outline_add_and_undo(models, launch, discs):
    user = launch(discs)
    user.click((95, 120))
    assert user.outline.contains(80, 110) and not user.outline.contains(180, 120)
    user.click((175, 120))
    assert user.outline.contains(80, 110) and user.outline.contains(180, 130)
    user.press("Ctrl+Z")
    assert not user.outline.contains(180, 120)
    user.press("Esc")
    user.click((20, 20), Qt.KeyboardModifier.ControlModifier)
    assert len(user.tasks.drawing.draft.path) == 1


def test_without_them_it_is_a_switch_and_clicks_never_undo_an_edit_by_hand(launch, discs):
    user = launch(discs)
    assert not user.window.commands["by_click"].isChecked()
    user.press("Shift+P")
    user.click((95, 120))
    assert user.outline.contains(80, 110) and not user.outline.contains(30, 30)
    user.drag((95, 120), (105, 130))
    edited = user.outline
    user.click((250, 200))
    assert user.outline is edited


def test_with_the_models_a_new_project_is_pretrained_and_shows_its_planes(models, launch, discs):
    user = launch(discs)
    assert user.session.state.settings.preset == "pretrained"
    user.click((95, 120))
    user.press("L")
    user.type("disc")
    user.press("Return")
    user.press("I")
    browser = user.window.findChild(PlaneBrowser)
    browser.setCurrentWidget(browser.patches)
    user.settle()
    assert browser.patches.grid.tiles[0].caption == "disc" and "lesson 1" in browser.patches.about.text()
    (mark,) = user.session.marks["patches"]
    assert np.hypot(*(mark.lines.mean((0, 1)) - (100, 120))) < 45


def test_without_them_such_a_project_opens_and_offers_the_default_preset(launch, tmp_path):
    Project("pretrained").save(tmp_path / "a.cresceptron")
    user = launch(tmp_path / "a.cresceptron")
    assert " run `" in user.message
    user.take_offer("default")
    assert user.session.state.settings.preset == "default"
