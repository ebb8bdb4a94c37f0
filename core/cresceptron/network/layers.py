"""The paper's layers and their equations.

A map of responses is a run of a flat array, row after row, so that a step to a neighboring node is a
step in the array. Each function fills `count` nodes of `out` from offset `to`. A node's inputs lie
below and to the right of it, so the last rows and columns of a map mean nothing, and callers drop them.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import float32, kernel, uint64

NODE = 2
"""Pixels between the nodes of every layer from 2 up."""


@dataclass(frozen=True)
class Layer:
    number: int
    level: int
    kind: str


LAYERS = (
    Layer(0, 0, "input"),
    Layer(1, 1, "pattern detection"),
    Layer(2, 1, "node reduction"),
    Layer(3, 1, "blurring"),
    *(
        Layer(2 * level + step, level, kind)
        for level in range(2, 7)
        for step, kind in enumerate(("subsampled detection", "blurring"))
    ),
    Layer(14, 7, "classes"),
)

OUTPUT_LAYER = {layer.level: layer.number for layer in LAYERS}

CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
"""The (x, y) of a subsampled detector's four taps, in units of its spacing."""


def spacing(level: int) -> int:
    """r: the nodes between the taps of a detector of level 2 to 6."""
    return 1 << (level - 2)


@kernel
def detect(
    out: Array, to: int, count: int, source: Array, taps: Array, weights: Array, s: float, t: float
) -> None:
    """Pattern detection: f(s × z - T), where z is the taps' weighted sum, kept from 0 to z0, which is 1.

    With no threshold, the plane has no sigmoid, and the response is s × z.
    `taps` are offsets into `source`, a multiple of four of them. A regular detector taps a square of
    nodes in each input plane; a subsampled one taps one node in each of four planes.
    """
    start, last = uint64(to), len(taps) - 4
    gain = 1.0 if t else s
    for k in range(0, len(taps), 4):
        a, b, c, d = uint64(taps[k]), uint64(taps[k + 1]), uint64(taps[k + 2]), uint64(taps[k + 3])
        wa, wb, wc, wd = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for i in range(uint64(count)):
            z = wa * source[a + i] + wb * source[b + i] + wc * source[c + i] + wd * source[d + i]
            if k > 0:
                z += out[start + i]
            if k == last:
                z = min(max(float32(gain) * z, float32(0)), float32(1))
            out[start + i] = z
    if t:
        squash(out, to, count, s, t)


@kernel
def squash(z: Array, to: int, count: int, s: float, t: float) -> None:
    """The sigmoid f(s × z - T), in place. It is the logistic function."""
    for i in range(uint64(to), uint64(to) + uint64(count)):
        # A call to `exp` would not be vectorized, so this is the 32nd power of the series for exp(x / 32).
        x = min(max(float32(t) - float32(s) * z[i], float32(-16)), float32(16)) * float32(1 / 32)
        power = float32(1) + x * (
            float32(1) + x * (float32(1 / 2) + x * (float32(1 / 6) + x * float32(1 / 24)))
        )
        for _ in range(5):
            power *= power
        z[i] = float32(1) / (float32(1) + power)


@kernel
def blur(out: Array, to: int, count: int, source: Array, origin: int, taps: Array, cone: Array) -> None:
    """Equation 3: the greatest of the nodes round each node, each scaled by the `cone`.

    After the middle one, a cone's taps come in fours of one height.
    """
    start, middle = uint64(to), uint64(origin + taps[0])
    for i in range(uint64(count)):
        out[start + i] = source[middle + i]
    for k in range(1, len(taps), 4):
        a, b = uint64(origin + taps[k]), uint64(origin + taps[k + 1])
        c, d, height = uint64(origin + taps[k + 2]), uint64(origin + taps[k + 3]), cone[k]
        lift = float32(1) / height
        for i in range(uint64(count)):
            greatest = max(max(source[a + i], source[b + i]), max(source[c + i], source[d + i]))
            # Written as max(out, height * greatest), it compiles to a masked store, which is slow.
            out[start + i] = height * max(greatest, out[start + i] * lift)


@cache
def cone(radius: float, reach: int) -> tuple[Array, Array]:
    """The (x, y) of a blur's taps, from the corner of their square, and (R - r) / R for each, best first."""
    offsets = np.mgrid[: 2 * reach + 1, : 2 * reach + 1].reshape(2, -1).T[:, ::-1]
    weights = (radius - np.hypot(*(offsets - reach).T)) / radius
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
    return offsets[order], weights[order].astype(np.float32)


def reduce_nodes(planes: Array, block: int) -> Array:
    """Node reduction: the greatest of each block × block nodes of (planes, rows, columns)."""
    rows, columns = planes.shape[1] // block * block, planes.shape[2] // block * block
    phases = [planes[:, y:rows:block, x:columns:block] for y in range(block) for x in range(block)]
    reduced: Array = phases[0] if block == 1 else np.maximum.reduce(phases)
    return reduced
