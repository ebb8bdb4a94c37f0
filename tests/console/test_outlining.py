import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt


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
