"""A backdrop that need not be plain, because there is a picture of it without the object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cresceptron._support.arrays import Affine, Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace import masks
from cresceptron.eigenspace.pictures import read_picture, to_png
from cresceptron.eigenspace.segmentation import LARGEST, WORKING
from cresceptron.formats.images import shrunk
from cresceptron.geometry import Outline, ring_area, scaling, transform

_MATCHES = 15
"""Chosen: this many corners that agree on a shift, zoom and turn are no accident."""

_EXPOSURE = 1.6
"""Chosen: a camera may change its exposure by up to this factor when the object is put before it."""

_FAINTEST, _RAMP = 7, 8
"""Chosen: the mask begins this many gray levels from the backdrop, above video noise, and is soon full."""

_ALIKE = 12
"""Chosen: two samples of one place that are within this many gray levels show the same thing."""

_SHOWING = 0.4
"""Chosen: a picture has this backdrop if the two agree over this share of it."""


@dataclass(frozen=True)
class Backdrop:
    """Called with a picture, it gives the object's mask: it is a `Cutter`."""

    picture: bytes
    """A PNG. It is transparent where the object hid the backdrop in every view."""

    @classmethod
    def of(cls, picture: Array) -> Backdrop:
        """From RGB or RGBA bytes."""
        return cls(to_png(shrunk(picture, WORKING)))

    @classmethod
    def behind(cls, outline: Outline, pictures: Sequence[Image], progress: Progress = silent) -> Backdrop:
        """Piece the backdrop together from views, given an outline or a box round the object in the first.

        Outside the outline it is the first view. Inside, it is what the object uncovers as it turns.
        """
        first = shrunk(pictures[0], WORKING)
        drawn = outline.transformed(scaling(len(first) / len(pictures[0]))).mask(*first.shape[:2])
        hidden = cv2.dilate(drawn.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        if not drawn.any() or hidden.mean() > 0.95:
            raise CresceptronError("the outline must lie on the first view, and leave some backdrop round it")
        outside, views, uncovered = cls.of(np.dstack([first, np.uint8(255) * ~hidden])), [first], []
        for picture in (shrunk(picture, WORKING) for picture in pictures[1:]):
            if (placing := outside._placing(picture)) is not None:
                flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
                views.append(cv2.warpAffine(picture, placing[:2], first.shape[1::-1], flags=flags))
        doubtful = hidden & ~_swept(views, hidden) if is_box(outline) else None
        for done, view in enumerate(views):
            progress(done, len(views), "Finding the backdrop")
            unlike = outside._compared(view, np.eye(3))[0] > 2 * _ALIKE
            shown = ~grab(view, hidden, unlike & ~hidden, doubtful)
            uncovered.append(np.ma.array(view[hidden], mask=np.dstack([~shown] * 3)[hidden]))
        samples = np.ma.stack(uncovered).astype(np.float32)  # (views, hidden pixels, 3)
        usual = np.ma.median(samples, axis=0)
        agreeing = np.ma.filled(np.abs(samples - usual).max(2) <= _ALIKE, False).sum(0)
        layers = np.dstack([first, np.full(hidden.shape, 255, np.uint8)])
        known = agreeing >= np.maximum(0.6 * np.ma.count(samples[..., 0], 0), 2)
        layers[hidden] = np.column_stack([usual.filled(0), 255 * known])
        return cls.of(layers)

    def __call__(self, picture: Image) -> Array:
        mask = self.find(picture)
        if mask is None:
            raise CresceptronError("it does not show that backdrop: take both from the same place")
        return mask

    def find(self, picture: Image) -> Array | None:
        """The mask of what stands before the backdrop, or None if the picture was taken elsewhere."""
        if (placing := self._placing(picture)) is None:
            return None
        outside, differences, known, covered = self._compared(picture, placing)
        if np.count_nonzero(known & (differences <= _ALIKE)) <= _SHOWING * np.count_nonzero(known):
            return None
        noise = max(float(np.median(differences[known])), 1)
        mask = masks.ramp(outside, max(_FAINTEST, 2 * noise), _RAMP)
        mask[covered & ~known] = 255
        differences[~known] = 255
        # An edge of the backdrop that has moved a little leaves a thin line.
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        return masks.mended(masks.without_specks(mask), differences, 3 * noise)

    @cached_property
    def _layers(self) -> Array:
        picture = read_picture(self.picture, "the backdrop")
        return picture if picture.shape[2] == 4 else cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)

    @cached_property
    def _corners(self) -> tuple[Array, Array | None]:
        return _corners(self._layers[..., :3], cv2.erode(self._layers[..., 3], np.ones((15, 15), np.uint8)))

    def _placing(self, picture: Image) -> Affine | None:
        """The map from the backdrop's pixels to the picture's, for the camera may have moved or zoomed."""
        (height, width), zoom = self._layers.shape[:2], picture.shape[1] / self._layers.shape[1]
        still = (
            scaling(zoom, (zoom - 1) / 2, (zoom - 1) / 2) if abs(zoom * height - len(picture)) < 2 else None
        )
        (own, own_marks), (other, other_marks) = self._corners, _corners(picture)
        if own_marks is None or other_marks is None:
            return still
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(own_marks, other_marks)
        if len(matches) < _MATCHES:
            return still
        sources, targets = own[[m.queryIdx for m in matches]], other[[m.trainIdx for m in matches]]
        matrix, agreeing = cv2.estimateAffinePartial2D(sources, targets, ransacReprojThreshold=2)
        if matrix is None or agreeing.sum() < _MATCHES:
            return still
        moved, frame = np.vstack([matrix, (0, 0, 1)]), np.array([[0, 0], [width, height]])
        if still is not None and np.abs(transform(moved, frame) - transform(still, frame)).max() < 1:
            return still
        return moved

    def _compared(self, picture: Image, placing: Affine) -> tuple[Array, Array, Array, Array]:
        """For each pixel: its distance from the backdrop's pixels round that place, and from that one.

        Then booleans: where the backdrop is known, and where its picture reaches at all.
        """
        size = picture.shape[1::-1]
        layers = cv2.warpAffine(self._layers, placing[:2], size, borderMode=cv2.BORDER_REPLICATE)
        covered = cv2.warpAffine(np.ones(self._layers.shape[:2], np.uint8), placing[:2], size).view(bool)
        known, empty = covered & (layers[..., 3] == 255), np.ascontiguousarray(layers[..., :3])
        if known[::4, ::4].any():
            seen, expected = (each[::4, ::4][known[::4, ::4]] + 8.0 for each in (picture, empty))
            gains = np.median(seen / expected, axis=0).clip(1 / _EXPOSURE, _EXPOSURE)
            empty = cv2.transform(empty, np.column_stack([np.diag(gains), 8 * (gains - 1)]))
        picture, empty = (cv2.GaussianBlur(each, (3, 3), 0) for each in (picture, empty))
        near = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        nearest = cv2.min(cv2.max(picture, cv2.erode(empty, near)), cv2.dilate(empty, near))
        return masks.difference(picture, nearest) * known, masks.difference(picture, empty), known, covered


