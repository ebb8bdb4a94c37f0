"""From suites to a calibration: their candidates, which of those are right, and the curves to fit to that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from curves import Samples, Shape, fit
from suites import Suite

from cresceptron import SearchOptions
from cresceptron._support.arrays import Array
from cresceptron._support.progress import silent
from cresceptron._support.threads import single_threaded_blas
from cresceptron.geometry import box_iou
from cresceptron.network import top
from cresceptron.network.retina import Retina
from cresceptron.vision import decision, evidence
from cresceptron.vision.adaptation import LENIENCY, SOFTNESS
from cresceptron.vision.attention import attend
from cresceptron.vision.context import Field
from cresceptron.vision.reference import kinds_of
from cresceptron.vision.search import Search
from cresceptron.vision.segmentation import segment

NODES = "this very thing", "anything like it"

KINDS = {"blood", "nuclei", "nuts", "kinds", "outdoors", "groceries", "goods", "coins", "shelves"}
"""The suites whose objects only resemble their examples.

They guide the second node, and the rest the first.
"""

WORTH = {"jobs": 1.3, "suites": 1.2, "variants": 0.35, "retaught": 0.12, "drawn": 0.18, "own photo": 0.09}
"""The weight of one suite of each group. Chosen: a suite's variants together count a little less than it."""


def _shapes(slope: int, names: str, gate: str = "", trust: float = 1) -> list[Shape]:
    return [Shape(name, slope, gate, trust) for name in names.split(", ")]


OWN = [
    *_shapes(1, "shape, fidelity, kin template, color", trust=40),
    *_shapes(1, "color", "gray", 40),
    *_shapes(1, "color", "inexact", 40),
    *_shapes(1, "template, shading, hue layout, border change, clarity change, separation"),
    *_shapes(1, "border, color pairs, mixture, telling colors, telling edge, telling share", trust=4),
    *_shapes(1, "shape over kin", trust=60),
    *_shapes(1, "grain, pattern, color lead, brightness lead, grain lead, pattern lead, contrast lead"),
    *_shapes(
        -1, "distortion, turn, mirroring, gaps, blending in, silhouette, worst misfit, silhouette angle"
    ),
    *_shapes(-1, "size change, elongation change, spread change, roughness change"),
    *_shapes(0, "prominence, cut off, alike, firm, gray"),
    *_shapes(1, "shape", "firm", 40),
    *_shapes(-1, "turn", "firm"),
    *_shapes(-1, "turn, size change", "inexact"),
    *_shapes(-1, "straying", trust=20),
    *_shapes(0, "shape, color, silhouette, size change, elongation change", "at the edge", 3),
    *_shapes(0, "shape, color, pattern, border, gaps, silhouette", "limbed", 3),
]
CONTEXT = [
    *_shapes(1, "shape lead, best shape here", trust=40),
    *_shapes(1, "lead over rivals, gap to the class's best, gap to the photo's best"),
    *_shapes(-1, "outshone", trust=100),
    *_shapes(1, "company", trust=80),
    *_shapes(1, "detail", trust=60),
    *_shapes(1, "detail", "firm", 60),
    *_shapes(-1, "within its class, within another"),
    *_shapes(-1, "odd silhouette", trust=40),
    *_shapes(-1, "contested, unproven", trust=400),
    *_shapes(1, "shape lead", "firm", 40),
    *_shapes(0, "prominence, size change, grain, roughness change", "crowded"),
    *_shapes(-1, "silhouette, gaps", "crowded", 5),
    *_shapes(0, "shape, shape lead, kin template, color, border, separation, cut off", "crowded", 12),
]


def _line(name: str, start: tuple[float, float], end: tuple[float, float], gate: str = "") -> top.Curve:
    """A straight curve between two points, each a value and its height. Missing evidence adds nothing."""
    return top.Curve(name, start[0], end[0], (*np.linspace(start[1], end[1], top.KNOTS).tolist(), 0), gate)


MISSHAPEN = _line("misshapen", (0, 0), (1, -8))
"""Chosen, to outweigh all else.

Fitted, it would make every crisp object suspect. The fit skips what it decides.
"""

LONE = top.Curve("company", 0, 2, (-1.2, -0.7, 0, 0.4, 0.8, 1.1, 1.3, 1.4, 1.5, 0), "one example")
"""Chosen, for the second node: a mere likeness to one example is not enough, but a crowd of them is.

The fit cannot learn it, since a suite's offset takes up what all of its finds share.
"""

