"""A plane in pictures: the pattern that it stands for, and its map of responses. Made on the worker."""

from dataclasses import dataclass
from functools import lru_cache
from weakref import ReferenceType, ref

import cv2
import numpy as np
from PySide6.QtGui import QImage

from cresceptron import Array, State, inspection
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.planes.snapshot import Snapshot

PATTERN_SIDE = 96
CONTEXT = 6
"""The fovea's pixels by which a patch is wider than its field. They are dimmed."""

EDGES_PER_PIXEL = 2
"""For each pixel across the field, so many edges are drawn. More would hide the patch."""

EDGE = (255, 230, 0)

_RAMP = np.arange(256, dtype=np.uint8)
_EXCITED = cv2.applyColorMap(_RAMP[None], cv2.COLORMAP_INFERNO)[0, :, ::-1]
_INHIBITED = (_RAMP[::-1, None] * (0.15, 0.75, 1.0)).astype(np.uint8)
_COLORS = np.concatenate([_INHIBITED[:-1], _EXCITED])


@dataclass(frozen=True, eq=False)
class Tile:
    layer: int
    plane: int
    caption: str
    value: float | None = None
    """Printed after the caption: the best response, or an input's weight."""
    pattern: QImage | None = None
    response: QImage | None = None


def make_tile(snapshot: Snapshot, layer: int, plane: int) -> Tile:
    named = layer in (0, inspection.TOP)
    caption = inspection.plane_name(snapshot.state, layer, plane) if named else f"#{plane}"
    pattern = _kept_pattern(ref(snapshot.state), *snapshot.pattern_of(layer, plane))
    if snapshot.activity is None:
        return Tile(layer, plane, caption, None, pattern)
    response = snapshot.activity.response(layer, plane)
    best = float(response.max()) if layer else None
    return Tile(layer, plane, caption, best, pattern, heat_map(response))


def heat_map(response: Array) -> QImage:
    """All planes share one scale: black is 0, and yellow 1 or more. Blue is below 0."""
    return to_qimage(_COLORS[np.rint((response.clip(-1, 1) + 1) * 255).astype(int)])


def draw_pattern(state: State, layer: int, plane: int, side: int = PATTERN_SIDE) -> QImage:
    """The patch of the example that the plane was learned from, with the plane's strongest edges on it."""
    strokes, field = inspection.strokes(state, layer, plane), inspection.field_size(state, layer)
    span = field + (CONTEXT if layer else 1)
    picture = np.full((side, side, 3), 56, np.uint8)
    if layer:
        picture = inspection.patch(state, layer, plane, span, side) // 2
        near, far = (round(side * (span + sign * field) / (2 * span)) for sign in (-1, 1))
        picture[near:far, near:far] = picture[near:far, near:far] * 1.7
    strokes = strokes[np.argsort(-strokes[:, 4], kind="stable")[: EDGES_PER_PIXEL * field]]
    ends = (strokes[:, :4].reshape(-1, 2, 2) / span + 0.5) * side - 0.5
    length = np.hypot(*(ends[:, 1] - ends[:, 0]).T).max(initial=0)
    lines, thickness = list((ends * 16).astype(np.int32)), max(1, round(min(length / 8, side / 20)))
    drawn = cv2.polylines(picture.copy(), lines, False, EDGE, thickness, cv2.LINE_AA, shift=4)
    # Where edges crowd, they are faint, so that the patch shows through.
    opacity = min(max(length / 12, 0.55), 1)
    return to_qimage(cv2.addWeighted(drawn, opacity, picture, 1 - opacity, 0))


@lru_cache(1024)
def _kept_pattern(state: ReferenceType[State], layer: int, plane: int) -> QImage:
    """The reference is weak so that the cache keeps no old network alive."""
    alive = state()
    assert alive is not None
    return draw_pattern(alive, layer, plane)
