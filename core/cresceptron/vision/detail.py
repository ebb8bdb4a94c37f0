"""A closer look at the likeliest candidates: whether the example's fine markings are there too.

A stranger's face has the taught one's large edges, but not its small ones. Each patch of the example is
sought near its place, on the network's own input planes, at a higher magnification than the fovea's.
"""

from typing import cast

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array
from cresceptron._support.kernels import float32, int64, kernel, uint64
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import FOVEA, scaling
from cresceptron.network.growth import depth_inside
from cresceptron.network.retina import Retina
from cresceptron.vision.decision import likely
from cresceptron.vision.evidence import NAMES, Candidate
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.search import Search

MOST, LIKELY = 6, -2.5
"""So many candidates get a closer look, if their drive at a glance is over this. Chosen: more add little."""

CROWD, LIKE = 3, -1.0
"""A class with more finds than this, of that drive, gets none: the rest could not be ranked with them."""

ZOOM, BLOCK, REACH = 1.5, 4, 3
"""Pixels to one of the fovea; then, in nodes, half of a patch's side, and how far it may stray.

Chosen: a higher zoom tells strangers no better, and loses other views.
"""

_NODES = round(FOVEA * ZOOM / 2)
_BLOCKS = _NODES // BLOCK
_FAINT = 0.03 * (2 * BLOCK) ** 2
_DETAIL = NAMES.index("detail")


def look_closer(search: Search, candidates: list[Candidate], progress: Progress) -> None:
    """Fill in the evidence `detail`, where it may matter."""
    state, kinds = search.state, kinds_of(search.state).of
    best, drives = likely(state, candidates, LIKELY, False)
    own = kinds[[candidates[n].look.exemplar for n in best.tolist()]]
    few = np.bincount(own, drives[best] > LIKE)[own] <= CROWD

    def fill(candidate: Candidate) -> None:
        look = candidate.look
        candidate.evidence[_DETAIL] = detail(state, search.retina, look.exemplar, look.fitted)

    list(in_parallel(fill, [candidates[n] for n in best[:MOST][few[:MOST]].tolist()], progress, "Looking"))


def detail(state: State, retina: Retina, index: int, gaze: Affine) -> float:
    """How well an exemplar's patches are matched through a window. It is under 1."""
    known, inside = markings_of(state, index)
    matches, energies = _matches(known, _planes(state, retina, gaze))
    return float(matches[inside] @ energies[inside] / (energies[inside].sum() + 1e-6))


def markings_of(state: State, index: int) -> tuple[Array, Array]:
    """An example's magnified input planes, and which of their patches lie well inside it."""
    imprint, example = state.network.exemplars[index].imprint, state.examples[index]
    if markings_of not in imprint.memo:
        planes = _planes(state, Retina(example.image), example.window.gaze)[:, REACH:-REACH, REACH:-REACH]
        within = (depth_inside(imprint.outline, _NODES, 2 / ZOOM) > 2).astype(np.float32)
        blocks = cv2.resize(within, (_BLOCKS, _BLOCKS), interpolation=cv2.INTER_AREA)
        cover = _patches(blocks) / 4
        imprint.memo[markings_of] = planes.copy(), cover >= min(0.7, 0.9 * cover.max())
    return cast(tuple[Array, Array], imprint.memo[markings_of])


def _planes(state: State, retina: Retina, gaze: Affine) -> Array:
    side, margin = 2 * (_NODES + 2 * REACH), 2 * REACH / ZOOM
    picture = retina.view(gaze @ scaling(1 / ZOOM, -margin, -margin), side, side)
    return state.settings.design.primitive.planes(picture)


@kernel
def _matches(known: Array, seen: Array) -> tuple[Array, Array]:
    """For each patch of `known`: its best match in `seen`, which is `REACH` wider all round; and its energy.

    A match is twice the product over the sum of the energies, so an edge that only one of them has lowers it.
    """
    energies, squares = (
        _products(known, known, int64(0), int64(0)),
        np.zeros((1, *seen.shape[1:]), np.float32),
    )
    for plane in range(len(seen)):
        for row in range(seen.shape[1]):
            for column in range(seen.shape[2]):
                squares[0, row, column] += seen[plane, row, column] ** 2
    best, ones = np.full(energies.shape, -1, np.float32), np.ones((1, _NODES, _NODES), np.float32)
    for y in range(2 * REACH + 1):
        for x in range(2 * REACH + 1):
            shared, own = _products(known, seen, x, y), _products(ones, squares, x, y)
            for row in range(_BLOCKS - 1):
                for column in range(_BLOCKS - 1):
                    total = energies[row, column] + own[row, column] + float32(_FAINT)
                    best[row, column] = max(best[row, column], 2 * shared[row, column] / total)
    return best, energies


@kernel
def _products(known: Array, seen: Array, x: int, y: int) -> Array:
    """For each patch, the sum of the products of two sets of planes. The second is shifted."""
    blocks, line = np.empty((_BLOCKS, _BLOCKS), np.float32), np.empty(_NODES, np.float32)
    first, second, side = known.reshape(-1), seen.reshape(-1), seen.shape[1]
    for row in range(_BLOCKS):
        line[:] = 0
        for plane in range(len(known)):
            own = uint64((plane * _NODES + row * BLOCK) * _NODES)
            other = uint64((plane * side + row * BLOCK + y) * side + x)
            for i in range(uint64(_NODES)):
                total = line[i]
                for k in range(uint64(BLOCK)):
                    total += first[own + k * uint64(_NODES) + i] * second[other + k * uint64(side) + i]
                line[i] = total
        for column in range(_BLOCKS):
            total = float32(0)
            for k in range(BLOCK):
                total += line[uint64(column * BLOCK + k)]
            blocks[row, column] = total
    return _patches(blocks)


@kernel
def _patches(blocks: Array) -> Array:
    """The sums of each 2 × 2 blocks."""
    sums = np.empty((_BLOCKS - 1, _BLOCKS - 1), np.float32)
    for y in range(_BLOCKS - 1):
        for x in range(_BLOCKS - 1):
            sums[y, x] = blocks[y, x] + blocks[y + 1, x] + blocks[y, x + 1] + blocks[y + 1, x + 1]
    return sums
