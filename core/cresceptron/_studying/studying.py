"""How a done photo is learned, and unlearned. Each function makes a new state."""

import uuid
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

import numpy as np
from scipy.special import expit

from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Accuracy, Samples, Studies, Study, reduced
from cresceptron._pose import turntables as pose
from cresceptron._pose.views import search_state
from cresceptron._results.counting import Counting
from cresceptron._results.reviews import Finding
from cresceptron._results.sheets import Identity, Sheet
from cresceptron._studying.marking import Marking
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import single_threaded_blas
from cresceptron.examples import cut_example
from cresceptron.geometry import Box, box_overlap
from cresceptron.network.retina import Retina
from cresceptron.pretrained import lack
from cresceptron.vision._patches.planes import grow_patch_planes
from cresceptron.vision.adaptation import SOFTNESS

PER_PHOTO, PER_CLASS = 2, 8
"""The most exemplars that one done photo, and that all of them, add to a class. Chosen for speed."""

BARELY, PLENTY = 0.9, 4
"""An object that is found with less confidence than the first counts as missed.

Chosen: edges need each new view. It waits until the done photos hold the second number of a class's objects,
which can then show whether an exemplar helps.
"""

HIDDEN = 0.08, 0.2
"""An object may be hidden if others cover this share of its box. The second is for the preset `pretrained`.

Chosen: patches are matched one by one, so a few strange ones do less harm than strange edges do.
"""

MANY = 4
"""Of this many objects, the most usual is taken to be whole."""

REVISITED, ENOUGH = 3, 40
"""New exemplars are tried on so many of the latest done photos, or on fewer that hold so many objects.

A photo that holds as many is trial enough by itself. Chosen for a lesson's time.
"""


@single_threaded_blas()
def learn(state: State, sheet: Sheet, retina: Retina, progress: Progress = silent) -> State:
    """Learn a done photo, in place of what it taught before."""
    state = unlearn(state, sheet.photo)
    counting = Counting(sheet.region or state.counting.region, state.counting.edge)
    accuracy = dict.fromkeys(state.labels, Accuracy())
    objects = tuple(r for r in sheet.reviews if r.verdict != "rejected" and r.label in accuracy)
    sheet = Sheet(replace(sheet.photo, size=(retina.width, retina.height)), objects, done=True)
    study = Study(uuid.uuid4().hex, sheet, counting, accuracy, reduced(retina.image, sheet))
    # The study has no samples yet, so it sways no confidence. It makes the search like those to come.
    awaiting = replace(state, studies=Studies.of([*state.studies, study]))
    marking = Marking(search_state(awaiting, progress), study, retina, progress)
    known = Counter(review.label for each in (*state.studies, study) for review in each.sheet.reviews)
    accuracy, missed = marking.outcome(lambda label: BARELY if known[label] >= PLENTY else 0)
    study = replace(study, accuracy=accuracy, samples=marking.samples())
    plain = grown = replace(state, studies=Studies.of([*state.studies, study]))
    for label in state.labels:
        progress(0, 1, "Learning")
        grown = _with_exemplars(grown, study, retina, [each for each in missed if each.label == label])
    if grown is plain:
        return plain
    # The new exemplars stay only if the done photos fare no worse with them.
    grow_patch_planes(grown, progress)
    grown = sampled(grown, progress, _revisited(state.studies.all) if len(objects) < ENOUGH else ())
    again = Marking(search_state(grown, progress), replace(study, id="none"), retina, progress).samples()
    before, after = ([each.samples for each in side.studies] for side in (plain, grown))
    gain = sum(_merit(new) - _merit(old) for old, new in zip(before, [*after[:-1], again]) if old is not new)
    return grown if gain >= 0 else plain


def _revisited(earlier: Sequence[Study]) -> list[Study]:
    latest = earlier[::-1][:REVISITED]
    objects = accumulate((len(study.sheet.reviews) for study in latest), initial=0)
    return [study for study, later in zip(latest, objects) if later < ENOUGH]


def _merit(samples: Samples | None) -> float:
    """The expected number of right results in a photo, less that of wrong ones."""
    return float(np.where(samples.right, 1, -1) @ expit(samples.drives / SOFTNESS)) if samples else 0


