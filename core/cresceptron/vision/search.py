"""What one recognition looks for, and what attention hands to the network."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from cresceptron.arrays import Affine
from cresceptron.examples import Switches
from cresceptron.progress import Progress
from cresceptron.state import State

FEWEST_PIXELS = 28
"""An object smaller than this has too few pixels to recognize, unless it was taught as small."""

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Suggestion:
    """A window to look through for one exemplar."""

    exemplar: int
    gaze: Affine
    promise: float = 0.0


@dataclass(frozen=True)
class Search:
    state: State
    height: int
    width: int
    any_angle: bool = False
    min_size: float | None = None
    point: tuple[float, float] | None = None

    @cached_property
    def exemplars(self) -> list[int]:
        """Those to look for: all but the counter-examples."""
        return [index for index, example in enumerate(self.state.examples) if not example.counter]

    def switches(self, exemplar: int) -> Switches:
        switches = self.state.classes[self.state.examples[exemplar].label]
        return replace(switches, any_angle=True) if self.any_angle else switches

    def smallest(self, exemplar: int) -> float:
        """The least size, in pixels, at which an exemplar is looked for. A click looks at every size."""
        taught = self.state.examples[exemplar].size
        floor = min(FEWEST_PIXELS, 0.9 * taught)
        if self.point is not None:
            return floor
        if self.min_size is not None:
            return max(self.min_size, min(FEWEST_PIXELS / 2, floor))
        return max(min(0.3 * taught, max(self.height, self.width) / 8), floor)

    @property
    def largest(self) -> float:
        """A little more than the photo, so that an object that overfills it is found."""
        return 1.2 * max(self.height, self.width)


_THREADS = min(os.cpu_count() or 1, 4)
_POOL = ThreadPoolExecutor(_THREADS, "cresceptron")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress, doing: str
) -> Iterator[Result]:
    """The results in order. Progress is reported, and so may cancel, from the caller's thread."""
    for done, item in enumerate(items):
        progress(done, len(items), doing)
        yield work(item)
