"""Counting tracks: the distinct objects, and those that cross a line."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cresceptron._results.reviews import Finding
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import FARTHEST

Point = tuple[float, float]

_MARGIN = 0.15
"""Chosen: an object has crossed once its middle is this share of its size past the line, against dither."""


@dataclass(frozen=True)
class Line:
    """A segment on the frames. To cross it *forward* is to go from its right to its left, looking along it.

    So a line that is drawn downward counts what moves to the right as forward.
    """

    start: Point
    end: Point

    def __post_init__(self) -> None:
        if not all(abs(value) < FARTHEST for value in (*self.start, *self.end)) or self.start == self.end:
            raise CresceptronError(f"a line needs two different points, not {self.start} and {self.end}")

    def place(self, point: Point) -> Point:
        """The share of the way along the line, and the pixels to its left."""
        (x, y), length = self.start, math.dist(self.start, self.end)
        dx, dy = (self.end[0] - x) / length, (self.end[1] - y) / length
        return ((point[0] - x) * dx + (point[1] - y) * dy) / length, (point[0] - x) * dy - (point[1] - y) * dx


class Census:
    """Give it each frame's objects in order. An object counts under the last label that its track had."""

    def __init__(self, line: Line | None = None) -> None:
        self.line = line
        self._labels: dict[tuple[object, int], str] = {}
        self._places: dict[tuple[object, int], Point] = {}
        self._crossings = Counter[tuple[object, int]]()

    def add(self, findings: Iterable[Finding], video: object = None) -> None:
        """Each `video` numbers its own tracks."""
        for found in findings:
            if found.track is not None:
                self._labels[key := (video, found.track)] = found.label
                if self.line:
                    self._cross(key, self.line.place(found.outline.center), _MARGIN * found.outline.size)

    @property
    def distinct(self) -> Counter[str]:
        return Counter(self._labels.values())

    @property
    def forward(self) -> Counter[str]:
        """The objects that have crossed the line forward. One that has gone back again is not counted."""
        return Counter(self._labels[key] for key, net in self._crossings.items() if net > 0)

    @property
    def backward(self) -> Counter[str]:
        return Counter(self._labels[key] for key, net in self._crossings.items() if net < 0)

    @property
    def counts(self) -> dict[str, Counter[str]]:
        """All that was counted, by its name in a table."""
        crossed = {"crossed forward": self.forward, "crossed backward": self.backward} if self.line else {}
        return {"distinct objects": self.distinct, **crossed}

    def _cross(self, key: tuple[object, int], place: Point, margin: float) -> None:
        along, aside = place
        was_along, was_aside = self._places.setdefault(key, place)
        if abs(aside) > margin:
            if (
                aside * was_aside < 0
                and 0 <= was_along + (along - was_along) * was_aside / (was_aside - aside) <= 1
            ):
                self._crossings[key] += 1 if aside > 0 else -1
            self._places[key] = place
