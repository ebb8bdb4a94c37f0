"""A scrolling grid of planes, which holds and paints only the rows in view."""

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from cresceptron_app.console.planes.painting import GAP, draw_card, draw_focus
from cresceptron_app.console.planes.tiles import Tile


class TileGrid(QAbstractScrollArea):
    """Its owner answers `moved` by making the tiles in `wanted`, and passing them to `show_tiles`."""

    moved = Signal()
    plane_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.tiles: dict[int, Tile] = {}
        self.current = 0
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    @property
    def columns(self) -> int:
        return max(1, self.viewport().width() // (7 * self.fontMetrics().height()))

    @property
    def row_height(self) -> int:
        return self.viewport().width() // self.columns // 2 + self.fontMetrics().height() + GAP

    @property
    def wanted(self) -> range:
        """The places in view, and a row more each way. It may run past the last plane."""
        top, height = self.verticalScrollBar().value(), self.row_height
        first, last = max(top // height - 1, 0), (top + self.viewport().height()) // height + 2
        return range(first * self.columns, last * self.columns)

    def show_tiles(self, count: int, tiles: dict[int, Tile]) -> None:
        self.count, self.tiles = count, tiles
        self._fit_scroll_bar()
        self.viewport().update()

    def rewind(self) -> None:
        self.current = 0
        self.verticalScrollBar().setValue(0)

    def cell(self, place: int) -> QRectF:
        row, column = divmod(place, self.columns)
        width, top = self.viewport().width() / self.columns, self.verticalScrollBar().value()
        cell = QRectF(column * width, row * self.row_height - top, width, self.row_height)
        return cell.adjusted(GAP, GAP, -GAP, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for place in self.wanted:
                if place < self.count:
                    draw_card(painter, self.cell(place), self.tiles.get(place))
            if self.hasFocus() and self.current < self.count:
                draw_focus(painter, self.cell(self.current))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self.moved.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and place < self.count:
            self._go_to(place)
            self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self.columns,
            Qt.Key.Key_Down: self.columns,
            Qt.Key.Key_Home: -self.count,
            Qt.Key.Key_End: self.count,
        }
        if event.key() in steps:
            self._go_to(max(0, min(self.current + steps[event.key()], self.count - 1)))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)

    def _place_at(self, point: QPoint) -> int:
        row = (point.y() + self.verticalScrollBar().value()) // self.row_height
        return row * self.columns + point.x() * self.columns // self.viewport().width()

    def _go_to(self, place: int) -> None:
        self.current, cell, bar = place, self.cell(place), self.verticalScrollBar()
        beyond = min(cell.top() - GAP, 0) + max(cell.bottom() - self.viewport().height(), 0)
        bar.setValue(bar.value() + round(beyond))
        self.viewport().update()

    def _choose(self) -> None:
        if tile := self.tiles.get(self.current):
            self.plane_chosen.emit(tile.layer, tile.plane)

    def _fit_scroll_bar(self) -> None:
        bar, rows = self.verticalScrollBar(), -(-self.count // self.columns)
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self.row_height // 3)
        bar.setMaximum(max(0, rows * self.row_height + GAP - self.viewport().height()))
