import math

import numpy as np
import pytest

from cresceptron import Outline, shapes
from cresceptron.geometry import turning
from formats.made import square, washer

BAR = Outline.of([(0, 0), (100, 0), (100, 40), (0, 40)])


@pytest.mark.parametrize("angle", [0, 30, 90])
def test_the_sizes_of_a_bar_do_not_depend_on_how_it_lies(angle):
    expected = 1000, 140, 50, 20, 2 * math.sqrt(1000 / math.pi)
    assert shapes.sizes(BAR.transformed(turning(angle)), 0.5, 0.5) == pytest.approx(expected)


def test_a_hole_takes_area_and_adds_border_and_pixels_need_not_be_square():
    assert shapes.sizes(washer())[:2] == (1200, 240)
    assert shapes.sizes(BAR, 1, 5)[2:4] == pytest.approx((200, 100))


def test_outlines_that_cross_themselves_or_enclose_nothing_are_measured():
    assert shapes.sizes(Outline.of([(0, 0), (10, 10), (10, 0), (0, 10)])).area == 50
    assert shapes.sizes(Outline.of([(0, 0), (5, 5), (10, 10)])) == (0, 0, 0, 0, 0)


def test_a_brush_adds_and_an_eraser_takes_away():
    dab = shapes.stroke([(100, 20)], 10)
    assert shapes.painted(BAR, dab).area == pytest.approx(4000 + 50 * math.pi, abs=8)
    assert not shapes.erased(BAR, dab).contains(95, 20)
    assert len(shapes.erased(BAR, shapes.stroke([(50, 20)], 5)).holes) == 1
    assert not shapes.erased(BAR, shapes.stroke([(0, 20), (100, 20)], 40)).parts


def test_only_a_line_that_cuts_through_splits_and_joining_undoes_it():
    assert shapes.split(BAR, [(30, -5), (30, 20)]) == [BAR]
    pieces = shapes.split(BAR, [(30, -5), (30, 45)])
    assert [piece.area for piece in pieces] == pytest.approx([2800, 1200], abs=1)
    (whole,) = shapes.joined(pieces).parts
    assert np.ptp(whole, axis=0) == pytest.approx((100, 40))
    assert len(shapes.joined([BAR, Outline.of(square(120, 0, 5))]).parts) == 2
