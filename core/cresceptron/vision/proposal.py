"""A first outline for an object that the user has only boxed."""

import cv2
import numpy as np

from cresceptron._support.arrays import Image
from cresceptron.geometry import Box, Outline, scaling
from cresceptron.network.retina import Retina

WORKING_SIZE = 160
"""The box's longer side is scaled to this many pixels."""


def propose_outline(image: Image, box: Box) -> Outline:
    """What GrabCut tells from the box's surroundings or, if it tells nothing, the box itself."""
    left, top, width, height = box
    pixel = max(width, height, 1) / WORKING_SIZE
    margin, across, down = WORKING_SIZE // 6, max(round(width / pixel), 2), max(round(height / pixel), 2)
    to_photo = scaling(pixel, left - margin * pixel, top - margin * pixel)
    picture = Retina(image).view(to_photo, across + 2 * margin, down + 2 * margin)
    marks, models = np.zeros(picture.shape[:2], np.uint8), np.zeros((2, 1, 65))
    cv2.setRNGSeed(0)
    inner = np.s_[margin:-margin, margin:-margin]
    marks[inner] = cv2.GC_PR_FGD
    # Colors that are commoner round the box than in it start as ground, or a rim of it would stay.
    bins = (picture // 16).astype(int) @ (256, 16, 1)
    outside, inside = (
        np.bincount(b, minlength=4096) / b.size for b in (bins[marks == 0], bins[inner].ravel())
    )
    usual = (outside > inside)[bins[inner]]
    if not usual.all():
        marks[inner][usual] = cv2.GC_PR_BGD
    cv2.grabCut(picture, marks, (0, 0, 1, 1), models[0], models[1], 3, cv2.GC_INIT_WITH_MASK)
    _, regions, sizes, _ = cv2.connectedComponentsWithStats(marks & 1)
    areas = sizes[1:, cv2.CC_STAT_AREA]
    if areas.max(initial=0) < across * down / 20:
        return Outline.of(
            [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
        )
    found = Outline.from_mask(regions == 1 + areas.argmax(), tolerance=1.2)
    holes = tuple(hole for hole in found.holes if Outline((hole,)).area > areas.max() / 50)
    return Outline(found.parts, holes).transformed(to_photo)
