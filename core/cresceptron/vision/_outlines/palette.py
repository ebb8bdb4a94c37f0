"""Which colors belong to each kind of object, and not to its ground or to the rest of a photo."""

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import float32, kernel
from cresceptron._support.memo import remembered
from cresceptron.geometry import scaling
from cresceptron.network.edges import opponent, smooth
from cresceptron.network.growth import depth_inside
from cresceptron.network.planes import Imprint
from cresceptron.vision._outlines.appearance import HUES, color_bin
from cresceptron.vision.reference import kinds_of

SHADES = 24
BINS = SHADES * HUES * HUES

_LIGHTINGS = (1, 1, 3), (1, 0.75, 1), (1, 1.3, 1), (0.7, 1, 0.5), (1.6, 1, 1), (2.6, 1, 0.5)
"""A contrast with the ground, a gain, and a weight. Chosen: other members of a kind differ about so much."""


@kernel
def binned(picture: Image) -> tuple[Array, Array]:
    """(rows, columns): each pixel's bin. Also (BINS,): each bin's share of the picture."""
    bins, counts = np.empty(picture.shape[:2], np.int32), np.zeros(BINS, np.float32)
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            light, red, yellow = opponent(
                float32(picture[y, x, 0]), float32(picture[y, x, 1]), float32(picture[y, x, 2])
            )
            shade, row, column = color_bin(light, red, yellow)
            bins[y, x] = (int(shade * SHADES) * HUES + row) * HUES + column
            counts[bins[y, x]] += 1 / bins.size
    return bins, counts


def _softened(counts: Array, gray: bool) -> Array:
    """A histogram with some of each bin spread to its neighbors. For a gray photo, every hue is the same."""
    cube = counts.reshape(SHADES, HUES, HUES).copy()
    smooth(cube, 1)
    shades = cube.reshape(SHADES, -1)
    if gray:
        shades[:] = shades.mean(1, keepdims=True)
    return cv2.blur(shades, (1, 3)).ravel()


@remembered
def palette_of(imprint: Imprint) -> Array:
    """(2, BINS): the histograms of an example, under several lights, and of the ground round it."""
    picture, margin = imprint.picture[::2, ::2].astype(np.float32), imprint.margin
    depth = depth_inside(imprint.outline.transformed(scaling(1, margin + 0.5, margin + 0.5)), len(picture), 2)
    own, ground = picture[depth >= min(1.0, depth.max())], picture[depth <= max(-2.5, depth.min())]
    middle = np.median(ground, 0)

    def counted(colors: Array) -> Array:
        return binned(colors.clip(0, 255).astype(np.uint8)[None])[1]

    lit = sum(weight * counted(gain * (middle + k * (own - middle))) for k, gain, weight in _LIGHTINGS)
    return np.array([lit / np.sum(lit), counted(ground)], np.float32)


@remembered
def _palettes(state: State, gray: bool) -> Array:
    """(2, kinds, BINS)."""
    own = np.array([palette_of(exemplar.imprint) for exemplar in state.network.exemplars])
    means = [own[members].mean(0) for members in state.members.values()]
    return np.array([[_softened(mean[side], gray) for mean in means] for side in range(2)])


def colors_of(state: State, exemplar: int, gray: bool) -> Array:
    """(BINS,): the histogram of the colors of an exemplar's kind, for a photo that is `gray` or is not."""
    return np.asarray(_palettes(state, gray)[0, kinds_of(state).of[exemplar]])


def odds_of(state: State, counts: Array, gray: bool) -> tuple[Array, Array]:
    """(kinds, BINS): from 0 to 1, how much a color speaks for a kind in a photo that has these `counts`.

    Also (kinds,): the share of each kind's colors that the photo shows.
    """
    (own, ground), photo = _palettes(state, gray), _softened(counts, gray)
    return own / (own + (0.6 * photo + 5e-5) + 0.6 * ground), np.minimum(own, 30 * photo).sum(1)
