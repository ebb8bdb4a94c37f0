"""Where in its lesson a plane was learned. The network keeps only the lesson, so the place is found again."""

from functools import lru_cache

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.network.growth import observe
from cresceptron.network.layers import NODE
from cresceptron.network.planes import ABSENT, Imprint, Network, places
from cresceptron.network.settings import Settings


def origin(network: Network, level: int, plane: int) -> Array:
    """The middle of the plane's pattern, in the fovea of the exemplar that made it.

    It is the place of that level at which the exemplar's edges are most like the plane's.
    """
    imprint = network.exemplars[network.levels[level].creators[plane]].imprint
    leaves = network.tree(level, plane)[1][0]
    own = (_directions(network.levels[1].weights[leaves]) * (leaves != ABSENT)[:, None]).ravel()
    seen = _patterns(imprint, network.settings).reshape(-1, len(own))
    place = (seen @ own / np.maximum(np.linalg.norm(seen, axis=1), 1e-9)).argmax()
    return np.asarray(NODE * (places(6, level)[place] + 2.0 ** (level - 2)))


@lru_cache(32)
def _patterns(imprint: Imprint, settings: Settings) -> Array:
    inputs = settings.design.primitive.planes(imprint.fovea(settings.margin))
    lesson = observe(inputs, imprint.outline, settings)
    return np.asarray(_directions(lesson.weights) * (lesson.energy > 0)[:, None])


def _directions(weights: Array) -> Array:
    rows = weights.reshape(len(weights), -1)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
