"""Recognition: attention suggests windows, the network looks through them, and rivals are settled."""

import math

import numpy as np

from cresceptron.detection import REPORT_ABOVE, Detection
from cresceptron.geometry import Window, magnification, transform
from cresceptron.kernels import own_threads
from cresceptron.network.backtracking import Trace
from cresceptron.progress import Progress, silent
from cresceptron.state import State
from cresceptron.vision.attention import attend, attend_window
from cresceptron.vision.fixation import Look
from cresceptron.vision.retina import Retina
from cresceptron.vision.rivalry import winners
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment


@own_threads()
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
    search = Search(state, max(retina.height, retina.width), any_angle, min_size, point)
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
