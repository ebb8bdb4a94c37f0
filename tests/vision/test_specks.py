"""Spots that are far smaller than their class's other objects."""

import cv2
import numpy as np
import pytest

from cresceptron.vision.specks import specks


def field(ground, ink, spots):
    picture, figure = np.full((120, 160, 3), ground, np.float32), np.zeros((120, 160), np.uint8)
    cv2.circle(figure, (50, 60), 25, 1, cv2.FILLED)
    picture[figure > 0] = ink
    for middle, share in spots:
        cv2.circle(picture, middle, 3, np.add(ground, share * np.subtract(ink, ground)).tolist(), cv2.FILLED)
    noise = np.random.default_rng(0).normal(0, 1, picture.shape)
    return (cv2.GaussianBlur(picture, (0, 0), 1) + noise).clip(0, 255).astype(np.uint8), figure > 0


@pytest.mark.parametrize(("ground", "ink"), [((6, 6, 6), (40, 40, 40)), ((230, 230, 220), (170, 90, 120))])
def test_faint_spots_are_found_in_order_and_rims_are_not(ground, ink):
    picture, figure = field(ground, ink, [((120, 30), 0.4), ((82, 60), 0.8)])
    rings = specks(picture, figure, ~figure, 7)
    middles = [(ring.min(0) + ring.max(0)) / 2 for ring in rings]
    assert middles == [pytest.approx((82.5, 60.5), abs=1.5), pytest.approx((120.5, 30.5), abs=1.5)]
    assert all(5 <= np.ptp(ring, axis=0).max() <= 9 for ring in rings)


def test_a_spot_of_the_opposite_shade_is_none():
    picture, figure = field((120, 120, 120), (200, 200, 200), [((120, 30), -1)])
    assert specks(picture, figure, ~figure, 7) == []


def test_a_picture_without_ground_has_none():
    picture, figure = field((6, 6, 6), (40, 40, 40), [])
    assert specks(picture, figure, np.zeros_like(figure), 7) == []
