"""A source of windows: the regions of the photo where a kind's patch planes respond."""

from collections.abc import Iterator

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron._support.progress import Progress
from cresceptron.geometry import Outline, scaling, transform
from cresceptron.vision._outlines.blobs import blobs
from cresceptron.vision._patches.responses import Maps, maps_of
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.regions import suggested
from cresceptron.vision.search import Search, Suggestion

KINDS, FAINT = 5, 0.3
"""The most kinds whose regions are traced in one photo, and the least vote at their peak. Chosen."""

ZOOM = 4
"""Regions are traced on this many pixels to a patch."""


def shown_kinds(maps: Maps) -> list[int]:
    """Those that the photo may hold, the likeliest first."""
    order = np.argsort(-maps.peaks.sum(0), kind="stable")[:KINDS]
    return [kind for kind in order.tolist() if maps.peaks[1, kind] > FAINT]


def suggestions(search: Search, progress: Progress) -> Iterator[Suggestion]:
    """Regions worth a look, the most like a kind first."""
    found, area = [], search.area(search.reach)
    for maps in maps_of(search.state, search.retina, progress):
        to_photo, pixel = maps.grid.to_photo @ scaling(1 / ZOOM), maps.grid.pixel / ZOOM
        for kind in shown_kinds(maps):
            members = np.flatnonzero(kinds_of(search.state).of == kind)
            votes = cv2.resize(np.ascontiguousarray(maps.votes[..., kind]), None, fx=ZOOM, fy=ZOOM)
            for ring in blobs(votes, search.floor[members].min() / pixel, search.largest / pixel):
                border = transform(to_photo, ring)
                if (border.min(0) < area[2:]).all() and (border.max(0) > area[:2]).all():
                    found.append((_mean_within(votes, ring), members, border))
    found.sort(key=lambda each: -each[0])
    return (
        suggested(search, members, border[None])[0]._replace(promise=vote) for vote, members, border in found
    )


def _mean_within(votes: Array, ring: Points) -> float:
    left, top = np.maximum(ring.min(0), 0).astype(int).tolist()
    near = votes[top : int(ring[:, 1].max()) + 1, left : int(ring[:, 0].max()) + 1]
    mask = Outline((ring - (left, top),)).mask(*near.shape)
    return max(float(near[mask].sum() / max(mask.sum(), 1)), 1e-3)
