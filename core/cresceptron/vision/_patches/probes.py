"""Where the patch planes vote for a kind, SAM 2 is asked what lies there."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron.geometry import Box, Outline, box_ious, transform
from cresceptron.pretrained import _sam
from cresceptron.pretrained._sam import Mask
from cresceptron.vision._patches import source
from cresceptron.vision._patches.responses import Maps, maps_of
from cresceptron.vision._patches.vectors import SPAN
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.search import Search

PEAKS, STRONG = 5, 0.5
"""The most peaks of the votes that are prompted, beyond one for each find, and the least vote. Chosen."""

POINTS, APART = 20, (2.5, 6.0)
"""A thorough search prompts so many more points. They are the first number of patches apart at least, and
the second where the votes are wide. Chosen for a search's time.
"""

REGIONS, NEW = 6, 0.75
"""It also prompts the boxes of so many regions, if no mask's box has this IoU with them. Chosen."""

QUALITY = 0.5, 0.8
"""The least quality of a mask, and of one from those further prompts. Chosen: poorer ones are ragged."""


class Probe(NamedTuple):
    mask: Mask
    kind: int
    """The one that has the most votes there."""


def at_peaks(search: Search, known: Sequence[Candidate], progress: Progress) -> list[Probe]:
    """At the strongest peaks of the votes that lie in no known candidate."""
    maps = maps_of(search.state, search.retina)[0]
    votes = _votes(search, maps)
    claimed = np.zeros(votes.shape, np.uint8)
    for each in known:
        ring = transform(np.linalg.inv(maps.grid.to_photo), each.ring)
        cv2.fillPoly(claimed, [np.round(8 * (ring - 0.5)).astype(np.int32)], (1,), shift=3)
    peaks = np.argwhere((votes >= cv2.dilate(votes, np.ones((3, 3)))) & (votes > STRONG) & (claimed == 0))
    peaks = peaks[np.argsort(-votes[*peaks.T], kind="stable")[: PEAKS + len(known) // 2]]
    return _at(search, maps, peaks, QUALITY[0], progress)


def all_over(search: Search, progress: Progress) -> list[Probe]:
    """At points spread over the strong votes, the best mask first. They part objects that overlap."""
    maps = maps_of(search.state, search.retina)[0]
    votes = _votes(search, maps)
    patches, chosen = np.argwhere(votes > 0.9 * STRONG), list[int]()
    strengths, distances = votes[*patches.T].clip(max=1), np.full(len(patches), APART[1])
    while len(chosen) < POINTS and (distances > APART[0]).any():
        chosen.append(int(((distances > APART[0]) * distances * strengths).argmax()))
        distances = np.minimum(distances, np.hypot(*(patches - patches[chosen[-1]]).T))
    return sorted(_at(search, maps, patches[chosen], QUALITY[1], progress), key=lambda p: -p.mask.quality)


def in_regions(search: Search, traced: Sequence[Box], progress: Progress) -> list[Probe]:
    """In the boxes of the votes' regions. A point gives only a part of an object that has several colors."""
    asked, regions, kinds = list(traced), list[Outline](), []
    for each in source.suggestions(search, progress):
        if len(regions) == REGIONS or each.promise < 0.8 * STRONG or each.border is None:
            break
        if box_ious([(region := Outline((each.border,))).box], asked).max(initial=0) < NEW:
            asked.append(region.box)
            regions.append(region)
            kinds.append(int(kinds_of(search.state).of[each.exemplar]))
    masks = _sam.in_boxes(search.retina, asked[len(traced) :], regions, progress)
    return [Probe(mask, kind) for mask, kind in zip(masks, kinds) if mask.quality > QUALITY[1]]


def _votes(search: Search, maps: Maps) -> Array:
    """(rows, columns): the greatest for any kind, or 0 outside of the area that is searched."""
    votes, area = maps.votes.max(2), search.area(0)
    middles = transform(maps.grid.to_photo, np.indices(votes.shape)[::-1].transpose(1, 2, 0) + 0.5)
    return np.asarray(votes * ((middles > area[:2]) & (middles < area[2:])).all(2))


def _at(search: Search, maps: Maps, patches: Array, quality: float, progress: Progress) -> list[Probe]:
    """`patches` are (n, 2) rows and columns."""
    points, kinds = transform(maps.grid.to_photo, patches[:, ::-1] + 0.5), maps.votes[*patches.T].argmax(1)
    found = _sam.at_points(search.retina, points, SPAN * maps.grid.pixel, progress)
    return [
        Probe(m, kind) for masks, kind in zip(found, kinds.tolist()) for m in masks if m.quality > quality
    ]
