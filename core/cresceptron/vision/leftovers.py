"""In a crowd, what has its objects' colors and lies in none of them: a speck, or a sliver at the edge.

Such things are too small or too thin for any source of windows.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron.geometry import Outline, ring_area, scaling, transform
from cresceptron.vision._outlines.contour import resampled
from cresceptron.vision._outlines.palette import BINS, binned
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import LEFTOVER, Candidate
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.refining import covered
from cresceptron.vision.regions import examined
from cresceptron.vision.rivalry import LIKELY
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import is_compact
from cresceptron.vision.specks import speck_share, specks

FEWEST, MOST = 5, 12
"""A kind with the first number of compact finds shows its colors in this photo. The second is of leftovers.

What lies beside an object with limbs is mostly a piece of it, or its trail.
"""

ACROSS, LEAST = 48, 0.1
"""The map's pixels across a usual find, and a leftover's least length as a share of one. Chosen."""

RARE = 0.002
"""A color is no ground if it has less than this share of it. Chosen: a speck is paler than its kin."""


def leftovers(search: Search, candidates: Sequence[Candidate]) -> list[Candidate]:
    best = likely(search.state, candidates, LIKELY, True)[0].tolist()
    compact = np.array([is_compact(candidates[n]) for n in best], bool)
    rings, of = np.array([candidates[n].ring for n in best]), kinds_of(search.state).of
    kinds = of[[candidates[n].look.exemplar for n in best]]
    labels = [label for label, _ in search.state.members]
    found = [
        examined(search, np.flatnonzero(of == kind), ring)._replace(outline=Outline((ring,)), in_crowd=True)
        for kind in np.flatnonzero(np.bincount(kinds[compact]) >= FEWEST)
        for ring in _unclaimed(search, labels[kind], rings[kinds == kind], rings)
    ]
    for each in found:
        each.evidence[LEFTOVER] = 1
    return found


def _unclaimed(search: Search, label: str, own: Array, every: Array) -> Iterator[Points]:
    """Rings round the largest patches outside of `every` that have the colors within `own`; then specks."""
    size, (left, top, right, bottom) = np.median(np.ptp(own, axis=1).max(1)), search.area(search.reach)
    pixel = max(size / ACROSS, (right - left) / 2000, (bottom - top) / 2000, 1)
    shape = max(round((bottom - top) / pixel), 1), max(round((right - left) / pixel), 1)
    frame, to_photo = np.array([left, top, pixel]), scaling(pixel, left, top)
    picture, within = search.retina.view(to_photo, *shape[::-1]), covered(frame, shape, list(own)) > 0
    bins, taken = binned(picture)[0], covered(frame, shape, list(every))
    rim = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    free = cv2.dilate(taken, rim) == 0
    figure, ground = (
        np.bincount(bins[where], minlength=BINS) / max(where.sum(), 1) for where in (within, free)
    )
    odds = cv2.GaussianBlur(((figure + RARE) / (figure + RARE + ground)).astype(np.float32)[bins], (0, 0), 1)
    mask = cv2.morphologyEx(((odds > 0.5) & free).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    rings = [r for r in Outline.from_mask(mask).transformed(to_photo).parts if _is_lump(r, LEAST * size)]
    rings = sorted(rings, key=ring_area, reverse=True)[:MOST]
    if share := speck_share(search.state.studies, label):
        rings += (transform(to_photo, r) for r in specks(picture, within, taken == 0, share * size / pixel))
    return map(resampled, rings)


def _is_lump(ring: Points, least: float) -> bool:
    """Whether it is no crumb, and no rim round an object whose outline is tight."""
    hull = cv2.contourArea(cv2.convexHull(ring.astype(np.float32)))
    return bool(np.ptp(ring, axis=0).max() > least and ring_area(ring) > hull / 2)
