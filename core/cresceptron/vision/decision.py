"""The one place where candidates get their confidence, and the record of why."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Samples
from cresceptron._results.detection import Decision
from cresceptron._support.arrays import Array
from cresceptron.network import top
from cresceptron.vision import adaptation, context, evidence
from cresceptron.vision.context import Field
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.rivalry import SAME_PLACE, unions_demoted, winners

CHOSEN = "counter-example", "anything like it", *adaptation.TERMS
"""The names of the terms that are not in the shipped calibration."""

LENIENT = 1.5
"""What a class gains that is set to match anything like it.

Chosen: a stranger's face then passes for a taught one.
"""

RULED_OUT = -4.0
"""The most drive that is left where a counter-example fits as well as the class does. Chosen: 2%."""

_STRICT = "this very thing"


class Verdicts(NamedTuple):
    """For each class's best candidate at each place."""

    rows: Array
    """Their numbers in the `Field`."""
    evidence: Array
    """(rows, `names_of` the field)."""
    drives: Array
    nodes: Array
    rivals: Array
    """A number in the `Field`, or -1."""
    chosen: Array
    """(rows, CHOSEN, 2): the value of each of these terms, which may be `MISSING`, and its contribution."""

    def winners(self, field: Field) -> Array:
        """The places, in these arrays, of the separate objects, the most confident first."""
        drives, places = np.zeros(len(field.kinds)), np.zeros(len(field.kinds), int)
        drives[self.rows], places[self.rows] = self.drives, np.arange(len(self.rows))
        drives -= field.strain
        won = places[winners(field.near, field.kinds, drives, self.rows, True)]
        return won[np.argsort(-self.drives[won], kind="stable")]


def names_of(field: Field) -> tuple[str, ...]:
    """Of the evidence for a verdict: a candidate's own, and then its context."""
    return *evidence.names_of(field.evidence), *context.NAMES


def _matches(state: State, candidates: Sequence[Candidate]) -> Array:
    return np.array([state.classes[state.examples[each.look.exemplar].label].match for each in candidates])


def glance(state: State, candidates: Sequence[Candidate]) -> Array:
    """Each candidate's drive by itself."""
    rows = np.array([each.evidence for each in candidates])
    return top.drive(
        state.settings.calibration.glance,
        evidence.names_of(rows),
        rows,
        _matches(state, candidates) == _STRICT,
    )[0]


def likely(
    state: State, candidates: Sequence[Candidate], least: float, between_kinds: bool
) -> tuple[Array, Array]:
    """The numbers of the `winners` at a glance whose drive is over `least`, and every candidate's drive."""
    drives = glance(state, candidates)
    if not len(some := np.flatnonzero(drives > least)):
        return some, drives
    field = Field.of([candidates[n] for n in some.tolist()], kinds_of(state))
    return some[winners(field.near, field.kinds, drives[some], np.arange(len(some)), between_kinds)], drives


def standing(glance: top.Plane, field: Field, matches: Array) -> tuple[Array, Array, Array, Array]:
    """The rows of each class's best candidate at each place, and their evidence for a verdict.

    Then every candidate's drive at a glance, and the rivals of those rows.
    """
    glances = top.drive(glance, evidence.names_of(field.evidence), field.evidence, matches == _STRICT)[0]
    claims = unions_demoted(field.near, field.kinds, glances - field.strain - field.handicap)
    rows = winners(field.near, field.kinds, claims, np.flatnonzero(~field.counter), False)
    around, rivals = context.context(field, glances, rows)
    return rows, np.hstack([field.evidence[rows], around]), glances, rivals