FRAGMENT = _line("within another", (0.5, 0), (1, -1.5), "inexact")
DISCOLORED = _line("color", (0, -0.5), (0.8, 0), "one example")
UNSHADED = _line("shading", (0.1, -0.8), (0.55, 0), "one example")
"""Chosen, for the first node, since the suites have too few such cases to fit.

A loose match within a stronger object is a part of it, as an L is of an E. And with one example,
there is no sign that a class comes in other colors, or with other light and dark parts.
"""

SINGLE = _line("one example", (0, 0), (1, -0.2))
"""Chosen, for the first node: with one example, strangers are the greater risk."""

UNRIVALED = _line("unrivaled", (0, 0), (1, -2.6))
"""Chosen: where one face is all that is known, no rival shows up a stranger. About 1 in 20 still passes."""

PIECE = FRAGMENT._replace(gate="one example")
"""Chosen, for the second node, which would also take a piece of an E for an L."""

STRANGER = _line("contested", (0, 0), (1, -1.8), "one example")
"""Chosen, on top of the fitted curve: few suites hold strangers, and naming one is worse than a miss."""

CHOSEN = dict(
    zip(
        NODES,
        [
            (MISSHAPEN, STRANGER, FRAGMENT, DISCOLORED, UNSHADED, SINGLE, UNRIVALED),
            (MISSHAPEN, STRANGER, LONE, PIECE, UNRIVALED),
        ],
    )
)

GAINS = dict(zip(NODES, (0.55, 0.2)))
"""What each node gains in drive. Chosen: without it, both miss far more than they get wrong."""

PATCHES = [
    *_shapes(1, "patch likeness, patch lead, patches over ground, patch contrast", trust=3),
    *_shapes(1, "patch gap, patch gap to any, patches recalled, patch layout", trust=3),
    *_shapes(1, "patch vote, vote lead, vote contrast, vote gap", trust=3),
    *_shapes(1, "whole likeness, whole lead, whole against kin, mask quality", trust=3),
    *_shapes(-1, "stray patches, like its surroundings", trust=3),
    *_shapes(0, "patch span, traceable"),
    *_shapes(0, "leftover", trust=100),
    *_shapes(1, "shape, fidelity, kin template, shading, color lead, hue layout", "look-alike", 20),
    # Where DINOv2 cannot tell two classes apart, these take back what its likeness gives.
    *_shapes(-1, "patch likeness, patch vote, patches recalled, whole likeness", "look-alike", 20),
    *_shapes(-1, "patch gap, patch contrast, vote contrast", "look-alike", 20),
    # Nor can it tell faces apart, also where there is no rival to show that.
    *_shapes(1, "shape, fidelity, kin template", "face", 40),
    *_shapes(-1, "patch likeness, patch vote, patches recalled, whole likeness", "face", 20),
    *_shapes(-1, "patch gap, patch contrast, vote contrast", "face", 20),
]
MASKS = [
    *_shapes(1, "mask agreement, best mask here", trust=3),
    *_shapes(1, "shape lead, lead over rivals", "look-alike", 120),
    *_shapes(1, "detail, shape lead, lead over rivals", "face", 120),
    *_shapes(1, "close-up", trust=30),
    *_shapes(1, "close-up, close-up lead", "face", 100),
    # Several examples make a class of things that differ, and its nearest one may then be another class's.
    *_shapes(1, "close-up, close-up lead", "one example", 200),
    *_shapes(0, "cut off, patch vote, prominence", "leftover", 30),
    *_shapes(1, "border, separation, color", "leftover", 30),
]
"""These two are added for the preset `pretrained`.

A glance comes before the masks and the close-ups, so it cannot use the second.
"""


class Photo(NamedTuple):
    field: Field
    overlaps: Array
    """(candidates, true objects): their boxes' IoU, or 0 if their classes differ."""


class Gathered(NamedTuple):
    family: str
    """The name of the suite that it is, or is a variant of."""
    weight: float
    """Of each candidate."""
    photos: list[Photo]
    offset: str
    """Its name, if it has one of `curves.OFFSETS`. A drawn suite has none, so it says how sure to be."""


