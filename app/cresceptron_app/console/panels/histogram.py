"""A histogram of one measure, stacked by class. A click or a drag on it picks the objects in those bars."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cresceptron import Array
from cresceptron_app.console import theme, wording

MOST_BARS = 24


@dataclass(frozen=True)
class Bars:
    edges: Array
    counts: dict[str, Array]
    """By label, the number in each bar."""
    places: Array
    """For each value, its bar."""

    @classmethod
    def of(cls, values: Array, labels: Array) -> Bars:
        number = int(np.clip(2 * np.sqrt(len(values)), 5, MOST_BARS))
        low, high = float(values.min()), float(values.max())
        slack = (abs(low) or 1) / 20 if high - low <= 1e-9 * abs(high) else 0
        edges = np.linspace(low - slack, high + slack, number + 1)
        places = np.digitize(values, edges[1:-1])
        counts = {
            str(label): np.bincount(places[labels == label], minlength=number)
            for label in sorted(set(labels))
        }
        return cls(edges, counts, places)


class Histogram(QWidget):
    picked = Signal(int, int)
    """The first bar and the last."""

    def __init__(self) -> None:
        super().__init__()
        self.bars: Bars | None = None
        self._colors: dict[str, QColor] = {}
        self._caption = ""
        self._span: tuple[int, int] | None = None
        self.setFixedHeight(120)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Histogram")
        self.setToolTip("Click a bar, or drag over several, to select those objects.")

    def show_bars(self, bars: Bars | None, colors: dict[str, QColor], caption: str) -> None:
        if not (bars and self.bars and np.array_equal(bars.edges, self.bars.edges)):
            self._span = None
        self.bars, self._colors, self._caption = bars, colors, caption
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, plot, align = theme.colors(), self._plot, Qt.AlignmentFlag
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colors.base)
            painter.setPen(colors.muted)
            if not (bars := self.bars):
                painter.drawText(self.rect(), align.AlignCenter, self._caption)
                return
            totals = np.sum(list(bars.counts.values()), axis=0)
            wide, high = plot.width() / len(totals), plot.height() / totals.max()
            if self._span:
                first, last = sorted(self._span)
                band = QRectF(plot.left() + first * wide, 0, (last - first + 1) * wide, plot.bottom())
                painter.fillRect(band, theme.faded(colors.accent, 0.2))
            stacked = np.zeros_like(totals)
            for label, counts in bars.counts.items():
                stacked = stacked + counts
                for n in np.flatnonzero(counts):
                    bar = QRectF(
                        plot.left() + n * wide, plot.bottom() - stacked[n] * high, wide - 1, counts[n] * high
                    )
                    painter.fillRect(bar, self._colors[label])
            words = QRectF(self.rect()).adjusted(plot.left(), 1, -plot.left(), -1)
            for text, where in (
                (f"tallest bar: {totals.max():,}", align.AlignTop | align.AlignLeft),
                (wording.figure(bars.edges[0]), align.AlignBottom | align.AlignLeft),
                (self._caption, align.AlignBottom | align.AlignHCenter),
                (wording.figure(bars.edges[-1]), align.AlignBottom | align.AlignRight),
            ):
                painter.drawText(words, where, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._span = self._bar_at(event), self._bar_at(event)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._span:
            self._span = self._span[0], self._bar_at(event)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.bars and self._span and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(*sorted(self._span))

    @property
    def _plot(self) -> QRectF:
        line = self.fontMetrics().height() + 2
        return QRectF(self.rect()).adjusted(6, line, -6, -line)

    def _bar_at(self, event: QMouseEvent) -> int:
        number = len(self.bars.edges) - 1 if self.bars else 1
        return int(
            np.clip((event.position().x() - self._plot.left()) / self._plot.width() * number, 0, number - 1)
        )
