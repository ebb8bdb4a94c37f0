"""The network and its fovea at one moment. The views share it, so that responses are worked out once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cresceptron import Affine, Array, State
from cresceptron.activity import Activity
from cresceptron.inspection import layer_size
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session


@dataclass(frozen=True, eq=False)
class Snapshot:
    state: State
    photo: OpenPhoto | None
    gaze: Affine | None
    _rankings: dict[int, Array] = field(default_factory=dict)

    @cached_property
    def activity(self) -> Activity | None:
        """The planes' responses, or None with nothing in the fovea. For the worker alone."""
        if self.photo is None or self.gaze is None:
            return None
        return Activity(self.state, self.photo.retina, self.gaze)

    def ranking(self, layer: int) -> Array:
        """The layer's planes, the strongest first. With nothing to respond to, the oldest first."""
        size = layer_size(self.state, layer)
        if self.activity is None or not size:
            return np.arange(size)
        if layer not in self._rankings:
            self._rankings[layer] = np.argsort(-self.activity.peaks(layer), kind="stable")
        return self._rankings[layer]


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
