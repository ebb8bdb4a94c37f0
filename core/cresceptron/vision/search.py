"""One pass of attention over a photo, and what a source of windows hands to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.options import SearchOptions
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.progress import Progress
from cresceptron.examples import Switches
from cresceptron.geometry import FOVEA, scaling, turning
from cresceptron.network.retina import Retina

TURN = 15
"""Degrees between the angles that are tried. Chosen: a look finds an object that is half of this off."""


FEWEST_PIXELS = 28
"""Chosen: an object smaller than this has too few pixels to recognize, unless it was taught as small."""

LARGEST = 1.2
"""As a share of the photo. Chosen: a little over 1, so that an object that overfills it is found."""


@dataclass(frozen=True, eq=False)
class Search:
    """The sizes and the part of a photo in which to look."""

    state: State
    retina: Retina
    options: SearchOptions
    smallest: Array
    """(exemplars,): the least size at which each is looked for at first, in pixels."""
    floor: Array
    """(exemplars,): the least size at which each is ever looked for."""
    largest: float
    reach: float = 0.0
    """With a point, how many pixels round it are searched, beyond the windows that hold it."""

    @classmethod
    def of(cls, state: State, retina: Retina, options: SearchOptions) -> Search:
        side = max(retina.height, retina.width)
        smallest, floor = _least_sizes(state, side, options)
        reach = 4 * float(smallest.min())
        return cls(state, retina, options, smallest, floor, LARGEST * side, reach)

    @property
    def thorough(self) -> bool:
        """Whether it takes more time. Done photos show that accuracy is worth the wait."""
        return bool(self.state.studies)

    @property
    def side(self) -> int:
        return int(max(self.retina.height, self.retina.width))

    def area(self, size: float) -> Array:
        """Left, top, right and bottom of where the middle of an object of this size may lie."""
        whole = np.array([0, 0, self.retina.width, self.retina.height], float)
        if self.options.point is None:
            return whole
        near = np.tile(self.options.point, 2) + np.multiply((-1, -1, 1, 1), self.reach + 0.6 * size)
        return np.concatenate([np.maximum(near[:2], 0), np.minimum(near[2:], whole[2:])])

    def switches(self, exemplar: int) -> Switches:
        switches = self.state.classes[self.state.examples[exemplar].label]
        return replace(switches, any_angle=True) if self.options.any_angle else switches

    def orientations(self, exemplar: int) -> list[tuple[int, bool]]:
        """The turns, in degrees, and the mirrorings that its class's switches allow."""
        switches = self.switches(exemplar)
        turns = range(0, 360 if switches.any_angle else 1, TURN)
        return [(turn, mirrored) for mirrored in (False, True)[: 1 + switches.mirror] for turn in turns]


def _least_sizes(state: State, side: int, options: SearchOptions) -> tuple[Array, Array]:
    """`Search.smallest` and `Search.floor`, for a photo whose longer side is `side`."""
    taught = np.array([example.size for example in state.examples])
    floor = np.minimum(FEWEST_PIXELS, 0.7 * taught)
    if options.min_size is not None and options.point is None:
        floor = np.maximum(options.min_size, np.minimum(FEWEST_PIXELS / 2, floor))
        return floor, floor
    smallest = np.maximum(np.minimum(0.3 * taught, side / 8), floor)
    if options.point is None:
        floor = np.maximum(np.minimum(smallest, side / 28), floor)
    return smallest, floor if state.settings.design.screened or options.point else smallest


def size_range(state: State, side: int, options: SearchOptions) -> tuple[float, float]:
    """The least and the greatest size that a search which finds nothing has tried."""
    return float(_least_sizes(state, side, options)[1].min(initial=side)), LARGEST * side


class Suggestion(NamedTuple):
    """A place to look at for one class."""

    exemplar: int
    center: tuple[float, float]
    size: float
    promise: float
    """Above 0. It is compared only with others from the same source."""
    aim: Callable[[], tuple[int, Affine]]
    """Works out the exemplar to look with, and its gaze. Most suggestions are dropped before that."""
    border: Points | None = None
    """The object's border, if the source has found one."""


class Source(Protocol):
    """A way to find the places that are worth a look. `screen`, `regions` and `scan` each have one."""

    def __call__(self, search: Search, progress: Progress) -> Iterator[Suggestion]:
        """The suggestions, the most promising first."""


def oriented(turn: float, mirrored: bool) -> Affine:
    """The map that mirrors the fovea about its middle, or not, and then turns it."""
    flip, half = np.diag([-1 if mirrored else 1, 1, 1]), FOVEA / 2
    moved: Affine = scaling(1, half, half) @ turning(turn) @ flip @ scaling(1, -half, -half)
    return moved
