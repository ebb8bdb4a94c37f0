"""What the patch planes say of a candidate."""

import math

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.kernels import brief_kernel
from cresceptron.geometry import transform
from cresceptron.network.retina import Retina
from cresceptron.network.top import MISSING, ramp
from cresceptron.vision._outlines.appearance import Appearance
from cresceptron.vision._outlines.patch import SIDE
from cresceptron.vision._patches.lesson import VIEWS, patches_of
from cresceptron.vision._patches.planes import growth_of, planes_of
from cresceptron.vision._patches.responses import maps_of
from cresceptron.vision._patches.vectors import unit
from cresceptron.vision.reference import kinds_of

NAMES = (
    *(
        "patch likeness",
        "patch lead",
        "patches over ground",
        "patch contrast",
        "patch gap",
        "patch gap to any",
    ),
    *("patch vote", "vote lead", "vote contrast", "vote gap", "vote outside", "stray patches"),
    *("patches recalled", "patch layout", "whole likeness", "whole lead", "whole against kin"),
    *("like its surroundings", "patch span", "traceable", "look-alike"),
    *("close-up", "close-up lead"),
    *("mask quality", "mask agreement", "best mask here"),
)
"""`docs/pretrained.md` says what each measures. `inspection.py` and `masks.py` fill in the last five."""

MASK = NAMES.index("mask quality") - len(NAMES)
"""Where what SAM 2 says starts, counted from the end of a candidate's evidence."""

MOST_PATCHES = 12
"""A candidate that is wider than this, in a fine grid's patches, is read from the usual grid."""

HIGHEST = (0.8,), (1.0,)
"""Peaks of likeness and vote count up to these, or an example's own photo would make its kin look poor."""

_SPANS = np.log([span for span, _, turn in VIEWS if not turn])


def lead(value: float, others: Array) -> float:
    return math.asinh(10 * (value - others.max())) if len(others) else MISSING


def patch_evidence(
    state: State, retina: Retina, exemplar: int, gaze: Affine, ring: Points, seen: Appearance
) -> list[float]:
    planes, kinds, levels = planes_of(state), kinds_of(state), maps_of(state, retina)
    size, kind = float(np.ptp(ring, axis=0).max()) + 1e-3, kinds.of[exemplar]
    maps = levels[0] if size < MOST_PATCHES * levels[0].grid.pixel else levels[-1]
    rows, columns, length = maps.grid.vectors.shape
    patch, span = maps.grid.to_photo.diagonal()[:2], math.log(size / maps.grid.pixel)
    inside, weights, outside = _covered(seen.mask, seen.frame, ring, patch[0], patch[1], rows, columns)
    vectors, ground = maps.grid.vectors.reshape(-1, length), maps.ground.ravel()
    likeness, votes = (each.reshape(rows * columns, -1) for each in (maps.likeness, maps.votes))
    own, rivals = vectors[inside], kinds.labels != kinds.labels[kind]
    likes, voted, whole = weights @ likeness[inside], weights @ votes[inside], unit(weights @ own)
    wholes = (planes.wholes @ whole).max(1)
    nearest = int(np.where(kinds.of == kind, wholes, -2).argmax())
    view = int(np.abs(_SPANS - span).argmin())

    def recalled() -> float:
        used = growth_of(state, nearest).used[patches_of(state, nearest).views == view]
        return float((planes.weights[used] @ own[weights >= 0.3 * weights.max()].T).max(1).mean())

    def layout() -> float:
        patches = patches_of(state, exemplar)
        to_photo, chosen = gaze @ np.linalg.inv(state.examples[exemplar].window.gaze), patches.views == view
        x, y = (
            np.clip(transform(to_photo, patches.places[chosen]) / patch, 0, (columns - 1, rows - 1))
            .astype(int)
            .T
        )
        used = planes.weights[growth_of(state, exemplar).used[chosen]]
        return float((used * maps.grid.vectors[y, x]).sum(1).mean())

    like, vote, ringed = likes[kind], voted[kind], len(outside) > 0
    peaks, whole_lead = np.minimum(maps.peaks, HIGHEST), lead(wholes[nearest], wholes[rivals[kinds.of]])
    vote_outside = votes[outside, kind].mean() if ringed else MISSING
    return [
        *(like, lead(like, likes[rivals]), like - weights @ ground[inside]),
        like - likeness[outside, kind].mean() if ringed else MISSING,
        *(like - peaks[0, kind], like - peaks[0].max()),
        *(vote, lead(vote / 3, voted[rivals] / 3), vote - vote_outside if ringed else MISSING),
        *(vote - peaks[1, kind], vote_outside, weights @ (votes[inside, kind] < 0.5 * vote)),
        *(recalled(), layout(), wholes[nearest], whole_lead),
        MISSING if np.isnan(planes.kinship[kind]) else wholes[nearest] - planes.kinship[kind],
        float(whole @ unit(vectors[outside].sum(0))) if ringed else MISSING,
        *(span, float(patches_of(state, exemplar).traceable), ramp(abs(whole_lead), 1.5, 0.5)),
        *[MISSING] * 5,
    ]


@brief_kernel
def _covered(
    mask: Array, frame: Array, ring: Points, wide: float, high: float, rows: int, columns: int
) -> tuple[Array, Array, Array]:
    """The numbers of the patches under an `Appearance`'s mask, their weights, and those just outside it."""
    cover = np.zeros(rows * columns, np.float32)
    for row in range(SIDE):
        y = min(max(int((frame[1] + (row + 0.5) * frame[2]) / high), 0), rows - 1)
        for column in range(SIDE):
            x = min(max(int((frame[0] + (column + 0.5) * frame[2]) / wide), 0), columns - 1)
            cover[y * columns + x] += mask[row, column] + 1e-6
    inside = np.flatnonzero(cover > 0.2 * cover.max())
    weights = cover[inside] ** 2
    outside, count = np.empty(len(ring), np.int64), 0
    for n in range(len(ring)):
        ahead, behind = ring[(n + 2) % len(ring)], ring[n - 2]
        across, down = ahead[1] - behind[1], behind[0] - ahead[0]
        reach = (0.9 * wide + 0.05 * SIDE * frame[2]) / (math.hypot(across, down) + 1e-9)
        left, top = (ring[n, 0] + reach * across) / wide, (ring[n, 1] + reach * down) / high
        if 0 <= left < columns and 0 <= top < rows:
            outside[count], count = int(top) * columns + int(left), count + 1
    return inside, weights / weights.sum(), outside[:count]