def is_box(outline: Outline) -> bool:
    return len(outline.parts[0]) == 4 and ring_area(outline.parts[0]) > 0.99 * outline.box[2] * outline.box[3]


def _swept(views: Sequence[Image], within: Array) -> Array:
    """The convex hull of what changes from view to view. The rest of a box is more likely to be backdrop."""
    usual = np.median(views, axis=0).astype(np.uint8)
    changes = np.sum(
        [masks.difference(cv2.blur(v, (5, 5)), cv2.blur(usual, (5, 5))) > _ALIKE for v in views], 0
    )
    changing = cv2.morphologyEx(((changes > 1) & within).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
    if not changing.any():
        return within
    return cv2.fillConvexPoly(changing, cv2.convexHull(cv2.findNonZero(changing)), (1,)).view(bool)


def grab(picture: Image, likely: Array, certain: Array | None = None, doubtful: Array | None = None) -> Array:
    """The object within the `likely` pixels, as booleans, by GrabCut (Rother, Kolmogorov and Blake 2004)."""
    seeds = np.where(likely, cv2.GC_PR_FGD, cv2.GC_BGD).astype(np.uint8)
    if doubtful is not None:
        seeds[doubtful] = cv2.GC_PR_BGD
    if certain is not None:
        seeds[cv2.morphologyEx(certain.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5))) > 0] = cv2.GC_FGD
    left, top, width, height = cv2.boundingRect(seeds)
    margin = max(width, height) // 3
    near = np.s_[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
    small = shrunk(np.ascontiguousarray(picture[near]), LARGEST)
    labels = cv2.resize(seeds[near], small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    if min(np.count_nonzero(labels == cv2.GC_PR_FGD), np.count_nonzero(labels == cv2.GC_BGD)) < 2 * _MATCHES:
        return likely  # Too few pixels to learn colors from.
    cv2.setRNGSeed(0)
    cv2.grabCut(small, labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 3, cv2.GC_INIT_WITH_MASK)
    found = np.zeros(seeds.shape, bool)
    found[near] = (
        cv2.resize(np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD)) * np.uint8(255), seeds[near].shape[::-1])
        > 127
    )
    return found if found.any() else likely


def _corners(picture: Image, mask: Array | None = None) -> tuple[Array, Array | None]:
    """ORB's (n, 2) corners and their descriptors."""
    points, marks = cv2.ORB.create(600, nlevels=5).detectAndCompute(
        cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), mask
    )
    return np.array([point.pt for point in points], np.float32), marks
