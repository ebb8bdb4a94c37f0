"""From each pixel's difference from the backdrop to the object's mask. Both are (rows, columns) bytes."""

import cv2
import numpy as np

from cresceptron._support.arrays import Array

_SPECK = 0.05
"""Chosen: a separate blob under this share of the largest one's area is dust."""

_CRACK = 0.02
"""Chosen: a gap in the mask that is narrower than this share of the object's size is closed."""

_SEE_THROUGH = 0.004
"""Chosen: a hole that the backdrop shows through has at least this share of the object's area."""

_SHARP = 6
"""Chosen: within three pixels of it, the object stands out by this many times the noise."""


def difference(picture: Array, backdrop: Array) -> Array:
    """The largest difference among the three channels."""
    red, green, blue = cv2.split(cv2.absdiff(picture, backdrop))
    return cv2.max(cv2.max(red, green), blue)


def ramp(differences: Array, faintest: float, width: float) -> Array:
    """Bytes that rise from 0 at `faintest` to 255 at `width` more. A soft edge moves its moments smoothly."""
    gain = 255 / width
    return cv2.addWeighted(differences, gain, differences, 0, -gain * faintest)


def without_specks(mask: Array) -> Array:
    """Dust far from the object would move its centroid and swell its radius."""
    blobs, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if len(blobs) > 1:
        areas = [cv2.contourArea(blob) for blob in blobs]
        least = _SPECK * max(areas)
        cv2.drawContours(mask, [b for b, area in zip(blobs, areas) if area <= least], -1, (0,), cv2.FILLED)
    return mask


def mended(mask: Array, differences: Array, noise: float) -> Array:
    """The mask without the cracks and holes where the object's paint happens to be like the backdrop.

    A hole stays, as in a mug's handle, if it is large, differs from the backdrop by no more than `noise`,
    and has a sharp rim. Paint fades into the backdrop's color instead.
    """
    size = 2 * max(round(_CRACK * max(cv2.boundingRect(mask)[2:]) / 2), 1) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))
    closed = cv2.morphologyEx((mask > 0).view(np.uint8), cv2.MORPH_CLOSE, disc, borderValue=(0,))
    blobs, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    solid = cv2.drawContours(closed.copy(), blobs, -1, (1,), cv2.FILLED)
    count, holes, stats, _ = cv2.connectedComponentsWithStats(solid - closed, connectivity=4)
    least = _SEE_THROUGH * np.count_nonzero(solid)
    for hole in (hole for hole in range(1, count) if stats[hole, cv2.CC_STAT_AREA] >= least):
        inside = holes == hole
        rim = cv2.dilate(inside.view(np.uint8), np.ones((7, 7), np.uint8)).view(bool) & ~inside
        if np.quantile(differences[inside], 0.7) <= noise and np.median(differences[rim]) > _SHARP * noise:
            solid[inside] = 0
    return without_specks(cv2.max(mask, cv2.erode(solid * np.uint8(255), np.ones((3, 3), np.uint8))))
