"""What one recognition looks for, and what attention hands to the network."""

from dataclasses import dataclass, replace

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.options import SearchOptions
from cresceptron._support.arrays import Affine
from cresceptron.examples import Switches
from cresceptron.geometry import FOVEA, scaling, turning

FEWEST_PIXELS = 28
"""An object smaller than this has too few pixels to recognize, unless it was taught as small."""

TURN = 20
"""The degrees between the views that any-angle search tries."""


def oriented(turn: float, mirrored: bool) -> Affine:
    """The map that mirrors the fovea about its middle, or not, and then turns it."""
    flip, half = np.diag([-1 if mirrored else 1, 1, 1]), FOVEA / 2
    moved: Affine = scaling(1, half, half) @ turning(turn) @ flip @ scaling(1, -half, -half)
    return moved


@dataclass(frozen=True)
class Suggestion:
    """A window to look through for one exemplar."""

    exemplar: int
    gaze: Affine
    promise: float


def size_range(state: State, side: int, options: SearchOptions) -> tuple[float, float]:
    search = Search(state, side, options.any_angle, options.min_size)
    return min(map(search.smallest, range(len(state.examples))), default=side / 8), search.largest


@dataclass(frozen=True)
class Search:
    state: State
    side: int
    """The longer side of the photo."""
    any_angle: bool = False
    min_size: float | None = None
    point: tuple[float, float] | None = None

    def switches(self, exemplar: int) -> Switches:
        switches = self.state.classes[self.state.examples[exemplar].label]
        return replace(switches, any_angle=True) if self.any_angle else switches

    def orientations(self, exemplar: int) -> list[tuple[int, bool]]:
        """The turns, in degrees, and the mirrorings that its class's switches allow."""
        switches = self.switches(exemplar)
        turns = range(0, 360 if switches.any_angle else 1, TURN)
        return [(turn, mirrored) for mirrored in (False, True)[: 1 + switches.mirror] for turn in turns]

    def smallest(self, exemplar: int) -> float:
        """The least size, in pixels, at which an exemplar is looked for. A click looks at every size."""
        taught = self.state.examples[exemplar].size
        floor = min(FEWEST_PIXELS, 0.9 * taught)
        if self.point is not None:
            return floor
        if self.min_size is not None:
            return max(self.min_size, min(FEWEST_PIXELS / 2, floor))
        return max(min(0.3 * taught, self.side / 8), floor)

    @property
    def largest(self) -> float:
        """A little more than the photo, so that an object that overfills it is found."""
        return 1.2 * self.side
