"""What any plane of any layer stands for. `activity.py` tells how it responds."""

from dataclasses import dataclass

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._pose.views import search_state
from cresceptron._support.arrays import Array, Image
from cresceptron.examples import Example
from cresceptron.geometry import scaling, warp
from cresceptron.network.layers import CORNERS, LAYERS, NODE, spacing
from cresceptron.network.origins import origin
from cresceptron.network.planes import ABSENT, places

TOP = LAYERS[-1].number


@dataclass(frozen=True)
class Input:
    layer: int
    plane: int
    name: str
    weight: float
    """A class takes the best of its exemplars, so theirs is only a sign. `Decision` has the real sum."""
    offset: tuple[float, float] = (0.0, 0.0)
    """Pixels from the middle of the field."""


@dataclass(frozen=True, eq=False)
class PlaneInfo:
    layer: int
    plane: int
    name: str
    field: int
    """The side of its pattern in the fovea's pixels, before any blurring widens it."""
    weights: Array
    inputs: list[Input]
    creator: Example | None
    classes: list[str]
    """Those whose exemplars use it."""


def plane_counts(state: State) -> dict[int, int]:
    """The planes in each level's output layer."""
    return {level: len(planes) for level, planes in state.network.levels.items()} | {7: len(state.classes)}


def growth_history(state: State) -> Array:
    """(lessons, 7): the planes at each level after each of the lessons that the project still holds."""
    labels = [example.label for example in state.examples]
    creators = [level.creators for level in state.network.levels.values()]
    creators.append(np.array([labels.index(label) for label in set(labels)], int))
    return np.column_stack([np.bincount(made, minlength=len(labels)).cumsum() for made in creators])


def layer_size(state: State, layer: int) -> int:
    return plane_counts(state)[LAYERS[layer].level] if layer else len(state.settings.design.primitive.names)


def plane_name(state: State, layer: int, plane: int) -> str:
    if layer in (0, TOP):
        return (list(state.classes) if layer else state.settings.design.primitive.names)[plane]
    return f"level {LAYERS[layer].level} plane {plane}"


def field_size(state: State, layer: int) -> int:
    design, level = state.settings.design, min(LAYERS[layer].level, 6)
    if layer < 2:
        return design.primitive.node * (2 * design.h * layer + 1)
    return (NODE << (level - 1)) + 2 * design.h * design.primitive.node


def describe(state: State, layer: int, plane: int) -> PlaneInfo:
    state = search_state(state)  # So that planes are numbered as in `Project.activity`.
    network, level, name = state.network, LAYERS[layer].level, plane_name(state, layer, plane)
    inputs = _inputs(state, layer, plane)
    weights = np.array([tap.weight for tap in inputs])
    creator, classes = None, list(state.classes)
    if layer == TOP:
        creator, classes = state.examples[_exemplars_of(state, plane)[0]], [name]
    elif layer:
        creator = state.examples[network.levels[level].creators[plane]]
        fed = np.arange(len(network.levels[level])) == plane
        for above in range(level + 1, 7):
            fed = np.append(fed, False)[network.levels[above].inputs].any(1)
        users = {e.label for e, exemplar in zip(state.examples, network.exemplars) if fed[exemplar.plane]}
        classes = [label for label in classes if label in users]
        if layer == 1:
            weights = network.levels[1].weights[plane]
    return PlaneInfo(layer, plane, name, field_size(state, layer), weights, inputs, creator, classes)


def _exemplars_of(state: State, plane: int) -> list[int]:
    """Those of a top plane, its counter-examples last."""
    label = list(state.classes)[plane]
    indices = [index for index, example in enumerate(state.examples) if example.label == label]
    return sorted(indices, key=lambda index: state.examples[index].counter)


