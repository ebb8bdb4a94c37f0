"""The paper's Figure 11: the input planes at the bottom, and each level's strongest planes above them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from cresceptron import inspection
from cresceptron.network.layers import OUTPUT_LAYER
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.inside.live import LiveView, Sight
from cresceptron_app.console.inside.painting import GAP, draw_card, draw_picture, draw_text
from cresceptron_app.console.inside.tiles import Tile, make_tile, ranking
from cresceptron_app.console.session import Session
from cresceptron_app.console.wording import count

LEVELS = range(7, 0, -1)
ROWS = len(LEVELS) + 2


@dataclass(frozen=True)
class Row:
    layer: int
    title: str
    note: str
    tiles: list[Tile]


def make_rows(sight: Sight, columns: int) -> list[Row]:
    rows = []
    for level in LEVELS:
        layer = OUTPUT_LAYER[level]
        planes = ranking(sight, layer)
        tiles = [make_tile(sight, layer, int(plane)) for plane in planes[:columns]]
        title = "Classes" if layer == inspection.TOP else f"Level {level}"
        rows.append(Row(layer, title, count(len(planes), "plane"), tiles))
    edges = [make_tile(sight, 0, plane) for plane in range(inspection.layer_size(sight.state, 0))]
    half = len(edges) // 2
    return [*rows, Row(0, "Edges", count(len(edges), "plane"), edges[:half]), Row(0, "", "", edges[half:])]


class Figure(QWidget):
    resized = Signal()
    plane_chosen = Signal(int, int)
    layer_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.fovea: QImage | None = None
        self.setMinimumSize(300, ROWS * 2 * self.fontMetrics().height())
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def margin(self) -> int:
        """The width of the rows' headings."""
        return self.fontMetrics().horizontalAdvance("00,000 planes") + 2 * GAP

    @property
    def columns(self) -> int:
        side = self.height() / ROWS - self.fontMetrics().height() - GAP
        return max(4, round((self.width() - self.margin) / (2 * side + 2 * GAP)))

    def cell(self, row: int, column: int) -> QRectF:
        width = (self.width() - self.margin) / max(self.columns, len(self.rows[row].tiles))
        height = self.height() / ROWS
        return QRectF(self.margin + column * width, row * height, width - 2 * GAP, height - GAP)

    def tile_at(self, point: QPointF) -> Tile | None:
        for number, row in enumerate(self.rows):
            for column, tile in enumerate(row.tiles):
                if self.cell(number, column).contains(point):
                    return tile
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, line, height = theme.colors(), self.fontMetrics().height(), self.height() / ROWS
        bold = self.font()
        bold.setBold(True)
        with QPainter(self) as painter:
            for number, row in enumerate(self.rows):
                heading = QRectF(0, number * height, self.margin, line)
                painter.setFont(bold)
                draw_text(painter, heading, row.title, colors.text)
                painter.setFont(self.font())
                draw_text(painter, heading.translated(0, line), row.note, colors.muted)
                for column, tile in enumerate(row.tiles):
                    draw_card(painter, self.cell(number, column), tile)
            if self.fovea:
                side = min(self.margin - 3 * GAP, 2 * height - 3 * line - 2 * GAP)
                square = QRectF(0, self.height() - GAP - line - side, side, side)
                draw_picture(painter, square, self.fovea, smooth=True)
                draw_text(painter, QRectF(0, square.bottom(), self.margin, line), "fovea", colors.muted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.rows:
            return
        if tile := self.tile_at(event.position()):
            self.plane_chosen.emit(tile.layer, tile.plane)
        elif event.position().x() < self.margin:
            self.layer_chosen.emit(self.rows[int(event.position().y()) * ROWS // self.height()].layer)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tile = self.tile_at(QPointF(event.pos()))
            tip = f"{tile.caption}\nClick for details." if tile else "Click a heading for all of its planes."
            QToolTip.showText(event.globalPos(), theme.tip(tip), self)
            return True
        return super().event(event)


class Overview(LiveView[tuple[list[Row], QImage | None]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "planes")
        self.figure, self.legend = Figure(), theme.label(muted=True, wrap=True)
        self.figure.resized.connect(self.refresh)
        self.figure.plane_chosen.connect(self.plane_chosen)
        layout = QVBoxLayout(self.body)
        layout.addWidget(self.figure, 1)
        layout.addWidget(self.legend)

    def job(self, sight: Sight) -> Callable[[], tuple[list[Row], QImage | None]] | str:
        if sight.gaze is None and not sight.state.examples:
            return "The network starts empty. Open a photo and teach it an object to see its planes grow."
        columns = self.figure.columns

        def work() -> tuple[list[Row], QImage | None]:
            fovea = pictures.to_qimage(sight.activity.fovea) if sight.activity else None
            return make_rows(sight, columns), fovea

        return work

    def present(self, result: tuple[list[Row], QImage | None]) -> None:
        self.figure.rows, self.figure.fovea = result
        self.figure.update()
        if not self.session.state.examples:
            self.legend.setText("Only the edges exist so far. Teach an object, and the levels grow planes.")
        elif self.figure.fovea:
            self.legend.setText("Left: what a plane looks for. Right: where in the fovea it finds it.")
        else:
            self.legend.setText("Put the attention window on a photo to see these planes respond.")
