"""How loosely the objects of the done photos were boxed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cresceptron._knowledge.proposal import is_rectangle
from cresceptron._knowledge.studies import Samples, Studies
from cresceptron._results.margins import Margin
from cresceptron._results.reviews import Finding
from cresceptron._support.memo import remembered

FEWEST = 4
"""Fewer objects than this show no habit. Chosen: one or two may be hidden, or badly outlined."""


class Boxing(NamedTuple):
    labels: frozenset[str] = frozenset()
    """The classes of which most objects were boxed, and not outlined."""
    slack: float = 0.0
    """The usual one of their `Samples.slack`. It is one person's habit, so the classes share it."""

    @classmethod
    def of(cls, samples: Iterable[Samples]) -> Boxing:
        pairs = [pair for each in samples for pair in zip(each.labels.tolist(), each.slack.tolist())]
        found = [(label, slack) for label, slack in pairs if not np.isnan(slack)]
        classes = {label: [slack != 0 for own, slack in found if own == label] for label in dict(found)}
        boxed = frozenset(label for label, are in classes.items() if np.mean(are) > 0.5)
        slacks = [slack for label, slack in found if slack and label in boxed]
        if len(slacks) < FEWEST:
            return cls()
        # A habit shows in nearly every box. Hidden objects give wide margins too, but only now and then.
        return cls(boxed, float(min(np.median(slacks), 2 * np.quantile(slacks, 0.25, method="lower"))))

    def margin(self, label: str, width: int, height: int) -> Margin | None:
        loose = label in self.labels and self.slack > 0
        return Margin(self.slack * max(width, height), width, height) if loose else None

    def boxed(self, findings: list[Finding], width: int, height: int) -> list[Finding]:
        """With their margins. A box that a person drew has its own already."""
        return [
            replace(each, margin=margin)
            if (margin := self.margin(each.label, width, height))
            and not (each.review and is_rectangle(each.outline))
            else each
            for each in findings
        ]


@remembered
def boxing_of(studies: Studies) -> Boxing:
    return Boxing.of(study.samples for study in studies if study.samples)
