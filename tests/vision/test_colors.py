"""The evidence that says how colors lie in an outline, and in the photo round it."""

import numpy as np
import pytest

from cresceptron import Project, Retina
from cresceptron.vision._outlines.appearance import ASPECTS, describe, likenesses
from cresceptron.vision._outlines.contour import resampled
from cresceptron.vision._outlines.palette import colors_of, photo_colors, telling_colors
from cresceptron.vision._outlines.patch import patch_of

RED, WHITE, GRAY = (200, 30, 30), (240, 240, 240), (90, 90, 90)
RING = resampled(np.array([(32, 32), (96, 32), (96, 96), (32, 96.0)]))


def flag(stripe, upright=True):
    """Half red and half white, whatever the stripes' width."""
    picture = np.full((128, 128, 3), GRAY, np.uint8)
    picture[32:96, 32:96] = np.where(np.arange(64)[:, None] // stripe % 2, RED, WHITE)
    return picture if upright else picture.transpose(1, 0, 2).copy()


@pytest.mark.parametrize("aspect", ["color pairs", "mixture"])
def test_the_same_colors_differently_mixed_are_told_apart(aspect):
    taught, turned, halved = (
        describe(patch_of(Retina(picture).octaves, RING), True).vector
        for picture in (flag(8), flag(8, upright=False), flag(32))
    )
    alike, unlike = likenesses(taught, np.array([turned, halved]))
    assert min(alike[0], unlike[0]) > 0.9
    assert alike[ASPECTS.index(aspect)] > 0.99 > unlike[ASPECTS.index(aspect)]


def test_colors_tell_less_in_a_photo_that_is_full_of_them():
    project = Project()
    project.learn(flag(8), RING + np.array([0.1, 0]), "flag")
    figures = []
    for picture in flag(8), np.pad(flag(8)[32:96, 32:96], ((32, 32), (32, 32), (0, 0)), "wrap"):
        retina, palette = Retina(picture), colors_of(project.state, 0, False)
        figures.append(telling_colors(patch_of(retina.octaves, RING), palette, photo_colors(retina), 0.25))
    (colors, edge, share), (busy_colors, busy_edge, busy_share) = figures
    assert colors > busy_colors + 0.1
    assert edge > 0.7 and abs(busy_edge) < 0.2
    assert np.exp(share) > 0.7 and np.exp(busy_share) == pytest.approx(0.25, abs=0.08)
