"""The network and its fovea at one moment. The views share it, so that responses are worked out once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cresceptron import Affine, Array, State
from cresceptron.activity import Activity
from cresceptron.inspection import TOP, layer_size
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session


@dataclass(frozen=True, eq=False)
class Snapshot:
    state: State
    photo: OpenPhoto | None
    gaze: Affine | None
    _rankings: dict[tuple[int, bool], Array] = field(default_factory=dict)

    @cached_property
    def activity(self) -> Activity | None:
        """The planes' responses, or None with nothing in the fovea. For the worker alone."""
        if self.photo is None or self.gaze is None:
            return None
        return Activity(self.state, self.photo.retina, self.gaze)

    def ranking(self, layer: int, by_gift: bool = True) -> Array:
        """The layer's planes: those that gave most to the decision first, and then the strongest.

        With nothing to respond to, the oldest are first.
        """
        size = layer_size(self.state, layer)
        if self.activity is None or not size:
            return np.arange(size)
        if (layer, by_gift) not in self._rankings:
            keys = [self.activity.peaks(layer), *([self.activity.gifts(layer)] if by_gift else [])]
            self._rankings[layer, by_gift] = np.lexsort(-np.array(keys))
        return self._rankings[layer, by_gift]

    def exemplar_of(self, plane: int) -> int:
        """The example that stands for a class: the one that wins in the fovea, or else its first."""
        winner = self.activity.winner(plane) if self.activity else None
        label = list(self.state.classes)[plane]
        own = (n for n, each in enumerate(self.state.examples) if each.label == label and not each.counter)
        return next(own) if winner is None else winner

    def pattern_of(self, layer: int, plane: int) -> tuple[int, int]:
        """The layer and the plane to draw for a plane. A class is drawn as its best exemplar."""
        if layer != TOP:
            return layer, plane
        return layer - 1, self.state.network.exemplars[self.exemplar_of(plane)].plane


class SnapshotCache:
    """Gives the same snapshot until the session's network, photo or attention changes."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._last: tuple[object, Snapshot] | None = None

    def current(self) -> Snapshot:
        session = self.session
        now = (session.search_state, session.photo, session.detection or session.window)
        if self._last is None or self._last[0] != now:
            self._last = now, Snapshot(session.search_state, session.photo, session.gaze)
        return self._last[1]

    def clear(self) -> None:
        """Let go of the responses, which are large."""
        self._last = None
