"""Why the selected result has its confidence: its own record of the sum, beside what it was matched to."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from cresceptron import Decision, Detection
from cresceptron_app.console import theme
from cresceptron_app.console.planes import portraits
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.painting import GAP, draw_text
from cresceptron_app.console.planes.reasons import Line, lines_of, sentence, signed
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.planes.squares import Square
from cresceptron_app.console.wording import short

FEWEST_TERMS = 4
RIGHT = Qt.AlignmentFlag.AlignRight

Shown = tuple[QImage | None, str]
"""A picture and its caption."""


@dataclass(frozen=True, eq=False)
class Case:
    detection: Detection
    seen: Shown
    winner: Shown
    rival: Shown


class Bars(QWidget):
    """A bar for each line of the sum, and one for their total. A taller widget shows more terms."""

    def __init__(self) -> None:
        super().__init__()
        self.decision: Decision | None = None
        self.setMinimumHeight((FEWEST_TERMS + 3) * self.pitch)

    @property
    def pitch(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def lines(self) -> list[Line]:
        room = max(self.height() // self.pitch - 3, FEWEST_TERMS)
        return lines_of(self.decision, room) if self.decision else []

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.decision is None:
            return
        colors, metrics = theme.colors(), self.fontMetrics()
        lines = [
            *self.lines,
            Line(f"sum, for confidence {self.decision.confidence:.2f}", self.decision.drive),
        ]
        number, amounts = metrics.horizontalAdvance("measured "), [line.amount for line in lines]
        names = min(max(metrics.horizontalAdvance(line.name) for line in lines) + GAP, 0.45 * self.width())
        low, high = min(*amounts, 0), max(*amounts, 1e-6)
        unit = (self.width() - names - 2 * number - 2 * GAP) / (high - low)
        zero = names + 2 * number + 2 * GAP - low * unit
        with QPainter(self) as painter:

            def write(row: int, name: str, measured: str, amount: str) -> None:
                top, ink = row * self.pitch, colors.text if row else colors.muted
                draw_text(painter, QRectF(0, top, names, self.pitch), name, ink)
                draw_text(painter, QRectF(names, top, number, self.pitch), measured, colors.muted, RIGHT)
                draw_text(painter, QRectF(names + number, top, number, self.pitch), amount, ink, RIGHT)

            write(0, "term", "measured", "adds")
            for row, line in enumerate(lines, 1):
                write(row, line.name, line.measured, signed(line.amount))
                color = colors.accent if line.amount > 0 else colors.bad
                bar = QRectF(zero, row * self.pitch + 2, line.amount * unit, self.pitch - 5).normalized()
                painter.fillRect(bar, colors.muted if row == len(lines) - 1 else color)
            painter.fillRect(QRectF(zero, self.pitch, 1, len(lines) * self.pitch), colors.text)
            painter.fillRect(QRectF(0, len(lines) * self.pitch - 1, self.width(), 1), colors.muted)


class WhyView(LiveView[Case]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "why")
        self.verdict, self.match = theme.label(bold=True, wrap=True), theme.label(muted=True, wrap=True)
        self.seen, self.winner, self.rival = Square("This object"), Square("Best exemplar"), Square("Rival")
        self.bars = Bars()
        squares, layout = QHBoxLayout(), QVBoxLayout(self.body)
        for square in (self.seen, self.winner, self.rival):
            square.most_lines = 7
            squares.addWidget(square, 1)
        layout.addWidget(self.verdict)
        layout.addLayout(squares)
        layout.addWidget(self.bars, 1)
        layout.addWidget(self.match)

    def job(self, snapshot: Snapshot) -> Callable[[], Case] | str:
        found, photo, state = self.session.detection, snapshot.photo, snapshot.state
        if found is None or photo is None:
            return "Select a result, or click an object that was missed, to see the sum that decided it."

        def lesson(example_id: str | None) -> Shown:
            example = next((each for each in state.examples if each.id == example_id), None)
            if example is None:
                return None, "Since forgotten" if example_id else "No other class\nclaims this place"
            return portraits.of_example(example), portraits.caption(state, example)

        def work() -> Case:
            way = f"turned {round(found.angle)}°" + ", mirrored" * found.mirrored
            seen = portraits.through(photo.retina, found.gaze, found.outline), f"{short(found.label)}\n{way}"
            return Case(found, seen, lesson(found.decision.example), lesson(found.decision.rival))

        return work

    def present(self, result: Case) -> None:
        decision = self.bars.decision = result.detection.decision
        self.verdict.setText(sentence(result.detection.label, decision))
        self.seen.show_picture(*result.seen)
        self.winner.show_picture(*result.winner)
        self.rival.show_picture(*result.rival)
        self.match.setText(f"Judged as “{decision.match}”. A sum of 0 is a confidence of 0.50.")
        self.bars.update()
