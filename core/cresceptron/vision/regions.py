"""A source of windows: patches of the photo that have a class's colors, split where they touch.

It finds what has no fixed shape, which the screen's rigid templates pass over. The colors are found by
histogram backprojection (Swain and Ballard 1991).
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.kernels import kernel
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import scaling
from cresceptron.network.retina import Octaves
from cresceptron.vision._outlines.appearance import describe, figures_of, likenesses
from cresceptron.vision._outlines.blobs import blobs
from cresceptron.vision._outlines.contour import POINTS
from cresceptron.vision._outlines.likeness import aligned, ellipse_of, wheel_of
from cresceptron.vision._outlines.palette import binned, odds_of, palettes, softened
from cresceptron.vision._outlines.patch import patch_of, place_of
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.fixation import settled_look
from cresceptron.vision.reference import kinds_of, reference_of
from cresceptron.vision.search import Search, Suggestion

CLASSES = 6
"""The most classes whose colors are mapped in one photo. Chosen: those that it shows most of go first."""

ACROSS, OBJECT = 128, 16
"""The map has at least this many pixels across the photo, and across the smallest example."""

_ASPECTS = np.array([2.3, 0.3, 1.0, 1.0, 0.5], np.float32)
_FIGURES = np.array([0.35, 0.4, 1.0, 0.2])
"""What likenesses add to a region's promise, and differences take from it. Chosen: each has a like spread."""


def suggestions(search: Search, progress: Progress) -> Iterator[Suggestion]:
    """Regions worth a look, the most like an example first."""
    state, retina = search.state, search.retina
    left, top, right, bottom = search.area(search.reach).tolist()
    extent, taught = max(right - left, bottom - top), min(example.size for example in state.examples)
    pixel = max(min(extent / ACROSS, taught / OBJECT), extent / 2000, 1)
    to_photo, size = scaling(pixel, left, top), [round(n / pixel) for n in (right - left, bottom - top)]
    if min(size) < 4:
        return iter(())
    bins, counts = binned(retina.view(to_photo, *size))
    own, photo = palettes(state, retina.gray), softened(counts, retina.gray)
    shown = np.minimum(own[:, 0], 30 * photo).sum(1)
    least = search.floor / pixel

    def regions(kind: int) -> list[Suggestion]:
        members = np.flatnonzero(kinds_of(state).of == kind)
        rings = blobs(odds_of(own[kind], photo)[bins], least[members].min(), search.largest / pixel)
        return suggested(search, members, np.reshape(rings, (-1, POINTS, 2)) * pixel + (left, top))

    kinds = np.argsort(-shown, kind="stable")[:CLASSES].tolist()
    found = [each for some in in_parallel(regions, kinds, progress, "Searching") for each in some]
    return iter(sorted(found, key=lambda each: -each.promise))


def suggested(search: Search, members: Array, rings: Array) -> list[Suggestion]:
    """One for each of some (n, POINTS, 2) rings, to be looked at by one of a kind's `members`."""
    kinds = kinds_of(search.state)
    scores, places = _resemblances(search.retina.octaves, rings, members, kinds.vectors, kinds.figures)
    bests, promises = (
        members[np.argsort(-scores, kind="stable")[:, :3]].tolist(),
        np.exp(scores.max(1)).tolist(),
    )
    return [
        Suggestion(best[0], (x, y), size, promise, partial(_aimed, search, best, ring), ring)
        for ring, best, promise, (x, y, size) in zip(rings, bests, promises, places.tolist())
    ]


def examined(search: Search, members: Array, ring: Points, exact: bool = True) -> Candidate:
    """The claim of one of a kind's `members` to a region. An `exact` border is not traced again."""
    look = settled_look(search.state, search.retina, *suggested(search, members, ring[None])[0].aim())
    return examine(search.state, search.retina, look, ring, exact)


@kernel
def _resemblances(
    octaves: Octaves, rings: Array, members: Array, vectors: Array, figures: Array
) -> tuple[Array, Array]:
    """(rings, members): how like each of those each region is. Then each region's `place_of`."""
    scores, places = np.empty((len(rings), len(members))), np.empty((len(rings), 3))
    for row in range(len(rings)):
        seen = describe(patch_of(octaves, rings[row]), False)
        own = figures_of(seen, 1.0)
        places[row, 0], places[row, 1], places[row, 2] = place_of(seen.frame)
        for n, member in enumerate(members):
            likes, scores[row, n] = likenesses(seen.vector, vectors[member : member + 1]), -seen.blending
            for k in range(len(_ASPECTS)):
                scores[row, n] += _ASPECTS[k] * likes[0, k]
            for k in range(len(_FIGURES)):
                scores[row, n] -= _FIGURES[k] * min(abs(figures[member, k] - own[k]), 1.5)
    return scores, places


def _aimed(search: Search, exemplars: list[int], ring: Points) -> tuple[int, Affine]:
    """Of some exemplars, the one that can best be laid on the region, and its gaze."""
    ellipse, switches = ellipse_of(ring), search.switches(exemplars[0])
    wheel, fits = wheel_of(search.retina.octaves, ring, ellipse), []
    for index in exemplars:
        own = reference_of(search.state.network.exemplars[index].imprint)
        fits.append(
            (*aligned(own.wheel, wheel, own.ellipse, ellipse, switches.mirror, switches.any_angle), index)
        )
    _, gaze, index = max(fits, key=lambda fit: fit[0])
    return index, gaze
