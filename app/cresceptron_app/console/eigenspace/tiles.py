"""Small pictures of objects, and a row of them with captions."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from cresceptron import Array
from cresceptron.eigenspace import normalize, read_reduced, reduced
from cresceptron_app.console import theme

GROUND = "#5b6675"
"""Behind a cut-out object: neither black nor white, so that a fault in its mask shows."""

_PORTRAIT = 128
_GAP = 6


def on_ground(normalized: Array) -> QImage:
    side = len(normalized)
    image = QImage(side, side, QImage.Format.Format_RGB32)
    image.fill(GROUND)
    with QPainter(image) as painter:
        data = normalized.tobytes()
        painter.drawImage(0, 0, QImage(data, side, side, QImage.Format.Format_RGBA8888_Premultiplied))
    return image


def portrait(source: bytes | Array, cropped: bool) -> QImage:
    """A picture cut out and framed as the engine does it, but with more pixels. For the worker."""
    picture = read_reduced(source, cropped) if isinstance(source, bytes) else reduced(source, cropped)
    return on_ground(normalize(picture, cropped, _PORTRAIT))


class Tile(NamedTuple):
    image: QImage
    caption: str = ""
    tip: str = ""


class TileRow(QWidget):
    """Square pictures side by side, as large as the height allows. Those that do not fit are left off."""

    clicked = Signal(int)

    def __init__(self, caption_lines: int = 1, fit_all: bool = True) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self._lines, self._fit_all = caption_lines, fit_all
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles = tiles
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 44 + self._caption_height)

    @property
    def _caption_height(self) -> int:
        return self._lines * self.fontMetrics().height()

    def places(self) -> list[QRect]:
        across, side = self.width() + _GAP, self.height() - self._caption_height
        count = len(self.tiles) if self._fit_all else min(len(self.tiles), round(across / (side + _GAP)))
        cell = across // max(count, 1) if self._fit_all else min(across // max(count, 1), side + _GAP)
        side = min(side, cell - _GAP)
        return [QRect(n * cell + (cell - _GAP - side) // 2, 0, side, side) for n in range(count)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().window)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(theme.colors().text)
            metrics, places = self.fontMetrics(), self.places()
            room = (self.width() + _GAP) // max(len(places), 1) - 2
            for tile, place in zip(self.tiles, places):
                fitted = QRect(
                    QPoint(), tile.image.size().scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                fitted.moveCenter(place.center())
                painter.drawImage(fitted, tile.image)
                lines = tile.caption.split("\n")
                text = "\n".join(
                    metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines
                )
                below = QRect(place.center().x() - room // 2, place.bottom() + 1, room, self._caption_height)
                painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, text)

    def _at(self, point: QPoint) -> int | None:
        return next((n for n, place in enumerate(self.places()) if place.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (number := self._at(event.position().toPoint())) is not None
        ):
            self.clicked.emit(number)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (number := self._at(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), theme.tip(self.tiles[number].tip), self)
            return True
        return super().event(event)
