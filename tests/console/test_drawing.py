import cv2
import numpy as np
import pytest
from PIL import Image

import scenes
from console.user import ALT, CTRL, MIDDLE, SHIFT, pixels
from cresceptron.geometry import box_iou, legal_size

SQUARE = [(30, 30), (130, 30), (130, 130), (30, 130)]


def assert_ring(ring, points):
    np.testing.assert_allclose(ring, points, atol=0.6)


@pytest.mark.parametrize("way", ["first vertex", "double click", "enter"])
def test_draw_and_close_a_polygon(user, way):
    assert "Click to start" in user.hint
    for point in SQUARE[:3]:
        user.click(point)
    assert "add a vertex" in user.hint
    (user.double_click if way == "double click" else user.click)(SQUARE[3])
    if way == "first vertex":
        user.hover((31, 31))
        assert "Click to close" in user.hint
        user.click((31, 31))
    elif way == "enter":
        user.press("Return")
    assert_ring(user.outline.parts[0], SQUARE)


def test_take_back_a_point_and_cancel_a_polygon(user):
    for point in SQUARE:
        user.click(point)
    user.press("Ctrl+Z", "Backspace")
    assert_ring(user.tasks.drawing.draft.path, SQUARE[:2])
    user.press("Esc")
    assert not user.tasks.drawing.draft


def test_move_insert_and_remove_vertices_one_undo_step_each(user):
    user.draw(SQUARE)
    user.drag((130, 130), (150, 140))
    user.drag((80, 30), (80, 15))
    user.click((30, 80), ALT)
    assert_ring(user.outline.parts[0], [(30, 80), (30, 30), (80, 15), (130, 30), (150, 140), (30, 130)])
    user.click((30, 30), SHIFT)
    user.hover((130, 30))
    user.press("Backspace")
    user.drag((70, 90), (80, 100))
    assert_ring(user.outline.parts[0], [(40, 90), (90, 25), (160, 150), (40, 140)])
    user.press(*["Ctrl+Z"] * 6)
    assert_ring(user.outline.parts[0], SQUARE)


def test_cut_a_hole_and_teach_it(user):
    user.draw(SQUARE)
    user.press("H")
    user.click((200, 200))
    assert not user.tasks.drawing.draft.path
    user.draw([(60, 60), (100, 60), (100, 100), (60, 100)])
    assert user.outline.contains(45, 45) and not user.outline.contains(80, 80)
    user.press("L")
    assert len(user.session.state.examples[0].outline.holes) == 1


def test_dragging_a_box_proposes_an_outline(launch, tmp_path):
    photo, truth = scenes.paste(np.full((240, 320, 3), 120, np.uint8), scenes.toy(1), 90, 110)
    Image.fromarray(photo).save(tmp_path / "plain.png")
    user = launch(tmp_path / "plain.png")
    left, top, width, height = truth.box
    user.drag((left - 12, top - 12), (left + width + 12, top + height + 12))
    assert box_iou(user.outline.box, truth.box) > 0.85
    assert user.window.commands["edit_tool"].isChecked()


def test_an_unfinished_outline_waits_on_its_own_photo(user):
    user.draw(SQUARE)
    user.press("D")
    assert user.outline is None
    user.press("A")
    assert_ring(user.outline.parts[0], SQUARE)


def test_the_window_fits_the_polygon_until_it_is_moved(user):
    user.draw(SQUARE)
    window = user.session.window
    assert (window.x, window.y) == pytest.approx((80, 80), abs=0.6) and window.size == legal_size(window.size)
    user.drag((130, 130), (170, 130))
    window = user.session.window
    assert window.x == pytest.approx(100, abs=0.6)
    user.drag((window.x + window.size / 2, 80), (window.x + window.size / 2 + 60, 80))
    user.drag((170, 130), (130, 130))
    assert user.session.window.x == pytest.approx(160, abs=1)
    user.press("L")
    assert "inside the attention window" in user.message and not user.session.state.examples
    user.take_offer("Fit")
    assert user.session.window.x == pytest.approx(80, abs=0.6)


def test_size_the_window_in_legal_steps_by_wheel_handle_and_selector(user):
    user.press("W")
    user.click((150, 120))
    size = user.session.window.size
    user.wheel((150, 120), -1)
    assert user.session.window.size == pytest.approx(size * 4 / 5)
    half = user.session.window.size / 2
    user.drag((150 + half, 120 + half), (150 + 1.5 * half, 120 + 1.5 * half))
    assert user.session.window.size == pytest.approx(size * 5 / 4)
    user.workspace.teach.sizes.setFocus()
    user.press("Up")
    assert user.session.window.size == pytest.approx(size)
    assert user.workspace.teach.sizes.currentText() == f"{size:.0f} pixels"


def test_the_fovea_shows_what_the_network_gets_and_can_be_drawn_on(user):
    fovea = user.workspace.teach.fovea
    user.press("W")
    user.drag((160, 120), (90, 110))
    window = user.session.window
    shown = cv2.resize(pixels(fovea), (64, 64), interpolation=cv2.INTER_AREA)
    np.testing.assert_array_equal(shown, user.session.photo.retina.fovea(window.gaze))
    corners = [(60, 80), (120, 85), (115, 140), (65, 135)]
    user.draw(corners, on=fovea)
    assert_ring(user.outline.parts[0], corners)
    assert user.session.window == window


def test_zoom_at_the_cursor_pan_fit_and_actual_size(user):
    canvas = user.canvas
    fitted, place = canvas.scale, canvas.place_of(60, 50)
    user.wheel((60, 50), 3, CTRL)
    assert canvas.scale > 1.5 * fitted and (canvas.place_of(60, 50) - place).manhattanLength() < 2
    target = canvas.place_of(80, 70)
    user.drag((60, 50), (80, 70), MIDDLE)
    assert (canvas.place_of(60, 50) - target).manhattanLength() < 3
    user.press("Ctrl+0")
    assert canvas.scale == pytest.approx(1) and "100%" in user.window.status.photo.text()
    user.press("Ctrl+F")
    assert canvas.scale == fitted and not user.tasks.drawing.draft
