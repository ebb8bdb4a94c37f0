"""How every plane of the network responds to one window."""

from functools import cached_property

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._results.detection import Decision, Detection
from cresceptron._support.arrays import Affine, Array, Image
from cresceptron.geometry import FOVEA, transform
from cresceptron.inspection import TOP, field_size
from cresceptron.network.layers import CORNERS, LAYERS, NODE, OUTPUT_LAYER
from cresceptron.network.response import first_level, peaks, upper_level
from cresceptron.network.retina import Retina
from cresceptron.vision.decision import decide
from cresceptron.vision.evidence import examine
from cresceptron.vision.fixation import fixate, look


class Activity:
    """Each level is worked out when it is first asked for."""

    def __init__(self, state: State, retina: Retina, gaze: Affine) -> None:
        self.state, self.retina, self.gaze = state, retina, gaze
        self._found = Detection.with_gaze(gaze)
        self._levels: dict[int, dict[int, Array]] = {}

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

    def _node(self, layer: int) -> int:
        return self.state.settings.design.primitive.node if layer < 2 else NODE

    def _maps(self, layer: int) -> Array:
        if layer == TOP:
            return np.array(
                [self.decision(plane).confidence for plane in range(len(self.state.classes))], np.float32
            ).reshape(-1, 1, 1)
        maps = self._level(max(LAYERS[layer].level, 1))[layer]
        cut = max(maps.shape[1] - FOVEA // self._node(layer), 0) // 2
        return maps[:, cut : maps.shape[1] - cut, cut : maps.shape[2] - cut]

    def _level(self, level: int) -> dict[int, Array]:
        network, settings = self.state.network, self.state.settings
        if level not in self._levels:
            self._levels[level] = (
                upper_level(network, level, self._level(level - 1)[OUTPUT_LAYER[level - 1]])
                if level > 1
                else first_level(network, settings.design.primitive.planes(self._picture))
            )
        return self._levels[level]

    @cached_property
    def _picture(self) -> Image:
        return self.retina.fovea(self.gaze, self.state.settings.margin)

    @cached_property
    def _decisions(self) -> dict[str, Decision]:
        state, retina = self.state, self.retina
        strips = fixate(state, retina, self.gaze)
        looks = ([look(state, n, self.gaze, strips) for n in members] for members in state.members.values())
        candidates = [examine(state, retina, max(own, key=lambda each: each.shape)) for own in looks]
        decisions = [decision for _, decision in decide(state, candidates, losers=True)]
        return {state.example(decision.example).label: decision for decision in reversed(decisions)}
