"""Outlines by SAM 2 (Ravi et al. 2024), from boxes and clicks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from threading import Lock
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.special import softmax

from cresceptron._support.arrays import Array, Points
from cresceptron._support.memo import remembered
from cresceptron._support.progress import Progress, silent
from cresceptron.geometry import Box, Outline, ring_area, scaling
from cresceptron.network.retina import Retina
from cresceptron.pretrained._store import runtime

WIDE, CLOSE = 448, 224
"""The pixels across a view of many objects, and of one. The model's own 1,024 take several times as long.

A view is stretched to a square, as in the model's training. It pads any side that is no multiple of 224.
"""

FEWEST = 24
"""An object with fewer of a view's pixels across it gets a closer view. Its mask is 4 times coarser."""

CHOOSY = 25
"""The log of a mask's weight grows by this times its IoU with what was expected. Chosen: ties are blended."""

_BATCH = 8
_encoding = Lock()

Click = tuple[float, float, bool]
"""x, y, and whether that point belongs to the object."""


class Mask(NamedTuple):
    outline: Outline
    """On the photo. It has no parts if the model saw nothing there."""
    quality: float
    """The IoU that the model expects of it."""


class _View(NamedTuple):
    """A rectangle of the photo, and how many pixels the model gets along each side."""

    left: float
    top: float
    width: float
    height: float
    pixels: int

    @property
    def zoom(self) -> float:
        return self.pixels / max(self.width, self.height)


def _whole(retina: Retina) -> _View:
    return _View(0, 0, retina.width, retina.height, WIDE if max(retina.width, retina.height) > 192 else CLOSE)


def _around(retina: Retina, box: Box, least: float, stride: float, pixels: int) -> _View:
    """A square at least so large near the box's middle. It comes in steps, so that views are shared."""
    side = 2 ** (math.ceil(2 * math.log2(max(least, 32))) / 2)
    width, height = min(side, retina.width), min(side, retina.height)
    x, y = (round((box[n] + box[n + 2] / 2 - side / 2) / (stride * side)) * stride * side for n in (0, 1))
    left, top = min(max(x, 0), retina.width - width), min(max(y, 0), retina.height - height)
    return _View(left, top, width, height, pixels)


def _close(retina: Retina, box: Box) -> _View:
    return _around(retina, box, 2 * max(box[2:]), 1 / 8, CLOSE)


def _embedded(retina: Retina, view: _View) -> Any:
    with (
        _encoding
    ):  # A prompt waits for the thread that is preparing its photo, and does not repeat the work.
        return _encoded(retina, view)


@remembered
def _encoded(retina: Retina, view: _View) -> Any:
    side = view.pixels
    to_photo = np.array([(view.width / side, 0, view.left), (0, view.height / side, view.top), (0, 0, 1)])
    return runtime().embedding(retina.view(to_photo, side, side))


def prepare(retina: Retina) -> None:
    """Spend now the time that the first prompt on this photo would."""
    _embedded(retina, _whole(retina))


def _decoded(
    retina: Retina, view: _View, points: Array, roles: Array, several: bool
) -> list[tuple[Array, Array]]:
    """For each prompt, the logits of its masks and their qualities."""
    places = (points - view[:2]) / view[2:4]
    return list(zip(*runtime().masks(_embedded(retina, view), places, roles, several)))


def _masks(view: _View, logits: Array, qualities: Array) -> list[Mask]:
    return [Mask(_traced(each, view), quality) for each, quality in zip(logits, qualities.tolist())]


def _most_like(expected: Outline, view: _View, logits: Array, qualities: Array) -> Mask:
    """The masks' mean, in which those that are most like an outline outweigh the others."""
    to_logits = np.diag([logits.shape[2] / view.width, logits.shape[1] / view.height, 1])
    known = expected.transformed(to_logits @ scaling(1, -view.left, -view.top)).mask(*logits.shape[1:])
    ious = ((logits > 0) & known).sum((1, 2)) / (((logits > 0) | known).sum((1, 2)) + 1)
    weights = softmax(CHOOSY * ious).astype(np.float32)
    return Mask(_traced(np.tensordot(weights, logits, 1), view), float(weights @ qualities))


