"""The large pictures of a plane: a captioned square, and a map of responses with its color bar."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cresceptron import Array
from cresceptron_app.console import theme
from cresceptron_app.console.planes.painting import GAP, draw_picture, draw_text
from cresceptron_app.console.planes.tiles import heat_map


class Square(QWidget):
    """A title, a square picture, and two lines under it."""

    smooth = True
    most_lines = 18
    """The picture's greatest side, in lines of text."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self.caption = title, ""
        self.picture: QImage | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_picture(self, picture: QImage | None, caption: str) -> None:
        self.picture, self.caption = picture, caption
        self.update()

    @property
    def square(self) -> QRectF:
        line = self.fontMetrics().height() + GAP
        side = min(self.width(), self.height() - 3 * line)
        return QRectF(0, line, side, side)

    def line(self, number: int) -> QRectF:
        """The box of the first (0) or second (1) line under the picture."""
        height = self.fontMetrics().height()
        return QRectF(0, self.square.bottom() + GAP + number * height, self.width(), height)

    def heightForWidth(self, width: int) -> int:
        return min(width, self.most_lines * self.fontMetrics().height()) + 3 * (
            self.fontMetrics().height() + GAP
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self.heightForWidth(80))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.square, theme.colors().backdrop)
            if self.picture:
                draw_picture(painter, self.square, self.picture, self.smooth)
            self.draw_caption(painter)
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            draw_text(painter, QRectF(self.rect()), self.title, theme.colors().text)

    def draw_caption(self, painter: QPainter) -> None:
        for number, text in enumerate(self.caption.split("\n", 1)):
            draw_text(painter, self.line(number), text, theme.colors().muted)


class ResponseMap(Square):
    smooth = False

    def __init__(self) -> None:
        super().__init__("Response")
        self.response: Array | None = None
        self._cursor: QPointF | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_response(self, response: Array | None) -> None:
        self.response = response
        self.show_picture(None if response is None else heat_map(response), self._reading())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor = event.position()
        self.show_picture(self.picture, self._reading())

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.show_picture(self.picture, self._reading())

    def _reading(self) -> str:
        if self.response is None:
            return "No attention window\non a photo"
        if self._cursor is None or not self.square.contains(self._cursor):
            return f"Best node: {self.response.max():.2f}"
        nodes = len(self.response)
        place = (self._cursor - self.square.topLeft()) * nodes / self.square.width()
        x, y = min(int(place.x()), nodes - 1), min(int(place.y()), nodes - 1)
        return f"Node ({x}, {y}): {self.response[y, x]:.2f}"

    def draw_caption(self, painter: QPainter) -> None:
        if self.response is None:
            return super().draw_caption(painter)
        lowest, text = -int(self.response.min() < 0), theme.colors().text
        scale = self.line(0)
        scale.setWidth(self.square.width())
        draw_text(painter, scale, str(lowest), text)
        draw_text(painter, scale, "1", text, Qt.AlignmentFlag.AlignRight)
        left, right = (self.fontMetrics().horizontalAdvance(f"{end} ") for end in (lowest, 1))
        draw_picture(
            painter, scale.adjusted(left, 2, -right, -2), heat_map(np.linspace(lowest, 1, 256)[None])
        )
        draw_text(painter, self.line(1), self.caption, text)
