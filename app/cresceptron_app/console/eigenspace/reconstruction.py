"""Sliders for pose, light and tilt, and the picture that the manifold holds there."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from cresceptron.eigenspace import Angles
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.parts import camera, column, heading
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.eigenspace.tiles import Tile, TileRow
from cresceptron_app.console.pictures import to_qimage

_STEPS = 10
"""Of a slider, to the degree."""


class ReconstructionPanel(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self.picture = TileRow(caption_lines=0)
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in Angles._fields}
        self.values = {name: theme.label() for name in Angles._fields}
        self._names = {name: theme.label(name.capitalize()) for name in Angles._fields}
        grid = QGridLayout()
        for line, (name, slider) in enumerate(self.sliders.items()):
            slider.setAccessibleName(name)
            slider.setSingleStep(_STEPS)
            slider.setPageStep(10 * _STEPS)
            slider.valueChanged.connect(self._slid)
            self.values[name].setFixedWidth(self.fontMetrics().horizontalAdvance("-180.0°") + 2)
            self.values[name].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place, widget in enumerate((self._names[name], slider, self.values[name])):
                grid.addWidget(widget, line, place)
        layout = column(self)
        layout.addLayout(heading("Reconstruction", camera(self.picture, selection.session, "reconstruction")))
        layout.addWidget(self.picture, 1)
        layout.addLayout(grid)
        selection.focused.connect(self._follow)
        selection.moved.connect(self._follow)

    def _slid(self) -> None:
        layout = self.selection.spaces[self.selection.name].layout
        angles = layout.angles(self.sliders[axis.name].value() / _STEPS for axis in layout.axes)
        self.selection.choose(self.selection.name, angles)

    def _follow(self) -> None:
        model, name, angles = self.selection.model, self.selection.name, self.selection.angles
        if not model:
            return
        axes = {axis.name: axis for axis in self.selection.spaces[name].layout.axes}
        for parameter, slider in self.sliders.items():
            for widget in (self._names[parameter], slider, self.values[parameter]):
                widget.setVisible(parameter in axes)
            if axis := axes.get(parameter):
                first, at = axis.knots[0], axis.place(getattr(angles, parameter))
                slider.blockSignals(True)
                slider.setRange(round(first * _STEPS), round((first + axis.span) * _STEPS) - axis.closed)
                slider.setValue(round(at * _STEPS))
                slider.blockSignals(False)
                self.values[parameter].setText(f"{axis.wrap(at):.1f}°")

        def show(image: QImage) -> None:
            self.picture.set_tiles([Tile(image, tip=f"{name}, as its manifold holds it")])

        worker = self.selection.session.worker
        worker.submit(lambda _: to_qimage(model.reconstruct(name, angles)), show, key=self, finish=True)
