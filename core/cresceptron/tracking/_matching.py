"""Pairing a search's detections with the tracks: the strong ones first, then the weak (Zhang et al. 2022)."""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np

from cresceptron._results.detection import Detection
from cresceptron.geometry import box_iou, box_overlap
from cresceptron.tracking._track import Track

SAME = 0.6
"""Chosen: two boxes with this IoU hold one object."""

_NEAR = 0.25
"""Chosen: a detection with this IoU may be a track's object, if it has the same label."""

_INSIDE = 0.7
"""Chosen: and so may one that shares this much of the smaller box, as a part that the frame cuts off does."""

_STRAYING = 0.3
"""Chosen: a hidden object is within its own size of where it is expected, and this share of the way there."""


def paired(
    tracks: Sequence[Track],
    strong: Sequence[Detection],
    weak: Sequence[Detection],
    seconds: float,
    crowded: Collection[str],
) -> dict[Track, Detection]:
    """`crowded` has the labels of which several objects have been in view at once."""
    boxes = {track: track.box(seconds) for track in tracks}
    pairs: dict[Track, Detection] = {}

    def overlap(track: Track, found: Detection) -> float:
        own, seen = boxes[track], found.outline.box
        iou = box_iou(own, seen)
        inside = box_overlap(own, seen) / max(min(own[2] * own[3], seen[2] * seen[3]), 1e-9)
        if found.label == track.label:
            return iou + 0.1 if iou > _NEAR or inside > _INSIDE else 0
        return iou if iou > 2 * _NEAR or (inside > _INSIDE and track.is_at_edge(seconds)) else 0

    def nearness(track: Track, found: Detection) -> float:
        left, top, width, height = boxes[track]
        away = math.dist((left + width / 2, top + height / 2), found.outline.center)
        travelled = float(np.hypot(*track.velocity)) * (seconds - track.seen)
        reach = max(width, height) + _STRAYING * travelled
        alone = track.label not in crowded and track.number and not track.walked_out
        fits = not track.visible and away < reach
        strayed = alone and (not track.visible or track.shaky or track.missed or away < 2 * reach)
        return reach / (reach + away) if found.label == track.label and (fits or strayed) else 0

    for detections, score in ((strong, overlap), (weak, overlap), (strong, nearness)):
        free = [track for track in tracks if track not in pairs and (track.visible or detections is strong)]
        pairs |= _assigned(free, [found for found in detections if found not in pairs.values()], score)
    return pairs


def _assigned(
    tracks: Sequence[Track], detections: Sequence[Detection], score: Callable[[Track, Detection], float]
) -> dict[Track, Detection]:
    """The pairs with the greatest total score, by the Hungarian method. A score of 0 is no pair."""
    from scipy.optimize import linear_sum_assignment  # It takes 0.2 s, which a photo should not pay.

    scores = np.array([[score(track, found) for found in detections] for track in tracks], ndmin=2)
    best = zip(*linear_sum_assignment(scores, maximize=True))
    return {tracks[row]: detections[column] for row, column in best if scores[row, column] > 0}
