"""The paper's Figure 11: the input planes at the bottom, and above them those that gave most."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from cresceptron import OUTPUT_LAYER, counted, inspection
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.painting import (
    GAP,
    draw_card,
    draw_inset,
    draw_meter,
    draw_picture,
    draw_text,
)
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.planes.tiles import Tile, make_tile

LEVELS = range(7, 0, -1)
EDGES_IN_A_ROW = 8


@dataclass(frozen=True)
class Row:
    layer: int
    title: str
    note: str
    tiles: list[Tile]


def make_rows(snapshot: Snapshot, columns: int) -> list[Row]:
    rows = []
    for level in LEVELS:
        layer = OUTPUT_LAYER[level]
        planes = snapshot.ranking(layer)
        tiles = [make_tile(snapshot, layer, int(plane)) for plane in planes[:columns]]
        title = "Classes" if layer == inspection.TOP else f"Level {level}"
        rows.append(Row(layer, title, counted(len(planes), "plane"), tiles))
    edges = [make_tile(snapshot, 0, plane) for plane in range(inspection.layer_size(snapshot.state, 0))]
    for first in range(0, len(edges), EDGES_IN_A_ROW):
        rows.append(Row(0, "" if first else "Edges", "", edges[first : first + EDGES_IN_A_ROW]))
    return rows


class Figure(QWidget):
    resized = Signal()
    plane_chosen = Signal(int, int)
    layer_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.fovea: QImage | None = None
        self.setMinimumSize(300, 18 * self.fontMetrics().height())
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def margin(self) -> int:
        """The width of the rows' headings."""
        return self.fontMetrics().horizontalAdvance("00,000 planes") + 2 * GAP

    @property
    def row_height(self) -> float:
        return (self.height() - self.fontMetrics().height()) / max(len(self.rows), len(LEVELS) + 1)

    @property
    def columns(self) -> int:
        """How many pairs of pictures make a row. It is reckoned for a figure with one row of edges."""
        pair = 2 * self.height() / (len(LEVELS) + 1)
        return max(2, math.ceil((self.width() - self.margin) / pair))

    def band(self, row: int) -> QRectF:
        """The whole of a row. The first is taller, to hold the names of the classes."""
        line = self.fontMetrics().height()
        band = QRectF(0, line + row * self.row_height, self.width(), self.row_height)
        return band if row else band.adjusted(0, -line, 0, 0)

    def cell(self, row: int, column: int) -> QRectF:
        across, gap = (self.columns, 2 * GAP) if self.rows[row].layer else (EDGES_IN_A_ROW, GAP)
        width, band = (self.width() - self.margin + gap) / across, self.band(row)
        return QRectF(self.margin + column * width, band.top(), width - gap, band.height() - GAP)

    def tile_at(self, point: QPointF) -> Tile | None:
        for number, row in enumerate(self.rows):
            for column, tile in enumerate(row.tiles):
                if self.cell(number, column).contains(point):
                    return tile
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, line = theme.colors(), self.fontMetrics().height()
        bold = self.font()
        bold.setBold(True)
        with QPainter(self) as painter:
            for number, row in enumerate(self.rows):
                heading = QRectF(0, self.band(number).top(), self.margin, line)
                painter.setFont(bold)
                draw_text(painter, heading, row.title, colors.text)
                painter.setFont(self.font())
                draw_text(painter, heading.translated(0, line), row.note, colors.muted)
                draw = {0: draw_inset, inspection.TOP: draw_card}.get(row.layer, draw_meter)
                for column, tile in enumerate(row.tiles):
                    draw(painter, self.cell(number, column), tile)
            if self.fovea:
                top = self.band(len(LEVELS)).top() + line + 2
                side = min(self.margin - 3 * GAP, self.height() - top - GAP)
                draw_picture(painter, QRectF(0, top, side, side), self.fovea, smooth=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if tile := self.tile_at(event.position()):
            self.plane_chosen.emit(tile.layer, tile.plane)
        for number, row in enumerate(self.rows):
            if event.position().x() < self.margin and self.band(number).contains(event.position()):
                self.layer_chosen.emit(row.layer)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            tile = self.tile_at(QPointF(event.pos()))
            tip = "Click a heading for all of its planes."
            if tile:
                best = "" if tile.value is None else f", best response {tile.value:.2f}"
                tip = f"{tile.caption}{best}\nClick for details."
            QToolTip.showText(event.globalPos(), theme.tip(tip), self)
            return True
        return super().event(event)


class Overview(LiveView[tuple[list[Row], QImage | None]]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "planes")
        self.figure, self.legend = Figure(), theme.label(muted=True, wrap=True)
        self.figure.resized.connect(self.refresh)
        self.figure.plane_chosen.connect(self.plane_chosen)
        layout = QVBoxLayout(self.body)
        layout.addWidget(self.figure, 1)
        layout.addWidget(self.legend)

    def job(self, snapshot: Snapshot) -> Callable[[], tuple[list[Row], QImage | None]] | str:
        if snapshot.gaze is None and not snapshot.state.examples:
            return "The network starts empty. Open a photo and teach it an object to see its planes grow."
        columns = self.figure.columns

        def work() -> tuple[list[Row], QImage | None]:
            fovea = pictures.to_qimage(snapshot.activity.fovea) if snapshot.activity else None
            return make_rows(snapshot, columns), fovea

        return work

    def present(self, result: tuple[list[Row], QImage | None]) -> None:
        self.figure.rows, self.figure.fovea = result
        self.figure.update()
        if not self.session.search_state.examples:
            self.legend.setText("Only the edges exist so far. Teach an object, and the levels grow planes.")
        elif self.figure.fovea:
            self.legend.setText(
                "Each pair: the patch that a plane was learned from, and where in the fovea it responds. "
                "Those that gave most to the decision come first."
            )
        else:
            self.legend.setText("Put the attention window on a photo to see these planes respond.")
