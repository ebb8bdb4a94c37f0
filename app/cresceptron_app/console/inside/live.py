"""Views that follow the session: what they show is computed on the worker, and only while they are seen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from cresceptron.arrays import Affine, Array
from cresceptron.inspection import Activity, layer_size
from cresceptron.state import State
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Sight:
    """A network, and what it is looking at."""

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


class LiveView(QWidget, Generic[T]):
    """A subclass fills `body`, and says what to compute (`job`) and how to show it (`present`)."""

    plane_chosen = Signal(int, int)
    """The layer and the plane."""
    updated = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session, self.name = session, name
        self.sight = Sight(session.state, None, None)
        self.body, self.hint = QWidget(), theme.hint("")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.hint)
        self._pages.addWidget(self.body)
        self.setAutoFillBackground(True)
        pictures.offer_saving(self, session, name)
        session.state_changed.connect(self.look_again)
        session.gaze_changed.connect(self.look_again)

    def job(self, sight: Sight) -> Callable[[], T] | str:
        """The work for the worker or, if there is nothing to show, what the user should do next."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if not self.isVisible():
            return
        sight = self.sight
        job = self.job(sight)
        if isinstance(job, str):
            self._rest()
            self.hint.setText(job)
            self._pages.setCurrentWidget(self.hint)
            return

        def done(result: T) -> None:
            # An older gaze is still shown, so that a drag never starves the view.
            if sight.state is self.session.state and sight.photo is self.session.photo:
                self.present(result)
                self._pages.setCurrentWidget(self.body)
                self.updated.emit()

        self.session.worker.submit(lambda _: job(), done, key=self, finish=True)

    def mark(self, marks: Iterable[Mark]) -> None:
        """Draw on the photo, for as long as this view is seen."""
        self.session.mark(self.name, marks)

    def showEvent(self, event: QShowEvent) -> None:
        self.look_again()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest()
        self.sight = Sight(self.session.state, None, None)

    def look_again(self) -> None:
        if self.isVisible():
            self.sight = Sight(self.session.state, self.session.photo, self.session.gaze)
            self.refresh()

    def _rest(self) -> None:
        self.session.worker.cancel(self)
        self.mark(())
