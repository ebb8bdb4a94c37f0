"""Learning as the paper has it: the network is run on the lesson, from level 1 up.

A pattern is significant if its inputs respond, and new if no plane of its level responds to it, wherever that
plane was learned. A new plane's weights are the responses observed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.network.growth import Patterns
from cresceptron.network.layers import CORNERS, NODE, spacing
from cresceptron.network.planes import ABSENT, LEVELS, Level, Network, places
from cresceptron.network.response import first_output, upper_level

FEWEST_EDGES = 8
"""A level-1 pattern of fewer responses is not significant. Chosen: such a one is found almost anywhere."""

HIGH = 0.5
"""An input that responds more than this is significant. Chosen: it is the paper's limit for reporting."""

SEEN = 0.5
"""A plane has seen a pattern if z falls short of z0 by at most this share of what the vigilance allows.

Chosen: the rest of the tolerance is then left for recognition.
"""


def grow_by_response(network: Network, lessons: Sequence[Patterns]) -> tuple[tuple[Level, ...], list[int]]:
    """Levels 1 to 6 after the lessons, and each lesson's plane of level 6."""
    tops = []
    for creator, lesson in enumerate(lessons, len(network.exemplars)):
        network, top = _learned(network, lesson, creator)
        tops.append(top)
    return tuple(network.levels.values()), tops


def _learned(network: Network, lesson: Patterns, creator: int) -> tuple[Network, int]:
    settings, levels = network.settings, network.levels.copy()
    least, corner = 1 - SEEN * (1 - settings.vigilance), settings.margin // NODE
    edges = lesson.energy * (lesson.energy >= min(FEWEST_EDGES, lesson.energy.max()))
    planes, sizes, below = np.zeros(0, np.int32), np.zeros(0), lesson.inputs
    for number, reach in zip(LEVELS, settings.design.reaches):
        if number == 1:
            weights, inputs = lesson.weights, np.full((len(edges), 4), ABSENT, np.int32)
        else:
            x, y = (corner + places(6, number)[:, None] + spacing(number) * CORNERS).transpose(2, 0, 1)
            taps, edges = below[:, y, x], edges.reshape(-1, 4).sum(1)
            weights, inputs = _observed(taps, planes.reshape(-1, 4))
        significant = np.flatnonzero(weights.reshape(len(weights), -1).any(1) & (edges > 0))
        significant = significant[np.argsort(-edges[significant], kind="stable")]
        seen = Level(weights[significant], inputs[significant], np.full(len(significant), creator, np.int32))
        both = Level(*map(np.concatenate, zip(vars(levels[number]).values(), vars(seen).values())))
        if number == 1:
            sizes = np.count_nonzero(flat := both.weights.reshape(len(both), -1), axis=1)
            z = flat @ (flat[len(levels[1]) :] > 0).T.astype(np.float32)
        else:
            sizes = np.append(sizes, 0)[both.inputs].sum(1)
            z = np.einsum("pk,pkn->pn", both.weights, taps[:, significant][both.inputs, :, np.arange(4)])
        # A plane answers to any pattern that holds its own, so it must also stand for as many edges.
        ratios = sizes[:, None] / sizes[len(levels[number]) :]
        kept, chosen = _kept(np.minimum(z, 1) * np.minimum(ratios, 1 / ratios), least)
        levels[number], sizes = Level(*(rows[kept] for rows in vars(both).values())), sizes[kept]
        planes = np.full(len(edges), ABSENT, np.int32)
        planes[significant] = chosen
        network, corner = replace(network, grown=tuple(levels.values())), corner - reach
        if number == 1:
            below = first_output(network, below)
        elif number < LEVELS[-1]:
            below = upper_level(network, number, below)[2 * number + 1]
    return network, int(planes[0])


def _observed(taps: Array, planes: Array) -> tuple[Array, Array]:
    """The (n, 4) weights and inputs of n patterns, from the (planes, n, 4) responses at their taps.

    The weights are divided by z0, the sum of their squares.
    """
    responses = np.take_along_axis(taps, planes[None], 0)[0] * (planes != ABSENT)
    responses *= responses > HIGH
    z0 = np.maximum((responses**2).sum(1, keepdims=True), 1e-9)
    return responses / z0, np.where(responses > 0, planes, ABSENT).astype(np.int32)


def _kept(fits: Array, least: float) -> tuple[Array, Array]:
    """Which planes stay, and the one of those that stands for each of n patterns.

    `fits` is (planes, n): the old planes, and then one made for each pattern, which stays only if it is new.
    """
    old = len(fits) - fits.shape[1]
    kept, best = np.arange(len(fits)) < old, fits[:old].max(0, initial=0)
    for pattern in range(fits.shape[1]):
        if best[pattern] < least - 1e-4:
            kept[old + pattern], best = True, np.maximum(best, fits[old + pattern])
    return kept, fits[kept].argmax(0)
