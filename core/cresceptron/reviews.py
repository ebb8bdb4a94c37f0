"""A person's verdicts on the detections in a photo. They are saved with the project."""

from dataclasses import dataclass
from typing import Literal

from cresceptron.geometry import Outline

Verdict = Literal["accepted", "rejected", "corrected"]


@dataclass(frozen=True, eq=False)
class Review:
    """One reviewed object. A corrected one holds the label and outline that the person gave it."""

    verdict: Verdict
    label: str
    outline: Outline
    confidence: float
