"""Recognition: attention suggests windows, the network looks through them, and the top planes decide."""

from collections.abc import Callable, Sequence
from itertools import islice, takewhile, tee

import numpy as np

from cresceptron._knowledge.boxing import boxing_of
from cresceptron._knowledge.state import State
from cresceptron._results.detection import Decision, Detection
from cresceptron._results.options import SearchOptions, passes
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import in_parallel, single_threaded_blas
from cresceptron.geometry import SIZE_RATIO, Outline, angle_of, is_mirrored, magnification, transform
from cresceptron.network.backtracking import Trace
from cresceptron.network.circuit import circuit_of
from cresceptron.network.retina import Retina
from cresceptron.pretrained import lack
from cresceptron.vision._outlines.palette import palette_of
from cresceptron.vision._patches.planes import growth_of
from cresceptron.vision._screening.templates import templates_of
from cresceptron.vision.attention import attend, attend_window
from cresceptron.vision.consensus import templates_for
from cresceptron.vision.decision import decide
from cresceptron.vision.detail import markings_of
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.faces import face_likeness
from cresceptron.vision.finishing import finished
from cresceptron.vision.reference import reference_of
from cresceptron.vision.rivalry import distinct
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import pose_of
from cresceptron.vision.survey import survey

Outliner = Callable[[State, Retina, Candidate, float], Outline]
"""Draws a candidate of some confidence on the photo."""

QUICK = 24, 64
"""A click searches the whole photo first if that is at most this many of the least objects across.

It then gives just what an automatic search does. Chosen: such a search takes about a tenth of a second.
The second is for the preset `pretrained`, whose open photo has been searched already.
"""


@single_threaded_blas()
def recognize(
    state: State,
    retina: Retina,
    options: SearchOptions,
    progress: Progress = silent,
    outliner: Outliner = finished,
) -> list[Detection]:
    """The objects in a photo, in a `window` of it, or at a `point` of it, the most confident first."""
    if not state.examples:
        return []
    search = Search.of(state, retina, options)

    def drawn(decided: tuple[Candidate, Decision]) -> Detection | None:
        candidate, decision = decided
        outline = outliner(state, retina, candidate, decision.confidence)
        wanted = outline.parts and (options.point is None or outline.contains(*options.point))
        return _detection(state, retina, candidate, decision, outline) if wanted else None

    def reported(candidates: Sequence[Candidate], nearest_miss: bool) -> list[Detection]:
        ahead, every = tee(each for each in decide(state, candidates) if _is_wanted(each[0], options))
        sure = takewhile(lambda each: passes(each[1].confidence, options.min_confidence), ahead)
        if options.point is None:
            passed = list(sure)
            outlined = in_parallel(drawn, passed, progress, "Outlining", 1 + len(passed) // 16)
            if found := list(filter(None, outlined)):
                labels = np.unique([each.label for each in found], return_inverse=True)[1]
                return [found[n] for n in distinct([each.outline for each in found], labels)]
        return list(islice(filter(None, map(drawn, every if nearest_miss else sure)), 1))

    if options.window is not None:
        return reported(attend_window(search, options.window, progress), options.nearest_miss)
    if options.point is None:
        return reported(survey(state, retina, options, progress), options.nearest_miss)
    candidates: list[Candidate] = []
    design = state.settings.design
    if design.screened and search.side <= QUICK[design.pretrained] * search.smallest.min():
        candidates = survey(state, retina, options, progress)
        if found := reported(candidates, False):
            return found
    return reported(candidates + attend(search, progress), options.nearest_miss)


@single_threaded_blas()
def prepare(state: State, index: int) -> None:
    """Work out, and remember, what every search will need of one example."""
    exemplar = state.network.exemplars[index]
    circuit_of(state.network, exemplar)
    for measure in reference_of, templates_of, palette_of, face_likeness:
        measure(exemplar.imprint)
    templates_for(state, index)
    if state.settings.design.screened:
        markings_of(state, index)
    if state.settings.design.pretrained and not lack():
        growth_of(state, index)


def _is_wanted(candidate: Candidate, options: SearchOptions) -> bool:
    """Whether it may hold the point or, in an automatic search, has not shrunk under the least size."""
    if options.point is not None:
        return candidate.may_hold(options.point)
    size = np.ptp(candidate.ring, axis=0).max()
    return options.window is not None or size > SIZE_RATIO * (options.min_size or 0)


def _detection(
    state: State, retina: Retina, candidate: Candidate, decision: Decision, outline: Outline
) -> Detection:
    look, pose = candidate.look, pose_of(candidate)
    example, taught = state.examples[look.exemplar], state.network.exemplars[look.exemplar].imprint.outline
    x, y = transform(pose, np.array(taught.center)).tolist()
    return Detection(
        label=example.label,
        confidence=decision.confidence,
        outline=outline,
        example=example.id,
        center=(x, y),
        angle=angle_of(pose),
        scale=magnification(pose) / magnification(example.window.gaze) / example.scale,
        mirrored=is_mirrored(pose),
        gaze=look.gaze,
        trace=Trace(state.network, look.exemplar, look.gaze, look.response),
        decision=decision,
        margin=boxing_of(state.studies).margin(example.label, retina.width, retina.height),
    )
