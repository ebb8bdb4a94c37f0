"""A better outline than a traced border: the place's candidates vote, and the photo's colors do the rest."""

from collections.abc import Sequence
from itertools import repeat

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array, Points
from cresceptron.geometry import Outline, box_ious, ring_area, scaling
from cresceptron.network.growth import depth_in
from cresceptron.network.retina import Retina
from cresceptron.vision._outlines.contour import POINTS
from cresceptron.vision._outlines.figure import figure
from cresceptron.vision._outlines.palette import colors_of
from cresceptron.vision._outlines.patch import fill
from cresceptron.vision.evidence import Ballots, Candidate
from cresceptron.vision.fixation import expected_of
from cresceptron.vision.reference import reference_of
from cresceptron.vision.rivalry import LIKELY

NEAR, HALVING = 0.3, 1.1
"""A candidate votes if its box has this IoU with the winner's. So much less drive halves its vote. Chosen."""

VOTES, BIAS, TAUGHT = 1.6, 0.5, (0.08, 0.3)
"""The log odds from a unanimous vote, for every pixel, and for a pixel of depth inside the taught outline.

The last grows by its second number with the example's firmness. Chosen for the best mask IoU on the suites:
a third more or less of any changes little.
"""

ACROSS, BAND, ZOOM = 80, 32, 2
"""Refining works on about this many pixels across the object, so many round it, and at most this zoom."""


def with_ballots(candidates: Sequence[Candidate], drives: Sequence[float]) -> list[Candidate]:
    """The candidates, each knowing of the others. `drives` are theirs at a glance."""
    rings = np.reshape([each.ring for each in candidates], (-1, POINTS, 2))
    ballots = Ballots(rings, np.hstack([rings.min(1), np.ptp(rings, axis=1)]), np.array(drives))
    return [each._replace(ballots=(ballots, number)) for number, each in enumerate(candidates)]


def refined(state: State, retina: Retina, candidate: Candidate, traced: Outline) -> Outline:
    """The `traced` outline, moved to where figure gives way to ground."""
    look, imprint = candidate.look, state.network.exemplars[candidate.look.exemplar].imprint
    frame, shape = view_of(retina, np.concatenate(traced.parts))
    voters, shares, neighbors = _around(candidate)
    votes = covered(frame, shape, voters, traced.holes, shares)
    taught = expected_of(state, look)
    expected = covered(frame, shape, taught.parts, taught.holes) > 0
    stiffness = TAUGHT[0] + TAUGHT[1] * reference_of(imprint).firmness
    prior = VOTES * (2 * votes - 1) + BIAS + stiffness * depth_in(expected).clip(-60, 60)
    if neighbors:
        prior -= 2 * VOTES * (1 - votes) * covered(frame, shape, neighbors)
    to_photo, colors = scaling(frame[2], *frame[:2]), colors_of(state, look.exemplar, retina.gray)[0]
    odds = cv2.GaussianBlur(figure(retina.view(to_photo, *shape[::-1]), prior, colors), (3, 3), 0)
    count, pieces = cv2.connectedComponents((odds > 0).view(np.uint8))
    for piece in np.flatnonzero(np.bincount(pieces[votes > 0.5].astype(int), minlength=count)[1:] == 0) + 1:
        odds[pieces == piece] = -1  # What the votes do not reach belongs to a neighbor.
    return outlined(odds, frame, traced, float(votes.sum()) * frame[2] ** 2)


def outlined(odds: Array, frame: Array, traced: Outline, area: float) -> Outline:
    """The border of the positive odds, or the `traced` outline if they leave little of the `area` due."""
    smooth = cv2.resize(odds, None, fx=2, fy=2) > 0  # The pixels' steps would lengthen its perimeter.
    found = Outline.from_mask(smooth, tolerance=0.9).transformed(scaling(frame[2] / 2, *frame[:2]))

    def telling(rings: tuple[Points, ...], known: tuple[Points, ...]) -> tuple[Points, ...]:
        """Specks and pinholes are noise, unless the taught outline has some as small."""
        least = min([area / 10, *(ring_area(ring) / 4 for ring in known)])
        return tuple(ring for ring in rings if ring_area(ring) > least)

    kept = Outline(telling(found.parts, traced.parts), telling(found.holes, traced.holes))
    return kept if kept.area > area / 3 else traced


def view_of(retina: Retina, points: Points) -> tuple[Array, tuple[int, int]]:
    """The frame, as an `Appearance` has it, and the rows and columns of a picture round some points."""
    whole = retina.width, retina.height
    low, high = np.clip([points.min(0), points.max(0)], 0, whole)
    width, height = (high - low).tolist()
    pixel = max(1.15 * (width * height) ** 0.5, 0.75 * max(width, height), ACROSS / ZOOM) / ACROSS
    low, high = np.clip([low - BAND * pixel, high + BAND * pixel], 0, whole)
    columns, rows = (max(round(side / pixel), 2) for side in (high - low).tolist())
    return np.array([*low, pixel]), (rows, columns)


def _around(candidate: Candidate) -> tuple[Sequence[Points], list[float] | None, list[Points]]:
    """The rings at about the candidate's place, whatever their class, and their shares of the vote.

    Then the likely objects that lie against it. Their color may be its own, but it must not grow into them.
    """
    if candidate.ballots is None:
        return [candidate.ring], None, []
    (rings, boxes, drives), own = candidate.ballots
    overlaps = box_ious(boxes[own], boxes)[0]
    near = (overlaps > NEAR) & (drives > drives[own] - 3 * HALVING)
    near[own] = True
    weights = 0.5 ** (np.maximum(drives[own] - drives[near], 0) / HALVING)
    beside = rings[(overlaps > 0) & (overlaps <= NEAR) & (drives > LIKELY)]
    return list(rings[near]), (weights / weights.sum()).tolist(), list(beside)


def covered(
    frame: Array,
    shape: tuple[int, int],
    rings: Sequence[Points],
    holes: Sequence[Points] = (),
    shares: list[float] | None = None,
) -> Array:
    """For each pixel, the sum of the shares of the rings round it (1 by default), or 0 in a hole."""
    sums = np.zeros(shape, np.float32)
    for ring, share in [*zip(rings, shares or repeat(1.0)), *((hole, -1.0) for hole in holes)]:
        fill(sums, ring, frame, share)
    return sums.clip(0, 1)
