"""Recognition: attention suggests windows, the network looks through them, and rivals are settled."""

import math
from collections.abc import Iterator

import numpy as np

from cresceptron.detection import REPORT_ABOVE, Detection
from cresceptron.geometry import Box, Window, box_iou, box_overlap, magnification, transform
from cresceptron.network import top
from cresceptron.network.backtracking import Trace
from cresceptron.progress import Progress, silent
from cresceptron.state import State
from cresceptron.vision import screen
from cresceptron.vision.fixation import Eye, Look
from cresceptron.vision.retina import Retina
from cresceptron.vision.search import Search, Suggestion
from cresceptron.vision.segmentation import segment

P = {"patience": 30}


def recognize(
    state: State,
    retina: Retina,
    *,
    window: Window | None = None,
    point: tuple[float, float] | None = None,
    min_confidence: float = REPORT_ABOVE,
    any_angle: bool = False,
    min_size: float | None = None,
    nearest_miss: bool = False,
    progress: Progress = silent,
) -> list[Detection]:
    """The objects in a photo, in a `window` of it, or at a `point` of it, the most confident first."""
    search = Search(state, retina.height, retina.width, any_angle, min_size, point)
    if not search.exemplars:
        return []
    eye = Eye(state.network, retina)
    if window is not None:
        looks = [eye.settle(index, window.gaze) for index in search.exemplars]
    else:
        looks = list(_attend(eye, screen.suggestions(search, retina, progress)))
    found = [
        _detection(state, retina, look)
        for look in _winners(state, looks)
        if top.confidence(look.excitation) > min_confidence
    ]
    return found if point is None else [d for d in found if d.outline.contains(*point)][:1]


def _attend(eye: Eye, suggestions: Iterator[Suggestion]) -> Iterator[Look]:
    patience = P["patience"]
    for suggestion in suggestions:
        look = eye.settle(suggestion.exemplar, suggestion.gaze)
        yield look
        patience += 3 if look.excitation > 1 else -1
        patience = min(patience, P["patience"])
        if patience <= 0:
            return


def _winners(state: State, looks: list[Look]) -> list[Look]:
    kept: list[Look] = []
    for look in sorted(looks, key=lambda look: -look.excitation):
        label = state.examples[look.exemplar].label
        if not any(_same_place(look.box, k.box, state.examples[k.exemplar].label == label) for k in kept):
            kept.append(look)
    return kept


def _same_place(a: Box, b: Box, same_class: bool) -> bool:
    return box_iou(a, b) > 0.4 or (same_class and box_overlap(a, b) > 0.7 * min(a[2] * a[3], b[2] * b[3]))


def _detection(state: State, retina: Retina, look: Look) -> Detection:
    example, exemplar = state.examples[look.exemplar], state.network.exemplars[look.exemplar]
    (a, b), (c, d) = look.fitted[:2, :2].tolist()
    mirrored = a * d < b * c
    if mirrored:
        a, c = -a, -c
    x, y = transform(look.fitted, np.array(exemplar.outline.center)).tolist()
    return Detection(
        label=example.label,
        confidence=top.confidence(look.excitation),
        outline=segment(state.network, retina, look, True),
        example=example.id,
        center=(x, y),
        angle=math.degrees(math.atan2(b - c, a + d)),
        scale=magnification(look.fitted) * exemplar.outline.size / example.size,
        mirrored=mirrored,
        gaze=look.gaze,
        trace=Trace(state.network, look.exemplar, look.gaze, look.response),
    )
