"""DINOv2's patch vectors (Oquab et al. 2024; Darcet et al. 2024), for a photo of any size."""

import math
from itertools import pairwise, product

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron._support.progress import Progress, silent
from cresceptron.geometry import Outline, scaling
from cresceptron.network.retina import Retina
from cresceptron.pretrained._store import runtime

PATCH, LENGTH = 14, 384
"""The pixels across one of the model's patches, and the numbers in its vector."""

TILE, RIM = 34, 2
"""The most patches across one pass, and those beyond it that it also sees. Its cost is quadratic."""

MIDDLE = 5, 8
"""Of the twelve layers, those that best tell look-alikes apart. Chosen: the first adds color and grain."""


def patch_vectors(
    retina: Retina, to_photo: Affine, rows: int, columns: int, progress: Progress = silent
) -> Array:
    """(rows, columns, LENGTH), for a grid of unit squares that `to_photo` lays on the photo."""
    vectors = np.empty((rows, columns, LENGTH), np.float32)
    cuts = (np.linspace(0, n, math.ceil(n / TILE) + 1).astype(int).tolist() for n in (rows, columns))
    tiles = list(product(*map(pairwise, cuts)))
    for done, ((top, bottom), (left, right)) in enumerate(tiles):
        progress(done, len(tiles), "Reading the photo's patches")
        x, y = max(left - RIM, 0), max(top - RIM, 0)
        across, down = min(right + RIM, columns) - x, min(bottom + RIM, rows) - y
        picture = retina.view(to_photo @ scaling(1 / PATCH, x, y), PATCH * across, PATCH * down)
        seen = runtime().patch_vectors(picture[None])[0]
        vectors[top:bottom, left:right] = seen[top - y : bottom - y, left - x : right - x]
    return vectors


def middle_vectors(retina: Retina, to_photo: Affine, shown: Array) -> Array:
    """(n, LENGTH), for the n squares of such a grid that are `shown`. The model sees no others."""
    rows, columns = shown.shape
    picture = retina.view(to_photo @ scaling(1 / PATCH), PATCH * columns, PATCH * rows)
    return np.asarray(runtime().middle_vectors(picture, shown, MIDDLE))


def cover_of(outline: Outline, to_photo: Affine, side: int) -> Array:
    """(side, side): how much of each square of such a grid an outline holds."""
    mask = outline.transformed(scaling(8) @ np.linalg.inv(to_photo)).mask(8 * side, 8 * side)
    return cv2.resize(mask.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)


def grid_over(retina: Retina, across: int) -> tuple[Affine, int, int]:
    """The map, rows and columns of a grid that covers a photo with so many patches along its longer side."""
    side = max(retina.height, retina.width)
    rows, columns = (max(round(n * across / side), 1) for n in (retina.height, retina.width))
    return np.diag([retina.width / columns, retina.height / rows, 1]), rows, columns
