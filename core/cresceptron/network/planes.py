"""The network: its planes as rows of arrays, in order of age, and the exemplars that they add up to."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cresceptron._support.arrays import Array, Image
from cresceptron.geometry import FOVEA, Outline
from cresceptron.network.layers import CORNERS, spacing
from cresceptron.network.settings import Settings

LEVELS = range(1, 7)
"""The levels that learn concepts. Level 7 holds the classes."""

ABSENT = -1
"""In place of a plane, where a tap saw nothing significant."""

PICTURE_MARGIN = 16
"""Pixels kept round an example's fovea. Chosen: enough to turn the object, and to see its ground."""


@dataclass(frozen=True, eq=False)
class Level:
    """The concepts of one level, one to a row. Each has a plane in every layer of the level."""

    weights: Array
    """At level 1, (planes, rows, columns, input planes). Above it, (planes, 4), summing to about 1."""
    inputs: Array
    """Above level 1, (planes, 4): the plane of the level below at each of the `CORNERS`."""
    creators: Array
    """The exemplar that made each plane."""

    def __len__(self) -> int:
        return len(self.weights)


@dataclass(frozen=True, eq=False)
class Imprint:
    """What the network takes from one example. It does not depend on any other lesson."""

    picture: Image
    """The fovea that it was learned from, with at least `PICTURE_MARGIN` pixels round it."""
    outline: Outline
    """The object, in the fovea's pixels."""
    energy: float
    """The sum of its squared edge responses: how much there is to go by."""
    chance: float
    """The mean response of its patterns to clutter."""
    spread: float
    """The standard deviation of that response."""
    memo: dict[Hashable, object] = field(default_factory=dict, repr=False)

    @property
    def margin(self) -> int:
        return (len(self.picture) - FOVEA) // 2

    def fovea(self, margin: int) -> Image:
        """The picture, cut down to a narrower margin."""
        inner = slice(self.margin - margin, self.margin + FOVEA + margin)
        return np.ascontiguousarray(self.picture[inner, inner])


@dataclass(frozen=True, eq=False)
class Exemplar:
    """One example's place in the network."""

    plane: int
    """Its concept at level 6."""
    imprint: Imprint
    own: float
    """z0: its plane's response to its own picture."""
    memo: dict[Hashable, object] = field(default_factory=dict, repr=False)

    def fidelity(self, response: float) -> float:
        """A response, on a scale from 0 for chance to 1 for the exemplar's own picture."""
        return (response - self.imprint.chance) / max(self.own - self.imprint.chance, 1e-3)


@dataclass(frozen=True, eq=False)
class Network:
    settings: Settings
    grown: tuple[Level, ...] = ()
    """Levels 1 to 6, or nothing before the first lesson."""
    exemplars: tuple[Exemplar, ...] = ()

    @cached_property
    def levels(self) -> dict[int, Level]:
        if self.grown:
            return dict(zip(LEVELS, self.grown))
        side, primitive = 2 * self.settings.design.h + 1, self.settings.design.primitive
        shapes = [(0, side, side, len(primitive.names))] + [(0, 4)] * 5
        return {
            level: Level(np.zeros(shape, np.float32), np.zeros((0, 4), np.int32), np.zeros(0, np.int32))
            for level, shape in zip(LEVELS, shapes)
        }

    def tree(self, level: int, plane: int) -> dict[int, tuple[Array, Array]]:
        """For each level from a plane down: the plane at every tap, and its weight in the plane above.

        The four inputs of entry n are entries 4n to 4n + 3 of the level below. See `places`.
        """
        tree = {level: (np.array([plane]), np.ones(1, np.float32))}
        for above in range(level, 1, -1):
            planes, rows = tree[above][0], self.levels[above]
            present = (planes != ABSENT)[:, None]
            inputs = np.where(present, rows.inputs[planes], ABSENT)
            tree[above - 1] = inputs.ravel(), (rows.weights[planes] * present).ravel()
        return tree

    def beneath(self, level: int, planes: ArrayLike) -> dict[int, Array]:
        """For each level from these planes down, the planes that feed them, sorted."""
        used = {level: np.unique(planes).astype(int)}
        for above in range(level, 1, -1):
            inputs = np.unique(self.levels[above].inputs[used[above]])
            used[above - 1] = inputs[inputs != ABSENT]
        return used


def places(top: int, level: int) -> Array:
    """The (x, y) node at the corner of each `level` entry of the tree under a plane of level `top`."""
    corners = np.zeros((1, 2), int)
    for above in range(top, level, -1):
        corners = (corners[:, None] + spacing(above) * CORNERS).reshape(-1, 2)
    return corners