def with_classes(state: State, sheet: Sheet, retina: Retina) -> State:
    """Make a class of each label in a sheet that is new. Its first example is one like any that is drawn."""
    objects = sheet.findings(())
    for label in dict.fromkeys(each.label for each in objects if each.label not in state.labels):
        own = [each for each in objects if each.label == label]
        state = _taught(state, retina, _typical(state, own, own, sheet, 1), 1, sheet.photo.path)
        if label not in state.labels:
            raise CresceptronError(f"every {label!r} in the photo is too small or too plain to learn")
    return state


def unlearn(state: State, photo: Identity) -> State:
    """Drop a photo's study, with its exemplars. Those that are all that is left of a class stay."""
    if not (ids := {study.id for study in state.studies if study.photo.key == photo.key}):
        return state
    held = {e.label for e in state.examples if e.study not in ids and not e.counter}
    if gone := {e.id for e in state.examples if e.study in ids and e.label in held}:
        state = teaching.forget(state, gone)
    return replace(state, studies=Studies.of(study for study in state.studies if study.id not in ids))


@single_threaded_blas()
def sampled(state: State, progress: Progress = silent, stale: Collection[Study] = ()) -> State:
    """Search the copies of the done photos that have no samples, or `stale` ones."""

    def fresh(study: Study) -> Study:
        if study not in wanted:
            return study

        def report(*_: object) -> None:
            progress(wanted.index(study), len(wanted), "Learning from the done photos")

        marking = Marking(search_state(state, progress), study, Retina(study.image), report)
        return replace(study, samples=marking.samples())

    wanted = [study for study in state.studies if study.jpeg and (study.samples is None or study in stale)]
    design = state.settings.design
    if not wanted or design.calibration is None or (design.pretrained and lack()):
        return state
    return replace(state, studies=Studies.of(map(fresh, state.studies)))


def unlearned(state: State) -> list[Sheet]:
    """The done photos that have not been learned as they now stand."""
    learned, labels = {study.photo.key: study.sheet.places for study in state.studies}, set(state.labels)
    changed = (s for s in state.sheets if s.done and learned.get(s.photo.key) != s.places)
    return [
        s for s in changed if learned.get(s.photo.key) != [each for each in s.places if each[0] in labels]
    ]


def reopened(state: State) -> list[Study]:
    """The studies whose photos are no longer done."""
    done = {sheet.photo.key for sheet in state.sheets if sheet.done}
    return [study for study in state.studies if study.photo.key not in done]


def _with_exemplars(state: State, study: Study, retina: Retina, missed: list[Finding]) -> State:
    """Teach a few of one class's objects that were missed, or barely found."""
    if not missed:
        return state
    label = missed[0].label
    room = min(PER_PHOTO, PER_CLASS - sum(bool(e.study) and e.label == label for e in state.examples))
    own = [each for each in study.sheet.findings(()) if each.label == label]
    typical = _typical(state, missed, own, study.sheet, MANY)
    return _taught(state, retina, typical, room, study.photo.path, study.id)


def _typical(state: State, some: list[Finding], own: list[Finding], sheet: Sheet, many: int) -> list[Finding]:
    """Some of a class's objects, the most usual in size first.

    A fragment makes an exemplar that matches parts of everything. So those that the photo's edge cuts, or
    that another object may hide, are left out, unless that leaves none and they are `many`.
    """
    usual, uncut = (
        np.median([each.outline.size + 1 for each in own]),
        Counting(edge="inside").counted(some, sheet),
    )
    boxes, most = [review.outline.box for review in sheet.reviews], HIDDEN[state.settings.design.pretrained]
    clear = [each for each in uncut if _covered(each.outline.box, boxes) < most]
    kept = clear or next((those for those in (uncut, some) if len(those) >= many), [])
    return sorted(kept, key=lambda each: abs(np.log((each.outline.size + 1) / usual)))


def _covered(box: Box, boxes: list[Box]) -> float:
    """The share of one of the boxes that the others cover, summed."""
    return sum(box_overlap(box, other) for other in boxes) / max(box[2] * box[3], 1) - 1


def _taught(
    state: State, retina: Retina, objects: list[Finding], most: int, source: str, study: str = ""
) -> State:
    full = len(state.examples) + most
    for each in objects:
        if len(state.examples) < full:
            with suppress(CresceptronError):  # It is too small, or too plain, to be an exemplar.
                example = cut_example(retina.image, each.outline, each.label, source=source)
                state = pose.teach(state, replace(example, study=study))
    return state
