"""The paper's experiments on the open test set: curves for both methods, and the searches side by side."""

import math
from typing import Any

import pyqtgraph
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QStackedWidget, QWidget

from cresceptron import Progress, counted
from cresceptron.eigenspace import Experiments, Trial
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.parts import METHOD_NAMES, SEARCH_NAMES, camera, column, plot
from cresceptron_app.console.eigenspace.scoring import ScoringPanel
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip

_KINDS = {
    "Dimensions": "Against the dimensions",
    "Views taught": "Against the views",
    "": "The three searches",
}
"""Each experiment's title, by the title of its plots' axis."""

_COLUMNS = ("", "Named right", "Error", "ms each", "Set-up, ms")

Results = list[tuple[str, Any, Trial]]


class ExperimentsPanel(QWidget):
    def __init__(self, selection: Selection, scoring: ScoringPanel) -> None:
        super().__init__()
        self.selection, self.scoring = selection, scoring
        self.results: dict[str, Results] = {}
        self.kind = with_tip(QComboBox(), "What changes from one run over the test set to the next")
        for axis, title in _KINDS.items():
            self.kind.addItem(title, axis)
        self.accuracy, self.error = plot("", "Named right, %"), plot("", "Mean error, degrees")
        self.curves = {
            method: [
                each.plot(antialias=True, symbol="o", symbolSize=5) for each in (self.accuracy, self.error)
            ]
            for method in METHOD_NAMES
        }
        self.keys = {method: theme.label(f"● {title}") for method, title in METHOD_NAMES.items()}
        self.cells = [[theme.label(bold=not line) for _ in _COLUMNS] for line in range(1 + len(SEARCH_NAMES))]
        self.note, self.waiting = ElidedLabel(), theme.hint("")
        self._plots, self._table, self.pages = QWidget(), QWidget(), QStackedWidget()
        plots, grid = column(self._plots), QGridLayout(self._table)
        plots.addLayout(row(self.accuracy, self.error), 1)
        plots.addLayout(row(*self.keys.values()))
        for line, cells in enumerate(self.cells):
            for place, cell in enumerate(cells):
                grid.addWidget(cell, line, place)
        grid.setRowStretch(len(self.cells), 1)
        for page in (self.waiting, self._plots, self._table):
            self.pages.addWidget(page)
        layout = column(self, 6)
        save = camera(self.pages, selection.session, "experiment")
        layout.addLayout(row(self.kind, self.note, save, stretch=self.note))
        layout.addWidget(self.pages, 1)
        self.kind.currentIndexChanged.connect(self._refresh)
        scoring.changed.connect(self._forget)
        selection.session.worker.stopped.connect(self._stopped)
        theme.follow(self, self._restyle)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _restyle(self) -> None:
        for (method, curves), color in zip(self.curves.items(), (theme.colors().accent, theme.colors().bad)):
            self.keys[method].setStyleSheet(f"color: {color.name()}")
            for curve in curves:
                curve.setPen(pyqtgraph.mkPen(color, width=2))
                curve.setSymbolPen(color)
                curve.setSymbolBrush(color)

    def _forget(self) -> None:
        self.results = {}
        self._refresh()

    def _stopped(self) -> None:
        if self.scoring.scored:
            self.waiting.setText("Stopped. Choose an experiment to run it.")

    def _refresh(self) -> None:
        """An experiment takes a while, so it runs only when it is looked at."""
        kind, scored, worker = self.kind.currentData(), self.scoring.scored, self.selection.session.worker
        worker.cancel(self)
        if kind in self.results:
            (self._draw if kind else self._tabulate)(self.results[kind])
            return
        self.pages.setCurrentWidget(self.waiting)
        self.waiting.setText(
            "Running…" if scored else "Open a table under Test set, and its curves appear here."
        )
        self.note.set_text("")
        if not scored or not self.isVisible():
            return
        spaces, method = self.selection.spaces, self.selection.method

        def work(progress: Progress) -> tuple[int, Results]:
            test = Experiments(spaces, scored.listed, progress)
            runs = {"Dimensions": test.by_dimensions, "Views taught": test.by_views}
            return len(test.shots), list(runs[kind]() if kind else test.by_search(method))

        def show(result: tuple[int, Results]) -> None:
            count, self.results[kind] = result
            self.note.set_text(f"{counted(count, 'picture')}, each given a name")
            self._refresh()

        worker.submit(work, show, key=self, title="Running the experiment", yields=True)

    def _draw(self, results: Results) -> None:
        for method, (accuracy, error) in self.curves.items():
            counts, trials = zip(*((count, trial) for name, count, trial in results if name == method))
            accuracy.setData(counts, [100 * trial.accuracy for trial in trials])
            error.setData(counts, [trial.error for trial in trials])
        for each in (self.accuracy, self.error):
            each.getAxis("bottom").setLabel(self.kind.currentData())
            each.enableAutoRange()
        self.pages.setCurrentWidget(self._plots)

    def _tabulate(self, results: Results) -> None:
        lines = [
            (
                SEARCH_NAMES[search],
                "" if math.isnan(trial.accuracy) else f"{trial.accuracy:.1%}",
                "" if math.isnan(trial.error) else f"{trial.error:.2f}°",
                f"{trial.milliseconds:.2f}",
                f"{set_up:,.1f}",
            )
            for search, set_up, trial in results
        ]
        for cells, texts in zip(self.cells, [_COLUMNS, *lines]):
            for cell, text in zip(cells, texts):
                cell.setText(text)
        self.pages.setCurrentWidget(self._table)
