import cv2
import numpy as np
import pytest

from cresceptron import Outline, Retina
from cresceptron.vision.matting import matted


def cross(thickness):
    mask = np.zeros((120, 160), bool)
    mask[60 - thickness // 2 : 60 + thickness // 2, 55:105] = True
    mask[40:80, 80 - thickness // 2 : 80 + thickness // 2] = True
    return mask


def blurred(mask):
    sharp = np.where(mask[..., None], (200, 40, 30), (120, 160, 230)).astype(np.uint8)
    return Retina(cv2.GaussianBlur(sharp, (0, 0), 0.8))


@pytest.mark.parametrize("given", [6, 8])
def test_a_thin_part_loses_its_blur_and_no_more(given):
    outline = matted(blurred(cross(6)), Outline.from_mask(cross(given)))
    assert outline.area == pytest.approx(cross(6).sum(), rel=0.12)


def test_an_outline_stays_where_the_photo_shows_no_border():
    given = Outline.from_mask(cross(10))
    outline = matted(Retina(np.full((120, 160, 3), 90, np.uint8)), given)
    assert outline.area == pytest.approx(given.area, rel=0.05)
    assert outline.box == pytest.approx(given.box, abs=0.6)


def test_an_outline_at_the_photos_edge_stays_on_the_photo():
    mask = cross(6)[:, 70:]
    left, _, width, _ = matted(blurred(mask), Outline.from_mask(mask)).box
    assert 0 <= left < 0.5 and width == pytest.approx(35, abs=1)


def test_a_speck_is_kept():
    speck = Outline.of([(5, 5), (5.2, 5), (5.2, 5.2)])
    assert matted(blurred(cross(6)), speck).parts
