"""Spots that are far smaller than a class's usual objects. They are sought once a done photo counts some.

A spot is a peak of the smaller curvature of the picture (Lindeberg 1998), which a rim or a ridge lacks.
"""

import cv2
import numpy as np
import scipy  # It loads `ndimage` on first use, which spares every start that time.

from cresceptron._knowledge.studies import Studies
from cresceptron._results.counting import Counting
from cresceptron._support.arrays import Array, Image, Points
from cresceptron._support.memo import remembered
from cresceptron.geometry import Outline

TINY = 0.3
"""An object that is whole, and under this share of its class's usual size across, is a speck. Chosen."""

FAINT, LEVEL = 0.03, 0.33
"""A spot's least curvature, if a usual object has a contrast of 1, and the share of its height at its rim.

Chosen: fainter ones are mostly noise.
"""

MOST = 8
"""In one photo, for a class. Chosen: each takes a look, and the faintest are seldom objects."""


@remembered
def speck_share(studies: Studies, label: str) -> float:
    """The usual size of a class's specks as a share of that of all its objects, or 0 if it has none."""
    shares: list[float] = []
    for sheet in (study.sheet for study in studies):
        if own := [each for each in sheet.findings(()) if each.label == label]:
            usual = max(float(np.median([each.outline.size for each in own])), 1)
            shares += (each.outline.size / usual for each in Counting(edge="inside").counted(own, sheet))
    return float(np.median([share for share in shares if share < TINY] or 0))


def specks(picture: Image, figure: Array, free: Array, size: float) -> list[Points]:
    """Rings round spots of about this size, in the `free` pixels, that tend to the color of the `figure`."""
    if not (figure.any() and free.any()):
        return []
    ground = np.median(picture[free], 0)
    step, blur = picture[figure].mean(0) - ground, max(size / 4, 1.2)
    shade = ((picture - ground) @ (step / (step @ step + 1))).astype(np.float32)
    xx, yy, xy = (scipy.ndimage.gaussian_filter(shade, blur, order) for order in ((0, 2), (2, 0), (1, 1)))
    curvature = -(blur**2) * ((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy))
    peaks = np.argwhere((curvature >= cv2.dilate(curvature, np.ones((5, 5)))) & (curvature > FAINT) & free)
    disk = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(4 * blur) + 1,) * 2)
    heights = cv2.morphologyEx(cv2.GaussianBlur(shade, (0, 0), blur / 2), cv2.MORPH_TOPHAT, disk) * free
    rings = list[Points]()
    for y, x in peaks[np.argsort(-curvature[*peaks.T], kind="stable")[:MOST]]:
        pieces = cv2.connectedComponents((heights > LEVEL * heights[y, x]).view(np.uint8), connectivity=4)[1]
        if pieces[y, x]:
            rings += Outline.from_mask(pieces == pieces[y, x]).parts
    return rings
