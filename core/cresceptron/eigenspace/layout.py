"""How an object's views lie over pose, light and tilt, and whether they are enough for a manifold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.wording import listed
from cresceptron.eigenspace.views import Angles, View

FEWEST_VIEWS = 3
"""Chosen: fewer points make a line, not a curve."""

_FULL_ENOUGH = 0.6
"""Chosen: each row of views needs this share of the fullest row's, or the spline would bridge too much."""


@dataclass(frozen=True, eq=False)
class Axis:
    """One parameter of a manifold."""

    name: str
    knots: Array
    """The angles that were photographed, rising. An arc across 0° runs on past 360°."""
    closed: bool
    """True if they go full circle."""
    lowest: float
    """Angles are reported from here up, as the user wrote them: 0 to 360, or -180 to 180."""

    @classmethod
    def of(cls, name: str, angles: Array) -> Axis:
        low, high = float(angles.min()), float(angles.max())
        lowest = 0 if low >= 0 and high <= 360 else -180 if low >= -180 and high <= 180 else low
        knots = np.unique(_onto_circle(angles, lowest))
        gaps = np.diff(knots, append=knots[0] + 360)
        *_, second, widest = 0, *np.sort(gaps)
        closed = bool(widest < 180 and widest <= max(2.01 * second, 45))
        if not closed:
            last = len(gaps) - 1 - int(gaps[::-1].argmax())
            knots = np.unique(_onto_circle(knots, knots[(last + 1) % len(knots)]))
        return cls(name, knots, closed, lowest)

    @property
    def span(self) -> float:
        return 360.0 if self.closed else float(self.knots[-1] - self.knots[0])

    @cached_property
    def gaps(self) -> Array:
        return np.diff(np.append(self.knots, self.knots[0] + 360) if self.closed else self.knots)

    @cached_property
    def step(self) -> float:
        """The usual gap between two views."""
        return float(np.sort(self.gaps)[(len(self.gaps) - 1) // 2]) if len(self.gaps) else 0.0

    @cached_property
    def expected(self) -> Array:
        """The knots, with any that an even spacing lacks."""
        if not self.step:
            return self.knots
        steps = self.gaps / self.step
        count = round(steps.sum()) + (not self.closed)
        if np.abs(steps - np.rint(steps)).max() > 1e-6 or len(self.knots) < 0.75 * count:
            return self.knots
        return np.asarray((self.knots[0] + self.step * np.arange(count)).round(4))

    def unwrap(self, angles: Array | float) -> Array:
        """Angles as the knots count them. One outside an open arc lies beyond its nearer end."""
        return _onto_circle(angles, self.knots[0] - (360 - self.span) / 2)

    def place(self, angle: float | None) -> float:
        """The nearest unwrapped angle on the axis. With none, a circle's start or an arc's middle."""
        if angle is None:
            return float(self.knots[0 if self.closed else len(self.knots) // 2])
        return float(np.clip(self.unwrap(angle), self.knots[0], self.knots[0] + self.span))

    def wrap(self, angles: Array | float) -> Array:
        """Angles as the user counts them."""
        return _onto_circle(angles, self.lowest)

    def __str__(self) -> str:
        first, last = self.wrap(self.knots[[0, -1]])
        if len(self.knots) == 1:
            return f"{self.name} {first:g}°"
        even = np.ptp(self.gaps) < 0.01 or len(self.expected) > len(self.knots)
        spacing = f"every {self.step:.4g}°" if even else f"at {len(self.knots)} angles"
        return f"{self.name} {first:g}° to {last:g}° {spacing}" + (", full circle" if self.closed else "")


def _onto_circle(angles: Array | float, start: float) -> Array:
    turns = np.floor((np.round(angles, 4) - start) / 360 + 1e-9)
    return np.asarray(np.round(angles - 360 * turns, 4))


@dataclass(frozen=True, eq=False)
class Layout:
    axes: tuple[Axis, ...]
    places: Array
    """(views, axes) unwrapped angles."""

    @classmethod
    def of(cls, name: str, views: Sequence[View]) -> Layout:
        """Raises, naming the files, if views are duplicates or too few."""

        def refuse(problem: str, among: Iterable[int]) -> CresceptronError:
            return CresceptronError(f"{name!r} {problem}: {listed([views[n].source for n in among])}")

        if len(views) < FEWEST_VIEWS:
            raise refuse(f"needs at least {FEWEST_VIEWS} views, and has only", range(len(views)))
        angles = np.array([view.angles for view in views], float)
        given = ~np.isnan(angles)
        if not given.any():
            raise refuse("needs a pose, light or tilt for each view", range(len(views)))
        columns = np.flatnonzero(given.any(0))
        for column in columns:
            if not given[:, column].all():
                problem = f"has a {Angles._fields[column]} for some views but not for"
                raise refuse(problem, np.flatnonzero(~given[:, column]))
        axes = tuple(Axis.of(Angles._fields[column], angles[:, column]) for column in columns)
        places = np.column_stack([axis.unwrap(angles[:, column]) for axis, column in zip(axes, columns)])
        for same in _grouped(places):
            if len(same) > 1:
                raise refuse(f"has {len(same)} views at {views[same[0]].angles}", same)
        for number, axis in enumerate(axes[:-1]):
            rows = _grouped(places[:, number + 1 :])
            counts = [len(set(places[row, number])) for row in rows]
            enough = max(_FULL_ENOUGH * max(counts), min(2, len(axis.knots)))
            if min(counts) < enough:
                row = rows[int(np.argmin(counts))]
                where = views[row[0]].angles._replace(**{axis.name: None for axis in axes[: number + 1]})
                raise refuse(f"has too few {axis.name}s at {where}, only those of", row)
        return cls(axes, places)

    @property
    def leading(self) -> Axis:
        """The first axis along which the views differ."""
        return next(axis for axis in self.axes if axis.step)

    @property
    def gap(self) -> float:
        """The usual degrees from one view to the next: of the object's turn, or else of the light's."""
        return self.leading.step

    @property
    def rows(self) -> list[list[int]]:
        """The views that differ only along the first axis, row by row, each in order along it."""
        return [sorted(row, key=lambda view: self.places[view, 0]) for row in _grouped(self.places[:, 1:])]

    def angles(self, place: Iterable[float]) -> Angles:
        return Angles(**{axis.name: float(axis.wrap(at)) for axis, at in zip(self.axes, place)})

    @property
    def missing(self) -> list[Angles]:
        """The holes in the grid of views. Views that form no grid have none."""
        if len(self.places) < _FULL_ENOUGH * prod(len(axis.expected) for axis in self.axes):
            return []
        present = set(map(tuple, self.places.round(2).tolist()))
        grid = product(*(axis.expected.round(2).tolist() for axis in self.axes))
        return [self.angles(place) for place in grid if place not in present]

    def __str__(self) -> str:
        return "; ".join(map(str, self.axes))


def _grouped(rows: Array) -> list[list[int]]:
    """The numbers of the rows that are equal, group by group."""
    groups = defaultdict(list)
    for number, row in enumerate(rows.tolist()):
        groups[tuple(row)].append(number)
    return list(groups.values())
