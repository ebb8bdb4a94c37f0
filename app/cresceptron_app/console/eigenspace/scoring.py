"""A test set: its accuracy, a histogram of its errors, and its pictures one by one, the worst first."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyqtgraph
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from cresceptron import CresceptronError, Progress, counted
from cresceptron.eigenspace import Estimate, PoseScore, Shot, estimate_all, read_table, turn
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.eigenspace.parts import TABLES, button, camera, column, plot, small_button
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.widgets import row, with_tip
from cresceptron_resources import DEMO

_BINS = 20
_DEMO_OBJECT = "duck"


@dataclass(frozen=True)
class ScoredSet:
    score: PoseScore
    shots: list[Shot]
    """The worst first."""
    listed: list[Shot]
    """In the table's order."""
    problems: list[str]


class ScoringPanel(QWidget):
    changed = Signal()
    """There is a new `scored`, or none."""

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self.table: Path | None = None
        self.scored: ScoredSet | None = None
        self._at = 0
        self.open = button(
            "Table…", "mdi6.table-check", "Open a table of pictures with their truth", self._open
        )
        self.demo = button(
            "Demo", "mdi6.duck", "Run the demo's test set", lambda: self.run(DEMO / "turntable/test.csv")
        )
        self.parameter = with_tip(QComboBox(), "Whose errors the histogram shows")
        self.parameter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.worse = small_button("Query the next worse picture", "mdi6.chevron-left", lambda: self._step(-1))
        self.better = small_button(
            "Query the next better picture", "mdi6.chevron-right", lambda: self._step(1)
        )
        self.plot = plot("Error, degrees", "Pictures")
        self.bars = pyqtgraph.BarGraphItem(x0=[], x1=[], height=[])
        self.plot.addItem(self.bars)
        self.summary = theme.label(wrap=True)
        body, space = QWidget(), QWidget()
        content = column(body)
        content.addWidget(self.plot, 1)
        content.addWidget(self.summary)
        self.pages = QStackedWidget()
        self.pages.addWidget(
            theme.hint(
                "Open a table of other pictures, with their true objects and angles, to see the errors."
            )
        )
        self.pages.addWidget(body)
        self._tools = self.parameter, self.worse, self.better, camera(body, selection.session, "errors")
        layout = column(self, 6)
        layout.addLayout(row(self.open, self.demo, space, *self._tools, stretch=space))
        layout.addWidget(self.pages, 1)
        self.parameter.currentIndexChanged.connect(self._draw)
        selection.fitted.connect(self._run_again)
        selection.settings_changed.connect(self._run_again)
        theme.follow(self, lambda: self.bars.setOpts(brush=theme.colors().accent, pen=theme.colors().base))

    def _open(self) -> None:
        for path in dialogs.open_files(self, "Open a test table", TABLES)[:1]:
            self.run(path)

    def run(self, table: Path, show_worst: bool = True) -> None:
        spaces, search, always_name = self.selection.spaces, self.selection.search, self.selection.always_name
        method, self.table = self.selection.method, table

        def work(progress: Progress) -> ScoredSet:
            score, faults, problems = PoseScore(spaces.names), {}, list[str]()
            shots = read_table(table, problems)
            for shot, found in zip(shots, estimate_all(spaces, shots, search, always_name, progress, method)):
                if isinstance(found, CresceptronError):
                    problems.append(str(found))
                else:
                    score.add(shot, found)
                    faults[shot] = _fault(shot, found, shot.object in score.names)
            return ScoredSet(score, sorted(faults, key=lambda shot: -faults[shot]), shots, problems)

        def fail(problem: str) -> None:
            self.table = None
            self.selection.session.complain(problem)

        self._show(None)
        self.selection.session.worker.submit(
            work, lambda scored: self._show(scored, show_worst), key=self, title="Testing", failed=fail
        )

    def _run_again(self) -> None:
        """The table stays, but its figures would no longer be true."""
        if self.table and self.selection.model:
            self.run(self.table, show_worst=False)
        else:
            self.selection.session.worker.cancel(self)
            self.table = None
            self._show(None)

    def _show(self, scored: ScoredSet | None, show_worst: bool = False) -> None:
        self.scored, self._at = scored, 0 if show_worst else -1
        self.changed.emit()
        self.pages.setCurrentIndex(scored is not None)
        self.demo.setVisible(scored is None and _DEMO_OBJECT in self.selection.spaces.names)
        for tool in self._tools:
            tool.setVisible(scored is not None)
        if scored is None:
            return
        chosen = self.parameter.currentText()
        self.parameter.clear()
        self.parameter.addItems([name.capitalize() for name, errors in scored.score.errors.items() if errors])
        self.parameter.setCurrentText(chosen)
        self.parameter.setVisible(self.parameter.count() > 1)
        self._draw()
        self.worse.setEnabled(False)
        self.better.setEnabled(bool(scored.shots))
        if not show_worst:
            return
        self._step(0)
        if scored.problems:
            text = f"{counted(len(scored.problems), 'problem')} in the test set: {scored.problems[0]}"
            self.selection.session.complain(text, details=scored.problems)

    def _draw(self) -> None:
        if not self.scored:
            return
        score, name = self.scored.score, self.parameter.currentText()
        errors = np.abs(score.errors.get(name.lower(), []))
        # A few half-turn flips would squeeze everything else into one bar, so the last bar takes them.
        top = max(min(1.5 * np.quantile(errors, 0.95), errors.max()), 0.1) if len(errors) else 1.0
        counts, edges = np.histogram(np.minimum(errors, top), _BINS, (0, top))
        self.bars.setOpts(x0=edges[:-1], x1=edges[1:], height=counts)
        self.plot.setRange(xRange=(0, top), yRange=(0, max(counts.max(), 1)))
        rest = f" (last bar: up to {errors.max():.3g})" if len(errors) and errors.max() > top else ""
        axis = self.plot.getAxis("bottom")
        axis.setLabel(f"{name or 'Pose'} error, degrees{rest}")
        axis.resizeEvent()  # Nothing else centers the new label.
        lines = score.lines([name.lower()] if name else [])
        self.summary.setText("\n".join(lines) or "The table has no objects or angles to check against.")

    def _step(self, by: int) -> None:
        if self.scored and (shots := self.scored.shots):
            self._at += by
            self.worse.setEnabled(self._at > 0)
            self.better.setEnabled(self._at < len(shots) - 1)
            shot = shots[self._at]
            truth = ", ".join(filter(None, [shot.object, str(shot.angles)]))
            place = f"Picture {self._at + 1:,} of {len(shots):,}, the worst first: {shot.file}"
            self.selection.session.say(f"{place} shows {truth}." if truth else place)
            self.selection.ask(shot.path)


def _fault(truth: Shot, found: Estimate, taught: bool) -> float:
    """The sum of the errors in degrees. A wrong name is worse than any."""
    if truth.object and found.object != (truth.object if taught else None):
        return math.inf
    pairs = zip(found.angles, truth.angles) if found.object else ()
    return sum(abs(turn(angle, true)) for angle, true in pairs if angle is not None and true is not None)
