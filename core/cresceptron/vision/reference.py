"""The examples, measured just as candidates will be, so that the two can be compared."""

from statistics import fmean
from typing import NamedTuple, cast

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.memo import remembered
from cresceptron.geometry import FOVEA, ring_area, scaling
from cresceptron.network.growth import depth_inside
from cresceptron.network.planes import Imprint
from cresceptron.network.retina import Retina
from cresceptron.network.top import MISSING, ramp
from cresceptron.vision._outlines.appearance import Appearance, describe, figures_of
from cresceptron.vision._outlines.contour import resampled, snap, support
from cresceptron.vision._outlines.likeness import aligned, colors_at, ellipse_of, wheel_of
from cresceptron.vision._outlines.patch import patch_of
from cresceptron.vision.faces import face_likeness
from cresceptron.vision.fixation import fixate, look, settle
from cresceptron.vision.search import oriented

PROBES = 3
"""Pixels between the points at which colors are compared. Chosen: about as far as a part may stray."""

FIRST = 4
"""A kind's examples are compared with so many of its first ones. Chosen: it bounds a large class's cost."""


class Reference(NamedTuple):
    """Places are in the fovea's pixels."""

    ring: Points
    """(POINTS, 2): the outline's outer ring, or its hull if it has several, moved onto the nearest edges."""
    firmness: float
    """From 0 to 1: how far a traced border strays from it.

    That is far if color does not draw it, as on a face.
    """
    plain: float
    """From 0 to 1: how far it is a part of one flat color, with a crisp border."""
    support: float
    clarity: float
    """These two are of the border that a search would trace round the example. See `contour.support`."""
    appearance: Appearance
    probes: Points
    colors: Array
    """(probes, 4)."""
    ellipse: Affine
    wheel: Array
    gray: bool


@remembered
def reference_of(imprint: Imprint) -> Reference:
    outline, retina, margin = imprint.outline, Retina(imprint.picture), imprint.margin
    largest = max(outline.parts, key=ring_area)
    whole = ring_area(largest) > 0.8 * sum(map(ring_area, outline.parts))
    taught = resampled(np.array(largest if whole else outline.hull, float))
    ring = snap(retina.octaves, taught + margin, 0.3, 0.01).points
    border = snap(retina.octaves, ring, 1.0, 0.005)
    stray = float(np.hypot(*(border.points - ring).T).mean())
    standing, _, clarity, _ = support(border)
    depth = depth_inside(outline, FOVEA, 1)[1::PROBES, 1::PROBES]
    probes = np.argwhere(depth > min(1.0, depth.max() - 0.5))[:, ::-1].copy() * PROBES + 1.5
    ellipse = ellipse_of(ring)
    colors = colors_at(retina.octaves, scaling(1, margin, margin), probes, float(PROBES))
    variation = float(np.sqrt(colors[:, :3].var(0).sum()) / (2 * border.strengths.mean() + 1e-6))
    # A ring of so few points cannot follow a gear's teeth closely enough to judge them.
    steps = (ring - np.roll(ring, 1, 0)) @ (1, 1j)
    jagged = float(np.abs(np.angle(steps * np.roll(steps, 1).conj())).mean())
    return Reference(
        ring - margin,
        min(stray / 3, 1.0),
        ramp(standing, 0.72, 0.84) * ramp(variation, 0.2, 0.13) * ramp(jagged, 0.5, 0.38),
        standing,
        clarity,
        describe(patch_of(retina.octaves, ring), True),
        probes,
        colors,
        scaling(1, -margin, -margin) @ ellipse,
        wheel_of(retina.octaves, ring, ellipse),
        retina.gray,
    )


class Kinds(NamedTuple):
    """A project's examples side by side. A kind is a class, or else that class's counter-examples."""

    of: Array
    """(exemplars,): each one's kind, numbered as in `State.members`."""
    labels: Array
    """(kinds,): each one's class, numbered as in `State.classes`."""
    counter: Array
    """(kinds,): booleans."""
    alike: Array
    """(kinds,): how well its examples match each other in `shape`, compressed; `MISSING` if it has one."""
    faces: Array
    """(kinds,): the mean `face_likeness` of its first examples."""
    vectors: Array
    """(exemplars, LENGTH): their appearances."""
    figures: Array
    """(exemplars, 4): as `figures_of` gives them, with sizes in the pixels of the photos that taught them."""


def _alike(state: State, members: list[int]) -> float:
    """The mean, over the first few examples, of how well each is matched by one of the two before it."""
    first = members[:FIRST]
    matches = [
        max(matched(state, first[n - back], index)[0] for back in (1, 2) if back < len(first))
        for n, index in enumerate(first)
        if len(first) > 1
    ]
    return float(np.arcsinh(np.divide(matches, 3)).mean()) if matches else MISSING


def matched(state: State, looking: int, seen: int) -> tuple[float, Affine]:
    """The `shape` that one exemplar finds in another's picture, as taught or turned to fit; and its gaze."""
    exemplar, imprint = state.network.exemplars[looking], state.network.exemplars[seen].imprint
    if (matched, imprint) not in exemplar.memo:
        own, other, retina = reference_of(exemplar.imprint), reference_of(imprint), Retina(imprint.picture)
        turned = aligned(own.wheel, other.wheel, own.ellipse, other.ellipse, True, True)[1]
        gazes = (
            scaling(1, imprint.margin, imprint.margin) @ way for way in (np.eye(3), oriented(0, True), turned)
        )
        best = max(
            (look(state, looking, gaze, fixate(state, retina, gaze)) for gaze in gazes),
            key=lambda each: each.shape,
        )
        best = settle(state, retina, best)
        exemplar.memo[matched, imprint] = best.shape, best.fitted
    return cast(tuple[float, Affine], exemplar.memo[matched, imprint])


@remembered
def kinds_of(state: State) -> Kinds:
    imprints = [exemplar.imprint for exemplar in state.network.exemplars]
    seen, of = [reference_of(imprint).appearance for imprint in imprints], np.zeros(len(imprints), int)
    for kind, members in enumerate(state.members.values()):
        of[members] = kind
    numbers = {label: number for number, label in enumerate(state.classes)}
    pixels = [example.window.size * example.scale / FOVEA for example in state.examples]
    return Kinds(
        of,
        np.array([numbers[label] for label, _ in state.members]),
        np.array([counter for _, counter in state.members]),
        np.array([_alike(state, members) for members in state.members.values()]),
        np.array([fmean(face_likeness(imprints[n]) for n in own[:FIRST]) for own in state.members.values()]),
        np.array([appearance.vector for appearance in seen]),
        np.array(list(map(figures_of, seen, pixels))),
    )
