"""Finding a plain backdrop in the picture itself, though the light on it may be uneven."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander

from cresceptron._support.arrays import Array, Image
from cresceptron.eigenspace import masks

FAINTEST = 8
"""Chosen: a mask begins this many gray levels from the backdrop, which is above a JPEG's noise."""

_RAMP = 20
"""Chosen: it is full this many levels further."""

_FAINT_SHARE = 0.2
"""Chosen: for an object that hardly stands out, both are at most this share of how far it does."""

_DARK = 48
"""Chosen: a cut-out lies on black, so paint that is lost in a backdrop this dark is hardly changed."""

_STRAYING = 40
"""Chosen: a pixel of the frame that is this many levels from the backdrop is the object touching it."""

_SHOWING = 0.5
"""Chosen: a backdrop shows along this share of the frame, even behind an object that fills the picture."""

_EDGE_SAMPLES = 12
"""Chosen for speed: the backdrop's color is judged from this many pixels along each side."""

_GRID, _DEGREE = 32, 4
"""Chosen: the light is a polynomial of this degree, fitted on a square grid. That follows a vignette."""

_STIFFNESS = 2e-4
"""Chosen: a slight cost on its third and fourth degrees keeps it calm behind the object."""


def backdrop(picture: Image) -> tuple[Array, float]:
    """The backdrop's color, and how many gray levels it typically strays from that.

    It is the color that most of the frame agrees on. Corners count extra, since an object that fills
    the picture still leaves them.
    """
    frame = picture.reshape(-1, 3).take(_frame(*picture.shape[:2]), axis=0).T.astype(np.int16, order="C")
    apart = np.abs(frame[:, ::3, None] - frame[:, None]).max(0)
    from_best = apart[np.minimum(apart, _STRAYING).sum(1).argmin()]
    strays, close = sorted(stray for stray in from_best.tolist() if stray < _STRAYING), from_best <= FAINTEST
    return frame @ (close / np.count_nonzero(close)), strays[len(strays) // 2]


def plain_mask(picture: Image) -> Array:
    """Bytes that rise with a pixel's difference from the backdrop."""
    color, unevenness = backdrop(picture)
    if color.max() <= _DARK:
        even = cv2.repeat(np.rint(color).astype(np.uint8)[None, None], *picture.shape[:2])
        faintest = max(FAINTEST, 3 * unevenness)
        return masks.without_specks(masks.ramp(masks.difference(picture, even), faintest, _RAMP))
    lit, showing = _lit_backdrop(picture)
    smooth = masks.difference(cv2.blur(picture, (3, 3)), lit)
    sharp = masks.difference(picture, lit)
    noise, grain = (float(np.median(each[showing]).clip(0.7, FAINTEST)) for each in (smooth, sharp))
    standing_out = smooth[smooth > 4 * noise]
    if not len(standing_out):
        return np.zeros_like(sharp)
    faint = _FAINT_SHARE * float(np.median(standing_out))
    # Blurring would fatten an object that stands out well, and one that does not needs it against the grain.
    differences, noise = (sharp, grain) if faint >= max(FAINTEST, 3 * grain) else (smooth, noise)
    mask = masks.ramp(differences, max(3 * noise, min(faint, FAINTEST)), np.clip(faint, 2, _RAMP))
    return masks.mended(masks.without_specks(mask), differences, 2 * noise)


def is_plain(picture: Image) -> bool:
    """Whether a plain backdrop, however it is lit, shows along much of the picture's edge."""
    height, width = picture.shape[:2]
    differences = masks.difference(picture, _lit_backdrop(picture)[0]).ravel()[_frame(height, width)]
    return bool(np.quantile(differences, _SHOWING) <= FAINTEST)


@lru_cache
def _frame(height: int, width: int) -> Array:
    """The numbers of some pixels along the four sides, with each corner repeated."""
    along = np.concatenate([np.linspace(0, 1, _EDGE_SAMPLES), [0, 0, 1, 1]])
    zeros, ones = np.zeros_like(along), np.ones_like(along)
    rows, columns = np.r_[zeros, ones, along, along], np.r_[along, along, zeros, ones]
    return np.asarray(np.rint(rows * (height - 1)) * width + np.rint(columns * (width - 1)), int)


def _lit_backdrop(picture: Image) -> tuple[Image, Array]:
    """The backdrop as it would look without the object, and booleans for the pixels where it shows.

    The backdrop is the smooth region that reaches the corners. A smooth surface is fitted to that, and again
    without whatever of the object had been taken for it.
    """
    small = cv2.resize(picture.astype(np.float32), (_GRID, _GRID), interpolation=cv2.INTER_AREA)
    bends = np.abs(cv2.Laplacian(small, cv2.CV_32F, borderType=cv2.BORDER_REPLICATE)).max(2)
    bends[[0, -1]], bends[:, [0, -1]] = bends[[1, -2]], bends[:, [1, -2]]
    calm = bends <= max(3 * np.median([bends[0], bends[-1], bends[:, 0], bends[:, -1]]), 2)
    _, regions = cv2.connectedComponents(calm.view(np.uint8), connectivity=4)
    showing = calm & np.isin(regions, regions[np.ix_([0, 1, -2, -1], [0, 1, -2, -1])])
    if not showing.any():
        showing = np.pad(np.zeros((_GRID - 2,) * 2, bool), 1, constant_values=True)
    terms, colors = np.kron(_powers(_GRID), _powers(_GRID)), small.reshape(-1, 3)
    degrees = np.add.outer(range(_DEGREE + 1), range(_DEGREE + 1)).ravel()
    costs = np.diag(np.select([degrees <= 2, degrees <= _DEGREE], [1e-6, _STIFFNESS], 1e3))
    used = showing.ravel()
    for _ in range(4):
        known = terms[used]
        weights = np.linalg.solve(known.T @ known + len(known) * costs, known.T @ colors[used])
        misfit = np.abs(terms @ weights - colors).max(1)
        used = showing.ravel() & (misfit <= max(3 * np.median(misfit[used]), 1))
    height, width = picture.shape[:2]
    planes = _powers(height) @ weights.T.reshape(3, _DEGREE + 1, -1).astype(np.float32) @ _powers(width).T
    seen = cv2.resize(
        used.reshape(_GRID, -1).view(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST
    )
    lit = cv2.merge(list(np.rint(planes).clip(0, 255).astype(np.uint8)))
    return lit, seen.view(bool) if seen.any() else np.ones((height, width), bool)


@lru_cache
def _powers(count: int) -> Array:
    """(count, degrees): the Legendre polynomials at that many pixels' centers, across a picture."""
    return legvander((2 * np.arange(count) + 1) / count - 1, _DEGREE).astype(np.float32)
