"""Curves and points in three dimensions, painted flat and turned with the mouse. It needs no OpenGL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from cresceptron import Array
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.tiles import Tile

_HOME = (0.5, 0.35)
_DEPTH_BANDS = 4
_CLICK = 8
_CARD = 96
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}


@dataclass(frozen=True)
class Shape:
    """One manifold, with all its dimensions."""

    name: str
    curves: Array
    """Points to be joined in order. A row of NaN lifts the pen."""
    views: Array
    """A dot for each taught view."""


class Scene(QWidget):
    picked = Signal(str)
    hovered = Signal()
    """`dot` changed."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes: Sequence[Shape] = ()
        self.colors: Mapping[str, QColor] = {}
        self.chosen = ""
        self.marks: Mapping[str, Array] = {}
        """Points, by their role: `Query`, `Nearest point` and `Reconstruction`."""
        self.dimensions = [0, 1, 2]
        self.yaw, self.pitch = _HOME
        self.zoom = 1.0
        self._center, self._radius = np.zeros(3), 1.0
        self._pressed = self._last = QPointF()
        self.dot: int | None = None
        """Which of the chosen shape's `views` the mouse is on."""
        self.card: Tile | None = None
        """What is shown beside that dot."""
        self.setMouseTracking(True)
        self.setMinimumSize(200, 140)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def fit(self) -> None:
        """Call this when the shapes or the dimensions change."""
        self._hover(None)
        if self.shapes:
            points = np.concatenate([self._three(shape.curves) for shape in self.shapes])
            self._center = (np.nanmin(points, 0) + np.nanmax(points, 0)) / 2
            self._radius = max(float(np.nanmax(np.linalg.norm(points - self._center, axis=1))), 1e-6)
        self.update()

    def _three(self, points: Array) -> Array:
        """A space with too few dimensions is flat in the others."""
        present = np.array(self.dimensions) < points.shape[1]
        return np.asarray(points.take(self.dimensions, axis=1, mode="clip") * present)

    @property
    def _turn(self) -> Array:
        (cos_y, cos_p), (sin_y, sin_p) = np.cos([self.yaw, self.pitch]), np.sin([self.yaw, self.pitch])
        spin = np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]])
        return np.asarray(np.array([[1, 0, 0], [0, -cos_p, sin_p], [0, sin_p, cos_p]]) @ spin)

    def project(self, points: Array) -> Array:
        """(n, 3): x and y on the widget, and nearness from -1 to 1."""
        scale = 0.49 * self.zoom * min(self.width(), self.height())
        turned = (self._three(points) - self._center) @ self._turn.T / self._radius
        return np.asarray(turned * (scale, scale, 1) + (self.width() / 2, self.height() / 2, 0))

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().base)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for shape in sorted(self.shapes, key=lambda shape: shape.name == self.chosen):
                color = self.colors[shape.name].darker(100 if theme.colors().dark else 125)
                (self._paint_chosen if shape.name == self.chosen else self._paint_other)(
                    painter, shape, color
                )
            self._paint_marks(painter)
            self._paint_compass(painter)
            self._paint_card(painter)
            painter.setPen(theme.colors().line)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint_other(self, painter: QPainter, shape: Shape, color: QColor) -> None:
        x, y, _ = self.project(shape.curves).T
        ink = theme.faded(color, 0.9 if len(self.shapes) < 5 else 0.45)
        painter.strokePath(arrayToQPath(x, y, connect="finite"), QPen(ink, 0))

    def _paint_chosen(self, painter: QPainter, shape: Shape, color: QColor) -> None:
        """Nearer is bolder, which is all that shows depth."""
        curves, dots = self.project(shape.curves), self.project(shape.views)
        ends = np.hstack([curves[:-1], curves[1:]])
        ends = ends[np.isfinite(ends).all(1)]
        bands = zip(*(np.array_split(rows[rows[:, 2].argsort()], _DEPTH_BANDS) for rows in (ends, dots)))
        for band, (lines, points) in enumerate(bands, 1):
            near = band / _DEPTH_BANDS
            ink = theme.faded(color, 0.4 + 0.6 * near)
            painter.setPen(QPen(ink, 1 + 1.2 * near, c=Qt.PenCapStyle.FlatCap))
            painter.drawLines([QLineF(*line) for line in lines[:, [0, 1, 3, 4]].tolist()])
            painter.setPen(QPen(ink, (4 + 3 * near) / (1 + len(dots) / 600), c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints([QPointF(x, y) for x, y, _ in points.tolist()])

    def _paint_marks(self, painter: QPainter) -> None:
        places = {role: QPointF(*self.project(point[None])[0, :2]) for role, point in self.marks.items()}
        if "Query" in places and "Nearest point" in places:
            painter.setPen(QPen(theme.colors().text, 1, Qt.PenStyle.DashLine))
            painter.drawLine(places["Query"], places["Nearest point"])
        step = self.fontMetrics().height() + 8
        for line, (role, place) in enumerate(places.items(), 1):
            key = QPointF(18, line * step - 6)
            for at in (place, key):
                _paint_mark(painter, role, at)
            painter.setPen(theme.colors().text)
            painter.drawText(key + QPointF(18, self.fontMetrics().capHeight() / 2), role)

    def _paint_compass(self, painter: QPainter) -> None:
        origin = QPointF(52, self.height() - 52)
        painter.setPen(QPen(theme.colors().muted, 1.2))
        for dimension, (x, y, _) in zip(self.dimensions, self._turn.T):
            painter.drawLine(origin, origin + QPointF(x, y) * 30)
            label = QRectF(-20, -10, 40, 20).translated(origin + QPointF(x, y) * 41)
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, f"e{dimension + 1}")

    def _paint_card(self, painter: QPainter) -> None:
        if self.dot is None or self.card is None:
            return
        at, metrics = QPointF(*self._dots()[self.dot]), self.fontMetrics()
        words = metrics.size(0, self.card.caption)
        box = QRectF(0, 0, max(_CARD, words.width()) + 12, _CARD + words.height() + 16)
        left = at.x() + 14 if at.x() + 14 + box.width() < self.width() else at.x() - 14 - box.width()
        box.moveTo(max(left, 0), max(min(at.y() - box.height() / 2, self.height() - box.height()), 0))
        painter.setPen(QPen(theme.colors().text, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, 6, 6)
        painter.setPen(theme.colors().line)
        painter.setBrush(theme.colors().window)
        painter.drawRoundedRect(box, 4, 4)
        painter.drawImage(QRectF(box.center().x() - _CARD / 2, box.top() + 6, _CARD, _CARD), self.card.image)
        painter.setPen(theme.colors().text)
        painter.drawText(box.adjusted(0, _CARD + 10, 0, 0), Qt.AlignmentFlag.AlignHCenter, self.card.caption)

    # Gestures

    def _dots(self) -> Array:
        """(n, 2): where the chosen shape's views are on the widget."""
        views = [self.project(shape.views)[:, :2] for shape in self.shapes if shape.name == self.chosen]
        return views[0] if views else np.zeros((0, 2))

    def _hover(self, dot: int | None) -> None:
        if dot != self.dot:
            self.dot, self.card = dot, None
            self.hovered.emit()
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def event(self, event: QEvent) -> bool:
        """The tooltip would cover the card."""
        return (event.type() == QEvent.Type.ToolTip and self.dot is not None) or super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._last = event.position() - self._last, event.position()
        if event.buttons():
            self._hover(None)
            self._rotate(moved.x(), moved.y())
        else:
            away = np.hypot(*(self._dots() - (self._last.x(), self._last.y())).T)
            self._hover(int(away.argmin()) if (away < _CLICK).any() else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.button() == Qt.MouseButton.LeftButton and (at - self._pressed).manhattanLength() < 3:
            away = {
                shape.name: np.nanmin(np.hypot(*(self.project(shape.curves)[:, :2] - (at.x(), at.y())).T))
                for shape in self.shapes
            }
            if away and min(away.values()) < _CLICK:
                self.picked.emit(min(away, key=away.__getitem__))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (self.yaw, self.pitch), self.zoom = _HOME, 1.0
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom = float(np.clip(self.zoom * 1.15 ** (event.angleDelta().y() / 120), 0.3, 8))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self._rotate(*_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def _rotate(self, across: float, down: float) -> None:
        self.yaw, self.pitch = self.yaw + across / 100, float(np.clip(self.pitch + down / 100, -1.57, 1.57))
        self.update()


def _paint_mark(painter: QPainter, role: str, at: QPointF) -> None:
    colors = theme.colors()
    if role == "Query":
        painter.setPen(QPen(colors.base, 1.5))
        painter.setBrush(colors.bad)
        painter.drawPolygon([at + QPointF(*corner) * 6 for corner in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    else:
        painter.setPen(QPen(colors.text, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if role == "Nearest point":
            painter.drawEllipse(at, 8, 8)
        else:
            painter.setPen(QPen(colors.accent, 2))
            painter.drawRect(QRectF(-10, -10, 20, 20).translated(at))
