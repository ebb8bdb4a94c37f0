"""How every plane of the network responds to one window."""

from functools import cached_property

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.detection import Decision, Detection
from cresceptron._support.arrays import Affine, Array, Image
from cresceptron.geometry import FOVEA, transform
from cresceptron.inspection import TOP, field_size, layer_size
from cresceptron.network.backtracking import Trace
from cresceptron.network.layers import CORNERS, LAYERS, NODE, OUTPUT_LAYER
from cresceptron.network.response import first_level, first_output, peaks, upper_level
from cresceptron.network.retina import Retina
from cresceptron.vision.decision import decide
from cresceptron.vision.evidence import Candidate, examine
from cresceptron.vision.fixation import fixate, look


class Activity:
    """Each level is worked out when it is first asked for."""

    def __init__(self, state: State, retina: Retina, gaze: Affine) -> None:
        self.state, self.retina, self.gaze = state, retina, gaze
        self._found = Detection.with_gaze(gaze)
        self._layers: dict[int, Array] = {}

    @cached_property
    def fovea(self) -> Image:
        return self.retina.fovea(self.gaze)

    def response(self, layer: int, plane: int) -> Array:
        """The plane's map, over the nodes whose fields are centered in the fovea and end in its margin."""
        return np.array(self._maps(layer)[plane])

    def peaks(self, layer: int) -> Array:
        """Each plane's greatest response."""
        return peaks(self._maps(layer))

    def field(self, layer: int, plane: int) -> Array:
        """The corners, on the photo, of the field of the plane's strongest node."""
        response = self._maps(layer)[plane]
        node = np.array(np.unravel_index(response.argmax(), response.shape))[::-1]
        middle = FOVEA / 2 + (node - (len(response) - 1) / 2) * self._node(layer)
        return transform(self.gaze, middle + (CORNERS[[0, 1, 3, 2]] - 0.5) * field_size(self.state, layer))

    def decision(self, plane: int) -> Decision:
        """The terms that a top plane adds up.

        If the gaze is a detection's, its class's plane gives that detection's own record. Any other decides
        on this window alone, as if the photo held nothing else.
        """
        label = list(self.state.classes)[plane]
        return self._found.decision if self._found and self._found.label == label else self._decisions[label]

    def winner(self, plane: int) -> int | None:
        """The number of the example that decided a top plane, unless it has been forgotten since."""
        ids = [example.id for example in self.state.examples]
        return ids.index(best) if (best := self.decision(plane).example) in ids else None

    def gifts(self, layer: int) -> Array:
        """What each plane gave to the decision: its responses along the backtracked paths, by their weights.

        The decision is the detection's, if the gaze is one's, or else that of the best class in the window.
        The input planes and the classes give their greatest responses.
        """
        if layer in (0, TOP) or not self.state.examples:
            return self.peaks(layer)
        parts = self._trace.parts(LAYERS[layer].level)
        return np.bincount(parts.planes, parts.weights * parts.responses, layer_size(self.state, layer))

    @cached_property
    def _trace(self) -> Trace:
        if self._found and self._found.trace.runs_in(self.state.network):
            return self._found.trace
        best = self._verdicts[0][0].look
        return Trace(self.state.network, best.exemplar, self.gaze, best.response)

    def _node(self, layer: int) -> int:
        return self.state.settings.design.primitive.node if layer < 2 else NODE

    def _maps(self, layer: int) -> Array:
        if layer == TOP:
            return np.array(
                [self.decision(plane).confidence for plane in range(len(self.state.classes))], np.float32
            ).reshape(-1, 1, 1)
        maps = self._layer(layer)
        cut = max(maps.shape[1] - FOVEA // self._node(layer), 0) // 2
        return maps[:, cut : maps.shape[1] - cut, cut : maps.shape[2] - cut]

    def _layer(self, layer: int) -> Array:
        network, level = self.state.network, LAYERS[layer].level
        if layer not in self._layers:
            if layer == 0:
                self._layers[0] = network.settings.design.primitive.planes(self._picture)
            elif layer == OUTPUT_LAYER[1]:
                self._layers[layer] = first_output(network, self._layer(0))
            elif level == 1:
                self._layers |= first_level(network, self._layer(0))
            else:
                self._layers |= upper_level(network, level, self._layer(OUTPUT_LAYER[level - 1]))
        return self._layers[layer]

    @cached_property
    def _picture(self) -> Image:
        return self.retina.fovea(self.gaze, self.state.settings.margin)

    @cached_property
    def _decisions(self) -> dict[str, Decision]:
        return {self.state.example(each.example).label: each for _, each in reversed(self._verdicts)}

    @cached_property
    def _verdicts(self) -> list[tuple[Candidate, Decision]]:
        state, retina = self.state, self.retina
        inputs = fixate(state, retina, self.gaze)
        looks = ([look(state, n, self.gaze, inputs) for n in members] for members in state.members.values())
        candidates = [examine(state, retina, max(own, key=lambda each: each.shape)) for own in looks]
        return list(decide(state, candidates, losers=True))
