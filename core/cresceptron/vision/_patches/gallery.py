"""The examples' close-ups side by side, and how another close-up matches them, patch by patch.

Patches are whitened by the project's own. What all of its examples share then counts for little.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array
from cresceptron._support.memo import remembered
from cresceptron.vision._patches.closeup import CloseUp
from cresceptron.vision._patches.lesson import WAYS, patches_of
from cresceptron.vision._patches.vectors import unit
from cresceptron.vision.reference import kinds_of

SHRINKAGE = 2.0
"""The mean variances that are added to each before whitening. Chosen: from 1 to 5 does about as well."""

STRAYING = 0.003
"""What a match loses for each squared patch between its two places. Chosen: it only breaks ties."""

COHORT, NEAREST, ORDINARY = 24, 5, 0.7
"""A face loses the last share of its likeness to the nearest few among the project's first faces.

Chosen: an ordinary face would otherwise be given everyone's hard photos. Toys and cards lose by it.
"""

SHARP = 20
"""The log of a match's weight in an alignment grows by this times its cosine. Chosen."""


class Spread(NamedTuple):
    """The patches of some close-ups, one to a row."""

    vectors: Array
    places: Array
    weights: Array
    """They sum to 1 in each close-up."""
    starts: Array
    """(close-ups + 1,): where each one's rows start."""

    @classmethod
    def of(cls, some: list[CloseUp]) -> Spread:
        covers = [each.cover[each.cover > 0] ** 2 for each in some]
        return cls(
            np.concatenate([each.vectors for each in some]).astype(np.float32),
            np.concatenate([np.argwhere(each.cover)[:, ::-1] + 0.5 for each in some]).astype(np.float32),
            np.concatenate([cover / cover.sum() for cover in covers]),
            np.cumsum([0, *map(len, covers)]),
        )


class Gallery(NamedTuple):
    known: Spread
    """Each exemplar's close-ups in turn, whitened."""
    mean: Array
    whitening: Array

    def whitened(self, spread: Spread) -> Spread:
        return spread._replace(vectors=unit((spread.vectors - self.mean) @ self.whitening))

    def likenesses(self, seen: CloseUp) -> Array:
        """(exemplars, WAYS): the mean of each patch's best match in the other close-up, both ways round."""
        known, own = self.known, self.whitened(Spread.of([seen]))
        matches = known.vectors @ own.vectors.T
        for axis in range(2):
            matches -= STRAYING * (known.places[:, axis, None] - own.places[:, axis]) ** 2
        recalled = np.add.reduceat(matches.max(1) * known.weights, known.starts[:-1])
        explained = np.maximum.reduceat(matches, known.starts[:-1]) @ own.weights
        return np.asarray((recalled + explained).reshape(-1, len(WAYS)) / 2)

    def aligned(self, seen: CloseUp, exemplar: int, way: int) -> Affine:
        """The map that best carries the patches of an example's close-up onto their matches."""
        rows = slice(*self.known.starts[len(WAYS) * exemplar + way :][:2])
        own = self.whitened(Spread.of([seen]))
        matches = self.known.vectors[rows] @ own.vectors.T
        trust = softmax(SHARP * matches, 1) * (matches.max(1, keepdims=True).clip(0) ** 2 + 1e-6)
        first, second = np.nonzero(trust > 0.02 * trust.max())
        starts = np.column_stack([self.known.places[rows][first], np.ones(len(first))])
        ends, errors = own.places[second], np.zeros(len(first))
        for _ in range(6):  # Matches that the map leaves far apart count for less each time.
            roots = np.sqrt(trust[first, second] / (1 + errors))[:, None]
            fit = np.linalg.lstsq(roots * starts, roots * ends)[0]
            errors = ((starts @ fit - ends) ** 2).sum(1)
        return np.vstack([fit.T, (0, 0, 1)])


@remembered
def gallery_of(state: State) -> Gallery:
    known = Spread.of([each for n in range(len(state.examples)) for each in patches_of(state, n).close_ups])
    mean = np.average(known.vectors, 0, known.weights)
    variances, axes = np.linalg.eigh(np.cov(known.vectors.T, aweights=known.weights, dtype=np.float32))
    gallery = Gallery(known, mean, axes / np.sqrt(variances + SHRINKAGE * variances.mean() + 1e-6))
    return gallery._replace(known=gallery.whitened(known))


@remembered
def handicaps_of(state: State) -> Array:
    """(exemplars,): what each loses for being an ordinary face. Their mean over the faces is 0."""
    kinds, handicaps = kinds_of(state), np.zeros(len(state.examples))
    faces = np.flatnonzero(kinds.faces[kinds.of] > 0.5)
    cohort = faces[np.unique(kinds.labels[kinds.of[faces]], return_index=True)[1]][:COHORT]
    if len(cohort) > NEAREST:
        likes = np.array([gallery_of(state).likenesses(patches_of(state, n).close_ups[0]) for n in cohort])
        others = kinds.labels[kinds.of[cohort, None]] != kinds.labels[kinds.of[faces]]
        usual = np.sort(likes.mean(2)[:, faces] * others, 0)[-NEAREST:].mean(0)
        handicaps[faces] = ORDINARY * (usual - usual.mean())
    return handicaps
