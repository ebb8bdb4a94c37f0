"""The templates of a whole project, as the arrays that the screen slides.

Three things keep the screen from slowing in step with the examples: of templates that are alike only one is
slid, those that are slid are expressed in a small common basis, and a few scouts go ahead of them.
"""

from collections import defaultdict

import numpy as np
from scipy.linalg import eigh

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel
from cresceptron._support.memo import remembered
from cresceptron.vision._screening.climbing import packed
from cresceptron.vision._screening.pyramid import LEVELS
from cresceptron.vision._screening.sliding import Coarse
from cresceptron.vision._screening.templates import COARSE, TURNS, UPRIGHT, VIEWS, covariance, templates_of

LANES = 3
"""A class's examples are dealt into this many lanes, and each lane suggests its own window for a place."""

ALIKE = 0.88
"""Of coarse templates with this cosine, one stands for both. Chosen: neighboring places differ more."""

MOST_SLID = 40
"""The most coarse templates of one group. Chosen: about those of two examples at every angle."""

LINE, RANK = 24, 40
"""The numbers that are kept of a window's line, and of the window. Chosen: more find no more."""

SCOUTS = 200
"""In a large project, so many templates choose the windows that the rest are tried on."""

_SLID = UPRIGHT[:4], tuple(range(3, TURNS - 2, 2))
"""The upright and the turned views that are slid. The fine templates try those between."""


class Bank:
    """Templates are numbered by exemplar, then by view. A group is a lane's upright or turned ones."""

    def __init__(self, state: State, any_angle: bool) -> None:
        own = [templates_of(exemplar.imprint) for exemplar in state.network.exemplars]
        coarse, fine, self.colors, self.from_fovea = map(np.concatenate, zip(*own))
        self.fine = packed(fine)
        self.allowed = np.zeros((len(own), 2, len(VIEWS)), bool)
        """(exemplars, mirrored, views): those that the class's switches allow."""
        numbers, lanes = np.arange(self.allowed.size).reshape(self.allowed.shape), defaultdict(list)
        for members in state.members.values():
            switches = state.classes[state.examples[members[0]].label]
            views = range(len(VIEWS)) if any_angle or switches.any_angle else UPRIGHT
            self.allowed[np.ix_(members, range(1 + switches.mirror), views)] = True
            for place, index in enumerate(members):
                lanes[members[0], place % LANES].append(index)
        self.lanes = list(lanes.values())
        """The exemplars of each lane."""
        self.lane_of = np.zeros(len(own), int)
        coarse, groups = coarse.reshape(len(coarse), -1), []
        for lane, members in enumerate(self.lanes):
            self.lane_of[members] = lane
            for turns in _SLID:
                chosen = np.ix_(members, (0, 1), turns)
                if len(wanted := numbers[chosen][self.allowed[chosen]]):
                    groups.append(wanted[_spread_out(coarse[wanted], MOST_SLID)])
        slid, firsts = np.concatenate(groups), [group[0] for group in groups]
        self.group_lanes = self.lane_of[np.floor_divide(firsts, 2 * len(VIEWS))]
        tints, shares = np.split(self.colors[firsts], [2], 3)
        across, down, weights = _factored(coarse[slid])
        self.coarse = Coarse(
            across,
            down,
            weights,
            weights[_spread_out(weights, SCOUTS)],
            slid,
            np.cumsum([0, *map(len, groups)]),
            np.column_stack([(tints * shares).sum((1, 2)), shares.sum((1, 2))]),
        )


@remembered
def bank_of(state: State, any_angle: bool) -> Bank:
    return Bank(state, any_angle)


@kernel
def _spread_out(templates: Array, most: int) -> Array:
    """Farthest-point sampling by cosine, from the first row, until all are `ALIKE` one that is taken."""
    count, size = templates.shape
    lengths, nearest = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for row in range(count):
        for k in range(size):
            lengths[row] += templates[row, k] ** 2
    taken, next_row = np.empty(most, np.int64), 0
    for n in range(most):
        taken[n] = next_row
        for row in range(count):
            product = np.float32(0)
            for k in range(size):
                product += templates[row, k] * templates[taken[n], k]
            nearest[row] = max(nearest[row], product / np.sqrt(lengths[row] * lengths[taken[n]] + 1e-12))
        for row in range(count):
            next_row = row if nearest[row] < nearest[next_row] else next_row
        if nearest[next_row] >= ALIKE:
            return taken[: n + 1]
    return taken


def _factored(templates: Array) -> tuple[Array, Array, Array]:
    """`Coarse.across`, `down` and `weights`, so that the scores on natural photos are best kept.

    They come of two truncated singular value decompositions, where the cells are white: of the templates'
    lines, and then of all that is left. Each template gets back half of the deviation that it lost.
    """
    matrix, run = covariance(COARSE), templates.shape[1] // COARSE
    root = np.linalg.cholesky(matrix[:run, :run])
    across = np.linalg.solve(root.T, _axes(templates.reshape(-1, run) @ root, LINE))
    lines = np.kron(np.eye(COARSE, dtype=np.float32), across)
    root, pulled = np.linalg.cholesky(lines.T @ matrix @ lines), templates @ matrix
    white = np.linalg.solve(root, (pulled @ lines).T).T
    weights = white @ (axes := _axes(white, RANK))
    weights *= ((pulled * templates).sum(1) / ((weights**2).sum(1) + 1e-12))[:, None] ** 0.25
    return np.ascontiguousarray(across / LEVELS), np.ascontiguousarray(np.linalg.solve(root.T, axes)), weights


def _axes(rows: Array, count: int) -> Array:
    """The first few principal axes, as columns."""
    return np.asarray(eigh(rows.T @ rows, subset_by_index=(rows.shape[1] - count, rows.shape[1] - 1))[1])
