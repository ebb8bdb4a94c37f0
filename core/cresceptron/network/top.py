"""Level 7: a class's top plane, whose response is the confidence.

It is OR-like over the class's exemplars: the one with the greatest drive, s × z - T, decides. In the
paper z is the exemplar's response. In the default preset it is a weighted sum of the `inputs` below,
and what else is seen at the same place inhibits it.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.network.color import Colors
from cresceptron.network.planes import Exemplar
from cresceptron.network.settings import Settings

WEIGHTS = {
    "shape": 90.0,
    "color palette": 2.8,
    "color layout": 3.5,
    "blending in": -8.8,
    "prominence": 2.6,
    "change of size": -2.3,
}
"""Fitted by logistic regression to right and wrong looks, over all the benchmark suites at once."""

RIVALS = "rival classes"

THRESHOLD = -1.1

NO_COLORS = Colors(palette=0.85, layout=0.0, blending=0.92)
"""What stands in for the gates when the photo or the exemplar is gray."""

DISTINCT = 0.65
"""Standing out by more than this earns nothing: on a plain backdrop, every object does."""

MIRRORED = 0.9
"""A mirrored match counts this much, so that a "b" beats a mirrored "d"."""

QUIET = -3.0
"""A drive under this inhibits nothing."""


class Candidate(NamedTuple):
    """An exemplar's claim to a place."""

    label: str
    counter: bool
    mirrored: bool
    fidelity: float
    """The response, on a scale from 0 for chance to 1 for the exemplar's own picture."""
    drive: float


def prominence(share: Array | float) -> Array:
    """From an object's share of the photo's side. A photo has many more small windows to match by chance."""
    prominent: Array = np.log(np.minimum(np.maximum(share, 0.1), 0.7) / 0.3)
    return prominent


def change_of_size(scale: Array | float) -> Array:
    """From an object's size as a multiple of the taught one. It tells an M6 nut from an M8."""
    change: Array = np.minimum(np.abs(np.log(scale)), 1)
    return change


def inputs(
    exemplar: Exemplar, response: float, mirrored: bool, colors: Colors | None, share: float, scale: float
) -> dict[str, float]:
    """For a look at something that has this `share` of the photo's side, and `scale` of the taught size."""
    # An exemplar with few edges, or one that clutter often resembles, must match better.
    trust = (exemplar.energy / 300) ** 0.35 * (0.02 / max(exemplar.spread, 0.01)) ** 0.7
    shape = (response - exemplar.chance) * trust * (MIRRORED if mirrored else 1)
    palette, layout, blending = colors or NO_COLORS
    sizes = float(prominence(share)), float(change_of_size(scale))
    return dict(zip(WEIGHTS, (shape, math.log(palette + 0.05), layout, max(blending, DISTINCT), *sizes)))


def gates(settings: Settings) -> dict[str, float]:
    """The weights of a top plane's inputs other than its exemplars and counter-examples."""
    weights = {name: weight for name, weight in WEIGHTS.items() if name != "shape"} | {RIVALS: -1.0}
    return weights if settings.design.gated else {}


def drive(settings: Settings, exemplar: Exemplar, response: float, values: dict[str, float]) -> float:
    if not settings.design.gated:
        # Equations 1 and 2: the confidence is 0.98 at v × z0, and 0.02 at half of that.
        return 48 * (response / exemplar.own / settings.vigilance - 0.75)
    z = sum(WEIGHTS[name] * value for name, value in values.items())
    z -= THRESHOLD + 25 * (settings.vigilance - settings.design.vigilance)
    # The gates cannot carry a look that has little of the shape: it keeps its rank, but as a near miss.
    return z if exemplar.fidelity(response) >= settings.vigilance / 4 else -math.log1p(math.exp(-z))


def countered(candidate: Candidate, others: Iterable[Candidate]) -> Candidate:
    """What is left of a claim after the class's counter-examples at the same place."""
    against = max((o.drive for o in others if o.counter and o.label == candidate.label), default=-math.inf)
    return candidate._replace(drive=candidate.drive - max(against - QUIET, 0))


def rivalry(candidate: Candidate, others: Iterable[Candidate]) -> float:
    """How strongly another class claims the place. A "b" is no worse for being like a mirrored "d"."""
    rivals = (
        o for o in others if not o.counter and o.label != candidate.label and o.mirrored <= candidate.mirrored
    )
    return max(max((rival.drive for rival in rivals), default=QUIET) - QUIET, 0)


def contested(settings: Settings, candidate: Candidate, others: Iterable[Candidate]) -> Candidate:
    """What is left of a claim after other classes at the same place.

    A stranger is a little like everyone known, so a winner must stand out from its best rival, unless
    it is all but exact.
    """
    doubt = min(max((0.85 - candidate.fidelity) / 0.2, 0), 1) * settings.design.gated
    return candidate._replace(drive=candidate.drive - doubt * rivalry(candidate, others))


def confidence(drive: float) -> float:
    """The top plane's sigmoid."""
    return 0.5 + 0.5 * math.tanh(drive / 6)
