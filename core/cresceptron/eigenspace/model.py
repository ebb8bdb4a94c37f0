"""The universal eigenspace, and recognition: step 4 of the paper."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import in_parallel, single_threaded_blas
from cresceptron.eigenspace.appearance import Appearance
from cresceptron.eigenspace.in_between import DenseViews
from cresceptron.eigenspace.manifold import Manifold
from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.searches import squared_distances
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.vectors import Vectorizer
from cresceptron.eigenspace.views import Angles, View

SHARE = 0.95
"""Chosen: the universal space holds this much of the variance, which is enough for a shortlist."""

SHORTLIST = 8
"""Chosen for speed: only this many objects, the nearest in the universal space, are measured in their own."""

_COARSE = 3
"""Chosen for speed: the shortlist needs no exact distance, so it uses every third sample of a manifold."""

_NOISE_SHARE = 0.1
"""Chosen: the noise's variance is this share of the least squared distance, so a poor match is less sure."""

Queries = Mapping[bool, Array]
"""The same (n, side, side, 4) pictures, normalized for each value of `cropped` that some object has."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """What one picture shows."""

    object: str | None
    """None for unknown. The rest then describes the `nearest` object."""
    nearest: str
    angles: Angles
    rivals: tuple[Angles, ...]
    """Other sides from which the object looks nearly the same."""
    distance: float
    """From the manifold, between unit vectors."""
    threshold: float
    posteriors: Mapping[str, float]
    """The probability of each likely object, given that it is one of those taught; the likeliest first."""
    picture: Array
    """The query, normalized."""

    @property
    def posterior(self) -> float:
        return self.posteriors[self.nearest]


class Match(NamedTuple):
    """A taught view that is near a query."""

    object: str
    view: View
    distance: float


class Model:
    """The eigenspaces of a set of objects, in gray or in color."""

    FITTING = "Fitting the eigenspaces"

    vectorize: Vectorizer
    universal: Space

    @single_threaded_blas()
    def __init__(self, objects: Sequence[Turntable], gray: bool, progress: Progress = silent) -> None:
        self.appearances: dict[str, Appearance] = {}
        self._naming: dict[str, Appearance] = {}
        """The manifolds whose distances name the object, where those are not its own."""
        self._coarse: list[Array] = []
        self._fit(objects, gray, progress)

    @staticmethod
    def normalize(picture: Array, cropped: bool) -> Array:
        """A query as this method compares it."""
        return normalize(picture, cropped)

    def _fit(self, objects: Sequence[Turntable], gray: bool, progress: Progress) -> None:
        self.vectorize = Vectorizer(gray, float(np.median([o.layout.gap for o in objects])))
        list(in_parallel(lambda turntable: turntable.gaps.leaning, objects, progress, self.FITTING))
        taught = []
        for turntable, views in zip(
            objects, in_parallel(partial(dense_views, objects), objects, progress, self.FITTING)
        ):
            vectors = self.vectorize(views.pictures)
            self.appearances[turntable.name] = Appearance.of(turntable, vectors, places=views.places)
            taught.append(vectors[: len(turntable.views)])
        self.universal = Space.fit(np.concatenate(taught), SHARE)

    def cut(self, dimensions: int | None) -> Self:
        """The same with that many dimensions in every space. Nothing is fitted again."""
        if not dimensions:
            return self
        model = copy(self)
        model.universal, model._coarse = self.universal.cut(dimensions), []
        model.appearances = {name: each.cut(dimensions) for name, each in self.appearances.items()}
        model._naming = {name: each.cut(dimensions) for name, each in self._naming.items()}
        return model

    def reconstruct(self, name: str, angles: Angles) -> Image:
        """The normalized picture that an object's manifold holds for any pose and light."""
        appearance = self.appearances[name]
        return self.vectorize.picture(appearance.space.reconstruct(appearance.manifold.point(angles)))

    def to_universal(self, name: str, points: Array) -> Array:
        """Carry (n, dimensions) points from an object's space to the universal one, and so f_k to g_k."""
        space = self.appearances[name].space
        origin, _ = self.universal.project(space.mean[None])
        return np.asarray(points @ (space.basis @ self.universal.basis.T) + origin[0])

    def _coarse_manifold(self, name: str) -> Array:
        """(samples, dimensions) points of g_k."""
        manifold = self._naming.get(name, self.appearances[name]).manifold
        samples = manifold.samples[(slice(None, None, _COARSE),) * len(manifold.shape)]
        points = samples.reshape(-1, samples.shape[-1])
        return points if name in self._naming else self.to_universal(name, points)

    def _shortlist(self, vectors: Queries) -> Array:
        """(queries, objects) booleans: the objects whose g_k passes nearest."""
        self._coarse = self._coarse or [self._coarse_manifold(name) for name in self.appearances]
        projected = {cropped: self.universal.project(rows) for cropped, rows in vectors.items()}
        columns = []
        for appearance, samples in zip(self.appearances.values(), self._coarse):
            points, outside = projected[appearance.turntable.cropped]
            columns.append(squared_distances(points, samples).min(1) + outside)
        return np.asarray(np.column_stack(columns).argsort(1).argsort(1) < SHORTLIST)

    @property
    def manifolds(self) -> list[Manifold]:
        """All that are searched."""
        return [each.manifold for each in (*self.appearances.values(), *self._naming.values())]

    def prepare(self, search: str) -> None:
        """Set a search up for every manifold now, which `estimate` would do as it came to each."""
        for appearance in (*self.appearances.values(), *self._naming.values()):
            appearance.searcher(search)

    @single_threaded_blas()
    def estimate(self, pictures: Queries, search: str = "exact", always_name: bool = False) -> list[Estimate]:
        """Name each picture's object by least distance, and read its angles off that object's manifold."""
        vectors = {cropped: self.vectorize(normalized) for cropped, normalized in pictures.items()}
        shortlist, names = self._shortlist(vectors), list(self.appearances)
        judges = list((self._naming or self.appearances).values())
        squared = np.full(shortlist.shape, np.inf)
        positions = np.zeros((*shortlist.shape, len(Angles._fields)))
        for k in np.flatnonzero(shortlist.any(0)):
            listed = shortlist[:, k]
            found, squared[listed, k] = judges[k].locate(vectors[judges[k].turntable.cropped][listed], search)
            positions[listed, k, : found.shape[1]] = found
        order, posteriors = squared.argsort(1, kind="stable")[:, :SHORTLIST], posterior(squared)
        estimates = {}
        for k in np.unique(order[:, 0]):
            appearance, won = self.appearances[names[k]], np.flatnonzero(order[:, 0] == k)
            cropped, found = appearance.turntable.cropped, positions[won, k, : len(appearance.manifold.shape)]
            thresholds = judges[k].threshold(found).tolist()
            if appearance is not judges[k]:
                found, _ = appearance.locate(vectors[cropped][won], search)
            for n, angles, rivals, distance, threshold in zip(
                won,
                appearance.manifold.angles(found),
                appearance.rivals(vectors[cropped][won], found),
                np.sqrt(squared[won, k]).tolist(),
                thresholds,
            ):
                likely = {names[j]: p for j, p in zip(order[n], posteriors[n, order[n]].tolist()) if p > 1e-4}
                name = names[k] if always_name or distance <= threshold else None
                estimates[int(n)] = Estimate(
                    name, names[k], angles, rivals, distance, threshold, likely, pictures[cropped][n]
                )
        return [estimates[n] for n in range(len(shortlist))]

    @single_threaded_blas()
    def retrieve(self, picture: Array, count: int = 5) -> list[Match]:
        """The taught views that are nearest to a normalized picture, the nearest first."""
        vector, matches = self.vectorize(picture[None])[0], []
        for name, appearance in self.appearances.items():
            distances, views = appearance.view_distances(vector), appearance.turntable.views
            matches += [Match(name, views[n], float(distances[n])) for n in distances.argsort()[:count]]
        return sorted(matches, key=lambda match: match.distance)[:count]


def dense_views(objects: Sequence[Turntable], turntable: Turntable) -> DenseViews:
    """One of the objects' views, with those that are made up in its wide gaps."""
    return turntable.gaps.filled(
        [other.gaps for other in objects if other.rig and other.rig == turntable.rig]
    )


def posterior(squared: Array) -> Array:
    """The Bayes rule over (n, objects) squared distances, with equal priors and Gaussian noise."""
    least = squared.min(1, keepdims=True)
    likelihood = np.exp((least - squared) / (2 * _NOISE_SHARE * np.maximum(least, 1e-4)))
    return np.asarray(likelihood / likelihood.sum(1, keepdims=True))
