"""Three-way merge, for when two programs change one project. Where both changed a thing, ours wins."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._results.reviews import Review
from cresceptron._storage.manifest import review_json
from cresceptron._support.progress import silent

T = TypeVar("T")


def merge(base: State, ours: State, theirs: State) -> State:
    """Our state, with what they changed since `base`. Their network is not used, so it may be empty."""
    labels = _merged(*({e.id: e.label for e in state.examples} for state in (base, ours, theirs)))
    known = {example.id: example for example in theirs.examples + ours.examples}
    old = {example.id for example in base.examples}
    for one, other in ((ours, theirs), (theirs, ours)):
        renamed = _renamed(base, other)
        labels |= {e.id: renamed[e.label] for e in one.examples if e.id not in old and e.label in renamed}
    # A counter-example is worth keeping only while its class has a real example.
    taught = {label for id_, label in labels.items() if not known[id_].counter}
    labels = {id_: label for id_, label in labels.items() if label in taught}

    stale = {example.id for example in ours.examples if labels.get(example.id) != example.label}
    state = teaching.forget(ours, stale) if stale else ours
    present = {example.id for example in state.examples}
    for id_ in sorted(labels, key=lambda id_: known[id_].counter):
        if id_ not in present:
            state = teaching.teach(state, replace(known[id_], label=labels[id_]))

    switches = {**theirs.classes, **ours.classes, **_merged(base.classes, ours.classes, theirs.classes)}
    state = replace(
        state,
        classes={label: switches[label] for label in state.classes},
        eigenspaces=ours.eigenspaces.merged(base.eigenspaces, theirs.eigenspaces),
        reviews=_merged_reviews(base, ours, theirs),
    )
    if ours.settings == base.settings != theirs.settings:
        state = teaching.regrow(state, theirs.settings, silent)
    return state


def _renamed(base: State, state: State) -> dict[str, str]:
    """New names by old, so that a lesson follows its class when the other writer has renamed it."""
    now = {example.id: example.label for example in state.examples}
    return {e.label: now[e.id] for e in base.examples if e.id in now and e.label not in state.classes}


def _merged(base: Mapping[str, T], ours: Mapping[str, T], theirs: Mapping[str, T]) -> dict[str, T]:
    chosen = {key: theirs if ours.get(key) == base.get(key) else ours for key in {**ours, **theirs}}
    return {key: side[key] for key, side in chosen.items() if key in side}


def _merged_reviews(*states: State) -> dict[str, tuple[Review, ...]]:
    """Reviews have no ids, so each is known by its content."""
    merged = {}
    listed = _merged(*(dict.fromkeys(state.reviews, True) for state in states))
    for photo in dict.fromkeys(photo for state in states for photo in state.reviews):
        sides = [{review_json(r): r for r in s.reviews.get(photo, ())} for s in states]
        kept = _merged(*(dict.fromkeys(side, True) for side in sides))
        _, ours, theirs = sides
        if kept or photo in listed:
            merged[photo] = tuple(ours.get(key) or theirs[key] for key in kept)
    return merged
