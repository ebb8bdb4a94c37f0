"""Learning: the network grows a plane for each significant pattern that is new, and reuses the rest."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.kernels import kernel
from cresceptron.geometry import Outline, scaling
from cresceptron.network.layers import NODE
from cresceptron.network.planes import ABSENT, LEVELS, Level, Network, places
from cresceptron.network.settings import Settings

SIGNIFICANT = 0.05
"""The least energy of a level-1 pattern that is learned. Chosen: under it, a pattern is mostly noise."""


class Patterns(NamedTuple):
    """What one example shows at the 1,024 places of level 1, in the order of `places(6, 1)`."""

    weights: Array
    """(1024, rows, columns, input planes): the weights that give each pattern a z0 of 1."""
    energy: Array
    """(1024,): the sum of its squared responses, or 0 if it is not significant."""
    inputs: Array
    """The input planes, with nothing outside the outline."""


def depth_in(mask: Array) -> Array:
    """How many pixels inside a mask of booleans each pixel lies; outside, it is negative."""
    inside, outside = (cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 5) for side in (mask, ~mask))
    return np.asarray((inside - outside).clip(-1e4, 1e4))


def depth_inside(outline: Outline, side: int, node: float) -> Array:
    """(side, side): how many pixels inside the outline each node lies; outside, it is negative."""
    fine = 2
    mask = outline.transformed(scaling(fine / node)).mask(fine * side, fine * side)
    depth: Array = cv2.resize(depth_in(mask), (side, side), interpolation=cv2.INTER_AREA) * node / fine
    return depth


def observe(inputs: Array, outline: Outline, settings: Settings) -> Patterns:
    """The patterns in the (planes, rows, columns) input planes of a fovea and its margin.

    The weights are the responses observed inside the outline. Of the patterns that node reduction
    merges, the strongest is the one learned.
    """
    primitive, h, margin = settings.design.primitive, settings.design.h, settings.margin
    depth = depth_inside(outline.transformed(scaling(1, margin, margin)), inputs.shape[1], primitive.node)
    learned = (inputs * primitive.learnable(depth)).astype(np.float32)
    windows = sliding_window_view(learned, (2 * h + 1,) * 2, (1, 2)).transpose(1, 2, 3, 4, 0)
    block = NODE // primitive.node
    x, y = (places(6, 1) * block + margin // primitive.node - h).T
    phases = np.stack([windows[y + i, x + j] for i in range(block) for j in range(block)])
    energies = (phases**2).sum((2, 3, 4))
    strongest = energies.argmax(0), np.arange(len(x))
    patterns, energy = phases[strongest], energies[strongest]
    if not (energy >= SIGNIFICANT).any():
        raise CresceptronError("the outline is too blank to learn: it holds no edges")
    length = np.sqrt(np.maximum(energy, SIGNIFICANT))
    # A pattern fainter than a full response is not amplified: that would learn noise.
    patterns = patterns / (length * np.maximum(length, 1))[:, None, None, None]
    return Patterns(patterns, energy * (energy >= SIGNIFICANT), learned)


def upper_weights(energy: Array) -> Iterator[tuple[Array, Array]]:
    """For levels 2 to 6: the (n, 4) weights of an example's patterns, and their (n,) energy.

    Each input is weighed by its share of the edge energy.
    """
    for _ in LEVELS[1:]:
        parts, energy = energy.reshape(-1, 4), energy.reshape(-1, 4).sum(1)
        yield parts / np.maximum(energy, 1e-9)[:, None], energy


class _GrowingLevel:
    """A level that takes new planes. `shapes` has a unit vector for each: the edges that it stands for."""

    def __init__(self, level: Level, shapes: Array, likeness: float) -> None:
        self.pieces, self._room, self._count = [level], shapes, len(shapes)
        self._likeness = min(likeness, 1 - 1e-4)

    @property
    def shapes(self) -> Array:
        return self._room[: self._count]

    def learn(self, seen: Level, shapes: Array, energy: Array) -> Array:
        """Keep those of the `seen` patterns that are new, and return the plane that stands for each."""
        significant = np.flatnonzero(energy)
        significant = significant[np.argsort(-energy[significant], kind="stable")]
        to_known = shapes[significant] @ self.shapes.T
        new = _cover(shapes[significant], to_known.max(1, initial=-1), self._likeness)
        new, planes = significant[new], np.full(len(shapes), ABSENT, np.int32)
        planes[significant] = np.hstack([to_known, shapes[significant] @ shapes[new].T]).argmax(1)
        self.pieces.append(Level(seen.weights[new], seen.inputs[new], seen.creators[new]))
        if self._count + len(new) > len(self._room):
            spare = np.empty((self._count + len(new), shapes.shape[1]), np.float32)
            self._room = np.concatenate([self.shapes, spare])
        self._room[self._count : self._count + len(new)] = shapes[new]
        self._count += len(new)
        return planes

    def grown(self) -> Level:
        return Level(*map(np.concatenate, zip(*((p.weights, p.inputs, p.creators) for p in self.pieces))))


def grow(network: Network, lessons: Sequence[Patterns]) -> tuple[tuple[Level, ...], list[int]]:
    """Levels 1 to 6 after the lessons, each learned from level 1 up, and each lesson's plane of level 6."""
    settings, levels, tops = network.settings, list[_GrowingLevel](), []
    for level, novelty in zip(network.levels.values(), settings.design.novelty or ()):
        shapes = _combined(levels[-1].shapes, level) if levels else _unit(level.weights)
        levels.append(_GrowingLevel(level, shapes, 1 - novelty * (1 - settings.vigilance)))
    for creator, (weights, energy, _) in enumerate(lessons, len(network.exemplars)):
        creators = np.full(len(energy), creator, np.int32)
        seen = Level(weights, np.full((len(energy), 4), ABSENT, np.int32), creators)
        planes = levels[0].learn(seen, _unit(weights), energy)
        for below, growing, (shares, total) in zip(levels, levels[1:], upper_weights(energy)):
            seen = Level(shares, planes.reshape(-1, 4), creators)
            planes = growing.learn(seen, _combined(below.shapes, seen), total)
        tops.append(int(planes[0]))
    return tuple(level.grown() for level in levels), tops


