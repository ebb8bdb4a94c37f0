"""Scoring detections against a user's own truth, class by class, by COCO's rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack

import numpy as np

from cresceptron._codecs.annotations import Annotated, Shape
from cresceptron._codecs.masks import patch
from cresceptron._results.detection import Detection
from cresceptron._results.options import AUTOMATIC, REPORT_ABOVE, SearchKeywords, SearchOptions, passes
from cresceptron._support.arrays import Array
from cresceptron._support.labels import match_label
from cresceptron._support.progress import Progress, silent
from cresceptron.formats.batch import decoded_ahead, within_step
from cresceptron.geometry import Outline, box_iou, box_overlap, scaling
from cresceptron.project import Project

LEAST_CONFIDENCE = 0.1
"""Average precision ranks the detections down to this."""

_OVERLAPS = np.linspace(0.5, 0.95, 10)
_RECALLS = np.linspace(0, 1, 101)
_WRONG, _RIGHT, _IN_A_CROWD = 0, 1, 2


@dataclass(frozen=True)
class Score:
    """A figure is None where there is nothing to measure it on."""

    objects: int
    found: int
    """Objects detected above the confidence threshold, with the right label and a box IoU of 0.5."""
    false_alarms: int
    ap50: float | None
    """Average precision at a box IoU of 0.5."""
    ap: float | None
    """The same, averaged over IoUs from 0.5 to 0.95."""
    mask_iou: float | None
    """The mean over the objects found whose truth is more than a box."""

    @property
    def precision(self) -> float | None:
        return _ratio(self.found, self.found + self.false_alarms)

    @property
    def recall(self) -> float | None:
        return _ratio(self.found, self.objects)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.found, self.found + self.false_alarms + self.objects)


@dataclass
class _Tally:
    objects: int = 0
    confidences: list[float] = field(default_factory=list)
    verdicts: list[list[int]] = field(default_factory=list)
    """For each detection, at each of the overlaps."""
    mask_ious: list[float] = field(default_factory=list)


class Evaluation:
    """Add photos one at a time, then ask for the scores."""

    def __init__(self, labels: Iterable[str], min_confidence: float = REPORT_ABOVE) -> None:
        self._tallies = {label: _Tally() for label in labels}
        self._min_confidence = min_confidence
        self.untaught: dict[str, int] = defaultdict(int)
        """How many true objects have each label that is not being scored."""
        self.crowds = 0
        """How many regions were not scored, as crowds or as difficult."""

    def add(self, truth: Sequence[Shape], detections: Sequence[Detection], height: int, width: int) -> None:
        truth = [replace(shape, label=match_label(shape.label, self._tallies)) for shape in truth]
        for shape in truth:
            if shape.label in self._tallies:
                self._tallies[shape.label].objects += not shape.crowd
                self.crowds += shape.crowd
            else:
                self.untaught[shape.label] += 1
        claimed: list[set[Shape]] = [set() for _ in _OVERLAPS]
        for detection in sorted(detections, key=lambda detection: -detection.confidence):
            overlaps = {s: _overlap(detection, s) for s in truth if s.label == detection.label}
            overlaps = {shape: overlap for shape, overlap in overlaps.items() if overlap >= _OVERLAPS[0]}
            matches = [_claim(overlaps, least, taken) for least, taken in zip(_OVERLAPS, claimed)]
            tally = self._tallies[detection.label]
            tally.confidences.append(detection.confidence)
            tally.verdicts.append([_WRONG if not m else _IN_A_CROWD if m.crowd else _RIGHT for m in matches])
            match, shown = matches[0], passes(detection.confidence, self._min_confidence)
            if match and match.traced and not match.crowd and shown:
                tally.mask_ious.append(mask_iou(match.outline, detection.outline, height, width))

    def by_class(self) -> dict[str, Score]:
        return {label: self._score([tally]) for label, tally in self._tallies.items()}

    def overall(self) -> Score:
        """Counts are summed, and average precision is the mean over the classes that have truth."""
        return self._score(list(self._tallies.values()))

    def _score(self, tallies: list[_Tally]) -> Score:
        shown = [
            verdicts[0]
            for tally in tallies
            for confidence, verdicts in zip(tally.confidences, tally.verdicts)
            if passes(confidence, self._min_confidence)
        ]
        precisions = [_average_precisions(tally) for tally in tallies if tally.objects]
        ious = [iou for tally in tallies for iou in tally.mask_ious]
        return Score(
            objects=sum(tally.objects for tally in tallies),
            found=shown.count(_RIGHT),
            false_alarms=shown.count(_WRONG),
            ap50=_ratio(sum(each[0] for each in precisions), len(precisions)),
            ap=_ratio(sum(each.mean() for each in precisions), len(precisions)),
            mask_iou=_ratio(sum(ious), len(ious)),
        )


def evaluate(
    project: Project,
    truth: Sequence[Annotated],
    options: SearchOptions = AUTOMATIC,
    *,
    progress: Progress = silent,
    **keywords: Unpack[SearchKeywords],
) -> Evaluation:
    """Recognize every annotated photo, and score the project's classes. Reviews play no part.

    A keyword takes the place of that field of the `options`.
    """
    options = replace(options, **keywords)
    evaluation = Evaluation(project.state.labels, options.min_confidence)
    ranking = replace(options, min_confidence=min(LEAST_CONFIDENCE, options.min_confidence))
    for done, decoding in enumerate(decoded_ahead([annotated.read for annotated in truth])):
        progress(done, len(truth), "Recognizing")
        image = decoding.result()
        detections = project.recognize(image, ranking, progress=within_step(progress, done, len(truth)))
        evaluation.add(truth[done].shapes, detections, *image.shape[:2])
    return evaluation


def mask_iou(a: Outline, b: Outline, height: int, width: int) -> float:
    left, top, region = patch(Outline(a.parts + b.parts), height, width)
    first, second = (outline.transformed(scaling(1, -left, -top)).mask(*region.shape) for outline in (a, b))
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)


def _overlap(detection: Detection, shape: Shape) -> float:
    if shape.crowd:
        return box_overlap(detection.box, shape.box) / max(detection.box[2] * detection.box[3], 1e-12)
    return box_iou(detection.box, shape.box)


def _claim(overlaps: dict[Shape, float], least: float, taken: set[Shape]) -> Shape | None:
    """The free object that a detection overlaps most or, failing that, a crowd that it lies in."""
    free = [s for s, overlap in overlaps.items() if overlap >= least and (s.crowd or s not in taken)]
    match = max(reversed(free), key=lambda shape: (not shape.crowd, overlaps[shape]), default=None)
    if match:
        taken.add(match)
    return match


def _average_precisions(tally: _Tally) -> Array:
    """For each overlap: the best precision at or beyond each of 101 recalls, averaged."""
    order = np.argsort(-np.array(tally.confidences), kind="stable")
    averages = []
    for verdicts in np.reshape(tally.verdicts, (-1, len(_OVERLAPS)))[order].T:
        right = np.cumsum(verdicts[verdicts != _IN_A_CROWD] == _RIGHT)
        precision = np.append(right / np.arange(1, len(right) + 1), 0)
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        averages.append(envelope[np.searchsorted(right / tally.objects, _RECALLS)].mean())
    return np.array(averages)


def _ratio(part: float, whole: int) -> float | None:
    return float(part / whole) if whole else None
