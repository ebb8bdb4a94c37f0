"""The share of the variance against the number of dimensions, and the slider that sets that number."""

from dataclasses import replace

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from cresceptron import State, counted
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.parts import camera, column, plot
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip


class VariancePanel(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self.plot = plot("Dimensions", "Variance held, %")
        self.plot.setYRange(0, 100)
        self.curve = self.plot.plot(antialias=True)
        self.line = pyqtgraph.InfiniteLine()
        self.plot.addItem(self.line)
        self.summary = ElidedLabel()
        self.slider = with_tip(QSlider(Qt.Orientation.Horizontal), "How many eigenvectors every space uses")
        self.slider.setTracking(False)
        self.slider.setPageStep(4)
        self.automatic = with_tip(QCheckBox("Automatic"), "Let the method choose the number for each space")
        layout = column(self, 6)
        layout.addLayout(
            row(self.summary, camera(self.plot, selection.session, "variance"), stretch=self.summary)
        )
        layout.addWidget(self.plot, 1)
        layout.addLayout(row(self.slider, self.automatic, stretch=self.slider))
        self.slider.sliderMoved.connect(self._point_at)
        self.slider.valueChanged.connect(self._use)
        self.automatic.clicked.connect(
            lambda automatic: self._use(None if automatic else self.slider.value())
        )
        selection.focused.connect(self._refresh)
        theme.follow(self, self._restyle)

    def _restyle(self) -> None:
        self.curve.setPen(pyqtgraph.mkPen(theme.colors().accent, width=2))
        self.line.setPen(pyqtgraph.mkPen(theme.colors().text, style=Qt.PenStyle.DashLine))

    def _refresh(self) -> None:
        if not self.selection.model:
            return
        space = self.selection.space
        self.curve.setData(100 * np.append(0, space.explained))
        self.plot.setXRange(0, len(space.explained))
        self.plot.getAxis("bottom").setTickSpacing(*[10 if len(space.explained) > 20 else 2] * 2)
        self.slider.blockSignals(True)
        self.slider.setRange(1, len(space.explained))
        self.slider.setValue(space.dimensions)
        self.slider.blockSignals(False)
        self.automatic.setChecked(self.selection.spaces.dimensions is None)
        self._point_at(space.dimensions)

    def _point_at(self, dimensions: int) -> None:
        whose = "Universal" if self.selection.universal else self.selection.name
        share = self.selection.space.explained[dimensions - 1]
        self.line.setValue(dimensions)
        self.summary.set_text(f"{whose}: {share:.1%} in {counted(dimensions, 'dimension')}")

    def _use(self, dimensions: int | None) -> None:
        def edit(state: State) -> State:
            return replace(state, eigenspaces=state.eigenspaces.with_dimensions(dimensions))

        self.selection.session.amend("Set the dimensions", edit)