def judge(
    calibration: top.Calibration, field: Field, matches: Array, adapt: Callable[..., Array] | None = None
) -> Verdicts:
    """`matches` has the `Switches.match` of each candidate's class. `adapt` gives the done photos' terms."""
    rows, known, glances, rivals = standing(calibration.glance, field, matches)
    lenient = matches[rows] == "anything like it"
    for doubt in "misshapen", "unrivaled":
        known[lenient, names_of(field).index(doubt)] = 0
    drives, nodes = top.drive(calibration.verdict, names_of(field), known, matches[rows] == _STRICT)
    chosen = np.tile((top.MISSING, 0.0), (len(rows), len(CHOSEN), 1))
    chosen[lenient, 1] = 1, LENIENT
    if adapt:
        chosen[:, 2:] = adapt(field, rows, known, drives)[..., None]
    drives += chosen[:, 1:, 1].sum(1)
    countered = chosen[:, 0]
    for place, row in enumerate(rows if field.counter.any() else ()):
        pairs = slice(*field.near.starts[row : row + 2])
        near = field.near.others[pairs][field.near.shares[pairs, 0] > SAME_PLACE]
        if len(against := near[field.counter[near] & (field.labels[near] == field.labels[row])]):
            strongest = against[glances[against].argmax()]
            lead = glances[strongest] - glances[row]
            countered[place] = lead, min(RULED_OUT - drives[place], 0) * np.clip(1 + lead / 2, 0, 1)
            rivals[place] = strongest if countered[place, 1] else rivals[place]
    return Verdicts(rows, known, drives + countered[:, 1], nodes, rivals, chosen)


def _samples(state: State, field: Field, rows: Array, known: Array, drives: Array) -> Samples:
    """The drives are taken at the preset's own vigilance, or the done photos would undo the user's."""
    settings, labels = state.settings, np.array(list(state.classes))[field.labels[rows]]
    drives = drives + top.VIGILANCE_WEIGHT * (settings.vigilance - settings.design.vigilance)
    unmarked = np.zeros(len(rows), bool), np.full(len(rows), np.nan)
    return Samples(labels, drives, known, field.vectors[rows], field.sizes[rows], *unmarked)


def samples_of(state: State, candidates: Sequence[Candidate]) -> tuple[Array, Samples]:
    """The numbers of each class's best candidates, and what the shipped top planes make of them."""
    field, matches = Field.of(candidates, kinds_of(state)), _matches(state, candidates)
    verdicts = judge(state.settings.calibration, field, matches)
    shipped = verdicts.drives - verdicts.chosen[..., 1].sum(1)
    return verdicts.rows, _samples(state, field, verdicts.rows, verdicts.evidence, shipped)


def _adapted(state: State, fitted: adaptation.Adaptation, *judged: Any) -> Array:
    return fitted.terms(_samples(state, *judged))


def decide(
    state: State, candidates: Sequence[Candidate], losers: bool = False
) -> Iterator[tuple[Candidate, Decision]]:
    """The candidate and the decision for each separate object, the most confident first.

    With `losers`, a class that lost its place to another is there too.
    """
    if not candidates:
        return
    field, calibration = Field.of(candidates, kinds_of(state)), state.settings.calibration
    fitted = adaptation.adaptation_of(state.studies)
    verdicts, nodes = (
        judge(calibration, field, _matches(state, candidates), fitted and partial(_adapted, state, fitted)),
        list(calibration.verdict.items()),
    )
    every = names_of(field)
    ids = [state.examples[each.look.exemplar].id for each in candidates]
    for place in np.argsort(-verdicts.drives, kind="stable") if losers else verdicts.winners(field):
        (match, node), known = nodes[verdicts.nodes[place]], verdicts.evidence[place : place + 1]
        names, terms = node.names, np.vstack([node.values(every, known), node.contributions(every, known)])
        if (present := verdicts.chosen[place, :, 0] != top.MISSING).any():
            names, terms = (
                (*names, *compress(CHOSEN, present)),
                np.hstack([terms, verdicts.chosen[place, present].T]),
            )
        row, rival = verdicts.rows[place], verdicts.rivals[place]
        decision = Decision(
            match, names, terms[0], terms[1], node.threshold, ids[row], ids[rival] if rival >= 0 else None
        )
        yield candidates[row], decision
