"""Planes per level against lessons. A curve that flattens shows planes being shared."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QVBoxLayout

from cresceptron import Array, counted, inspection
from cresceptron_app.console import theme
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache

NAMES = (*(f"Level {level}" for level in range(1, 7)), "Classes")
COLORS = ("#2f8fe0", "#e69f00", "#00a878", "#e0561f", "#cc79a7", "#8a6fe8", "#8a929c")
SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star")
MOST_SYMBOLS = 30


class GrowthView(LiveView[Array]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "growth")
        self.plot: Any = None
        self.summary = theme.label(muted=True, wrap=True)
        self._layout = QVBoxLayout(self.body)
        self._layout.addWidget(self.summary)
        self.session.gaze_changed.disconnect(self.refresh)

    def job(self, snapshot: Snapshot) -> Callable[[], Array] | str:
        if not snapshot.state.examples:
            return "Teach a few objects to see how many planes each lesson adds."

        def work() -> Array:
            import_module("pyqtgraph")  # It is slow to load, so it is loaded here, off the GUI thread.
            return np.vstack([np.zeros(len(NAMES), int), inspection.growth_history(snapshot.state)])

        return work

    def present(self, result: Array) -> None:
        if self.plot is None:
            self._make_plot()
        lessons, totals = len(result) - 1, result.sum(1)
        for curve, counts, symbol in zip(self.plot.listDataItems(), result.T, SYMBOLS):
            curve.setData(np.arange(lessons + 1), counts, symbol=symbol if lessons <= MOST_SYMBOLS else None)
        every = -(-lessons // 10)
        self.plot.getAxis("bottom").setTickSpacing(every, every)
        added = (
            f" The first added {totals[1]:,}, and the last {totals[-1] - totals[-2]:,}."
            if lessons > 1
            else ""
        )
        self.summary.setText(
            f"{counted(totals[-1], 'plane')} after {counted(lessons, 'lesson')}.{added} "
            "A curve flattens as new objects reuse the planes of old ones."
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.plot:
            self._restyle()

    def _make_plot(self) -> None:
        import pyqtgraph

        self.plot = pyqtgraph.PlotWidget(enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.showGrid(y=True, alpha=0.2)
        self.plot.addLegend(offset=(8, 4))
        for name, color in zip(NAMES, COLORS):
            pen = pyqtgraph.mkPen(color, width=3)
            self.plot.plot(
                name=name, pen=pen, symbolBrush=color, symbolPen=None, symbolSize=10, antialias=True
            )
        self._layout.insertWidget(0, self.plot, 1)
        theme.follow(self, self._restyle)

    def _restyle(self) -> None:
        colors, legend = theme.colors(), self.plot.plotItem.legend
        size = f"{self.font().pointSize()}pt"
        self.plot.setBackground(colors.base)
        for side, title in (("bottom", "Lessons"), ("left", "Planes")):
            axis = self.plot.getAxis(side)
            axis.setLabel(title, **{"font-size": size})
            axis.setTickFont(self.font())
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
            axis.setPen(colors.muted)
            axis.setTextPen(colors.text)
        for _, label in legend.items:
            label.setText(label.text, color=colors.text, size=size)
