import cv2
import numpy as np
import pytest

import scenes
from cresceptron import CresceptronError, Prompt, Retina, outline_at, outline_of
from cresceptron.geometry import box_iou


@pytest.fixture(params=["with the models", "without"])
def either(request):
    if request.param != "without":
        request.getfixturevalue("models")


def disc(photo, x, y, radius, color=(220, 60, 40)):
    cv2.circle(photo, (x, y), radius, color, cv2.FILLED, cv2.LINE_AA)
    return x - radius, y - radius, 2 * radius + 1, 2 * radius + 1


def ground(height=240, width=320):
    return np.random.default_rng(0).integers(110, 122, (height, width, 3), np.uint8)


def test_a_click_or_a_box_outlines_the_object(either):
    photo = ground()
    box, _ = disc(photo, 100, 120, 40), disc(photo, 240, 80, 30)
    for prompt in Prompt().clicked(110, 110), Prompt((50, 70, 100, 100)):
        assert box_iou(outline_of(Retina(photo), prompt).box, box) > 0.88


def test_further_clicks_add_and_take_away(either):
    photo = ground()
    disc(photo, 130, 120, 40)
    disc(photo, 190, 120, 34, (40, 80, 220))
    retina, first = Retina(photo), Prompt().clicked(120, 120)
    both, one = (outline_of(retina, first.clicked(195, 120, belongs)) for belongs in (True, False))
    assert both.contains(110, 110) and both.contains(205, 130)
    assert one.contains(110, 110) and not one.contains(205, 130)


def test_a_small_object_in_a_large_photo_is_outlined_closely(models):
    photo = ground(3000, 4000)
    box = disc(photo, 3100, 700, 40)
    assert box_iou(outline_of(Retina(photo), Prompt().clicked(3105, 690)).box, box) > 0.9


def test_a_missed_object_is_outlined_at_the_size_of_its_class(models, toys):
    photo, truth = scenes.paste(ground(), scenes.toy(7), 150, 120)
    assert box_iou(outline_at(toys, Retina(photo), (150, 120), "ant").box, truth.box) > 0.8


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (60, 60)])
def test_a_blank_or_tiny_photo_still_gives_an_outline(either, shape):
    assert outline_of(Retina(np.zeros((*shape, 3), np.uint8)), Prompt().clicked(0.5, 0.5)).parts


def test_a_prompt_must_point_at_something():
    with pytest.raises(CresceptronError, match="a box, or a click"):
        outline_of(Retina(ground()), Prompt().clicked(5, 5, False))
