"""One look through one window for one exemplar, and a better window from what it saw."""

from dataclasses import dataclass

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Image, Points
from cresceptron._support.kernels import brief_kernel
from cresceptron.geometry import is_mirrored, magnification
from cresceptron.network import top
from cresceptron.network.backtracking import CENTERS
from cresceptron.network.circuit import ENTRIES, Circuit, Response, strips_of
from cresceptron.network.color import compare_colors
from cresceptron.network.layers import NODE
from cresceptron.network.planes import Exemplar
from cresceptron.network.retina import Retina

MOST_LOOKS = 3

PROMISING = -5.0
"""The least drive that earns another look."""

_STIFFNESS = 5.0
"""In squared pixels. It keeps the fit from stretching a thin object across its width."""


@dataclass(frozen=True, eq=False)
class Look:
    exemplar: int
    gaze: Affine
    response: Response
    inputs: dict[str, float]
    """Those of the top plane, by name."""
    candidate: top.Candidate
    fitted: Affine
    """The gaze under which the parts would lie where they were learned."""
    hull: Points
    """The convex hull of the exemplar's outline, under the fitted gaze."""


Fixation = tuple[Image, Array]


def fixate(state: State, retina: Retina, gaze: Affine) -> Fixation:
    """What is seen through a window: the picture, and the strips of its input planes."""
    picture = retina.fovea(gaze, state.settings.margin)
    return picture, strips_of(state.settings.design.primitive.planes(picture), state.settings)


def look(state: State, retina: Retina, index: int, gaze: Affine, fixation: Fixation | None = None) -> Look:
    """Run one exemplar's planes on a window. Those that look through the same one can share a `fixation`."""
    exemplar, (picture, strips) = state.network.exemplars[index], fixation or fixate(state, retina, gaze)
    circuit = Circuit.of(state.network, exemplar)
    response = circuit.respond(strips)
    parts = ENTRIES[2]
    fitted = gaze @ _fit(CENTERS[parts], response.moves[parts], response.slopes[parts], circuit.shares[parts])
    inputs, candidate = weigh(state, retina, index, picture, fitted, float(response.values[0]))
    return Look(index, gaze, response, inputs, candidate, fitted, hull_under(fitted, exemplar))


def weigh(
    state: State, retina: Retina, index: int, picture: Image, gaze: Affine, response: float
) -> tuple[dict[str, float], top.Candidate]:
    """The inputs that an exemplar's response brings to its top plane, and the claim that they add up to."""
    example, exemplar, mirrored = state.examples[index], state.network.exemplars[index], is_mirrored(gaze)
    colors = None if retina.gray else compare_colors(exemplar, picture)
    size = magnification(gaze) * exemplar.outline.size
    share, scale = size / max(retina.height, retina.width), size / example.size
    inputs = top.inputs(exemplar, response, mirrored, colors, share, scale)
    drive = top.drive(state.settings, exemplar, response, inputs)
    return inputs, top.Candidate(example.label, example.counter, mirrored, exemplar.fidelity(response), drive)


def settle(state: State, retina: Retina, best: Look) -> Look:
    """While a look is promising and improves, look again through its fitted window."""
    for _ in range(MOST_LOOKS - 1 if state.settings.design.screened else 0):
        if best.candidate.drive < PROMISING:
            break
        again = look(state, retina, best.exemplar, best.fitted)
        if again.candidate.drive <= best.candidate.drive:
            break
        best = again
    return best


def hull_under(gaze: Affine, exemplar: Exemplar) -> Points:
    return _moved(gaze, exemplar.outline.hull)


@brief_kernel
def _moved(affine: Affine, points: Points) -> Points:
    moved = np.empty(points.shape, np.float32)
    for k in range(len(points)):
        for axis in range(2):
            moved[k, axis] = affine[axis, 0] * points[k, 0] + affine[axis, 1] * points[k, 1] + affine[axis, 2]
    return moved


@brief_kernel
def _fit(centers: Array, moves: Array, slopes: Array, shares: Array) -> Affine:
    """The affine map that best carries the parts from where they were learned to where they were found.

    A part counts along an axis as far as its map is peaked along it: a straight edge says nothing of
    where it lies along itself. The peak's slope places it to a fraction of a node.
    """
    fit = np.eye(3)
    for axis in range(2):
        n = sx = sy = sxx = sxy = syy = sm = sxm = sym = 0.0
        for k in range(len(centers)):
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
    return fit