@single_threaded_blas()
def gather(suite: Suite, preset: str) -> Gathered:
    state, truth, photos = suite.taught(preset).state, defaultdict(list), []
    names = {image["id"]: image["file_name"] for image in suite.truth["images"]}
    labels = {category["id"]: category["name"] for category in suite.truth["categories"]}
    for each in suite.truth["annotations"]:
        truth[names[each["image_id"]]].append((labels[each["category_id"]], each["bbox"]))
    for name, read in suite.photos.items():
        retina = Retina(read())
        if candidates := attend(Search.of(state, retina, SearchOptions()), silent):
            overlaps = np.zeros((len(candidates), len(truth[name])))
            for row, candidate, drive in zip(overlaps, candidates, decision.glance(state, candidates)):
                own = state.examples[candidate.look.exemplar].label
                outline = segment(state, retina, candidate, top.confidence(drive))
                row[:] = [
                    box_iou(outline.box, box) if outline.parts and label == own else 0
                    for label, box in truth[name]
                ]
            photos.append(Photo(Field.of(candidates, kinds_of(state)), overlaps))
    weight = WORTH[suite.group] / max(len(suite.truth["annotations"]), len(suite.photos))
    return Gathered(suite.name.split()[0], weight, photos, "" if suite.group == "drawn" else suite.name)


def hits(overlaps: Array) -> Array:
    """Which rows, taken in order, are the first to claim a true object, as the scorer counts them."""
    free, hit = np.ones(overlaps.shape[1], bool), np.zeros(len(overlaps), bool)
    for row in np.flatnonzero(overlaps.max(1, initial=0) >= 0.5):
        if (left := overlaps[row] * free).max() >= 0.5:
            free[left.argmax()], hit[row] = False, True
    return hit


def _pooled(names: tuple[str, ...], rows: Iterable[tuple[Gathered, Array, Array, Array]]) -> Samples:
    """From each photo's evidence, targets, and the chance that a row is kept. Easy rows are thinned out."""
    columns, numbers, random = [], {"": 0}, np.random.default_rng(0)
    for suite, known, targets, chances in rows:
        chances = np.minimum(chances, 1)
        kept, kind = random.random(len(known)) < chances, suite.family in KINDS
        leanings = np.full((int(kept.sum()), 2), (not kind, kind))
        own = np.full(kept.sum(), numbers.setdefault(suite.offset, len(numbers)))
        columns.append((known[kept], targets[kept], suite.weight / chances[kept], leanings, own))
    return Samples(names, *map(np.concatenate, zip(*columns)))


@single_threaded_blas()
def calibrate(
    suites: Sequence[Gathered], own: Sequence[Shape] = OWN, context: Sequence[Shape] = CONTEXT
) -> top.Calibration:
    def alone(suite: Gathered, photo: Photo) -> tuple[Gathered, Array, Array, Array]:
        # A glance should also prefer the better outline, so its target grows with the overlap.
        known, targets = photo.field.evidence, np.clip((photo.overlaps.max(1, initial=0) - 0.4) / 0.4, 0, 1)
        chances = np.where(
            targets > 0, 0.6, np.where(known[:, evidence.NAMES.index("shape")] > 1.2, 0.5, 0.15)
        )
        return suite, known, targets, chances * np.clip(240 * suite.weight, 0.6, 3)

    def in_context(suite: Gathered, photo: Photo) -> tuple[Gathered, Array, Array, Array]:
        rows, known, glances, _ = decision.standing(
            glance, photo.field, np.full(len(photo.overlaps), "automatic")
        )
        hit, drives = hits(photo.overlaps[rows]), glances[rows]
        chances = np.where(hit | (drives > -3), 1, np.where(drives > -5, 0.3, 0.08))
        return (
            suite,
            known,
            hit.astype(float),
            chances * (known[:, decision.names_of(field).index("misshapen")] < 0.4),
        )

    photos = [(suite, photo) for suite in suites for photo in suite.photos]
    field = photos[0][1].field
    if (names := evidence.names_of(field.evidence)) != evidence.NAMES:
        own, context = [*own, *PATCHES], [*context, *MASKS]
    glance = fit(_pooled(names, (alone(*each) for each in photos)), own, NODES)
    verdict = fit(
        _pooled(decision.names_of(field), (in_context(*each) for each in photos)), [*own, *context], NODES
    )
    return top.Calibration(glance, {name: _softened(node, name) for name, node in verdict.items()})


def _softened(node: top.Node, name: str) -> top.Node:
    curves = (
        c._replace(heights=tuple(round(SOFTNESS * height, 3) for height in c.heights)) for c in node.curves
    )
    return top.Node((*curves, *CHOSEN[name]), round(SOFTNESS * (node.threshold - LENIENCY) - GAINS[name], 3))
