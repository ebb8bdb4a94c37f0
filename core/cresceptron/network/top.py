"""Level 7: a class's top plane, whose response is the confidence."""

import math
from collections.abc import Mapping, Sequence

from cresceptron.examples import Example
from cresceptron.network.planes import Exemplar
from cresceptron.network.settings import Settings


def excitation(settings: Settings, exemplar: Exemplar, response: float, color: float | None) -> float:
    """What one exemplar gives its top plane. The plane's response passes 0.5 where this passes 1."""
    if not settings.design.gated:
        return response / exemplar.own / (0.75 * settings.vigilance)
    evidence = (response - exemplar.chance) / (1 - exemplar.chance) * (exemplar.energy / 500) ** 0.25
    return float(evidence * math.sqrt(0.85 if color is None else color) / 0.24 * 0.8 / settings.vigilance)


def confidence(drive: float) -> float:
    return 1 / (1 + math.exp(min(6 * (1 - drive), 50)))


def gates(settings: Settings) -> dict[str, float]:
    """A top plane's inputs other than its exemplars and counter-examples, with their weights."""
    return {"color gate": 0.5} if settings.design.gated else {}


def confidences(
    settings: Settings, examples: Sequence[Example], excitations: Mapping[int, float]
) -> dict[str, float]:
    """The top planes' responses at one place, from the excitation of each exemplar there."""
    best: dict[str, float] = {}
    for index, value in excitations.items():
        if not examples[index].counter:
            best[examples[index].label] = max(value, best.get(examples[index].label, -9))
    return {label: confidence(value) for label, value in best.items()}
