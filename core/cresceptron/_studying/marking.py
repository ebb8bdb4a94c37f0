"""A search of a done photo, marked against the objects that are known to be in it."""

from collections.abc import Callable, Sequence
from itertools import compress
from pathlib import PureWindowsPath

import numpy as np

from cresceptron._knowledge import teaching
from cresceptron._knowledge.boxing import Boxing, boxing_of
from cresceptron._knowledge.proposal import is_rectangle
from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Accuracy, Samples, Study
from cresceptron._results.options import AUTOMATIC, passes
from cresceptron._results.reviews import SAME_OBJECT, Finding
from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron.geometry import Outline, box_ious, scaling
from cresceptron.network import top
from cresceptron.network.retina import Retina
from cresceptron.vision.attention import attend
from cresceptron.vision.decision import decide, samples_of
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment

HOPELESS = -5.0
"""A wrong candidate with less drive than this is no sample. Chosen: it would pull with under 1%."""

LOOSELY = 0.3
"""With this IoU, a find shows how loosely its object was boxed. Chosen: small ones often miss a half."""


class Marking:
    """What a network finds in a done photo, without the exemplars that the photo itself gave."""

    def __init__(self, state: State, study: Study, retina: Retina, progress: Progress) -> None:
        own = {example.id for example in state.examples if example.study == study.id}
        self.state, self.study, self.retina = teaching.forget(state, own) if own else state, study, retina
        self.candidates: list[Candidate] = []
        if self.state.examples:
            self.candidates = attend(Search.of(self.state, retina, AUTOMATIC), progress)
        self.objects = study.counted(study.sheet.findings(()))
        drawn = [
            example.outline.transformed(scaling(example.scale, *example.origin))
            for example in self.state.examples
            if _name(example.source) == _name(study.photo.path) and not (example.counter or example.study)
        ]
        self._drawn = [each.outline for each, own in zip(self.objects, _among(self.objects, drawn)) if own]
        """The objects that were taught by hand. Finding them proves nothing."""
        self.objects = [each for each in self.objects if each.outline not in self._drawn]

    def outcome(self, enough: Callable[[str], float]) -> tuple[dict[str, Accuracy], list[Finding]]:
        """How each class fared, and the objects that did not get their class with `enough` confidence."""
        shown = [
            self._finding(candidate, decision.confidence)
            for candidate, decision in decide(self.state, self.candidates)
            if passes(decision.confidence)
        ]
        shown = self._boxed(list(compress(shown, self._fair(shown))), boxing_of(self.state.studies))
        claims, accuracy = _claims(shown, self.objects), {}
        for label in self.study.accuracy:
            own = claims[[found.label == label for found in shown]]
            objects, right = sum(each.label == label for each in self.objects), int((own >= 0).sum())
            accuracy[label] = Accuracy(objects, right, len(own) - right, abs(len(own) - objects))
        sure = claims[[found.confidence > enough(found.label) for found in shown]]
        return accuracy, [each for n, each in enumerate(self.objects) if n not in sure]

    def samples(self) -> Samples | None:
        """The paper's top planes are set by its equations, so they take none."""
        if not self.candidates or self.state.settings.design.calibration is None:
            return None
        rows, samples = samples_of(self.state, self.candidates)
        order = np.argsort(-samples.drives, kind="stable")
        found = [self._finding(self.candidates[rows[n]], top.confidence(samples.drives[n])) for n in order]
        fair = self._fair(found)
        found = list(compress(found, fair))
        samples = samples.take(order[fair])._replace(slack=self._slack(found))
        right = _claims(self._boxed(found, Boxing.of([samples])), self.objects) >= 0
        return samples._replace(right=right).take(right | (samples.drives > HOPELESS))

    def _slack(self, found: list[Finding]) -> Array:
        slack, side = np.full(len(found), np.nan), max(self.retina.width, self.retina.height)
        for row, claim in enumerate(_claims(found, self.objects, LOOSELY).tolist()):
            if claim >= 0:
                drawn = self.objects[claim].outline
                wider = np.subtract(drawn.box[2:], found[row].outline.box[2:]).mean()
                slack[row] = wider / 2 / side if is_rectangle(drawn) else 0
        return slack

    def _boxed(self, found: list[Finding], boxing: Boxing) -> list[Finding]:
        return boxing.boxed(found, self.retina.width, self.retina.height)

    def _finding(self, candidate: Candidate, confidence: float) -> Finding:
        label = self.state.examples[candidate.look.exemplar].label
        outline = segment(self.state, self.retina, candidate, confidence)
        return Finding(label, outline if outline.parts else Outline((candidate.ring,)), confidence)

    def _fair(self, found: list[Finding]) -> Array:
        """Booleans: whether the photo can tell if each is right."""
        inside = set(self.study.counted(found))
        known = np.array([each in inside and each.label in self.study.accuracy for each in found], bool)
        return np.asarray(known & ~_among(found, self._drawn))


def _name(path: str) -> str:
    return PureWindowsPath(path).name


def _among(found: Sequence[Finding], outlines: Sequence[Outline]) -> Array:
    overlaps = box_ious([each.outline.box for each in found], [outline.box for outline in outlines])
    return np.asarray((overlaps >= SAME_OBJECT).any(1))


def _claims(found: Sequence[Finding], objects: Sequence[Finding], least: float = SAME_OBJECT) -> Array:
    """For each find, taken in order, the number of the object that it is the first to claim, or -1."""
    overlaps = box_ious([each.box for each in found], [each.box for each in objects])
    labels, claims = np.array([each.label for each in objects], str), np.full(len(found), -1)
    for row in np.flatnonzero((overlaps >= least).any(1)).tolist():
        if (own := overlaps[row] * (labels == found[row].label)).max() >= least:
            claims[row] = own.argmax()
            overlaps[:, claims[row]] = 0
    return claims
