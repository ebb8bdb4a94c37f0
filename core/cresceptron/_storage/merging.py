"""Three-way merge, for when two programs change one project. Where both changed a thing, ours wins."""

from collections.abc import Mapping
from dataclasses import replace

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Studies, Study
from cresceptron._results.counting import Counting
from cresceptron._results.sheets import Sheet, Sheets
from cresceptron._storage.manifest import counting_record, outline_record, review_json
from cresceptron._support.progress import silent
from cresceptron.eigenspace import Eigenspaces, Turntable


def merge(base: State, ours: State, theirs: State) -> State:
    """Our state, with what they changed since `base`. Their network is not used, so it may be empty."""
    labels = _merged(*({e.id: e.label for e in state.examples} for state in (base, ours, theirs)))
    known = {example.id: example for example in theirs.examples + ours.examples}
    old = {example.id for example in base.examples}
    for one, other in ((ours, theirs), (theirs, ours)):
        renamed = _renamed(base, other)
        labels |= {e.id: renamed[e.label] for e in one.examples if e.id not in old and e.label in renamed}
    # Both may have learned the same files. Our ids stay, since our caller holds them.
    new = [example for example in ours.examples if example.id not in old]
    lessons = {(labels[e.id], e.counter, e.content) for e in new}
    for e in theirs.examples:
        if e.id not in old and known[e.id] is e and (labels[e.id], e.counter, e.content) in lessons:
            del labels[e.id]
    # A counter-example is worth keeping only while its class has a real example.
    taught = {label for id_, label in labels.items() if not known[id_].counter}
    labels = {id_: label for id_, label in labels.items() if label in taught}

    stale = {example.id for example in ours.examples if labels.get(example.id) != example.label}
    state = teaching.forget(ours, stale) if stale else ours
    present = {example.id for example in state.examples}
    for id_ in sorted(labels, key=lambda id_: known[id_].counter):
        if id_ not in present:
            state = teaching.teach(state, replace(known[id_], label=labels[id_]))

    # Of a class that both have made, the switches that somebody has changed stand.
    untouched = dict.fromkeys(
        ours.classes.keys() & theirs.classes.keys(), teaching.first_switches(ours.settings)
    )
    switches = {**theirs.classes, **ours.classes}
    switches |= _merged({**untouched, **base.classes}, ours.classes, theirs.classes)
    state = replace(
        state,
        classes={label: switches[label] for label in state.classes},
        eigenspaces=ours.eigenspaces.merged(
            base.eigenspaces, _without_twins(theirs.eigenspaces, ours.eigenspaces)
        ),
        sheets=_merged_sheets(base.sheets, ours.sheets, theirs.sheets),
        counting=_merged_counting(base.counting, ours.counting, theirs.counting),
        colors=_merged(base.colors, ours.colors, theirs.colors),
        studies=_merged_studies(base, ours, theirs),
    )
    if ours.settings == base.settings != theirs.settings:
        state = teaching.regrow(state, theirs.settings, silent)
    return state


def _renamed(base: State, state: State) -> dict[str, str]:
    """New names by old, so that a lesson follows its class when the other writer has renamed it."""
    now = {example.id: example.label for example in state.examples}
    return {e.label: now[e.id] for e in base.examples if e.id in now and e.label not in state.classes}


def _merged[T](base: Mapping[str, T], ours: Mapping[str, T], theirs: Mapping[str, T]) -> dict[str, T]:
    chosen = {key: theirs if ours.get(key) == base.get(key) else ours for key in {**ours, **theirs}}
    return {key: side[key] for key, side in chosen.items() if key in side}


def _without_twins(theirs: Eigenspaces, ours: Eigenspaces) -> Eigenspaces:
    """Their turntable objects, less those that we have built too, from the same views."""

    def content(turntable: Turntable) -> object:
        return turntable.name, turntable.cropped, [(view.picture, view.angles) for view in turntable.views]

    known = {turntable.id for turntable in ours.objects}
    built = list(map(content, ours.objects))
    kept = (o for o in theirs.objects if o.id in known or o.taught or content(o) not in built)
    return replace(theirs, objects=tuple(kept))


def _merged_studies(base: State, ours: State, theirs: State) -> Studies:
    """One for each photo. Each follows the classes that the other writer has renamed."""
    sides = [{study.photo.key: study.id for study in side.studies} for side in (base, ours, theirs)]
    known: dict[str, Study] = {}
    for one, other in ((theirs, ours), (ours, theirs)):
        studies = one.studies
        for old, new in _renamed(base, other).items():
            studies = studies.relabeled(old, new)
        known |= {study.id: study for study in studies}
    return Studies.of(known[id_] for id_ in _merged(*sides).values())


def _merged_counting(base: Counting, ours: Counting, theirs: Counting) -> Counting:
    old, new = counting_record(base), counting_record(ours)
    return replace(ours, **{name: getattr(theirs, name) for name in new if new[name] == old[name]})


def _merged_sheets(base: Sheets, ours: Sheets, theirs: Sheets) -> Sheets:
    photos = {sheet.photo.key: sheet.photo for sheet in (*theirs, *ours)}
    return Sheets(
        _merged_sheet(*(side.by_key.get(key) or Sheet(photo) for side in (base, ours, theirs)))
        for key, photo in photos.items()
    )


def _merged_sheet(base: Sheet, ours: Sheet, theirs: Sheet) -> Sheet:
    """Reviews and regions have no ids, so each is known by its content."""
    sides = [{review_json(review): review for review in side.reviews} for side in (base, ours, theirs)]
    kept = _merged(*(dict.fromkeys(side, True) for side in sides))
    same_region = outline_record(ours.region) == outline_record(base.region)
    return Sheet(
        ours.photo,
        tuple(sides[1].get(key) or sides[2][key] for key in kept),
        theirs.done if ours.done == base.done else ours.done,
        theirs.region if same_region else ours.region,
    )
