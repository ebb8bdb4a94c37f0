import numpy as np
import pytest

from cresceptron.geometry import Outline, Window, legal_size, scaling, warp

SQUARE = [(10, 10), (20, 10), (20, 20), (10, 20)]


def test_the_square_from_10_to_20_holds_100_pixels():
    assert Outline.of(SQUARE).mask(30, 30).sum() == Outline.of(SQUARE).area == 100


def test_a_mask_with_a_hole_and_an_island_survives_tracing():
    mask = np.zeros((40, 40), bool)
    mask[4:36, 4:36], mask[10:30, 10:30], mask[16:24, 16:24] = True, False, True
    np.testing.assert_array_equal(Outline.from_mask(mask).mask(40, 40), mask)


def test_clipping_keeps_what_lies_on_the_photo():
    outline = Outline.of([(-20.3, 5), (25, -9.7), (60, 30.2), (12.1, 18), (8, 55)])
    clipped = outline.clipped(40, 30)
    np.testing.assert_array_equal(clipped.mask(30, 40), outline.mask(30, 40))
    assert clipped.box == (0, 0, 40, pytest.approx(30))
    assert not Outline.of(SQUARE).clipped(5, 5).parts


def test_warping_keeps_to_the_same_convention():
    picture = Outline.of(SQUARE).mask(30, 30).astype(np.float32)
    np.testing.assert_allclose(warp(picture, scaling(2), 15, 15)[5:10, 5:10], 1)
    assert warp(picture, scaling(2), 15, 15).sum() == 25


def test_legal_sizes_step_by_four_fifths():
    assert [legal_size(66, steps) for steps in (-1, 0, 1)] == pytest.approx([51.2, 64, 80])
    assert Window.around(Outline.of(SQUARE).transformed(scaling(6.6))).size == pytest.approx(80)
