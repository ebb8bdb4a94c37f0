"""One look through one window for one exemplar, and a better window from what it saw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cresceptron.arrays import Affine, Array, Image
from cresceptron.geometry import FOVEA, Box, transform
from cresceptron.kernels import kernel
from cresceptron.network import top
from cresceptron.network.backtracking import CENTERS
from cresceptron.network.circuit import ENTRIES, Circuit, Response, strips_of
from cresceptron.network.color import is_gray, palette
from cresceptron.network.growth import depth_inside
from cresceptron.network.layers import NODE
from cresceptron.network.planes import Exemplar, Network, remembered
from cresceptron.vision.retina import Retina

P = {"stiff": 0.02, "looks": 3, "again": 0.6}


@dataclass(frozen=True, eq=False)
class Look:
    exemplar: int
    gaze: Affine
    response: Response
    color: float | None
    """The color gate, from 0 to 1. It is None if the photo or the example is gray."""
    excitation: float
    """What the exemplar gives its top plane."""
    fitted: Affine
    """The gaze under which the parts would lie where they were learned."""
    box: Box


@dataclass(frozen=True)
class Eye:
    """A network looking at a photo."""

    network: Network
    retina: Retina

    @cached_property
    def _gray(self) -> bool:
        return is_gray(self.retina.image)

    def look(self, index: int, gaze: Affine) -> Look:
        settings, exemplar = self.network.settings, self.network.exemplars[index]
        picture, circuit = self.retina.fovea(gaze, settings.margin), Circuit.of(self.network, exemplar)
        response = circuit.respond(strips_of(settings.design.primitive.planes(picture), settings))
        color = self.color_gate(exemplar, picture)
        parts = ENTRIES[3]
        fit = _fit(
            CENTERS[parts], response.moves[parts], response.slopes[parts], circuit.shares[parts], P["stiff"]
        )
        fitted = gaze @ fit
        corners = transform(fitted, exemplar.outline.hull)
        (left, upper), (right, lower) = corners.min(0).tolist(), corners.max(0).tolist()
        excitation = top.excitation(settings, exemplar, float(response.values[0]), color)
        return Look(
            index, gaze, response, color, excitation, fitted, (left, upper, right - left, lower - upper)
        )

    def color_gate(self, exemplar: Exemplar, picture: Image) -> float | None:
        return None if self._gray else _color_gate(exemplar, picture)

    def settle(self, index: int, gaze: Affine) -> Look:
        """Look, and while that is promising and improves, look again through the fitted window."""
        best = self.look(index, gaze)
        for _ in range(P["looks"] - 1 if self.network.settings.design.screened else 0):
            if best.excitation < P["again"]:
                break
            again = self.look(index, best.fitted)
            if again.excitation <= best.excitation:
                break
            best = again
        return best


def _color_gate(exemplar: Exemplar, picture: Image) -> float | None:
    def learn() -> tuple[Array, Array | None]:
        inside = depth_inside(exemplar.outline, FOVEA // NODE, NODE)
        inside = inside >= min(1, inside.max() / 2)
        return inside, None if is_gray(exemplar.picture) else palette(exemplar.picture, inside)

    inside, colors = remembered(exemplar, "palette", learn)
    return None if colors is None else float(colors @ palette(picture, inside))


@kernel
def _fit(centers: Array, moves: Array, slopes: Array, shares: Array, stiff: float) -> Affine:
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
        xx, xy, yy = sxx / n - x * x + 256 * stiff, sxy / n - x * y, syy / n - y * y + 256 * stiff
        xm, ym = sxm / n - x * move, sym / n - y * move
        a, b = (yy * xm - xy * ym) / (xx * yy - xy * xy), (xx * ym - xy * xm) / (xx * yy - xy * xy)
        fit[axis, 0] += a
        fit[axis, 1] += b
        fit[axis, 2] += move - a * x - b * y
    return fit
