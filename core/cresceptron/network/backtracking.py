"""A backtracked response, laid on the photo: the parts that matched at each level, and the marked edges."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron.geometry import transform
from cresceptron.network.circuit import ENTRIES, Response, circuit_of
from cresceptron.network.layers import NODE
from cresceptron.network.planes import LEVELS, Network, places

CENTERS = np.concatenate([NODE * (places(6, level) + 2.0 ** (level - 2)) for level in reversed(LEVELS)])
"""Where the middle of each entry of an exemplar's tree was learned, in the fovea's pixels."""

MAIN = 2
"""The input planes that show a main edge. Chosen: with 1, noise is marked; with 3, edges break up."""

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True, eq=False)
class Parts:
    """The planes of one level that the response passed through, one row for each node."""

    centers: Points
    corners: Array
    """(n, 4, 2): the square that each stands for, on the photo."""
    responses: Array
    weights: Array
    """Each part's share of the whole. They add up to 1."""
    planes: Array
    failed: Array
    """True where a part did little better than clutter does."""


class Trace:
    """It is small enough to keep for every detection of a large folder."""

    def __init__(self, network: Network, exemplar: int, gaze: Affine, response: Response) -> None:
        self._network, self._exemplar, self._gaze = network, network.exemplars[exemplar], gaze
        self._values, self._moves = response.values.astype(np.float16), response.moves.astype(np.int8)

    def moved(self, move: Affine) -> Trace:
        """The same response, for an object that has since moved so on the photo."""
        moved = copy(self)
        moved._gaze = move @ self._gaze
        return moved

    def runs_in(self, network: Network) -> bool:
        """Whether its planes have the same numbers in that network."""
        return self._exemplar in network.exemplars

    @property
    def fidelity(self) -> float:
        """The exemplar's response, on a scale from 0 for chance to 1 for its own picture."""
        return self._exemplar.fidelity(float(self._values[0]))

    def parts(self, level: int) -> Parts:
        exemplar, entries = self._exemplar, ENTRIES[level]
        shares = circuit_of(self._network, exemplar).shares[entries]
        present = shares > 0
        centers = (CENTERS[entries] + NODE * self._moves[entries])[present]
        responses = self._values[entries][present].astype(float)
        return Parts(
            centers=transform(self._gaze, centers),
            corners=transform(self._gaze, centers[:, None] + _SQUARE * 2 ** (level - 1)),
            responses=responses,
            weights=shares[present] / shares.sum(),
            planes=self._network.tree(6, exemplar.plane)[level][0][present],
            failed=self._failed(responses),
        )

    def _failed(self, responses: Array) -> Array:
        chance = self._exemplar.imprint.chance
        return responses < chance + (self._exemplar.own - chance) / 4

    @property
    def edges(self) -> Array:
        """(n, 4): x0, y0, x1, y1 of each edge segment that contributed, on the photo."""
        parts, primitive = self.parts(1), self._network.settings.design.primitive
        drawn = primitive.drawn(self._network.levels[1].weights[parts.planes])
        h = self._network.settings.design.h
        strengths = drawn[:, h, h]
        strong = strengths.max(1) > 0.4 * drawn.max(initial=0)
        if h:  # The weights are then equal, and a main edge is one that several input planes show.
            strong = np.count_nonzero(strengths, axis=1) >= MAIN
        # An edge contributed if it responded, and so did the level-3 part that it belongs to.
        present = circuit_of(self._network, self._exemplar).shares[ENTRIES[1]] > 0
        sound = ~self._failed(self._values[ENTRIES[3]]).repeat(16)[present]
        marked = sound & (parts.responses > 0.35) & strong
        # Doubling the angles lets neighboring directions average.
        across = np.angle(strengths[marked] @ np.exp(2j * primitive.angles)) / 2
        halves = 0.7 * NODE * np.column_stack([-np.sin(across), np.cos(across)]) @ self._gaze[:2, :2].T
        return np.hstack([parts.centers[marked] - halves, parts.centers[marked] + halves])