def _traced(logits: Array, view: _View) -> Outline:
    """The border of the positive logits, without specks and pinholes."""
    left, top, across, down = cv2.boundingRect((logits > 0).view(np.uint8))
    if not across:
        return Outline(())
    x, y, zoom = max(left - 1, 0), max(top - 1, 0), 4 if max(across, down) > 24 else 8
    fine = cv2.resize(logits[y : top + down + 1, x : left + across + 1], None, fx=zoom, fy=zoom)
    found = Outline.from_mask(fine > 0, tolerance=0.8)
    least = max(map(ring_area, found.parts), default=0) / 25
    kept = Outline(*(tuple(r for r in rings if ring_area(r) > least) for rings in (found.parts, found.holes)))
    wide, high = view.width / logits.shape[1], view.height / logits.shape[0]
    return kept.transformed(
        np.array([(wide / zoom, 0, view.left + x * wide), (0, high / zoom, view.top + y * high), (0, 0, 1)])
    )


def _corners(box: Box) -> Points:
    return np.array([box[:2], np.add(box[:2], box[2:])], float)


def _views(retina: Retina, boxes: Sequence[Box]) -> dict[_View, list[int]]:
    """Which boxes to outline in which view: the whole photo, or else a tile of it, or one object alone."""
    whole, tiles, views = _whole(retina), defaultdict(list), defaultdict(list)
    sizes = [max(box[2:]) for box in boxes]
    small = [size for size in sizes if size * whole.zoom < FEWEST and whole.zoom < 1]
    for number, (box, size) in enumerate(zip(boxes, sizes)):
        if size in small:
            side = max(float(np.median(small)) * WIDE / FEWEST / 2, 4 * size, WIDE / 2)
            tiles[_around(retina, box, side, 3 / 4, WIDE)].append(number)
        else:
            views[whole].append(number)
    for tile, numbers in tiles.items():
        for number in numbers:
            views[tile if len(numbers) > 3 else _close(retina, boxes[number])].append(number)
    return views


def _batched(
    retina: Retina, boxes: Sequence[Box], points: Array, roles: tuple[int, ...], progress: Progress
) -> list[tuple[_View, Array, Array]]:
    """For each prompt, its view, and the logits and qualities of three masks."""
    found: dict[int, tuple[_View, Array, Array]] = {}
    for view, numbers in _views(retina, boxes).items():
        for start in range(0, len(numbers), _BATCH):
            progress(len(found), len(boxes), "Outlining")
            batch = numbers[start : start + _BATCH]
            decoded = _decoded(retina, view, points[batch], np.tile(roles, (len(batch), 1)), True)
            found |= {number: (view, *each) for number, each in zip(batch, decoded)}
    return [found[number] for number in range(len(boxes))]


def in_boxes(
    retina: Retina, boxes: Sequence[Box], expected: Sequence[Outline], progress: Progress = silent
) -> list[Mask]:
    """The object in each box. The `expected` outline settles whether that is a part, a whole or a group."""
    decoded = _batched(retina, boxes, np.array(list(map(_corners, boxes))), (2, 3), progress)
    return [_most_like(outline, *each) for outline, each in zip(expected, decoded)]


def alone_in(retina: Retina, box: Box) -> Mask:
    """The object in one box, from a close view of it alone."""
    view = _close(retina, box)
    return _masks(view, *_decoded(retina, view, _corners(box)[None], np.array([(2, 3)]), False)[0])[0]


def at_points(retina: Retina, points: Points, size: float, progress: Progress = silent) -> list[list[Mask]]:
    """For each point, three things of about this size or more that it may lie on."""
    boxes = [(x - size / 2, y - size / 2, size, size) for x, y in points.tolist()]
    return [_masks(*each) for each in _batched(retina, boxes, points[:, None], (1,), progress)]


def prompted(retina: Retina, box: Box | None, clicks: Sequence[Click]) -> list[Mask]:
    """What a person may mean by a box, clicks or both, the likeliest first. Only a lone click has several."""
    points = np.array([*(_corners(box) if box else ()), *(click[:2] for click in clicks)])
    roles = np.array([*((2, 3) if box else ()), *(int(click[2]) for click in clicks)])

    def seen_in(view: _View) -> list[Mask]:
        masks = _masks(view, *_decoded(retina, view, points[None], roles[None], len(points) == 1)[0])
        # The backdrop is an easy mask, and never what is meant.
        most = 0.9 * view.width * view.height if len(points) == 1 else math.inf
        return sorted((m for m in masks if 0 < m.outline.area < most), key=lambda mask: -mask.quality)

    whole = _whole(retina)
    masks = seen_in(whole)
    extent = Outline((points, *(masks[0].outline.parts if masks else ())))
    if masks and extent.size * whole.zoom < 1.5 * FEWEST:
        return seen_in(_close(retina, extent.box)) or masks
    return masks
