"""What the canvas and the fovea share: a view of the photo that turns the mouse into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QSinglePointEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from cresceptron import Affine
from cresceptron.geometry import magnification, transform
from cresceptron_app.console.canvas.gestures import Gestures
from cresceptron_app.console.canvas.prospect import REACH, Pointer, Prospect
from cresceptron_app.console.tasks.draft import Point
from cresceptron_app.console.tasks.wiring import Tasks

SLOP = 4
"""A press that moves less than this is a click."""

NOTCH = 120
"""Qt's units in one click of a wheel."""


class Surface(QWidget):
    hinted = Signal(str)

    def __init__(self, tasks: Tasks, in_fovea: bool) -> None:
        super().__init__()
        self.tasks, self.session = tasks, tasks.session
        self.gestures = Gestures(tasks, in_fovea)
        self.pointer: Pointer | None = None
        self.prospect = Prospect("")
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self.dragging = False
        self._turned = 0
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.session.photo_changed.connect(self._let_go)
        self.session.gaze_changed.connect(self.update)
        self.session.marks_changed.connect(self.update)
        self.session.levels_changed.connect(self.update)
        tasks.drawing.changed.connect(self._look_ahead)

    @property
    def to_view(self) -> Affine:
        """The map from the photo's pixels to the widget's."""
        raise NotImplementedError

    def pan(self, by: QPointF) -> None:
        """Slide the photo under the view, if it can be."""

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Magnify the photo, if it can be."""

    def place_of(self, x: float, y: float) -> QPointF:
        """Where a point of the photo is on the widget."""
        return QPointF(*transform(self.to_view, np.array([x, y], float)))

    def point_at(self, place: QPointF) -> Point:
        """Where a place on the widget is in the photo."""
        x, y = transform(np.linalg.inv(self.to_view), np.array([place.x(), place.y()])).tolist()
        return x, y

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.session.photo and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._pressed = None
            self._track(event)
            if event.button() == Qt.MouseButton.MiddleButton:
                self.prospect = Prospect("", pans=True)
            self._pressed, self._last, self.dragging = event.position(), event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._track(event)
        if self._pressed is None:
            return
        self.dragging |= (event.position() - self._pressed).manhattanLength() > SLOP
        if self.dragging and self.prospect.drag:
            self.prospect.drag.move(pointer)
        elif self.dragging and self.prospect.pans:
            self.pan(event.position() - self._last)
            self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        pointer, prospect, self._pressed = self._track(event), self.prospect, None
        dragged, self.dragging = self.dragging, False
        if dragged and prospect.drag:
            prospect.drag.finish(pointer)
        elif prospect.click and not (dragged and prospect.pans):
            prospect.click()
        self._look_ahead()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.tasks.drawing.draft.path:
            self.tasks.drawing.close_ring()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.session.photo:
            return
        turn = event.angleDelta().y() or event.angleDelta().x()
        zooms = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if not zooms and self.gestures.wheel_sizes_window(self._track(event)):
            self._turned += turn
            if steps := int(self._turned / NOTCH):
                self._turned -= steps * NOTCH
                self.tasks.drawing.step_size(steps)
        elif zooms or event.phase() == Qt.ScrollPhase.NoScrollPhase:
            self.zoom(1.25 ** (turn / NOTCH), event.position())
        else:  # Two fingers on a touchpad.
            self.pan(QPointF(event.pixelDelta()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.tasks.drawing.close_ring()
        elif event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self.gestures.remove_vertex(self.pointer)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.update()

    def _track(self, event: QSinglePointEvent) -> Pointer:
        point, held = self.point_at(event.position()), event.modifiers()
        shift, alt = held & Qt.KeyboardModifier.ShiftModifier, held & Qt.KeyboardModifier.AltModifier
        control = bool(held & Qt.KeyboardModifier.ControlModifier)
        self.pointer = Pointer(point, REACH / magnification(self.to_view), bool(shift), bool(alt), control)
        self._look_ahead()
        return self.pointer

    def _look_ahead(self) -> None:
        """Work out what the next press would do. While a button is down, that is settled already."""
        if self._pressed is None and self.session.photo and (self.pointer or not self.gestures.in_fovea):
            self.prospect = self.gestures.at(self.pointer or Pointer((-1e6, -1e6), 0))
            self.setCursor(self.prospect.cursor)
            self.hinted.emit(self.prospect.hint)
        self.update()

    def _let_go(self) -> None:
        self._pressed, self.pointer = None, None
        self.gestures.review.let_go()
        self._look_ahead()
