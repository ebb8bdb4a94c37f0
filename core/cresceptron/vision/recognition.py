"""Recognition: attention suggests windows, the network looks through them, and rivals are settled."""

import math

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.detection import Detection
from cresceptron._results.options import SearchOptions
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import single_threaded_blas
from cresceptron.geometry import magnification, transform
from cresceptron.network.backtracking import Trace
from cresceptron.network.retina import Retina
from cresceptron.vision.attention import attend, attend_window
from cresceptron.vision.fixation import Look
from cresceptron.vision.rivalry import winners
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment
from cresceptron.vision.templates import templates_of


@single_threaded_blas()
def recognize(
    state: State,
    retina: Retina,
    options: SearchOptions,
    progress: Progress = silent,
) -> list[Detection]:
    """The objects in a photo, in a `window` of it, or at a `point` of it, the most confident first."""
    window, point, min_confidence, nearest_miss = (
        options.window,
        options.point,
        options.min_confidence,
        options.nearest_miss,
    )
    search = Search(state, max(retina.height, retina.width), options.any_angle, options.min_size, point)
    if not state.examples:
        return []
    if window is not None:
        looks = attend_window(search, retina, window, progress)
    else:
        looks = attend(search, retina, progress)
    found: list[Detection] = []
    for confidence, look in winners(state.settings, looks, -1 if nearest_miss else min_confidence):
        if confidence <= min_confidence and (found or not nearest_miss):
            break
        detection = _detection(state, retina, confidence, look)
        if not detection.outline.parts:
            continue
        if point is None:
            found.append(detection)
        elif detection.outline.contains(*point):
            return [detection]
    return found


def prepare(state: State, index: int) -> None:
    """Work out, and remember, what every search will need of one example."""
    if state.settings.design.screened:
        templates_of(state.network.exemplars[index], state.classes[state.examples[index].label])


def _detection(state: State, retina: Retina, confidence: float, look: Look) -> Detection:
    example, exemplar = state.examples[look.exemplar], state.network.exemplars[look.exemplar]
    (a, b), (c, d) = look.fitted[:2, :2].tolist()
    if look.candidate.mirrored:
        a, c = -a, -c
    x, y = transform(look.fitted, np.array(exemplar.outline.center)).tolist()
    return Detection(
        label=example.label,
        confidence=confidence,
        outline=segment(state.network, retina, look, confidence),
        example=example.id,
        center=(x, y),
        angle=math.degrees(math.atan2(b - c, a + d)),
        scale=magnification(look.fitted) * exemplar.outline.size / example.size,
        mirrored=look.candidate.mirrored,
        gaze=look.gaze,
        trace=Trace(state.network, look.exemplar, look.gaze, look.response),
    )
