"""Learning: the network grows a plane for each significant pattern that is new, and reuses the rest."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import Outline, scaling
from cresceptron.network.layers import NODE
from cresceptron.network.planes import ABSENT, LEVELS, Level, Network, places
from cresceptron.network.settings import Settings

SIGNIFICANT = 0.05
"""The least energy of a level-1 pattern that is learned."""


def depth_inside(outline: Outline, side: int, node: float) -> Array:
    """How many pixels inside the outline each of side × side nodes lies; outside, it is negative."""
    fine = 2
    mask = outline.transformed(scaling(fine / node)).mask(fine * side, fine * side).view(np.uint8)
    inside, outside = (cv2.distanceTransform(m, cv2.DIST_L2, 5).clip(max=1e4) for m in (mask, 1 - mask))
    depth: Array = cv2.resize(inside - outside, (side, side), interpolation=cv2.INTER_AREA) * node / fine
    return depth


def observe(inputs: Array, outline: Outline, settings: Settings) -> tuple[Array, Array]:
    """The level-1 pattern at each leaf, as weights that give it a z0 of 1, and the energy of each.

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
    length = np.sqrt(np.maximum(energy, SIGNIFICANT))
    # A pattern fainter than a full response is not amplified: that would learn noise.
    patterns = patterns / (length * np.maximum(length, 1))[:, None, None, None]
    return patterns, energy * (energy >= SIGNIFICANT)


def grow(network: Network, patterns: Array, energy: Array) -> tuple[Network, int]:
    """The network with planes for what `observe` saw, from level 1 up, and the plane of level 6."""
    if not energy.any():
        raise CresceptronError("the outline is too blank to learn: it holds no edges")
    levels: list[Level] = []
    weights, inputs = patterns, np.full((len(patterns), 4), ABSENT, np.int32)
    seen = _unit(patterns.reshape(len(patterns), -1))
    below = np.zeros((0, 0), np.float32)
    for number in LEVELS:
        old = network.levels[number]
        known = _unit(old.weights.reshape(-1, seen.shape[1])) if number == 1 else _combine(below, old)
        likeness = 1 - network.settings.design.novelty[number - 1] * (1 - network.settings.vigilance)
        new, planes = _share(known, seen, energy, min(likeness, 1 - 1e-4))
        creators = np.full(len(new), len(network.exemplars), np.int32)
        levels.append(
            Level(
                np.concatenate([old.weights, weights[new]]),
                np.concatenate([old.inputs, inputs[new]]),
                np.concatenate([old.creators, creators]),
            )
        )
        if number < LEVELS[-1]:
            below, inputs = np.concatenate([known, seen[new]]), planes.reshape(-1, 4)
            parts, energy = energy.reshape(-1, 4), energy.reshape(-1, 4).sum(1)
            weights = parts / np.maximum(energy, 1e-9)[:, None]
            seen = _combine(below, Level(weights, inputs, creators))
    return replace(network, grown=tuple(levels)), int(planes[0])


def _unit(patterns: Array) -> Array:
    unit: Array = patterns / np.maximum(np.linalg.norm(patterns, axis=1, keepdims=True), 1e-9)
    return unit


def _combine(below: Array, level: Level) -> Array:
    """The pattern of edges that each plane stands for, as a unit vector, from those of its inputs."""
    parts = below[level.inputs] * np.sqrt(level.weights)[:, :, None]
    return np.reshape(parts, (len(level), 4 * below.shape[1]))


def _share(known: Array, seen: Array, energy: Array, likeness: float) -> tuple[Array, Array]:
    """Which of the `seen` patterns become planes, and the plane that then stands for each of them."""
    significant = np.flatnonzero(energy)
    significant = significant[np.argsort(-energy[significant], kind="stable")]
    to_known, to_seen = seen[significant] @ known.T, seen[significant] @ seen[significant].T
    covered, new = to_known.max(1, initial=-1) >= likeness, []
    for index in np.flatnonzero(~covered):
        if not covered[index]:
            new.append(index)
            covered |= to_seen[index] >= likeness
    planes = np.full(len(seen), ABSENT, np.int32)
    planes[significant] = np.hstack([to_known, to_seen[:, new]]).argmax(1)
    return significant[new], planes


def keep(network: Network, kept: list[int]) -> Network:
    """The network with only these exemplars, and only the planes that they use. No weight changes."""
    exemplars = [network.exemplars[index] for index in kept]
    used = network.beneath(6, np.array([exemplar.plane for exemplar in exemplars]))
    renumbered = np.full(len(network.exemplars), ABSENT, np.int32)
    renumbered[kept] = np.arange(len(kept))
    levels: dict[int, Level] = {}
    planes = np.searchsorted(used[6], [exemplar.plane for exemplar in exemplars])
    users, fed = np.arange(len(kept), dtype=np.int32), planes
    for number in reversed(LEVELS):
        old, rows = network.levels[number], used[number]
        oldest = np.full(len(rows), len(kept), np.int32)
        np.minimum.at(oldest, fed, users)
        inputs, creators = old.inputs[rows], renumbered[old.creators[rows]]
        if number > 1:
            present = inputs != ABSENT
            inputs = np.where(present, np.searchsorted(used[number - 1], inputs), ABSENT).astype(np.int32)
            users, fed = oldest[np.nonzero(present)[0]], inputs[present]
        levels[number] = Level(old.weights[rows], inputs, np.where(creators == ABSENT, oldest, creators))
    moved = tuple(replace(exemplar, plane=int(plane)) for exemplar, plane in zip(exemplars, planes))
    return Network(network.settings, tuple(levels[number] for number in LEVELS), moved)
