"""The patch planes of the preset `pretrained`: where each came from, and how it responds to a photo."""

from typing import NamedTuple

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.detection import Decision, Term
from cresceptron._support.arrays import Array, Image
from cresceptron.examples import Example
from cresceptron.geometry import Outline, scaling, transform, turning
from cresceptron.network.retina import Retina
from cresceptron.vision._patches.evidence import NAMES
from cresceptron.vision._patches.lesson import VIEWS, patches_of
from cresceptron.vision._patches.planes import growth_of, planes_of
from cresceptron.vision._patches.vectors import grids_of

CONTEXT = 3
"""The patches across the picture of an `Origin`. The plane's own is in the middle."""


class Origin(NamedTuple):
    example: Example
    """The one whose lesson grew the plane."""
    picture: Image
    labels: list[str]
    """The classes that share the plane."""


def origin(state: State, plane: int, side: int = 96) -> Origin:
    growths = [growth_of(state, index) for index in range(len(state.examples))]
    ends = np.cumsum([len(growth.sources) for growth in growths])
    index = int(np.searchsorted(ends, plane, "right"))
    example, patches, patch = (
        state.examples[index],
        patches_of(state, index),
        growths[index].sources[plane - ends[index]],
    )
    span, _, turn = VIEWS[patches.views[patch]]
    to_crop = scaling(CONTEXT * example.outline.size / span / side, *patches.places[patch]) @ turning(turn)
    picture = Retina(example.image).view(to_crop @ scaling(1, -side / 2, -side / 2), side, side)
    users = (each.label for each, growth in zip(state.examples, growths) if plane in growth.used)
    return Origin(example, picture, list(dict.fromkeys(users)))


def terms(decision: Decision) -> list[Term]:
    """Those that the patch planes and the masks add to a decision, the largest first."""
    return [term for term in decision.terms if term.name.split(" × ")[0] in NAMES]


class PatchActivity:
    """Every patch plane's response to a photo, and within one outline on it."""

    def __init__(self, state: State, retina: Retina, outline: Outline | None = None) -> None:
        self._weights, grid = planes_of(state).weights, grids_of(state, retina)[-1]
        self._vectors, self.to_photo = grid.vectors, grid.to_photo
        rows, columns, length = grid.vectors.shape
        inside = np.ones((rows, columns), bool)
        if outline:
            on_grid = outline.transformed(np.linalg.inv(grid.to_photo))
            x, y = np.clip(on_grid.center, 0, (columns - 1, rows - 1)).astype(int)
            inside = on_grid.mask(rows, columns)
            inside[y, x] = True
        self.peaks: Array = (self._weights @ grid.vectors[inside].reshape(-1, length).T).max(1)
        """(planes,): each one's best response in the outline."""

    def response(self, plane: int) -> Array:
        """(rows, columns) of cosines, over the whole photo."""
        return np.asarray(self._vectors @ self._weights[plane])

    def places(self, plane: int, share: float = 0.85) -> Array:
        """(n, 4, 2): the patches, on the photo, where it gives at least that share of its best response."""
        response = self.response(plane)
        corners = np.argwhere(response >= share * response.max())[:, None, ::-1]
        return transform(self.to_photo, corners + np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float))
