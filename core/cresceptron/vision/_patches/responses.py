"""How the patch planes respond all over a photo, gathered by kind."""

from typing import NamedTuple, cast

import cv2
import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array, Points
from cresceptron._support.progress import Progress, silent
from cresceptron.geometry import transform
from cresceptron.network.retina import Retina
from cresceptron.vision._patches.planes import PatchPlanes, planes_of
from cresceptron.vision._patches.vectors import Grid, grids_of

_CHUNK = 1024


class Maps(NamedTuple):
    grid: Grid
    likeness: Array
    """(rows, columns, kinds): the strongest response among the kind's planes."""
    ground: Array
    """(rows, columns): the same for the ground."""
    votes: Array
    """(rows, columns, kinds): the kinds' discriminants."""
    peaks: Array
    """(2, kinds): the greatest likeness and vote in the photo, each over a few patches."""

    def votes_at(self, points: Points) -> Array:
        """(n, kinds): those of the patches that are nearest to n points of the photo."""
        places = transform(np.linalg.inv(self.grid.to_photo), points).astype(int)
        columns, rows = places.clip(0, np.subtract(self.votes.shape[1::-1], 1)).T
        return np.asarray(self.votes[rows, columns])


def maps_of(state: State, retina: Retina, progress: Progress = silent) -> list[Maps]:
    """One for each of the photo's grids, the finest first."""
    planes = planes_of(state)
    if retina not in planes.responses:
        planes.responses[retina] = [_maps(planes, grid) for grid in grids_of(state, retina, progress)]
    return cast(list[Maps], planes.responses[retina])


def _maps(planes: PatchPlanes, grid: Grid) -> Maps:
    rows, columns, length = grid.vectors.shape
    vectors, likeness, ground = grid.vectors.reshape(-1, length), [], []
    for start in range(0, len(vectors), _CHUNK):
        chunk = vectors[start : start + _CHUNK].T
        responses = planes.weights @ chunk
        likeness.append(np.column_stack([responses[own].max(0) for own in planes.of_kinds]))
        ground.append((planes.ground @ chunk).max(0, initial=0))
    both = [
        each.reshape(rows, columns, -1) for each in (np.vstack(likeness), vectors @ planes.discriminants.T)
    ]
    peaks = [[cv2.blur(plane, (2, 2)).max() for plane in each.transpose(2, 0, 1)] for each in both]
    return Maps(grid, both[0], np.concatenate(ground).reshape(rows, columns), both[1], np.array(peaks))