def _unit(weights: Array) -> Array:
    rows = weights.reshape(len(weights), math.prod(weights.shape[1:]))
    unit: Array = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit


def _combined(below: Array, level: Level) -> Array:
    """(planes, 4 × n): the unit vector of each plane, from the (planes, n) ones of the level below."""
    parts = below[level.inputs] * np.sqrt(level.weights)[:, :, None]
    return np.reshape(parts, (len(level), 4 * below.shape[1]))


@kernel
def _cover(shapes: Array, nearest: Array, likeness: float) -> Array:
    """Greedy set cover: in order, each shape that no known or earlier one is this like.

    `nearest` is each shape's cosine with the known one that it is most like.
    """
    new, count = np.empty(len(shapes), np.int64), 0
    for index in range(len(shapes)):
        best = nearest[index]
        for other in new[: count if best < likeness else 0]:
            cosine = np.float32(0)
            for k in range(shapes.shape[1]):
                cosine += shapes[index, k] * shapes[other, k]
            best = max(best, cosine)
        new[count] = index
        count += best < likeness
    return new[:count]


def before_lesson(network: Network, lesson: int) -> Network:
    """The network as it was before one of its lessons. Planes are in order of age, so it is a prefix."""
    counts = ((level, np.searchsorted(level.creators, lesson)) for level in network.levels.values())
    levels = tuple(Level(level.weights[:n], level.inputs[:n], level.creators[:n]) for level, n in counts)
    return Network(network.settings, levels, network.exemplars[:lesson])


def only(network: Network, planes: Sequence[int]) -> tuple[Network, Array]:
    """A network of just the planes that feed these of level 6, and the numbers that they have in it."""
    used, levels = network.beneath(6, planes), []
    for number, old in network.levels.items():
        rows, inputs = used[number], old.inputs[used[number]]
        if number > 1:
            inputs = np.where(inputs == ABSENT, ABSENT, np.searchsorted(used[number - 1], inputs))
        levels.append(Level(old.weights[rows], inputs, old.creators[rows]))
    return Network(network.settings, tuple(levels)), np.searchsorted(used[6], planes)
