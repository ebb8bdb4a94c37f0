"""The pose of an object that has been outlined in an ordinary photo."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Image
from cresceptron._support.threads import single_threaded_blas
from cresceptron.eigenspace.appearance import Appearance, turn
from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.model import dense_views
from cresceptron.eigenspace.normalization import SIDE, framing, is_gray, resample
from cresceptron.eigenspace.segmentation import LARGEST
from cresceptron.eigenspace.sliding import likest_view
from cresceptron.eigenspace.views import Angles
from cresceptron.formats.images import shrunk
from cresceptron.geometry import Outline, scaling, turning

_SHIFT, _ZOOM = 0.4, 0.025
"""Chosen: one nudge of the frame, in normalized pixels and as a share of its size"""

_MOST_STEPS = 8
"""Chosen to bound the time of one fit."""

_SIZES = (0.95, 1.07, 1.2)
"""Chosen: the views are also tried at these sizes, mostly larger, since an outline may miss a limb."""

_UPRIGHT = 5
"""Chosen: a lean of fewer degrees is within the error of a detection's angle."""

_MARGIN = 0.3
"""Chosen: the crop has this share of the outline's size round it, so that the frame has room to move."""

_NEAR = 0.75
"""Chosen: a fit lies within this share of the distance for unknown. It is under 1 as the frame was nudged."""

_DISTINCT = 0.75
"""Chosen: and within this share of the distance to a typical view, or any pose would fit about as well."""


class _Fit(NamedTuple):
    squared: float
    frame: Affine
    angles: Angles
    supported: bool


@single_threaded_blas()
def pose_of(spaces: Eigenspaces, name: str, photo: Image, outline: Outline, angle: float = 0.0) -> Angles:
    """The nearest point of one object's manifold. `angle` is how far the object seems turned in the photo.

    An outline found in clutter is a little wrong, or holds only a part, so it yields only guesses.
    Each is checked within the region that is object on both sides of it, while its frame is nudged.
    There are no angles if the best fit is far from the manifold, or hardly nearer to one side than the rest.
    """
    crop, mask = _around(photo, outline)
    cropped = spaces[name].cropped
    frame = _box_frame(mask) if cropped else framing(mask)
    if frame is None:
        return Angles()
    model = spaces.model(gray=bool(is_gray(crop)))
    appearance = model.appearances[name]
    turntable = appearance.turntable
    views = dense_views(spaces.objects, turntable)

    def best(appearance: Appearance, frames: list[Affine], source: Array, weights: Array | float) -> _Fit:
        pictures = np.stack([resample(source, frame)[..., :3] for frame in frames]) * weights
        positions, squared = appearance.locate(vectors := model.vectorize(pictures))
        n = squared.argmin()
        limit = min(
            _NEAR * appearance.threshold(positions[[n]])[0],
            _DISTINCT * np.median(appearance.view_distances(vectors[n])),
        )
        return _Fit(
            squared[n], frames[n], appearance.manifold.angles(positions[[n]])[0], squared[n] <= limit**2
        )

    def checked(frame: Affine, angles: Angles) -> _Fit:
        core = _core(appearance, angles)
        vectors = model.vectorize(views.pictures * core)
        within = Appearance.of(turntable, vectors, places=views.places).cut(spaces.dimensions)
        for _ in range(_MOST_STEPS):
            fit = best(within, [frame @ nudge for nudge in _nudges(0.5)], crop, core)
            if np.array_equal(fit.frame, frame):
                break
            frame = fit.frame
        return fit

    frames = [frame @ _about_center(lean) for lean in ([0, angle] if abs(angle) > _UPRIGHT else [0])]
    cut = crop if cropped else cv2.bitwise_and(crop, crop, mask=mask)
    guess = best(appearance, [frame @ nudge for frame in frames for nudge in _nudges(1)], cut, 1.0)
    fits = [checked(guess.frame, guess.angles)]
    frame, angles = likest_view(turntable, crop, [f @ _about_center(zoom=z) for f in frames for z in _SIZES])
    if abs(turn(angles.pose or 0, fits[0].angles.pose or 0)) > 0.75 * turntable.layout.gap:
        fits.append(checked(frame, angles))
    fit = min(fits, key=lambda fit: fit.squared)
    return fit.angles if fit.supported else Angles()


def _around(photo: Image, outline: Outline) -> tuple[Image, Array]:
    """The part of the photo round the outline, reduced if it is large, and the outline's mask on it."""
    x, y, width, height = outline.box
    margin = _MARGIN * outline.size + 1
    left, top = (int(np.clip(at - margin, 0, size - 1)) for at, size in zip((x, y), photo.shape[1::-1]))
    whole = photo[top : max(int(y + height + margin), top + 1), left : max(int(x + width + margin), left + 1)]
    crop = cv2.cvtColor(shrunk(whole, LARGEST), cv2.COLOR_RGB2RGBA)
    zoom = max(crop.shape[:2]) / max(whole.shape[:2])
    mask = outline.transformed(scaling(zoom, -left * zoom, -top * zoom)).mask(*crop.shape[:2])
    return crop, mask * np.uint8(255)


def _box_frame(mask: Array) -> Affine | None:
    left, top, width, height = cv2.boundingRect(mask)
    return np.array([[width / SIDE, 0, left], [0, height / SIDE, top], [0, 0, 1]]) if width else None


def _about_center(angle: float = 0.0, zoom: float = 1.0, x: float = 0.0, y: float = 0.0) -> Affine:
    moved = scaling(1, SIDE / 2 + x, SIDE / 2 + y) @ turning(angle, zoom)
    return np.asarray(moved @ scaling(1, -SIDE / 2, -SIDE / 2))


def _nudges(size: float) -> list[Affine]:
    steps = product((0, -size, size), repeat=3)
    return [_about_center(0, 1 + zoom * _ZOOM, x * _SHIFT, y * _SHIFT) for x, y, zoom in steps]


def _core(appearance: Appearance, angles: Angles) -> Array:
    """(SIDE, SIDE, 1) weights from 0 to 1: the pixels that the three nearest views all cover."""
    distances = np.linalg.norm(appearance.points - appearance.manifold.point(angles), axis=1)
    masks = appearance.turntable.normalized[distances.argsort()[:3], :, :, 3:]
    return np.asarray((masks.min(0) / np.float32(255)) ** 4)
