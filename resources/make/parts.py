"""Machine parts for the demo's tray, drawn as reliefs seen from above."""

import cv2
import numpy as np

from cresceptron._support.arrays import Array

SIDE = 240
_STEPS = (np.arange(SIDE) + 0.5) / SIDE * 2 - 1
_RADIUS, _ANGLE = np.hypot(_STEPS, _STEPS[:, None]), np.arctan2(_STEPS[:, None], _STEPS)


def gear(turn: float) -> Array:
    teeth = np.clip(2 * np.cos(12 * (_ANGLE + np.radians(turn))), -1, 1)
    solid = (_RADIUS - 0.09 * teeth < 0.84) & (_RADIUS > 0.2)
    return _shade(solid, np.where((_RADIUS > 0.38) & (_RADIUS < 0.6), 0.45, 1.0), (0.86, 0.69, 0.33))


def nut(turn: float) -> Array:
    across_flats = _RADIUS * np.cos((_ANGLE + np.radians(turn)) % (np.pi / 3) - np.pi / 6)
    solid = (across_flats < 0.6) & (_RADIUS > 0.3)
    return _shade(solid, np.where(_RADIUS < 0.56, 1.0, 0.8), (0.74, 0.76, 0.79))


def _shade(solid: Array, height: Array, color: tuple[float, float, float]) -> Array:
    """Color multiplied by coverage, and coverage, lit from the top left."""
    down, across = np.gradient(cv2.GaussianBlur(height * solid, (0, 0), 2.5))
    brightness = np.clip(0.55 + 0.35 * height + 3 * (down + across), 0.2, 1.25)
    return np.dstack([(brightness[..., None] * color).clip(0, 1) * solid[..., None], solid])
