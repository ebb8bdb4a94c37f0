"""Level 7: a class's top plane, whose response is the confidence.

Its drive is a logit: a sum of named terms, less a threshold. In the paper the only term is an exemplar's
response. In the other presets each term is a curve of one piece of evidence, which makes the sum a
generalized additive model (Hastie and Tibshirani 1986). `resources/make/calibration.py` fits the curves.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import brief_kernel
from cresceptron._support.memo import remembered

MISSING = -1e9
"""In place of evidence that cannot be had, such as hue in a gray photo."""

KNOTS = 9
"""The evenly spaced points that a curve is drawn through. Chosen: more fit the suites, and nothing else."""

VIGILANCE_WEIGHT = 10.0
"""What a unit of vigilance adds to the threshold. Chosen: the highest asks for odds of 7 to 1."""


@brief_kernel
def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, rising straight to 1 at `end`."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


class Curve(NamedTuple):
    """What one piece of evidence adds to a drive. It is level below `low` and above `high`."""

    evidence: str
    low: float
    high: float
    heights: tuple[float, ...]
    """At the `KNOTS`, and last for `MISSING` evidence."""
    gate: str = ""
    """Evidence from 0 to 1 that the height is multiplied by, if any."""

    @property
    def name(self) -> str:
        return f"{self.evidence} × {self.gate}" if self.gate else self.evidence


@dataclass(frozen=True, eq=False)
class Node:
    """One way for a top plane to be convinced."""

    curves: tuple[Curve, ...]
    threshold: float
    memo: dict[Any, object] = field(default_factory=dict, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(curve.name for curve in self.curves)

    def values(self, names: tuple[str, ...], evidence: Array) -> Array:
        """(candidates, curves): what each curve reads."""
        return evidence[:, _bound(self, names)[0][:, 0]]

    def contributions(self, names: tuple[str, ...], evidence: Array) -> Array:
        """(candidates, curves), for (candidates, names) of evidence."""
        return _heights(evidence, *_bound(self, names))


@remembered
def _bound(node: Node, names: tuple[str, ...]) -> tuple[Array, Array, Array]:
    columns = [(names.index(c.evidence), names.index(c.gate) if c.gate else -1) for c in node.curves]
    spans, heights = [(c.low, c.high) for c in node.curves], [c.heights for c in node.curves]
    return np.array(columns), np.array(spans, float), np.array(heights, float)


@brief_kernel
def _heights(evidence: Array, columns: Array, spans: Array, heights: Array) -> Array:
    out = np.empty((len(evidence), len(columns)))
    for n in range(len(evidence)):
        for k in range(len(columns)):
            value, low, high = evidence[n, columns[k, 0]], spans[k, 0], spans[k, 1]
            place = min(max((value - low) / (high - low), 0.0), 1.0) * (KNOTS - 1)
            knot = min(int(place), KNOTS - 2)
            height = heights[k, knot] + (place - knot) * (heights[k, knot + 1] - heights[k, knot])
            gate = evidence[n, columns[k, 1]] if columns[k, 1] >= 0 else 1.0
            out[n, k] = gate * (heights[k, KNOTS] if value < MISSING / 2 else height)
    return out


Plane = Mapping[str, Node]
"""A top plane is OR-like over its nodes. The first, "this very thing", can be chosen alone."""


class Calibration(NamedTuple):
    """All the numbers of a preset's top planes."""

    glance: Plane
    """Judges a candidate alone. It guides attention, and picks a class's best candidate for each place."""
    verdict: Plane
    """Also weighs the rest of the photo. Its response is the confidence."""

    @classmethod
    def from_json(cls, text: str) -> Calibration:
        def node(curves: list[Any], threshold: float) -> Node:
            return Node(tuple(Curve(c[0], c[1], c[2], tuple(c[3]), c[4]) for c in curves), threshold)

        return cls(*({name: node(**own) for name, own in plane.items()} for plane in json.loads(text)))

    def raised(self, by: float) -> Calibration:
        """With a higher threshold for the verdict."""
        return self._replace(
            verdict={name: Node(n.curves, n.threshold + by) for name, n in self.verdict.items()}
        )


def shipped(preset: str) -> Calibration:
    return Calibration.from_json((files(__package__) / f"{preset}.json").read_text(encoding="utf-8"))


def of_the_paper(vigilance: float) -> Calibration:
    """Equations 1 and 2: the confidence is 0.98 where z is v × z0, and 0.02 at half of that."""
    s, t = 16 / vigilance, 12.0
    line = Curve("response", 0, 2, (*(s * np.linspace(0, 2, KNOTS)).tolist(), 0))
    plane = {"this very thing": Node((line,), t)}
    return Calibration(plane, plane)


def drive(plane: Plane, names: tuple[str, ...], evidence: Array, strict: Array) -> tuple[Array, Array]:
    """For each row of evidence, its greatest drive among the nodes, and that node's number.

    The rows that are `strict` have only the first node.
    """
    drives = np.array(
        [node.contributions(names, evidence).sum(1) - node.threshold for node in plane.values()]
    )
    drives[1:, strict] = -np.inf
    return drives.max(0), drives.argmax(0)


def confidence(drive: float) -> float:
    """The top plane's sigmoid."""
    return float(0.5 + 0.5 * np.tanh(drive / 2))
