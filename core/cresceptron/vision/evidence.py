"""From a look to a candidate: the border that is really there, and all that can be said for it alone."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.kernels import brief_kernel, kernel
from cresceptron.geometry import Box, Outline, angle_of, magnification, transform
from cresceptron.network.retina import Octaves, Retina
from cresceptron.network.top import MISSING, ramp
from cresceptron.vision._outlines.appearance import ASPECTS, Appearance, describe, figures_of, likenesses
from cresceptron.vision._outlines.contour import snap, support
from cresceptron.vision._outlines.likeness import colors_at, correlations
from cresceptron.vision._outlines.palette import colors_of, photo_colors, telling_colors
from cresceptron.vision._outlines.patch import patch_of
from cresceptron.vision._outlines.silhouette import register
from cresceptron.vision._patches import evidence as patches
from cresceptron.vision.consensus import template_scores
from cresceptron.vision.fixation import Look
from cresceptron.vision.reference import PROBES, Kinds, Reference, kinds_of, reference_of

NAMES = (
    *(
        "response",
        "shape",
        "template",
        "kin template",
        "straying",
        "distortion",
        "turn",
        "mirroring",
        "prominence",
    ),
    *("shading", "hue layout", "cut off"),
    *("border", "border change", "gaps", "clarity change", "separation", "blending in"),
    *("silhouette", "worst misfit", "silhouette angle"),
    *("telling colors", "telling edge", "telling share"),
    *ASPECTS,
    *(f"{aspect} lead" for aspect in ASPECTS),
    *("size change", "elongation change", "spread change", "roughness change"),
    *("fidelity", "alike", "gray", "firm", "inexact", "clean", "limbed", "at the edge"),
    "shape over kin",
    "face",
    "detail",
    "leftover",
)
"""Of a candidate's evidence. `docs/how-it-works.md` says what each measures."""

LEFTOVER = NAMES.index("leftover")

SAME = 2.5
"""Examples that are more `alike` than this are copies of one part.

Chosen: members of a kind stay under it.
"""


def names_of(rows: Array) -> tuple[str, ...]:
    """Of the columns of some candidates' evidence. The preset `pretrained` has more than `NAMES`."""
    return (*NAMES, *patches.NAMES)[: rows.shape[1]]


OWN_BORDER = 8.0
"""From this `shape` up, a look knows the border better than a region does. Chosen: clutter stays under it."""


class Ballots(NamedTuple):
    """The borders of all of a photo's candidates. Those at one place vote on its outline."""

    rings: Array
    boxes: Array
    drives: Array
    """At a glance."""


class Candidate(NamedTuple):
    """An exemplar's claim to a place."""

    look: Look
    ring: Points
    """(POINTS, 2): the border that was traced, on the photo."""
    pose: Affine
    """The gaze that lays the example's border on that one."""
    misfit: float
    """The mean distance that is left between the two, in the fovea's pixels."""
    appearance: Appearance
    evidence: list[float]
    outline: Outline | None = None
    """A settled one, such as SAM 2's, which is reported in place of the network's own."""
    ballots: tuple[Ballots, int] | None = None
    """Once attention is done, the photo's, and this one's number among them."""
    in_crowd: bool = False
    """Whether it is one of many small objects, whose own borders are as good as SAM 2's."""

    @property
    def box(self) -> Box:
        """That of its ring."""
        return Outline((self.ring,)).box

    def may_hold(self, point: tuple[float, float] | None) -> bool:
        """Whether a click there may have meant it. With no click, every candidate is wanted."""
        if point is None:
            return True
        low, high = self.ring.min(0), self.ring.max(0)
        return bool((np.abs(point - (low + high) / 2) < 0.7 * (high - low).max()).all())


