"""An outline's last pixel: it is moved to where the photo is part the object's color, part the ground's.

A blurred pixel is unlike the ground, so a mask or a histogram of colors takes all of the blur for the
object. That makes a thin part half again as wide. The mixture is that of Chuang et al. (2001), with one
local color for each side.
"""

from typing import cast

import cv2
import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.geometry import Outline, scaling
from cresceptron.network.growth import depth_in
from cresceptron.network.retina import Retina
from cresceptron.vision.refining import covered, outlined, view_of

BLUR = 2.5
"""The photo's pixels within which the two sides' colors are taken. Chosen: the border moves no further."""

SHARE = 0.58
"""A pixel is the object's from this share of its color up. Chosen: people draw a little inside the blur."""

PULL, FAINT = 7.0, 40.0
"""How hard the colors pull against the outline, and the difference of colors that halves it. Chosen."""


def matted(retina: Retina, outline: Outline) -> Outline:
    frame, shape = view_of(retina, np.concatenate(outline.parts))
    picture = retina.view(scaling(frame[2], *frame[:2]), *shape[::-1]).astype(np.float32)
    blur = max(BLUR / frame[2], 1.5)
    depth = depth_in(covered(frame, shape, outline.parts, outline.holes) > 0.5) / np.float32(blur)

    def local_color(side: Array) -> Array:
        weights = side.clip(0, 1)[..., None] ** 2
        sums = cv2.GaussianBlur(np.dstack([picture * weights, weights]), (0, 0), blur)
        return cast(Array, sums[..., :3] / (sums[..., 3:] + 1e-9))

    ground = local_color(-depth)
    step = local_color(depth) - ground
    surplus = ((picture - ground - SHARE * step) * step).sum(2) / ((step**2).sum(2) + FAINT**2)
    odds = cv2.GaussianBlur(depth + PULL * surplus.clip(-0.5, 0.5), (3, 3), 0)
    return outlined(odds, frame, outline, outline.area)
