"""The templates of a whole project, as the arrays that the screen slides.

Two things keep the screen from slowing in step with the examples: of templates that are alike only one is
slid, and those that are slid are expressed in a small common basis.
"""

from collections import defaultdict

import numpy as np
from scipy.linalg import eigh

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel
from cresceptron._support.memo import remembered
from cresceptron.vision._screening.peaks import packed
from cresceptron.vision._screening.pyramid import LEVELS
from cresceptron.vision._screening.templates import COARSE, TURNS, UPRIGHT, VIEWS, covariance, templates_of

LANES = 3
"""A class's examples are dealt into this many lanes, and each lane suggests its own window for a place."""

ALIKE = 0.88
"""Of coarse templates with this cosine, one stands for both. Chosen: neighboring places differ more."""

MOST_SLID = 40
"""The most coarse templates of one group. Chosen: about those of two examples at every angle."""

RANK = 40
"""The size of the basis. Chosen: one of 72 finds no more, and one of 28 finds less."""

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
            for slid in _SLID:
                chosen = np.ix_(members, (0, 1), slid)
                if len(wanted := numbers[chosen][self.allowed[chosen]]):
                    groups.append(wanted[_spread_out(coarse[wanted])])
        self.slid = np.concatenate(groups)
        """The coarse templates that are slid, group after group."""
        self.starts = np.cumsum([0, *map(len, groups)])
        """(groups + 1,): where each group starts in `slid`."""
        self.group_lanes = self.lane_of[self.slid[self.starts[:-1]] // (2 * len(VIEWS))]
        shares = self.colors[self.slid, :, :, 2:]
        self.tints = np.column_stack(
            [(self.colors[self.slid, :, :, :2] * shares).sum((1, 2)), shares.sum((1, 2))]
        )
        """(slid, 3): the mean tint, then 1, or 0 for a gray example."""
        self.basis, self.weights = _factored(coarse[self.slid])
        """(rank, numbers in a window) and (slid, rank). Their product is nearly the templates."""


@remembered
def bank_of(state: State, any_angle: bool) -> Bank:
    return Bank(state, any_angle)


@kernel
def _spread_out(templates: Array) -> Array:
    """Farthest-point sampling by cosine, from the first row, until all are `ALIKE` one that is taken."""
    count, size = templates.shape
    lengths, nearest = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for row in range(count):
        for k in range(size):
            lengths[row] += templates[row, k] ** 2
    taken, next_row = np.empty(MOST_SLID, np.int64), 0
    for n in range(MOST_SLID):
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


def _factored(templates: Array) -> tuple[Array, Array]:
    """The basis and weights that best keep the templates' scores on natural photos.

    It is a truncated singular value decomposition, where the windows are white. Each row gets back half of
    the deviation that it lost.
    """
    root = np.linalg.cholesky(covariance(COARSE))
    white = templates @ root
    axes = eigh(white.T @ white, subset_by_index=(len(root) - RANK, len(root) - 1))[1]
    weights = white @ axes
    weights *= (np.linalg.norm(white, axis=1) / (np.linalg.norm(weights, axis=1) + 1e-9))[:, None] ** 0.5
    return np.ascontiguousarray(np.linalg.solve(root.T, axes).T / LEVELS), weights
