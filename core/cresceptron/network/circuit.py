"""One exemplar's planes, run only near where it expects them, and the way back down from the top.

This gives the same response as `response.py`, for a small part of the work. The exemplar is a tree of
1,365 entries, numbered from its level-6 plane down, so that the inputs of entry n are 4n + 1 to 4n + 4.
Each entry's map covers only the places to which the blurs above it let it stray.
"""

from dataclasses import dataclass
from functools import cache
from typing import cast

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel, uint64
from cresceptron.geometry import FOVEA
from cresceptron.network.layers import NODE, blur, cone, detect
from cresceptron.network.planes import LEVELS, Exemplar, Network, places
from cresceptron.network.settings import Settings

ENTRIES = {level: slice((4 ** (6 - level) - 1) // 3, (4 ** (7 - level) - 1) // 3) for level in LEVELS}
"""The entries of each level."""

_LEAVES, _SIZE = ENTRIES[1].start, ENTRIES[1].stop
_SHARED = 4
"""The neighboring columns of nodes that share a strip."""

_STRIPS = FOVEA // NODE // _SHARED + 1


@dataclass(frozen=True, eq=False)
class Response:
    """What backtracking found for each entry of the tree."""

    values: Array
    """(1365,): the response of the node that the path went through. Entry 0 is the exemplar's response."""
    moves: Array
    """(1365, 2): how far that node lies from where it was learned, as x and y in nodes."""
    slopes: Array
    """(1365, 2, 2), at level 2: the first and second derivative of the map there, along x and y."""


class Circuit:
    def __init__(self, settings: Settings, leaves: Array, weights: Array) -> None:
        """`leaves` is (1024, rows, columns, input planes): the weights of the level-1 entries."""
        self.settings = settings
        self.weights = weights
        """(1365,): each entry's weight in the one above it."""
        self.shares = weights.copy()
        """(1365,): each entry's share of the exemplar. A level's add up to 1."""
        for level in range(5, 0, -1):
            self.shares[ENTRIES[level]] *= self.shares[ENTRIES[level + 1]].repeat(4)
        self._first = _first_level_taps(settings, leaves, weights[ENTRIES[1]])

    @classmethod
    def of(cls, network: Network, plane: int) -> Circuit:
        """The circuit under a plane of level 6."""
        tree = network.tree(6, plane)
        weights = np.concatenate([tree[level][1] for level in reversed(LEVELS)])
        return cls(network.settings, network.levels[1].weights[tree[1][0]], weights)

    def respond(self, inputs: Array) -> Response:
        """The response to the (planes, rows, columns) input planes of the fovea and its margin."""
        s, t = self.settings.sigmoid
        (taps, weights, counts), blurs = self._first, _cones(self.settings)
        if (n := NODE // self.settings.design.primitive.node) > 1:  # Finer planes are split into phases.
            inputs = np.concatenate([inputs[:, y::n, x::n] for y in range(n) for x in range(n)])
        return Response(*_respond(inputs, taps, weights, counts, self.weights, *blurs, s, t))


def circuit_of(network: Network, exemplar: Exemplar) -> Circuit:
    """Kept with the exemplar. Later lessons only add planes, so it cannot go stale."""
    if Circuit not in exemplar.memo:
        exemplar.memo[Circuit] = Circuit.of(network, exemplar.plane)
    return cast(Circuit, exemplar.memo[Circuit])


def _stride(settings: Settings) -> int:
    """The width of a strip: that of a map, and room to start at any of `_SHARED` columns."""
    return 2 * settings.slack + _SHARED


@kernel
def _cut_strips(planes: Array, stride: int) -> Array:
    """(strips, planes, rows, stride), flattened. They overlap, so that a tap reads one short run."""
    lines, columns = planes.shape[0] * planes.shape[1], planes.shape[2]
    flat, strips = planes.reshape(-1), np.zeros((_STRIPS * lines + 1) * stride, np.float32)
    for strip in range(_STRIPS):
        width = uint64(min(stride, columns - strip * _SHARED))
        for line in range(lines):
            source, target = uint64(line * columns + strip * _SHARED), uint64((strip * lines + line) * stride)
            for i in range(width):
                strips[target + i] = flat[source + i]
    return strips


def _first_level_taps(settings: Settings, leaves: Array, shares: Array) -> tuple[Array, Array, Array]:
    """Where each leaf reads the strips.

    Returns the offsets as (1024, phases, taps), their weights as (1024, taps), and as (1024,) how many taps
    count. Those come first, and are a multiple of four.
    """
    h, block, stride = settings.design.h, NODE // settings.design.primitive.node, _stride(settings)
    weights = leaves * (shares > 0)[:, None, None, None]
    count, rows = weights.shape[3], (FOVEA + 2 * settings.margin) // NODE
    dy, dx, channel = np.indices(weights.shape[1:]).reshape(3, -1)
    weights = weights.reshape(len(leaves), -1)
    counts = -(-np.count_nonzero(weights, axis=1) // 4) * 4
    order = np.argsort(weights == 0, axis=1, kind="stable")[:, : counts.max()]
    phase_y, phase_x = np.indices((block, block)).reshape(2, 1, -1, 1)
    y, x = phase_y + dy[order][:, None] - h, phase_x + dx[order][:, None] - h
    plane = (y % block * block + x % block) * count + channel[order][:, None]
    left, top = places(6, 1).T[:, :, None, None] + 1
    strip, column = np.divmod(left + x // block, _SHARED)
    taps = ((strip * count * block**2 + plane) * rows + top + y // block) * stride + column
    return taps, np.take_along_axis(weights, order, axis=1), counts


@cache
def _cones(settings: Settings) -> tuple[Array, Array, Array, Array, int]:
    """The blurs, top level first: (6, n) taps, (6, n) heights, (6,) counts, (6,) reaches, the stride."""
    design, stride = settings.design, _stride(settings)
    cones = [cone(radius, reach) for radius, reach in zip(design.radii[::-1], design.reaches[::-1])]
    counts = np.array([len(weights) for _, weights in cones])
    taps, heights = np.zeros((6, counts.max()), np.int64), np.zeros((6, counts.max()), np.float32)
    for depth, (offsets, weights) in enumerate(cones):
        taps[depth, : len(weights)], heights[depth, : len(weights)] = offsets @ (1, stride), weights
    return taps, heights, counts, np.array(design.reaches[::-1]), stride


@kernel
def _respond(
    inputs: Array,
    leaf_taps: Array,
    leaf_weights: Array,
    leaf_counts: Array,
    weights: Array,
    cone_taps: Array,
    cones: Array,
    cone_counts: Array,
    reaches: Array,
    stride: int,
    s: float,
    t: float,
) -> tuple[Array, Array, Array]:
    """Fill a map for each entry, from the leaves up, and backtrack. See `Response` for the result.

    `maps` is (1365, rows, stride), flattened. `weights` is (1365,). The other arrays are those of
    `_first_level_taps` and `_cones`. An entry at `depth` d uses only the first `rows[d]` rows of its map.
    """
    strips, rows = _cut_strips(inputs, stride), 2 * np.cumsum(reaches) + 1
    size = rows[-1] * stride
    maps = np.empty((_SIZE + 1) * size, np.float32)
    blurred, taps = np.empty(4 * size, np.float32), np.empty(4, np.int64)
    for leaf in range(_SIZE - _LEAVES):
        to, n = (_LEAVES + leaf) * size, leaf_counts[leaf]
        for phase in range(leaf_taps.shape[1] if n else 0):
            if phase == 0:
                detect(maps, to, size, strips, leaf_taps[leaf, 0, :n], leaf_weights[leaf], s, t)
            else:  # Node reduction keeps the best phase.
                detect(
                    blurred, phase * size, size, strips, leaf_taps[leaf, phase, :n], leaf_weights[leaf], s, t
                )
                for i in range(uint64(size)):
                    maps[uint64(to) + i] = max(maps[uint64(to) + i], blurred[uint64(phase * size) + i])
    for depth in range(4, -1, -1):
        count, below, n = rows[depth] * stride, depth + 1, cone_counts[depth + 1]
        for entry in range((4**depth - 1) // 3, (4**below - 1) // 3):
            if weights[entry] == 0:
                continue
            first = 4 * entry + 1
            present = np.argmax(weights[first : first + 4])  # An absent input taps this one, with no weight.
            for k in range(4):
                corner = k if weights[first + k] > 0 else present
                taps[k] = corner * size if n > 1 else (first + corner) * size
                if n > 1 and weights[first + k] > 0:
                    blur(
                        blurred, k * size, count, maps, (first + k) * size, cone_taps[below, :n], cones[below]
                    )
            detect(maps, entry * size, count, blurred if n > 1 else maps, taps, weights[first:], s, t)
    return _backtrack(maps, weights, cone_taps, cones, cone_counts, reaches, stride)


@kernel
def _backtrack(
    maps: Array, weights: Array, taps: Array, cones: Array, counts: Array, reaches: Array, stride: int
) -> tuple[Array, Array, Array]:
    """Follow each blur back to the node that won it. The arrays are as in `_respond`."""
    values, moves = np.zeros(_SIZE, np.float32), np.zeros((_SIZE, 2), np.float32)
    slopes, nodes = np.zeros((_SIZE, 2, 2), np.float32), np.zeros(_SIZE, np.int64)
    middle, size = 0, len(maps) // (_SIZE + 1)
    for depth in range(6):
        middle += reaches[depth]
        for entry in range((4**depth - 1) // 3, (4 ** (depth + 1) - 1) // 3):
            if weights[entry] == 0:
                continue
            start, parent = entry * size, nodes[(entry - 1) // 4] if entry else 0
            best, node = -1.0, 0
            for k in range(counts[depth]):
                value = cones[depth, k] * maps[start + parent + taps[depth, k]]
                if value > best:
                    best, node = value, parent + taps[depth, k]
            nodes[entry], values[entry] = node, maps[start + node] if entry else best
            for axis in range(2):
                step, place = (stride, node // stride) if axis else (1, node % stride)
                moves[entry, axis] = place - middle
                if depth == 4 and 0 < place < 2 * middle:
                    before, after = maps[start + node - step], maps[start + node + step]
                    slopes[entry, axis, 0] = (after - before) / 2
                    slopes[entry, axis, 1] = before + after - 2 * values[entry]
    return values, moves, slopes
