"""A person's verdicts on the detections in a photo. They are saved with the project."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from cresceptron.detection import Detection
from cresceptron.geometry import Outline, box_iou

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
class Finding:
    """One object to show or export: a detection, what a person made of it, or both."""

    label: str
    outline: Outline
    confidence: float
    detection: Detection | None = None
    review: Review | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.review.verdict if self.review else None


def review_of(detection: Detection, reviews: Iterable[Review]) -> Review | None:
    """The review that covers a detection. Rejecting an object as one class leaves it free to be another."""
    overlaps = {
        review: box_iou(review.outline.box, detection.box)
        for review in reviews
        if review.verdict != "rejected" or review.label == detection.label
    }
    best = max(overlaps, key=overlaps.__getitem__, default=None)
    return best if best and overlaps[best] >= SAME_OBJECT else None


def apply_reviews(detections: Iterable[Detection], reviews: Sequence[Review] = ()) -> list[Finding]:
    """A photo's objects, best first. The person's word stands, whatever is detected now."""
    findings = []
    covered: dict[Review, Detection] = {}
    for detection in detections:
        review = review_of(detection, reviews)
        if review is None:
            findings.append(Finding(detection.label, detection.outline, detection.confidence, detection))
        elif review.label == detection.label:
            covered.setdefault(review, detection)
    findings += [
        Finding(review.label, review.outline, review.confidence, covered.get(review), review)
        for review in reviews
        if review.verdict != "rejected"
    ]
    return sorted(findings, key=lambda finding: -finding.confidence)


def with_verdict(
    reviews: Iterable[Review],
    finding: Finding,
    verdict: Verdict,
    label: str | None = None,
    outline: Outline | None = None,
) -> tuple[Review, ...]:
    """A photo's reviews after one more verdict. A correction gives a new `label`, `outline` or both."""
    kept = [review for review in reviews if review is not finding.review]
    if outline and box_iou(outline.box, finding.outline.box) < SAME_OBJECT:
        # The new outline is too far from the old to cover its detection, which would come back.
        kept.append(Review("rejected", finding.label, finding.outline, finding.confidence))
    return (*kept, Review(verdict, label or finding.label, outline or finding.outline, finding.confidence))
