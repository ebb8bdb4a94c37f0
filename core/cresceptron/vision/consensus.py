"""Two rigid templates for a candidate: its example's own, and that of what the kind's examples share.

The second is made from the mean of a few examples, each laid on this one by a look. What they have in
common stays, and where they differ they cancel.
"""

from typing import cast

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Image
from cresceptron._support.kernels import float32, kernel
from cresceptron.geometry import scaling
from cresceptron.network.natural import statistics
from cresceptron.network.retina import Retina
from cresceptron.vision._screening.pyramid import CELL, cells
from cresceptron.vision._screening.templates import FINE, depths, mean_cells, templates_of, weights_for
from cresceptron.vision.reference import FIRST, matched

_WIDE = (FINE + 2) * CELL


def template_scores(state: State, index: int, retina: Retina, gaze: Affine) -> tuple[float, float]:
    """How well an exemplar's two upright templates fit what is seen through a window."""
    weights, offsets, to_fovea = templates_for(state, index)
    return _scores(retina.view(gaze @ to_fovea, _WIDE, _WIDE), weights, offsets)


@kernel
def _scores(picture: Image, weights: Array, offsets: Array) -> tuple[float, float]:
    seen, own, shared = cells(picture).reshape(-1), float32(0), float32(0)
    for k in range(len(seen)):
        own, shared = own + weights[0, k] * seen[k], shared + weights[1, k] * seen[k]
    return own - offsets[0], shared - offsets[1]


def templates_for(state: State, index: int) -> tuple[Array, Array, Affine]:
    """Their (2, n) weights, their (2,) scores on the mean cell, and the map from their picture to the fovea.

    They are kept with the exemplar until its kind's first examples change.
    """
    exemplars, example = state.network.exemplars, state.examples[index]
    kin = [n for n in state.members[example.label, example.counter][:FIRST] if n != index]
    memo, key = exemplars[index].memo, (templates_for, *(exemplars[n].imprint for n in kin))
    if key not in memo:
        imprint = exemplars[index].imprint
        own = templates_of(imprint)
        view, both = own.from_fovea[:1], np.array([own.fine[0]] * 2)
        if kin:
            gazes = [
                (index, scaling(1, imprint.margin, imprint.margin)),
                *((n, matched(state, index, n)[1]) for n in kin),
            ]
            seen = [
                mean_cells([Retina(exemplars[n].imprint.picture)], gaze @ np.linalg.inv(view), FINE)
                for n, gaze in gazes
            ]
            both[1:] = weights_for(np.mean(seen, 0), depths(imprint, view, FINE))
        weights = np.pad(both.transpose(0, 3, 1, 2), ((0, 0), (0, 0), (1, 1), (1, 1))).reshape(2, -1).copy()
        offsets = (both * statistics()["cell_mean"]).sum((1, 2, 3))
        memo[key] = weights, offsets, np.linalg.inv(view[0]) @ scaling(1, -_WIDE / 2, -_WIDE / 2)
    return cast(tuple[Array, Array, Affine], memo[key])
