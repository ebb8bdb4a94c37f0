"""How every plane of the network responds to one window."""

from functools import cached_property

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Affine, Array, Image
from cresceptron.geometry import FOVEA, transform
from cresceptron.inspection import TOP, field_size
from cresceptron.network import top
from cresceptron.network.layers import CORNERS, LAYERS, NODE, OUTPUT_LAYER
from cresceptron.network.response import first_level, peaks, upper_level
from cresceptron.network.retina import Retina
from cresceptron.vision.fixation import weigh


class Activity:
    """Each level is worked out when it is first asked for."""

    def __init__(self, state: State, retina: Retina, gaze: Affine) -> None:
        self.state, self.retina, self.gaze = state, retina, gaze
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

    def gates(self, plane: int) -> dict[str, float]:
        """What a top plane's gates and rivals give it for its best exemplar, before weighting."""
        return self._classes[plane][1]

    def _node(self, layer: int) -> int:
        return self.state.settings.design.primitive.node if layer < 2 else NODE

    def _maps(self, layer: int) -> Array:
        if layer == TOP:
            return np.array([confidence for confidence, _ in self._classes], np.float32).reshape(-1, 1, 1)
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
    def _classes(self) -> list[tuple[float, dict[str, float]]]:
        """The response and the gates of each top plane. It has one node, which sees the whole fovea."""
        state, below, weighed = self.state, self._maps(TOP - 1), []
        for index, exemplar in enumerate(state.network.exemplars):
            response = float(below[exemplar.plane, below.shape[1] // 2, below.shape[2] // 2])
            weighed.append(weigh(state, self.retina, index, self._picture, self.gaze, response))
        counters = [claim for _, claim in weighed if claim.counter]
        ranked = sorted(
            ((inputs, top.countered(c, counters)) for inputs, c in weighed), key=lambda w: w[1].drive
        )
        best = {claim.label: (inputs, claim) for inputs, claim in ranked if not claim.counter}
        claims = [claim for _, claim in best.values()]
        return [
            (
                top.confidence(top.contested(state.settings, claim, claims).drive),
                inputs | {top.RIVALS: top.rivalry(claim, claims)},
            )
            for inputs, claim in map(best.__getitem__, state.classes)
        ]
