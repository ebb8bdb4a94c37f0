"""One look through one window for one exemplar, and a better window from what it saw."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array
from cresceptron._support.kernels import brief_kernel
from cresceptron.geometry import Outline
from cresceptron.network.backtracking import CENTERS
from cresceptron.network.circuit import ENTRIES, Response, circuit_of
from cresceptron.network.layers import NODE
from cresceptron.network.retina import Retina

AGAIN = 2.5, 5.0
"""The `shape` that earns a second look, and a third. Chosen: under it, the fit is mostly to clutter."""

_PARTS = ENTRIES[2].start, ENTRIES[2].stop

_STIFFNESS = 5.0
"""In squared pixels. Chosen: it keeps the fit from stretching a thin object across its width."""


class Look(NamedTuple):
    exemplar: int
    gaze: Affine
    response: Response
    z: float
    """The exemplar's response over z0, which is that to its own picture."""
    fidelity: float
    """The response, on a scale from 0 for chance to 1 for the exemplar's own picture."""
    shape: float
    """The response above chance, weighed by how much the exemplar has to go by. A good match has 10."""
    fitted: Affine
    """The gaze under which the parts would lie where they were learned."""
    straying: float
    """The mean distance of the parts from where they were learned, in nodes."""


def fixate(state: State, retina: Retina, gaze: Affine) -> Array:
    """What is seen through a window, as input planes."""
    settings = state.settings
    return settings.design.primitive.planes(retina.fovea(gaze, settings.margin))


def look(state: State, index: int, gaze: Affine, inputs: Array) -> Look:
    """Run one exemplar's planes on a window's `inputs`."""
    exemplar = state.network.exemplars[index]
    circuit, imprint = circuit_of(state.network, exemplar), exemplar.imprint
    response = circuit.respond(inputs)
    fit, straying = _fit(CENTERS, response.moves, response.slopes, circuit.shares)
    # An exemplar with few edges, or one that clutter often resembles, must match better.
    trust = 90 * (imprint.energy / 300) ** 0.35 * (0.02 / max(imprint.spread, 0.01)) ** 0.7
    z = float(response.values[0])
    shape = (z - imprint.chance) * trust
    return Look(index, gaze, response, z / exemplar.own, exemplar.fidelity(z), shape, gaze @ fit, straying)


def expected_of(state: State, seen: Look) -> Outline:
    """The taught outline, as a look lays it on the photo."""
    return state.network.exemplars[seen.exemplar].imprint.outline.transformed(seen.fitted)


def settle(state: State, retina: Retina, best: Look) -> Look:
    """While a look is promising and improves, look again through its fitted window."""
    for least in AGAIN if state.settings.design.screened else ():
        if best.shape < least:
            break
        again = look(state, best.exemplar, best.fitted, fixate(state, retina, best.fitted))
        gain, best = again.shape / best.shape, max(best, again, key=lambda each: each.shape)
        if gain < 1.05:
            break
    return best


def settled_look(state: State, retina: Retina, index: int, gaze: Affine) -> Look:
    return settle(state, retina, look(state, index, gaze, fixate(state, retina, gaze)))


@brief_kernel
def _fit(centers: Array, moves: Array, slopes: Array, shares: Array) -> tuple[Affine, float]:
    """The affine map that best carries the parts from where they were learned to where they were found, and
    the mean distance between the two.

    A part counts along an axis as far as its map is peaked along it: a straight edge says nothing of
    where it lies along itself. The peak's slope places it to a fraction of a node.
    """
    fit = np.eye(3)
    for axis in range(2):
        n = sx = sy = sxx = sxy = syy = sm = sxm = sym = 0.0
        for k in range(*_PARTS):
            bend = max(-slopes[k, axis, 1], 0.0)
            weight = shares[k] * (bend + 0.02)
            move = NODE * (moves[k, axis] + min(max(slopes[k, axis, 0] / (bend + 0.02), -0.5), 0.5))
            x, y = centers[k, 0], centers[k, 1]
            n, sx, sy, sm = n + weight, sx + weight * x, sy + weight * y, sm + weight * move
            sxx, sxy, syy = sxx + weight * x * x, sxy + weight * x * y, syy + weight * y * y
            sxm, sym = sxm + weight * x * move, sym + weight * y * move
        x, y, move = sx / n, sy / n, sm / n
        xx, xy, yy = sxx / n - x * x + _STIFFNESS, sxy / n - x * y, syy / n - y * y + _STIFFNESS
        xm, ym = sxm / n - x * move, sym / n - y * move
        a, b = (yy * xm - xy * ym) / (xx * yy - xy * xy), (xx * ym - xy * xm) / (xx * yy - xy * xy)
        fit[axis, 0] += a
        fit[axis, 1] += b
        fit[axis, 2] += move - a * x - b * y
    straying = 0.0
    for k in range(*_PARTS):
        straying += shares[k] * math.sqrt(moves[k, 0] ** 2 + moves[k, 1] ** 2)
    return fit, straying
