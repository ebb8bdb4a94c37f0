"""One object's own eigenspace and manifold: the paper's f_k, and step 5."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.manifold import Manifold
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.searches import SEARCHES, NearestSample, squared_distances
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Angles

SHARE = 0.999
"""Chosen: an object's space holds nearly all of its variance, since pose lies in the small differences."""

_TOLERANCE, _NOISE = 0.6, 0.09
"""A query is unknown past a distance of `_TOLERANCE` × (the manifold's bend + `_NOISE`).

Chosen so that few views of a taught object are refused, and most views of other objects are.
"""

_RIVAL = 1.25
"""Chosen: another pose is a rival if it is less than this many times as far, which noise could explain."""

_MOST_RIVALS = 3
"""Chosen: enough for an object with four sides that look alike."""


@dataclass(frozen=True, eq=False)
class Appearance:
    """How one object looks from every side and in every light that it was photographed in."""

    turntable: Turntable
    space: Space
    coordinates: Array
    """(n, eigenvectors): the taught views and then any made-up ones, along all the space's eigenvectors."""
    places: Array
    """Their (n, axes) angles."""
    squares: Array
    """Their (n,) squared distances from the space's mean."""
    published: bool = False
    """If so, a distance leaves out what lies outside the space, and an arc's spline is a plain cubic one."""
    _searches: dict[str, NearestSample] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls, turntable: Turntable, vectors: Array, space: Space | None = None, places: Array | None = None
    ) -> Appearance:
        """`vectors` is (n, length). By default they are just the taught views, in a space of their own."""
        space = space or Space.fit(vectors, SHARE)
        centered = vectors - space.mean
        places = turntable.layout.places if places is None else places
        return cls(turntable, space, centered @ space.eigenvectors.T, places, (centered**2).sum(1))

    def cut(self, dimensions: int | None) -> Appearance:
        """The same in that many dimensions."""
        return replace(self, space=self.space.cut(dimensions)) if dimensions else self

    @property
    def points(self) -> Array:
        """The (views, dimensions) taught views."""
        return self.coordinates[: len(self.turntable.views), : self.space.dimensions]

    @cached_property
    def manifold(self) -> Manifold:
        points = self.coordinates[:, : self.space.dimensions]
        return Manifold.through(points, self.turntable.layout, self.places, akima=not self.published)

    @cached_property
    def _most_outside(self) -> float:
        """The greatest squared distance of a taught view from the space, if that counts."""
        outside = self.squares[: len(self.points)] - (self.points**2).sum(1)
        return 0.0 if self.published else max(float(outside.max()), 0)

    def project(self, vectors: Array) -> tuple[Array, Array]:
        """As `Space.project`, but the distances from the space are 0 where they do not count."""
        points, outside = self.space.project(vectors)
        return points, outside * (not self.published)

    def searcher(self, search: str) -> NearestSample:
        """One of the `SEARCHES`, set up for this manifold on first use."""
        if search not in self._searches:
            self._searches[search] = SEARCHES[search](self.manifold)
        return self._searches[search]

    def locate(self, vectors: Array, search: str = "exact") -> tuple[Array, Array]:
        """From (n, length) vectors, the (n, axes) nearest positions and the (n,) squared distances."""
        points, outside = self.project(vectors)
        positions, inside = self.manifold.refine(points, self.searcher(search)(points))
        return positions, inside + outside

    def threshold(self, positions: Array) -> Array:
        """The (n,) distances past which queries at (n, axes) positions are some other object."""
        bend = self.manifold.bend[self.manifold.row(np.rint(positions).astype(int))]
        bend = np.maximum(bend, self.manifold.bend.mean())
        return np.asarray(np.sqrt((_TOLERANCE * (bend + _NOISE)) ** 2 + 2 * self._most_outside))

    def rivals(self, vectors: Array, positions: Array) -> list[tuple[Angles, ...]]:
        """For each vector, the other sides of the object that look nearly as like it, the likest first."""
        manifold, axis = self.manifold, self.turntable.layout.axes[0]
        rivals: list[tuple[Angles, ...]] = [()] * len(vectors)
        if axis.name != "pose":
            return rivals
        points, outside = self.project(vectors)
        # (n, poses, the other axes' samples), and then the least at each pose: (n, poses).
        squared = squared_distances(points, manifold.points).reshape(len(points), manifold.shape[0], -1)
        profile = squared.min(2) + outside[:, None]
        padded = np.pad(profile, ((0, 0), (1, 1)), "wrap" if axis.closed else "edge")
        dips = (profile <= padded[:, :-2]) & (profile <= padded[:, 2:])
        # A query on the manifold is at no distance at all, so noise sets the least limit.
        dips &= profile < _RIVAL**2 * profile.min(1, keepdims=True) + (_NOISE / 6) ** 2
        poses, apart = manifold.ticks[0], max(axis.step / 2, 20)
        for n in np.flatnonzero(dips.sum(1) > 1):
            taken = [poses[0] + positions[n, 0] * manifold.steps[0]]
            rows: list[int] = []
            for tick in sorted(np.flatnonzero(dips[n]), key=profile[n].__getitem__):
                if len(rows) < _MOST_RIVALS and all(abs(turn(poses[tick], pose)) > apart for pose in taken):
                    taken.append(poses[tick])
                    rows.append(tick * squared.shape[2] + squared[n, tick].argmin())
            if rows:
                rivals[n] = tuple(manifold.angles(manifold.refine(points[n : n + 1], np.array(rows))[0]))
        return rivals

    def view_distances(self, vector: Array) -> Array:
        """The (views,) distances from one vector to the taught views."""
        point, outside = self.project(vector[None])
        return np.asarray(np.sqrt(((self.points - point) ** 2).sum(1) + outside))


def turn(angle: float, start: float) -> float:
    """The short way from `start` to `angle`, from -180 to 180 degrees."""
    return (angle - start + 180) % 360 - 180
