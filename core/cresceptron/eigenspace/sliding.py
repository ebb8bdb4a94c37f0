"""Sliding an object's taught views over a photo, to find the one that fits where an outline misleads."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Affine, Array
from cresceptron.eigenspace.normalization import SIDE
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Angles
from cresceptron.geometry import scaling, warp

_SLIDE = 4
"""Chosen: normalized pixels each way, about as far as a missing limb moves the centroid."""

_MOST_VIEWS = 90
"""Chosen to bound the time: of more views than this, an even selection is slid."""


def likest_view(turntable: Turntable, photo: Array, frames: Sequence[Affine]) -> tuple[Affine, Angles]:
    """The view that correlates best with the photo inside its own mask, near any frame, and where."""
    numbers = np.unique(np.linspace(0, len(turntable.views) - 1, _MOST_VIEWS).astype(int))
    views = turntable.normalized[numbers].reshape(len(numbers), -1, 4).swapaxes(1, 2) / np.float32(255)
    colors, masks = views[:, :3], views[:, 3:]  # (views, 3, pixels) and (views, 1, pixels)
    weights = masks[:, 0] ** 2
    areas = weights.sum(1)
    patterns = colors - masks * (masks * colors).sum(2, keepdims=True) / areas[:, None, None]
    patterns *= masks / (np.linalg.norm(patterns, axis=(1, 2), keepdims=True) + 1e-9)

    windows = np.concatenate([_windows(photo, frame) for frame in frames])
    # Masked normalized cross-correlation. `sums` is (windows, 3, views), and the rest (windows, views).
    sums = (windows.reshape(-1, SIDE * SIDE) @ weights.T).reshape(len(windows), 3, -1)
    spreads = np.einsum("ijk,ijk->ik", windows, windows) @ weights.T - (sums**2).sum(1) / areas
    products = windows.reshape(len(windows), -1) @ patterns.reshape(len(numbers), -1).T
    window, view = divmod(int((products / np.sqrt(np.maximum(spreads, areas))).argmax()), len(numbers))
    frame, y, x = map(int, np.unravel_index(window, (len(frames), 2 * _SLIDE + 1, 2 * _SLIDE + 1)))
    return frames[frame] @ scaling(1, x - _SLIDE, y - _SLIDE), turntable.views[numbers[view]].angles


def _windows(photo: Array, frame: Affine) -> Array:
    """(shifts, 3, pixels): what the frame holds at each shift, about mid-gray."""
    side = SIDE + 2 * _SLIDE
    fine = warp(photo, frame @ scaling(1 / 4, -_SLIDE, -_SLIDE), 4 * side, 4 * side)
    canvas = cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA)[..., :3] - np.float32(128)
    return np.asarray(sliding_window_view(canvas, (SIDE, SIDE), (0, 1)).reshape(-1, 3, SIDE * SIDE))
