"""The object in a box that the user drew round it."""

from collections.abc import Sequence

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Image
from cresceptron.geometry import Box, Outline, scaling, transform
from cresceptron.network.retina import Retina

PROPOSAL_SIZE = 160
"""A box's longer side, in the pixels that a proposal is cut out of. Chosen: fine enough to edit."""

LESSON_SIZES = 72, 144
"""The same for a lesson, and for a second try. Chosen: a little finer than the fovea, and twice that.

GrabCut pays for the length of a border, so on few pixels it drops thin parts and faint ones.
"""


Clicks = Sequence[tuple[float, float, bool]]
"""Each is x, y, and whether that point belongs to the object."""


def propose_outline(image: Image, box: Box, clicks: Clicks = ()) -> Outline:
    """What GrabCut tells from the box's surroundings or, if it tells nothing, the box itself."""
    left, top, width, height = box
    corners = np.array([(left, top), (left + width, top), (left + width, top + height), (left, top + height)])
    mask, to_photo, _ = _cut_out(Retina(image), corners, PROPOSAL_SIZE, clicks)
    if mask.mean() < 1 / 20:
        return Outline.of(corners)
    found = Outline.from_mask(mask, tolerance=1.2)
    holes = tuple(hole for hole in found.holes if Outline((hole,)).area > mask.sum() / 50)
    return Outline(found.parts, holes).transformed(to_photo)


def object_within(retina: Retina, outline: Outline) -> Outline:
    """The outline itself, unless it is a rectangle: the corners of a box are seldom the object."""
    if not is_rectangle(outline):
        return outline
    for size in LESSON_SIZES:
        mask, to_photo, emptiness = _cut_out(retina, outline.parts[0], size)
        rows, columns = mask.shape
        if not mask.any():
            continue
        mask = _without_bites(mask, retina.view(to_photo @ scaling(1, -2, -2), columns + 4, rows + 4))
        found = Outline(Outline.from_mask(mask, tolerance=0.6).parts)
        spans = np.divide(found.box[2:], (columns, rows))
        # An object fills a tight box from side to side. What it leaves of a loose one is ground.
        if found.area > mask.size / 8 and (spans.min() > 0.8 or emptiness > 0.85):
            return found.transformed(to_photo)
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    rounded = (1 + np.sign(circle) * np.abs(circle) ** 0.75) / 2  # A superellipse in the unit square.
    return Outline((rounded * (columns, rows),)).transformed(to_photo)


def _without_bites(mask: Array, picture: Image) -> Array:
    """Its convex hull, if that adds little and also runs along edges.

    A shaded side is often taken for ground. The picture has 2 more pixels on every side.
    """
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((5, 5))).max(2)[2:-2, 2:-2]
    own, hull = mask.astype(np.uint8), np.zeros(mask.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(np.argwhere(mask)[:, ::-1].astype(np.int32)), (1,))
    rims = [each > cv2.erode(each, np.ones((3, 3)), borderValue=(0,)) for each in (own, hull)]
    bites, bridges = rims[0] & ~rims[1], rims[1] & ~rims[0]
    bitten = own.sum() > 0.75 * hull.sum() and bites.any() and bridges.any()
    return hull > 0 if bitten and edges[bridges].mean() > 0.7 * edges[bites].mean() else mask


def is_rectangle(outline: Outline) -> bool:
    if len(outline.rings) != 1 or len(outline.parts[0]) != 4:
        return False
    sides = np.roll(outline.parts[0], -1, axis=0) - outline.parts[0]
    sides /= np.linalg.norm(sides, axis=1, keepdims=True) + 1e-9
    return bool(np.abs((sides * np.roll(sides, 1, axis=0)).sum(1)).max() < 0.01)


def _cut_out(retina: Retina, corners: Array, size: int, clicks: Clicks = ()) -> tuple[Array, Affine, float]:
    """GrabCut (Rother et al. 2004) in the rectangle with these (4, 2) corners.

    Returns the largest region as a mask of the rectangle, the map from that mask to the photo, and
    how like the surroundings the rest of the rectangle is in color, from 0 to 1.
    """
    sides = np.column_stack([corners[1] - corners[0], corners[3] - corners[0]])
    lengths = np.linalg.norm(sides, axis=0)
    across, down = np.maximum(np.round(size * lengths / max(lengths.max(), 1)), 2).astype(int).tolist()
    to_photo = np.vstack([np.column_stack([sides / (across, down), corners[0]]), (0, 0, 1)])
    margin = size // 6
    picture = retina.view(to_photo @ scaling(1, -margin, -margin), across + 2 * margin, down + 2 * margin)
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
    for x, y, belongs in clicks:
        place = transform(np.linalg.inv(to_photo), np.array([x, y])).astype(int) + margin
        if not belongs and (place >= 0).all() and (place < marks.shape[::-1]).all():
            like = np.abs(picture - picture[place[1], place[0]].astype(int)).max(2) < 20
            marks[like & (marks == cv2.GC_PR_FGD)] = cv2.GC_PR_BGD
        cv2.circle(marks, place.tolist(), size // 32, (cv2.GC_FGD if belongs else cv2.GC_BGD,), cv2.FILLED)
    marks[margin + down // 2, margin + across // 2] |= not (marks & 1).any()  # GrabCut needs some of each.
    cv2.grabCut(picture, marks, (0, 0, 1, 1), models[0], models[1], 3, cv2.GC_INIT_WITH_MASK)
    _, regions, sizes, _ = cv2.connectedComponentsWithStats(marks[inner] & 1)
    areas = sizes[1:, cv2.CC_STAT_AREA]
    mask = regions == 1 + (areas.argmax() if len(areas) else 0)
    rest = np.bincount(bins[inner][~mask], minlength=4096)
    return mask, to_photo, float(np.sqrt(outside * rest / max(rest.sum(), 1)).sum())
