"""Step 3 of the paper: the projected views, joined by cubic splines into a curve, surface or solid."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.layout import Axis, Layout
from cresceptron.eigenspace.splines import spline
from cresceptron.eigenspace.views import Angles

_SAMPLE_STEP = {"pose": 2.0, "light": 4.0, "tilt": 4.0}
"""Chosen: degrees between samples, close enough for a quadratic to stand for the manifold between them."""

_MOST_SAMPLES = 30_000
"""Chosen to bound the time and memory of a manifold with three parameters."""


@dataclass(frozen=True, eq=False)
class Manifold:
    """The splines, sampled evenly. A *position* counts samples along each axis, with fractions."""

    layout: Layout
    ticks: tuple[Array, ...]
    """The angle of each sample, for each axis."""
    samples: Array
    """(*shape, dimensions) points."""

    @classmethod
    def through(
        cls, points: Array, layout: Layout, places: Array | None = None, akima: bool = True
    ) -> Manifold:
        """The manifold through (n, dimensions) points at (n, axes) `places`: by default, the layout's."""
        ticks = _ticks(layout.axes)
        samples = _splines(points, layout.places if places is None else places, layout.axes, ticks, akima)
        return cls(layout, ticks, np.ascontiguousarray(samples, np.float32))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.samples.shape[:-1]

    @property
    def points(self) -> Array:
        """The samples, as (samples, dimensions) rows."""
        return self.samples.reshape(-1, self.samples.shape[-1])

    @cached_property
    def closed(self) -> Array:
        return np.array([axis.closed for axis in self.layout.axes])

    @cached_property
    def steps(self) -> Array:
        """Degrees between samples, for each axis."""
        return np.array([ticks[1] - ticks[0] if len(ticks) > 1 else 1 for ticks in self.ticks])

    def angles(self, positions: Array) -> list[Angles]:
        """The angles at (n, axes) positions."""
        columns = {
            axis.name: axis.wrap(ticks[0] + step * along).tolist()
            for axis, ticks, step, along in zip(self.layout.axes, self.ticks, self.steps, positions.T)
        }
        return [Angles(**dict(zip(columns, row))) for row in zip(*columns.values())]

    def point(self, angles: Angles) -> Array:
        """The paper's f(θ1, θ2): one (dimensions,) point."""
        along = [axis.place(getattr(angles, axis.name)) - axis.knots[0] for axis in self.layout.axes]
        below, fraction = np.divmod(along / self.steps, 1)
        corners = np.array(list(product((0, 1), repeat=len(self.shape))))
        weights = np.where(corners, fraction, 1 - fraction).prod(1)
        return np.asarray(weights @ self.points[self.row(below.astype(int) + corners)], np.float32)

    def row(self, positions: Array) -> Array:
        """The rows of `points` at (..., axes) whole positions. A closed axis wraps, and an open one stops."""
        modes = tuple("wrap" if closed else "clip" for closed in self.closed)
        return np.asarray(np.ravel_multi_index(tuple(np.moveaxis(positions, -1, 0)), self.shape, modes))  # type: ignore[arg-type]

    def refine(self, queries: Array, rows: Array) -> tuple[Array, Array]:
        """From each query's nearest sample, its nearest position between samples, and the squared distance.

        A quadratic is fitted to the distances of the neighboring samples, and descended within them.
        `queries` is (n, dimensions) and `rows` is (n,). The results are (n, axes) and (n,).
        """
        start = np.column_stack(np.unravel_index(rows, self.shape))
        free = np.array(self.shape) > 1
        center = np.where(self.closed | ~free, start, np.clip(start, 1, np.array(self.shape) - 2))
        unit = np.eye(len(self.shape), dtype=int)

        def squared(offset: Array | int) -> Array:
            apart = self.points[self.row(center + offset)] - queries
            return np.asarray(np.einsum("ij,ij->i", apart, apart), float)

        here = squared(0)
        ahead, behind = (np.column_stack([squared(sign * step) for step in unit]) for sign in (1, -1))
        slope = (ahead - behind) / 2  # (n, axes), and the curvature is (n, axes, axes).
        curvature = (ahead + behind - 2 * here[:, None])[:, :, None] * unit
        for i, j in zip(*np.nonzero(np.triu(1 - unit))):
            both, across = unit[i] + unit[j], unit[i] - unit[j]
            twist = squared(both) + squared(-both) - squared(across) - squared(-across)
            curvature[:, i, j] = curvature[:, j, i] = twist / 4
        move = (start - center).astype(float)
        for i in np.tile(np.flatnonzero(free), 1 if free.sum() == 1 else 4):
            downhill = slope[:, i] + (curvature[:, i] * move).sum(1)
            move[:, i] = np.clip(move[:, i] - downhill / np.maximum(curvature[:, i, i], 1e-12), -1, 1)
        drop = (slope * move).sum(1) + np.einsum("ni,nij,nj->n", move, curvature, move) / 2
        return center + move, np.maximum(here + drop, 0)

    @cached_property
    def bend(self) -> Array:
        """For each row of `points`, how far a view there lies from midway between its neighbors.

        That is the error of leaving a view out, and so a measure of the spline's error between views.
        """
        bend = np.zeros(self.shape, np.float32)
        for number, (axis, size) in enumerate(zip(self.layout.axes, self.shape)):
            reach = min(max(1, round(axis.step / self.steps[number])), (size - 1) // 2)
            at = np.arange(size) if axis.closed else np.clip(np.arange(size), reach, size - 1 - reach)
            behind, here, ahead = (self.samples.take(at + n * reach, number, mode="wrap") for n in (-1, 0, 1))
            bend = np.maximum(bend, np.linalg.norm(here - (behind + ahead) / 2, axis=-1))
        return bend.ravel()


def _ticks(axes: tuple[Axis, ...]) -> tuple[Array, ...]:
    counts = np.array([max(a.span / _SAMPLE_STEP[a.name], 3 * len(a.gaps), 1) for a in axes])
    counts *= min(1, (_MOST_SAMPLES / counts.prod()) ** (1 / (counts > 1).sum()))
    ticks = []
    for axis, count in zip(axes, counts):
        # Evenly spaced views then fall on samples.
        gaps = len(axis.expected) - (not axis.closed)
        intervals = gaps and max(2, gaps * round(count / gaps) or round(count))
        angles = axis.knots[0] + np.linspace(0, axis.span, intervals + 1)
        ticks.append(angles[:-1] if axis.closed else angles)
    return tuple(ticks)


def _splines(
    points: Array, places: Array, axes: tuple[Axis, ...], ticks: tuple[Array, ...], akima: bool
) -> Array:
    """Interpolate one axis after another. Each row of views brings its own knots, so holes are bridged.

    `points` is (views, dimensions) and `places` is (views, axes). The result is (*shape, dimensions).
    """
    knots, group = np.unique(places[:, -1], return_inverse=True)
    if len(axes) == 1:
        rows = points[np.argsort(group)]
    else:
        inner = (group == n for n in range(len(knots)))
        rows = np.stack([_splines(points[at], places[at, :-1], axes[:-1], ticks[:-1], akima) for at in inner])
    return np.moveaxis(spline(knots, rows, axes[-1].closed, ticks[-1], akima), 0, -2)
