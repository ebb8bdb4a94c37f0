import cv2
import numpy as np
import pytest

from cresceptron.geometry import Outline
from cresceptron.vision.correlation import correlate, template_spectra, tile_spectra
from cresceptron.vision.proposal import propose_outline
from cresceptron.vision.pyramid import STEP, TILE
from scenes import clutter, paste, toy


def test_correlating_spectra_equals_sliding_the_templates():
    random = np.random.default_rng(0)
    templates, tiles = random.random((3, 4, 8, 8), np.float32), random.random((2, 4, TILE, TILE), np.float32)
    scores = correlate(template_spectra(templates), tile_spectra(tiles))
    assert scores.shape == (STEP, STEP, 3, 2)
    for x, y, template, tile in np.ndindex(scores.shape):
        expected = (templates[template] * tiles[tile, :, y : y + 8, x : x + 8]).sum()
        assert scores[x, y, template, tile] == pytest.approx(expected, rel=1e-4)


def test_a_box_round_an_object_proposes_its_outline():
    photo, outline = paste(cv2.blur(clutter(0), (15, 15)), toy(1), 160, 120)
    left, top, width, height = outline.box
    proposed = propose_outline(photo, (left - 8, top - 8, width + 16, height + 16)).mask(240, 320)
    assert (proposed ^ outline.mask(240, 320)).sum() < 0.15 * outline.area


def test_a_box_round_nothing_proposes_the_box():
    proposed = propose_outline(np.full((99, 99, 3), 90, np.uint8), (20, 30, 40, 50))
    assert isinstance(proposed, Outline) and proposed.box == (20, 30, 40, 50)
