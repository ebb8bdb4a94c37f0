"""Step 6 of the paper: three ways to find the sample of a manifold that is nearest to a point."""

from collections.abc import Callable

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.manifold import Manifold

NearestSample = Callable[[Array], Array]
"""From (n, dimensions) queries to n rows of the manifold's `points`."""


def squared_distances(queries: Array, points: Array) -> Array:
    """(queries, points), by one matrix product."""
    squared = (-2 * queries) @ points.T
    squared += np.einsum("ij,ij->i", points, points)
    squared += np.einsum("ij,ij->i", queries, queries)[:, None]
    return np.asarray(squared)


class ExactSearch:
    """Measures every sample."""

    def __init__(self, manifold: Manifold) -> None:
        self.points = manifold.points
        self.half_squares = np.einsum("ij,ij->i", self.points, self.points) / 2

    def __call__(self, queries: Array) -> Array:
        nearness = queries @ self.points.T
        nearness -= self.half_squares
        return np.asarray(nearness.argmax(1))


class BinarySearch:
    """Nene and Nayar's binary search in several dimensions: only samples in a cube of ±ε are measured."""

    def __init__(self, manifold: Manifold) -> None:
        self.points = manifold.points
        # `order` and `sorted` are (dimensions, samples), and `rank` is (samples, dimensions).
        self.order = np.argsort(self.points.T, axis=1)
        self.rank = np.argsort(self.order.T, axis=0)
        self.sorted = np.take_along_axis(self.points.T, self.order, axis=1)
        self.epsilon = max(float(np.median(manifold.bend)) / 2, 1e-3)

    def __call__(self, queries: Array) -> Array:
        rows, waiting = np.zeros(len(queries), int), np.arange(len(queries))
        epsilon = np.full(len(queries), self.epsilon)
        while len(waiting):
            centers, reach = queries[waiting].T, epsilon[waiting]
            low = np.array([axis.searchsorted(at - reach) for axis, at in zip(self.sorted, centers)]).T
            high = np.array([axis.searchsorted(at + reach) for axis, at in zip(self.sorted, centers)]).T
            best = np.empty(len(waiting))
            for n, query in enumerate(waiting):
                rows[query], best[n] = self._nearest_within(queries[query], low[n], high[n])
            # A best distance over ε is not proven nearest, so look again in a cube that holds it.
            epsilon[waiting] = np.where(np.isfinite(best), 1.001 * best, 2 * reach)
            waiting = waiting[best > reach]
        return rows

    def _nearest_within(self, query: Array, low: Array, high: Array) -> tuple[int, float]:
        """The nearest of the samples whose ranks are from `low` up to `high` on every axis."""
        narrowest = (high - low).argmin()
        candidates = self.order[narrowest, low[narrowest] : high[narrowest]]
        ranks = self.rank[candidates]
        survivors = candidates[((ranks >= low) & (ranks < high)).all(1)]
        if not len(survivors):
            return 0, np.inf
        distances = np.linalg.norm(self.points[survivors] - query, axis=1)
        return survivors[distances.argmin()], distances.min()


class RbfSearch:
    """A three-layer network that has learned the map from a point to its angles, as cosines and sines."""

    MOST_UNITS = 400
    """Chosen, like `MOST_LESSONS`, to keep the least-squares fit of one object's network to milliseconds."""

    MOST_LESSONS = 4000

    def __init__(self, manifold: Manifold) -> None:
        self.manifold, points = manifold, manifold.points
        random = np.random.default_rng(0)
        self.centers = points[_spread(points, min(self.MOST_UNITS, len(points) // 2 + 1))]
        neighbors = np.sort(squared_distances(self.centers, self.centers), axis=1)[:, 1]
        self.width = max(float(np.mean(neighbors)), 1e-6)
        # An open axis takes half a turn, so that its two ends stay apart.
        self.turn = np.where(manifold.closed, 2 * np.pi, np.pi) / manifold.shape
        rows = random.permutation(len(points))[: self.MOST_LESSONS]
        phases = np.column_stack(np.unravel_index(rows, manifold.shape)) * self.turn
        hidden = self._hidden(points[rows]).astype(float)
        ridge = 1e-3 * np.eye(len(self.centers))
        self.weights = np.linalg.solve(hidden.T @ hidden + ridge, hidden.T @ np.exp(1j * phases))

    def _hidden(self, points: Array) -> Array:
        """(n, units) Gaussians, scaled to sum to 1 so that a query off the manifold still excites them."""
        squared = squared_distances(points, self.centers)
        units = np.exp(np.maximum((squared.min(1, keepdims=True) - squared) / (2 * self.width), -30))
        return np.asarray(units / units.sum(1, keepdims=True))

    def __call__(self, queries: Array) -> Array:
        phases = (np.angle(self._hidden(queries) @ self.weights) + np.pi / 2) % (2 * np.pi) - np.pi / 2
        return self.manifold.row(np.rint(phases / self.turn).astype(int))


def _spread(points: Array, count: int) -> list[int]:
    """Rows that cover the points evenly: each is the farthest from those before it."""
    squares = np.einsum("ij,ij->i", points, points)
    chosen, nearest = [0], np.full(len(points), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, squares - 2 * (points @ points[chosen[-1]]) + squares[chosen[-1]])
        chosen.append(int(nearest.argmax()))
    return chosen


SEARCHES: dict[str, Callable[[Manifold], NearestSample]] = {
    "exact": ExactSearch,
    "binary": BinarySearch,
    "rbf": RbfSearch,
}
