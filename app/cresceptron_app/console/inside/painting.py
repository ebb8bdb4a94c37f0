"""How a tile is drawn: its pattern and its responses side by side, over a caption."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from cresceptron_app.console import theme
from cresceptron_app.console.inside.tiles import Tile

GAP = 4
HIGHLIGHT = "#00e5ff"
"""For a receptive field. It stands out on a photo, and is in no map of responses."""


def draw_card(painter: QPainter, cell: QRectF, tile: Tile | None) -> None:
    """A cell too narrow for both pictures gets the responses alone. With no tile yet, it is left blank."""
    side = min(cell.height() - painter.fontMetrics().height(), cell.width())
    both = cell.width() > 1.6 * side
    side = int(min(side, cell.width() / 2) if both else side)
    left = QRectF(int(cell.left()), int(cell.top()), side, side)
    whole = left.adjusted(0, 0, side * both, 0)
    painter.fillRect(whole, theme.colors().backdrop)
    if tile is None:
        return
    if tile.pattern and (both or not tile.response):
        draw_picture(painter, left, tile.pattern, smooth=True)
    if tile.response:
        draw_picture(painter, left.translated(side * both, 0), tile.response)
    if tile.layer is None:
        draw_text(painter, whole, "not a plane", theme.colors().muted, Qt.AlignmentFlag.AlignCenter)
    line = QRectF(whole.left(), whole.bottom(), whole.width(), painter.fontMetrics().height())
    value = f" {tile.value:.2f}" if tile.value is not None else ""
    draw_text(painter, line, value, theme.colors().text, Qt.AlignmentFlag.AlignRight)
    line.setWidth(line.width() - painter.fontMetrics().horizontalAdvance(value))
    draw_text(painter, line, tile.caption, theme.colors().muted)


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
