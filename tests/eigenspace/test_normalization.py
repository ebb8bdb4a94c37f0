import cv2
import numpy as np
import pytest

from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.plain import backdrop
from cresceptron.eigenspace.segmentation import LARGEST, cut_out, reduced
from cresceptron.eigenspace.vectors import Vectorizer
from turntable_scenes import render

vectorize = Vectorizer(gray=False, gap=20)


def distance(a, b):
    one, other = vectorize(np.stack([normalize(reduced(a)), normalize(reduced(b))]))
    return np.linalg.norm(one - other)


def test_a_turn_of_twenty_degrees_is_far_beside_the_tolerances_here():
    assert distance(render(1, 0), render(1, 20)) > 0.12


@pytest.mark.parametrize("ground", [(0, 0, 0), (255, 255, 255), (0, 255, 0), None])
def test_the_backdrop_does_not_matter(ground):
    assert distance(render(1), render(1, backdrop=ground)) < 0.01


@pytest.mark.parametrize("zoom", [0.6, 1.7, 9])
def test_place_size_and_brightness_do_not_matter(zoom):
    moved = cv2.copyMakeBorder(render(1), 70, 5, 0, 130, cv2.BORDER_REPLICATE)
    moved = cv2.resize(moved, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    assert distance(render(1), (moved * 0.7).astype(np.uint8)) < 0.05


def test_dust_and_grain_are_not_the_object():
    dusty = cv2.copyMakeBorder(render(1, backdrop=(30, 30, 30)), 0, 100, 0, 100, cv2.BORDER_REPLICATE)
    dusty[200:204, 210:214] = 255
    grainy = np.clip(dusty + np.random.default_rng(0).normal(0, 5, dusty.shape), 0, 255).astype(np.uint8)
    assert distance(render(1), grainy) < 0.04


def test_an_object_may_touch_all_four_sides():
    picture = np.full((100, 100, 3), 20, np.uint8)
    picture[22:78] = picture[:, 22:78] = (200, 90, 40)
    assert backdrop(picture)[0] == pytest.approx([20] * 3)
    assert ((cut_out(picture)[..., 3] > 0) == (picture[..., 0] > 20)).all()


def test_cropped_takes_the_picture_as_it_is():
    picture = render(1, backdrop=(90, 90, 90))
    assert normalize(picture, cropped=True)[0, 0].tolist() == [90, 90, 90, 255]
    assert not normalize(picture)[0, 0].any()


def test_a_small_object_in_a_large_picture_keeps_its_pixels():
    large = cv2.copyMakeBorder(render(1), 1500, 400, 2000, 900, cv2.BORDER_REPLICATE)
    assert max(reduced(large).shape) <= LARGEST
    assert distance(render(1), large) < 0.005


@pytest.mark.parametrize("gap", [1, 20, 90])
def test_a_vector_has_unit_length_and_gives_its_picture_back(gap):
    vectorizer, picture = Vectorizer(False, gap), normalize(render(2))
    (vector,) = vectorizer(picture[None])
    assert np.linalg.norm(vector) == pytest.approx(1)
    assert vectorizer.picture(vector) == pytest.approx(
        picture[..., :3] * (255 / picture[..., :3].max()), abs=1.1
    )
