"""The ways to draw a tile."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from cresceptron_app.console import theme
from cresceptron_app.console.planes.tiles import Tile

GAP = 4
HIGHLIGHT = "#00e5ff"
"""For a receptive field. It stands out on a photo, and is in no map of responses."""


def draw_card(painter: QPainter, cell: QRectF, tile: Tile | None) -> None:
    """Both pictures over a caption. With no tile yet, it is left blank."""
    line = painter.fontMetrics().height()
    pair = draw_pair(painter, cell.adjusted(0, 0, 0, -line), tile)
    if tile is None:
        return
    caption = QRectF(pair.left(), pair.bottom(), pair.width(), line)
    value = "" if tile.value is None else f" {tile.value:.2f}"
    draw_text(painter, caption, value, theme.colors().text, Qt.AlignmentFlag.AlignRight)
    caption.setWidth(caption.width() - painter.fontMetrics().horizontalAdvance(value))
    draw_text(painter, caption, tile.caption, theme.colors().muted)


def draw_meter(painter: QPainter, cell: QRectF, tile: Tile) -> None:
    """Both pictures over a bar as long as the best response."""
    pair = draw_pair(painter, cell.adjusted(0, 0, 0, -GAP - 1), tile)
    if tile.value is not None:
        bar = QRectF(pair.left(), pair.bottom() + 1, pair.width(), GAP)
        painter.fillRect(bar, theme.colors().line)
        bar.setWidth(bar.width() * tile.value)
        painter.fillRect(bar, theme.colors().accent)


def draw_inset(painter: QPainter, cell: QRectF, tile: Tile) -> None:
    """The responses, with the pattern in their corner."""
    square = _first_square(cell, 1)
    if tile.response:
        draw_picture(painter, square, tile.response)
        square.setSize(square.size() / 3)
    if tile.pattern:
        draw_picture(painter, square, tile.pattern, smooth=True)


def draw_pair(painter: QPainter, cell: QRectF, tile: Tile | None) -> QRectF:
    """The pattern beside the responses. Returns the box that they fill."""
    left = _first_square(cell, 2)
    right = left.translated(left.width(), 0)
    painter.fillRect(left.united(right), theme.colors().backdrop)
    if tile and tile.pattern:
        draw_picture(painter, left, tile.pattern, smooth=True)
    if tile and tile.response:
        draw_picture(painter, right, tile.response)
    return left.united(right)


def _first_square(cell: QRectF, across: int) -> QRectF:
    side = int(min(cell.height(), cell.width() / across))
    return QRectF(int(cell.left()), int(cell.top()), side, side)


def draw_picture(painter: QPainter, square: QRectF, picture: QImage, smooth: bool = False) -> None:
    """Unless it is `smooth`, each node shows as a sharp square."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.drawImage(square, picture)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    color: QColor,
    alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    """One line, shortened in the middle if it does not fit."""
    painter.setPen(color)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, alignment | Qt.TextFlag.TextSingleLine, fitted)


def draw_focus(painter: QPainter, cell: QRectF) -> None:
    painter.setPen(QPen(theme.colors().accent, 2))
    painter.drawRoundedRect(cell.adjusted(-2, -2, 2, 0), 3, 3)
