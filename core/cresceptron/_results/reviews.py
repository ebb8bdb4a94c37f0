"""A person's verdicts on the detections in a photo. They are saved with the project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cresceptron._results.detection import Detection
from cresceptron._results.margins import Margin, box_of
from cresceptron.geometry import Box, Outline, box_iou, box_ious

Verdict = Literal["accepted", "rejected", "corrected"]

SAME_OBJECT = 0.5
"""A review is about a detection if their boxes overlap by this much, as intersection over union."""


@dataclass(frozen=True, eq=False)
class Review:
    """One reviewed object. A corrected one holds the label and outline that the person gave it."""

    verdict: Verdict
    label: str
    outline: Outline
    confidence: float


@dataclass(frozen=True, eq=False)
class Sighting:
    """What a project file keeps of a detection: enough to count, show and review it without a search."""

    label: str
    confidence: float
    outline: Outline
    example: str
    track: int | None = None


@dataclass(frozen=True, eq=False)
class Finding:
    """One object to show or export: a detection, what a person made of it, or both."""

    label: str
    outline: Outline
    confidence: float
    detection: Detection | None = None
    review: Review | None = None
    track: int | None = None
    """In a video, the number that the object keeps from frame to frame."""
    margin: Margin | None = None
    """An export gives it one, as a `Detection` has."""

    @property
    def box(self) -> Box:
        return box_of(self.outline, self.margin)

    @property
    def verdict(self) -> Verdict | None:
        return self.review.verdict if self.review else None


def review_of(detection: Detection | Sighting, reviews: Sequence[Review]) -> Review | None:
    """The review that covers a detection."""
    return _pair([detection], reviews).get(detection)


def apply_reviews(
    detections: Sequence[Detection | Sighting], reviews: Sequence[Review] = ()
) -> list[Finding]:
    """A photo's objects, best first. The person's word stands, whatever is detected now."""
    pairs = _pair(detections, reviews)
    covered = {review: found for found, review in pairs.items() if isinstance(found, Detection)}
    tracks = {review: found.track for found, review in pairs.items()}
    findings = [as_finding(found) for found in detections if found not in pairs]
    findings += [Finding(r.label, r.outline, r.confidence, covered.get(r), r, tracks.get(r)) for r in reviews]
    return sorted((f for f in findings if f.verdict != "rejected"), key=lambda f: -f.confidence)


def as_finding(found: Detection | Sighting) -> Finding:
    return Finding(
        found.label,
        found.outline,
        found.confidence,
        found if isinstance(found, Detection) else None,
        track=found.track,
    )


def _pair(
    detections: Sequence[Detection | Sighting], reviews: Sequence[Review]
) -> dict[Detection | Sighting, Review]:
    """One to one, the closest first. Rejecting an object as one class leaves it free to be another."""
    overlaps = box_ious([each.outline.box for each in reviews], [each.outline.box for each in detections])
    candidates = [
        (overlaps[row, column], detections[column], reviews[row])
        for row, column in np.argwhere(overlaps >= SAME_OBJECT).tolist()
        if reviews[row].verdict != "rejected" or reviews[row].label == detections[column].label
    ]
    pairs: dict[Detection | Sighting, Review] = {}
    for _, detection, review in sorted(candidates, key=lambda candidate: -candidate[0]):
        if detection not in pairs and review not in pairs.values():
            pairs[detection] = review
    return pairs


def with_verdict(
    reviews: Iterable[Review],
    finding: Finding,
    verdict: Verdict,
    label: str | None = None,
    outline: Outline | None = None,
) -> tuple[Review, ...]:
    """A photo's reviews after one more verdict. A correction gives a new `label`, `outline` or both."""
    kept = [review for review in reviews if review is not finding.review]
    detected = finding.detection or finding
    outline = outline or finding.outline
    # A correction that moves too far to cover its detection must also reject it, or it would come back.
    if verdict == "rejected" or box_iou(outline.box, detected.outline.box) < SAME_OBJECT:
        kept.append(Review("rejected", detected.label, detected.outline, detected.confidence))
    if verdict != "rejected":
        kept.append(Review(verdict, label or finding.label, outline, finding.confidence))
    return tuple(kept)
