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

_RAMP = np.arange(256, dtype=np.uint8)
_EXCITED = cv2.applyColorMap(_RAMP[None], cv2.COLORMAP_INFERNO)[0, :, ::-1]
_INHIBITED = (_RAMP[::-1, None] * (0.15, 0.75, 1.0)).astype(np.uint8)
_COLORS = np.concatenate([_INHIBITED[:-1], _EXCITED])


@dataclass(frozen=True, eq=False)
class Tile:
    layer: int | None
    """None for an input of a top plane that is not itself a plane."""
    plane: int
    caption: str
    value: float | None = None
    """Printed after the caption: the best response, or an input's weight."""
    pattern: QImage | None = None
    response: QImage | None = None
    words: str = ""
    """In place of the pictures, for an input that is not a plane."""


def make_tile(snapshot: Snapshot, layer: int, plane: int) -> Tile:
    named = layer in (0, inspection.TOP)
    caption = inspection.plane_name(snapshot.state, layer, plane) if named else f"#{plane}"
    pattern = _kept_pattern(ref(snapshot.state), layer, plane)
    if snapshot.activity is None:
        return Tile(layer, plane, caption, None, pattern)
    response = snapshot.activity.response(layer, plane)
    best = float(response.max()) if layer else None
    return Tile(layer, plane, caption, best, pattern, heat_map(response))


def heat_map(response: Array) -> QImage:
    """All planes share one scale: black is 0, and yellow 1 or more. Blue is below 0."""
    return to_qimage(_COLORS[np.rint((response.clip(-1, 1) + 1) * 255).astype(int)])


def draw_pattern(state: State, layer: int, plane: int, side: int = PATTERN_SIDE) -> QImage:
    """The plane's edges, white on dark, the stronger the brighter."""
    strokes = inspection.strokes(state, layer, plane)
    field = inspection.field_size(state, layer)
    ends = (strokes[:, :4].reshape(-1, 2, 2) / (field + 1) + 0.5) * side
    picture = np.full((side, side), 56, np.uint8)
    length = np.hypot(*(ends[:, 1] - ends[:, 0]).T).max(initial=0)
    thickness = max(1, round(min(length / 5, side / 14)))
    shades = np.ceil(strokes[:, 4] * 4)
    for shade in np.unique(shades):
        lines = list((ends[shades == shade] * 16).astype(np.int32))
        cv2.polylines(picture, lines, False, 75 + 45 * shade, thickness, cv2.LINE_AA, shift=4)
    return to_qimage(picture)


@lru_cache(1024)
def _kept_pattern(state: ReferenceType[State], layer: int, plane: int) -> QImage:
    """The reference is weak so that the cache keeps no old network alive."""
    alive = state()
    assert alive is not None
    return draw_pattern(alive, layer, plane)
