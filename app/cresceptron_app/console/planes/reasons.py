"""A decision's sum as a few lines, and in a sentence. The terms' names are data: none is known here."""

from typing import NamedTuple

from cresceptron import Decision, Term, counted
from cresceptron_app.console.wording import short


class Line(NamedTuple):
    name: str
    amount: float
    measured: str = ""


def lines_of(decision: Decision, most: int) -> list[Line]:
    """The largest terms, the sum of the rest, and the threshold. They add up to the drive."""
    terms = decision.terms
    shown = len(terms) if len(terms) <= most else most - 1
    lines = [Line(term.name, term.contribution, _measured(term)) for term in terms[:shown]]
    if rest := terms[shown:]:
        lines.append(Line(counted(len(rest), "other term"), sum(term.contribution for term in rest)))
    return [*lines, Line("threshold", -decision.threshold)]


def sentence(label: str, decision: Decision) -> str:
    """The verdict, and the term that did most to bring it about."""
    best, worst = (pick(decision.terms, key=lambda term: term.contribution) for pick in (max, min))
    verdict = f"“{short(label)}” at {decision.confidence:.2f}"
    if decision.drive > 0:
        return f"It is {verdict}. What helped most is {_named(best)}."
    if worst.contribution < 0:
        return f"It is only {verdict}. What hurt most is {_named(worst)}."
    return f"It is only {verdict}. Even its best term, {_named(best)}, is short of the threshold."


def _named(term: Term) -> str:
    return f"“{term.name}” ({signed(term.contribution)})"


def signed(amount: float) -> str:
    return f"{amount:+.2f}".replace("-", "−")


def _measured(term: Term) -> str:
    return "none" if term.value is None else f"{term.value:.2f}".replace("-", "−")
