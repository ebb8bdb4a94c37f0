"""The paper's experiments, on a user's own test set."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.collection import METHODS, Eigenspaces
from cresceptron.eigenspace.estimation import PoseScore, Query, answer, read_all
from cresceptron.eigenspace.layout import FEWEST_VIEWS
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Shot

MOST_PICTURES = 600
"""Chosen to bound the time: a comparison uses a fixed random choice of at most this many test pictures."""

_DIMENSIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_VIEWS = (3, 4, 6, 9, 12, 18, 30, 45, 90, 180)
"""Chosen: where the curves are measured, the closer the steeper they are."""


class Trial(NamedTuple):
    """One run over the test pictures. Every picture is given a name, as in the paper."""

    accuracy: float
    """The share that was named right. NaN if the table names no taught object."""
    error: float
    """The mean degrees of error among those, in pose or else in light. NaN if the table gives neither."""
    milliseconds: float
    """For a picture that has been read already."""


@dataclass
class Experiments:
    """Each experiment changes one thing and scores the same pictures again."""

    spaces: Eigenspaces
    shots: Sequence[Shot]
    progress: Progress = silent

    def __post_init__(self) -> None:
        chosen = np.random.default_rng(0).permutation(len(self.shots))[:MOST_PICTURES]
        self.shots = [self.shots[number] for number in sorted(chosen)]
        self._read: dict[str, list[tuple[Shot, Query]]] = {}

    def by_dimensions(self) -> Iterator[tuple[str, int, Trial]]:
        """For each method, a trial with each number of dimensions in every space."""
        for method in METHODS:
            most = len(self.spaces.model(progress=self.progress, method=method).universal.eigenvectors)
            counts = [count for count in _DIMENSIONS if count <= most]
            for done, count in enumerate(counts):
                self.progress(done, len(counts), "Trying fewer dimensions")
                yield method, count, self._trial(self.spaces.with_dimensions(count), method)

    def by_views(self) -> Iterator[tuple[str, int, Trial]]:
        """For each method, a trial with each number of poses, or else of lights, taught for an object."""
        most = max(len(turntable.layout.leading.knots) for turntable in self.spaces.objects)
        counts = [*(count for count in _VIEWS if FEWEST_VIEWS <= count < most), most]
        for done, count in enumerate(counts):
            self.progress(done, len(counts), "Trying fewer views")
            with suppress(CresceptronError):  # Views that form no grid may leave too few at some light.
                fewer = tuple(_thinned(turntable, count) for turntable in self.spaces.objects)
                spaces = self.spaces if count == most else replace(self.spaces, objects=fewer)
                yield from [(method, count, self._trial(spaces, method)) for method in METHODS]

    def by_search(self, method: str = "default") -> Iterator[tuple[str, float, Trial]]:
        """For each search, the milliseconds that it takes to set up, and a trial."""
        self._trial(self.spaces, method)  # The first would otherwise pay for the splines too.
        model = self.spaces.model(method=method)
        for done, (search, set_up) in enumerate(SEARCHES.items()):
            self.progress(done, len(SEARCHES), "Trying each search")
            start = time.perf_counter()
            for manifold in model.manifolds:
                set_up(manifold)
            setting_up = 1000 * (time.perf_counter() - start)
            model.prepare(search)
            yield search, setting_up, self._trial(self.spaces, method, search)

    def _trial(self, spaces: Eigenspaces, method: str, search: str = "exact") -> Trial:
        if method not in self._read:
            reads = zip(self.shots, read_all(spaces, self.shots, self.progress, method))
            self._read[method] = [
                (shot, read) for shot, read in reads if not isinstance(read, CresceptronError)
            ]
        pairs, score = self._read[method], PoseScore(spaces.names)
        spaces.model(progress=self.progress, method=method)
        start = time.perf_counter()
        estimates = answer(spaces, [query for _, query in pairs], search, True, method)
        milliseconds = 1000 * (time.perf_counter() - start) / max(len(pairs), 1)
        for (shot, _), found in zip(pairs, estimates):
            score.add(shot, found)
        errors = next((errors for errors in score.errors.values() if errors), [math.nan])
        accuracy = score.right / score.known if score.known else math.nan
        return Trial(accuracy, float(np.abs(errors).mean()), milliseconds)


def _thinned(turntable: Turntable, count: int) -> Turntable:
    """The object with only that many angles along its leading axis, as evenly spaced as they can be."""
    axis = turntable.layout.leading
    number = turntable.layout.axes.index(axis)
    picks = np.linspace(0, len(axis.knots) - (not axis.closed), count, endpoint=not axis.closed)
    kept = np.isin(turntable.layout.places[:, number], axis.knots[(picks + 1e-6).astype(int)])
    return turntable.with_views(np.flatnonzero(kept).tolist())