def _inputs(state: State, layer: int, plane: int) -> list[Input]:
    def tap(below: int, weight: float, x: float = 0, y: float = 0) -> Input:
        return Input(
            layer - 1, int(below), plane_name(state, layer - 1, below), float(weight), (float(x), float(y))
        )

    network, level, design = state.network, LAYERS[layer].level, state.settings.design
    if layer == 0:
        return []
    if layer == 1:
        weights, node = network.levels[1].weights[plane], design.primitive.node
        return [
            tap(k, weights[y, x, k], (x - design.h) * node, (y - design.h) * node)
            for y, x, k in np.argwhere(weights)
        ]
    if layer == TOP:
        inputs = []
        for number, index in enumerate(_exemplars_of(state, plane), 1):
            counter = state.examples[index].counter
            name = "counter-example" if counter else f"exemplar {number}"
            inputs.append(Input(layer - 1, network.exemplars[index].plane, name, -1.0 if counter else 1.0))
        return inputs
    if LAYERS[layer].kind != "subsampled detection":
        return [tap(plane, 1)]
    planes, offsets = network.levels[level], (CORNERS - 0.5) * spacing(level) * NODE
    taps = zip(planes.inputs[plane], planes.weights[plane], offsets)
    return [tap(below, weight, *offset) for below, weight, offset in taps if below != ABSENT]


def parents(state: State, layer: int, plane: int) -> list[Input]:
    """The planes of the next layer that this one feeds, each with the weight that it has there."""
    if layer == TOP:
        return []
    network, above = state.network, LAYERS[layer + 1]
    if layer == 0:
        weights = network.levels[1].weights[..., plane].sum((1, 2))
    elif above.number == TOP:
        labels = {
            e.label for e, exemplar in zip(state.examples, network.exemplars) if exemplar.plane == plane
        }
        weights = np.array([label in labels for label in state.classes], float)
    elif above.kind == "subsampled detection":
        weights = (network.levels[above.level].weights * (network.levels[above.level].inputs == plane)).sum(1)
    else:
        return [Input(above.number, plane, plane_name(state, above.number, plane), 1.0)]
    fed = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)].tolist()
    return [Input(above.number, n, plane_name(state, above.number, n), float(weights[n])) for n in fed]


def patch(state: State, layer: int, plane: int, span: float, side: int) -> Image:
    """The piece of the example that a plane of layer 1 to 13 was learned from.

    It is `side` pixels square, and covers `span` of the fovea's, round the middle of the plane's field.
    """
    network, level = state.network, LAYERS[layer].level
    example = state.examples[network.levels[level].creators[plane]]
    left, top = origin(network, level, plane) - span / 2
    return warp(example.image, example.window.gaze @ scaling(span / side, left, top), side, side)


def strokes(state: State, layer: int, plane: int) -> Array:
    """(n, 5): x0, y0, x1, y1 and a strength up to 1, for the edges that a plane stands for.

    Places are in pixels from the middle of its field. A class is drawn as its first exemplar.
    """
    network, design, level = state.network, state.settings.design, LAYERS[layer].level
    primitive = design.primitive
    if layer == TOP:
        level, plane = 6, network.exemplars[_exemplars_of(state, plane)[0]].plane
    if layer == 0:
        kinds, centers, strengths = np.array([plane]), np.zeros((1, 2)), np.ones(1)
    else:
        leaves = network.tree(level, plane)[1][0]
        drawn = primitive.drawn(network.levels[1].weights[leaves]) * (leaves != ABSENT)[:, None, None, None]
        # Level 1 spreads a unit of weight over its taps, so a leaf with many edges has small weights.
        drawn = drawn / np.maximum(drawn.max((1, 2, 3) if design.h else None, keepdims=True), 1e-6)
        shown = drawn > 0.3
        if level > 2:  # Neighbors' fields overlap, so each leaf draws only its middle, in one direction.
            middle = np.zeros(drawn.shape[1:3], bool)
            middle[design.h, design.h] = True
            shown &= middle[..., None] & (np.arange(drawn.shape[3]) == drawn.argmax(3, keepdims=True))
        leaf, y, x, kinds = np.nonzero(shown)
        if design.h:  # Its weights are equal, so a leaf is as strong as its edges are many.
            drawn = drawn * np.mean(drawn, (1, 2, 3), keepdims=True)
        middles = NODE * (places(level, 1) + 0.5 - 2.0 ** (level - 2))
        centers, strengths = (
            middles[leaf] + (np.column_stack([x, y]) - design.h) * primitive.node,
            drawn[shown],
        )
    angles = primitive.angles[kinds]
    halves = (
        0.5 * (NODE if level > 2 else primitive.node) * np.column_stack([-np.sin(angles), np.cos(angles)])
    )
    return np.column_stack([centers - halves, centers + halves, strengths])