def examine(
    state: State, retina: Retina, look: Look, region: Points | None = None, exact: bool = False
) -> Candidate:
    """The border is sought near the example's own, or near the `region` that a source has found.

    An `exact` region is taken as it is.
    """
    imprint, kinds = state.network.exemplars[look.exemplar].imprint, kinds_of(state)
    own, pixel = reference_of(imprint), magnification(look.fitted)
    gray = retina.gray or own.gray
    if region is not None and exact:
        start = region, 0.3 * pixel, 0.02
    elif region is None or look.shape > OWN_BORDER * (1 - 0.75 * own.firmness):
        start = transform(look.fitted, own.ring), pixel, 0.003 + 0.05 * own.firmness**2
    else:
        start = region, 0.7 * pixel, 0.005
    ring, pose, misfit, seen, measured, compared = _measured(
        retina.octaves,
        *start,
        state.settings.design.screened,
        look.fitted,
        pixel,
        own,
        gray,
        kinds,
        look.exemplar,
        colors_of(state, look.exemplar, retina.gray),
        photo_colors(retina),
    )
    (a, b, _), (c, d, _), _ = look.fitted.tolist()
    alike, shape = kinds.alike[kinds.of[look.exemplar]], math.asinh(look.shape / 3)
    evidence = [
        *(look.z, shape, *template_scores(state, look.exemplar, retina, look.fitted)),
        look.straying,
        math.acosh(max((a * a + b * b + c * c + d * d) / (2 * pixel**2), 1)),
        *(abs(angle_of(look.fitted)), a * d < b * c),
        math.log(pixel * imprint.outline.size / max(retina.height, retina.width)),
        *measured,
        *compared.tolist(),
        *(look.fidelity, alike, gray, own.firmness),
        ramp(look.fidelity, 0.7, 0.3),
        own.plain * ramp(look.fidelity, 0.45, 0.62) * (alike == MISSING or alike > SAME),
        ramp(own.appearance.spread, 0.0, 0.3),
        ramp(measured[2], 0.0, 0.25),
        MISSING if alike == MISSING else shape - alike,
        kinds.faces[kinds.of[look.exemplar]],
        MISSING,  # See `detail.look_closer`.
        0,  # See `leftovers.py`.
    ]
    if state.settings.design.pretrained:
        evidence += patches.patch_evidence(state, retina, look.exemplar, look.fitted, ring, seen)
    return Candidate(look, ring, pose, misfit, seen, evidence)


@kernel
def _measured(
    octaves: Octaves,
    start: Points,
    step: float,
    stiffness: float,
    traced: bool,
    gaze: Affine,
    pixel: float,
    own: Reference,
    gray: bool,
    kinds: Kinds,
    exemplar: int,
    palette: Array,
    photo: Array,
) -> tuple[Points, Affine, float, Appearance, tuple[float, ...], Array]:
    """The heavy part of `examine`, in one call, so that other threads can use the interpreter meanwhile.

    Returns the candidate's ring, pose, misfit and appearance, and then its evidence from "shading" on.
    """
    border = snap(octaves, start, step, stiffness)
    ring = border.points if traced else start  # The paper traces no border.
    standing, gaps, clarity, cut = support(border)
    pose, misfit, worst, angle = register(own.ring, ring, border.strengths, gaze)
    patch = patch_of(octaves, ring)
    seen = describe(patch, True)
    telling = telling_colors(patch, palette, photo, seen.area / (octaves[0].shape[0] * octaves[0].shape[1]))
    shading, layout = correlations(own.colors, colors_at(octaves, gaze, own.probes, PROBES * pixel))
    inside = math.atanh(0.98 * shading), MISSING if gray else math.atanh(0.95 * layout)
    edges = cut, standing, standing - own.support, math.sqrt(gaps), clarity - own.clarity
    outline = border.separation, seen.blending, math.log(misfit + 0.1), math.log(worst + 0.3), angle
    likes = likenesses(seen.vector, kinds.vectors)
    compared = _compared(likes, figures_of(seen, 1.0), kinds.figures, kinds.of, kinds.labels, exemplar)
    return ring, pose, misfit, seen, inside + edges + outline + telling, compared


@brief_kernel
def _compared(
    likes: Array,
    seen: tuple[float, ...],
    figures: Array,
    kinds: Array,
    labels: Array,
    exemplar: int,
) -> Array:
    """For each aspect the likeness to the kind's nearest example, and then its lead over the other classes';
    for each figure the distance to the nearest example's."""
    aspects, kind = likes.shape[1], kinds[exemplar]
    out = np.full(2 * aspects + len(seen), MISSING)
    for k in range(aspects):
        own = other = -2.0
        for n in range(len(likes)):
            if kinds[n] == kind:
                own = max(own, likes[n, k])
            elif labels[kinds[n]] != labels[kind]:
                other = max(other, likes[n, k])
        # Likenesses crowd near 1, so they are given as the logarithm of the distance from it.
        out[k] = -math.log(1.01 - min(own, 1))
        out[aspects + k] = out[k] + math.log(1.01 - min(other, 1)) if other > -2 else MISSING
    for k in range(len(seen)):
        out[2 * aspects + k] = 1e9
        for n in range(len(likes)):
            if kinds[n] == kind:
                out[2 * aspects + k] = min(out[2 * aspects + k], abs(seen[k] - figures[n, k]))
    return out
