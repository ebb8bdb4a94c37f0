"""Which colors belong to each kind of object, and not to its ground or to the rest of a photo."""

import math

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
from cresceptron.network.retina import Retina
from cresceptron.vision._outlines.appearance import HUES, color_bin
from cresceptron.vision._outlines.patch import SIDE, Patch
from cresceptron.vision.reference import kinds_of

SHADES = 24
BINS = SHADES * HUES * HUES

_ACROSS = 128
"""The pixels across the picture that a photo's colors are counted on."""

_LIGHTINGS = (1, 1, 3), (1, 0.75, 1), (1, 1.3, 1), (0.7, 1, 0.5), (1.6, 1, 1), (2.6, 1, 0.5)
"""A contrast with the ground, a gain, and a weight. Chosen: other members of a kind differ about so much."""


@kernel
def _bin(light: float, red: float, yellow: float) -> int:
    shade, row, column = color_bin(light, red, yellow)
    return (int(shade * SHADES) * HUES + row) * HUES + column


@kernel
def binned(picture: Image) -> tuple[Array, Array]:
    """(rows, columns): each pixel's bin. Also (BINS,): each bin's share of the picture."""
    bins, counts = np.empty(picture.shape[:2], np.int32), np.zeros(BINS, np.float32)
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            light, red, yellow = opponent(
                float32(picture[y, x, 0]), float32(picture[y, x, 1]), float32(picture[y, x, 2])
            )
            bins[y, x] = _bin(light, red, yellow)
            counts[bins[y, x]] += 1 / bins.size
    return bins, counts


def softened(counts: Array, gray: bool) -> Array:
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
def palettes(state: State, gray: bool) -> Array:
    """(kinds, 2, BINS): as `palette_of` has them, for a photo that is `gray` or is not."""
    own = np.array([palette_of(exemplar.imprint) for exemplar in state.network.exemplars])
    means = [own[members].mean(0) for members in state.members.values()]
    return np.array([[softened(mean[side], gray) for side in range(2)] for mean in means])


def colors_of(state: State, exemplar: int, gray: bool) -> Array:
    """The `palettes` of one exemplar's kind."""
    return np.asarray(palettes(state, gray)[kinds_of(state).of[exemplar]])


@remembered
def photo_colors(retina: Retina) -> Array:
    """(BINS,): each color's share of the photo."""
    pixel = max(retina.width / _ACROSS, retina.height / _ACROSS, 1)
    picture = retina.view(
        scaling(pixel), *(math.ceil(side / pixel) for side in (retina.width, retina.height))
    )
    return softened(binned(picture)[1], retina.gray)


@kernel
def odds_of(palette: Array, photo: Array) -> Array:
    """(BINS,): from 0 to 1, how much a color speaks for a kind, in a photo that has this histogram."""
    odds = np.empty(BINS, np.float32)
    for k in range(BINS):
        odds[k] = palette[0, k] / (palette[0, k] + float32(0.6) * (photo[k] + palette[1, k]) + float32(5e-5))
    return odds


@kernel
def telling_colors(patch: Patch, palette: Array, photo: Array, share: float) -> tuple[float, float, float]:
    """For an object that covers this `share` of the photo: its mean odds, how far they beat those just
    outside it, and the logarithm of its part of all the telling color in the photo."""
    odds, sums, everywhere = odds_of(palette, photo), np.full((2, 3), 1e-9), float32(1e-9)
    for k in range(BINS):
        everywhere += odds[k] * odds[k] * photo[k]
    for y in range(SIDE):
        for x in range(y % 2, SIDE, 2):
            zone = 0 if patch.mask[y, x] else 1
            weight = patch.weights[zone, y, x]
            if weight > 0:
                own = odds[_bin(patch.colors[0, y, x], patch.colors[1, y, x], patch.colors[2, y, x])]
                sums[zone, 0], sums[zone, 1] = sums[zone, 0] + weight, sums[zone, 1] + weight * own
                sums[zone, 2] += weight * own * own
    inside, outside = sums[0, 1] / (sums[0, 0] + 1e-6), sums[1, 1] / (sums[1, 0] + 1e-6)
    part = sums[0, 2] / (sums[0, 0] + 1e-6) * share / everywhere
    return inside, (inside - outside) / (inside + outside + 0.02), math.log(part + 1e-3)
