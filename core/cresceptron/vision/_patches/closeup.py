"""A close-up: one object, upright and at a set size, as DINOv2's middle layers see it.

The last layer says what sort of thing a patch is part of. These still tell one face or toy from the next.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron.geometry import Outline, scaling
from cresceptron.network.retina import Retina
from cresceptron.pretrained._dino import cover_of, middle_vectors

SIDE, AREA = 16, 90
"""The patches across a close-up, and those that the object fills unless it is too long.

Chosen: coarser ones mistake more toys.
"""

HAIR = 0.25
"""A face's outline grows by this share. Chosen: more takes in the room, and less loses a few people."""


class CloseUp(NamedTuple):
    vectors: Array
    """(n, LENGTH): of the patches that the object touches, row by row."""
    cover: Array
    """(SIDE, SIDE): how much of each patch it holds."""


def with_hair(outline: Outline, face: float) -> Outline:
    """The outline, grown to the head if it is a face's."""
    x, y = outline.center
    return outline.transformed(scaling(1 + HAIR * (face > 0.5), x, y) @ scaling(1, -x, -y))


def frame_of(outline: Outline, gaze: Affine) -> Affine:
    """From a close-up's patches to the photo. Of the gaze, only its turn and its mirroring count."""
    left, _, right = np.linalg.svd(gaze[:2, :2])
    turn = np.eye(3)
    turn[:2, :2] = left @ right
    upright = outline.transformed(turn.T)
    pixel = max(upright.size / SIDE, math.sqrt(upright.area / AREA), 0.1)
    return np.asarray(turn @ scaling(pixel, *upright.center) @ scaling(1, -SIDE / 2, -SIDE / 2))


def close_up(retina: Retina, outline: Outline, gaze: Affine) -> CloseUp:
    """The model is shown only the object and a rim of one patch, which takes half of the time."""
    frame = frame_of(outline, gaze)
    cover = cover_of(outline, frame, SIDE)
    cover[SIDE // 2, SIDE // 2] += not cover.any()  # A hairline covers nothing.
    shown = cv2.dilate(cover, np.ones((3, 3))) > 0.3 * cover.max()
    cover *= shown
    return CloseUp(middle_vectors(retina, frame, shown)[cover[shown] > 0].astype(np.float16), cover)
