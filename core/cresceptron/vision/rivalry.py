"""Among the candidates for one place, the strongest wins. It is greedy non-maximum suppression, on masks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel
from cresceptron.geometry import Outline
from cresceptron.vision._outlines.patch import MARGIN, SIDE, fill

SAME_PLACE = 0.5
"""The IoU over which two candidates are claims to one thing."""

SAME_OBJECT = 0.6
"""Of two in one class, if this share of either lies in the other. Chosen: cells and cards overlap less.

One class may lie within another, as a label does on a jar.
"""


SPLIT, LIKELY = 1.5, -1.0
"""Two objects win against their union if each has this much less drive at most, and more than the second.

Chosen: touching cells are then parted, and the halves of one object are not.
"""


class Overlaps(NamedTuple):
    """Each pair of candidates that overlap is here twice, once from each side, sorted by the first."""

    starts: Array
    """(candidates + 1,): where each one's pairs start."""
    others: Array
    shares: Array
    """(pairs, 3): their IoU, the share of the first that lies in the other, and the reverse."""


def overlaps(frames: Array, masks: Array) -> Overlaps:
    """For (n, 3) frames and (n, SIDE, SIDE) masks, as an `Appearance` has them."""
    pairs = _pairs(frames, masks, masks.sum((1, 2)) * frames[:, 2] ** 2 + 1e-6, np.argsort(frames[:, 0]))
    pairs = np.concatenate([pairs, pairs[:, [1, 0, 2, 4, 3]]])
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    starts = np.searchsorted(pairs[:, 0], np.arange(len(frames) + 1))
    return Overlaps(starts, pairs[:, 1].astype(int), np.ascontiguousarray(pairs[:, 2:]))


@kernel
def _pairs(frames: Array, masks: Array, areas: Array, by_left: Array) -> Array:
    """A sweep from the left. The smaller of two is sampled at every third pixel of its patch."""
    rows = []
    for place, first in enumerate(by_left):
        for second in by_left[place + 1 :]:
            if frames[second, 0] > frames[first, 0] + 0.9 * SIDE * frames[first, 2]:
                break
            i, j = (first, second) if frames[first, 2] < frames[second, 2] else (second, first)
            if not -SIDE * frames[i, 2] < frames[i, 1] - frames[j, 1] < SIDE * frames[j, 2]:
                continue
            zoom, inside, own = frames[i, 2] / frames[j, 2], 0, 1e-6
            left, top = (
                (frames[i, 0] - frames[j, 0]) / frames[j, 2],
                (frames[i, 1] - frames[j, 1]) / frames[j, 2],
            )
            for row in range(4, SIDE - 4, 3):
                y = top + zoom * (row + 0.5)
                for column in range(4, SIDE - 4, 3):
                    if masks[i, row, column]:
                        x, own = left + zoom * (column + 0.5), own + 1
                        inside += 0 <= x < SIDE and 0 <= y < SIDE and masks[j, int(y), int(x)]
            if inside:
                shared = min(inside / own * areas[i], areas[j])
                rows.append(
                    (
                        float(i),
                        float(j),
                        shared / (areas[i] + areas[j] - shared),
                        shared / areas[i],
                        shared / areas[j],
                    )
                )
    pairs = np.empty((len(rows), 5))
    for n, row_of in enumerate(rows):
        for k in range(5):
            pairs[n, k] = row_of[k]
    return pairs


@kernel
def unions_demoted(near: Overlaps, kinds: Array, drives: Array) -> Array:
    """The drives, with a candidate that is two of its kind side by side put just under both."""
    (starts, others, shares), demoted = near, drives.copy()
    for n in range(len(drives)):
        halves = [
            pair
            for pair in range(starts[n], starts[n + 1])
            if kinds[others[pair]] == kinds[n]
            and drives[others[pair]] > max(drives[n] - SPLIT, LIKELY)
            and shares[pair, 2] > 0.75
            and 0.22 < shares[pair, 1] < 0.68
        ]
        for first in halves:
            for second in halves:
                a, b, shared = others[first], others[second], 0.0
                if a >= b or shares[first, 1] + shares[second, 1] <= 0.7:
                    continue
                for pair in range(starts[a], starts[a + 1]):
                    shared = max(shares[pair, 1], shares[pair, 2]) if others[pair] == b else shared
                if shared < 0.3:
                    demoted[n] = min(demoted[n], min(drives[a], drives[b]) - 0.01)
    return demoted


def winners(near: Overlaps, kinds: Array, drives: Array, among: Array, between_kinds: bool) -> Array:
    """Of the candidates numbered in `among`, those that no stronger winner clashes with, the
    strongest first.
    """
    order = among[np.argsort(-drives[among], kind="stable")]
    return _winners(*near, kinds, order, between_kinds)


def distinct(outlines: Sequence[Outline], kinds: Array) -> list[int]:
    """The numbers of those that are no earlier one of their kind again. Refining can draw two onto one."""
    frames, sums = np.empty((len(outlines), 3)), np.zeros((len(outlines), SIDE, SIDE), np.float32)
    for frame, own, outline in zip(frames, sums, outlines):
        side = MARGIN * max(outline.size, 1)
        frame[:] = *np.subtract(outline.center, side / 2), side / SIDE
        for ring in outline.parts:
            fill(own, ring, frame, 1.0)
    return list(_winners(*overlaps(frames, sums > 0), kinds, np.arange(len(outlines)), False))


@kernel
def _winners(
    starts: Array, others: Array, shares: Array, kinds: Array, order: Array, between_kinds: bool
) -> Array:
    beaten, won, count = np.zeros(len(kinds), np.bool_), np.empty(len(order), np.int64), 0
    for n in order:
        if not beaten[n]:
            won[count], count = n, count + 1
            for pair in range(starts[n], starts[n + 1]):
                if kinds[others[pair]] == kinds[n]:
                    beaten[others[pair]] |= max(shares[pair, 1], shares[pair, 2]) > SAME_OBJECT
                else:
                    beaten[others[pair]] |= between_kinds and shares[pair, 0] > SAME_PLACE
    return won[:count]
