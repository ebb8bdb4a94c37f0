"""Whether an example is a face.

A stranger's face fits a taught one as well as a toy fits another view of itself, so no match can tell which
of the two it is. The lesson can. The pattern is one weight for each input plane at 9 × 7 places, and
`resources/make/faces.py` measures it.
"""

from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Array
from cresceptron._support.memo import remembered
from cresceptron.geometry import scaling, turning
from cresceptron.network.planes import Imprint
from cresceptron.network.primitives import InhibitedEdges
from cresceptron.network.retina import Retina
from cresceptron.network.top import ramp

FILE = files(__package__) / "face.npy"

ROWS, COLUMNS = 18, 14
"""The nodes that the pattern covers. It reads the mean of each 2 × 2."""

SIZES, TILTS, SHIFTS = (0.7, 0.85, 1.0, 1.2, 1.45, 1.75), (0, -12, 12), (9, 7)
"""Where a face is sought in an example: the fovea's pixels to one of the pattern's, degrees, and nodes."""

DOUBTFUL, CERTAIN = 5.2, 6.4
"""Responses, in standard deviations of those to other things. Chosen: 1 in 100 of these passes the first."""


@cache
def _pattern() -> Array:
    with FILE.open("rb") as file:
        return np.asarray(np.load(file))


def windows_of(imprint: Imprint) -> Array:
    """(n, weights): what the pattern would read at each size, tilt and shift."""
    retina, seen = Retina(imprint.picture), []
    height, width = 2 * (ROWS + SHIFTS[0] - 1), 2 * (COLUMNS + SHIFTS[1] - 1)
    x, y = np.add(imprint.outline.center, imprint.margin).tolist()
    for size, tilt in product(SIZES, TILTS):
        to_picture = scaling(size, x, y) @ turning(tilt) @ scaling(1, -width / 2, 1 - height / 2)
        planes = InhibitedEdges().planes(retina.view(to_picture, width, height))
        pooled = sliding_window_view(planes, (2, 2), (1, 2)).mean((3, 4))
        windows = sliding_window_view(pooled, (ROWS - 1, COLUMNS - 1), (1, 2))[..., ::2, ::2]
        seen.append(windows.transpose(1, 2, 0, 3, 4).reshape(np.prod(SHIFTS), -1))
    return np.vstack(seen)


@remembered
def face_likeness(imprint: Imprint) -> float:
    """From 0 to 1: how surely an example is an upright face, seen from about the front."""
    return ramp(float((windows_of(imprint) @ _pattern()).max()), DOUBTFUL, CERTAIN)
