"""The toolbar's button for brightness and contrast."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QMenu,
    QPushButton,
    QSlider,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from cresceptron_app.console import theme
from cresceptron_app.console.levels import Levels
from cresceptron_app.console.session import Session


class LevelsButton(QToolButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setIcon(theme.icon("mdi6.brightness-6"))
        self.setText("Brightness and contrast")
        self.setToolTip("Brightness and contrast\nThey change only how the photo is shown.")
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.brightness, self.contrast = (
            QSlider(Qt.Orientation.Horizontal),
            QSlider(Qt.Orientation.Horizontal),
        )
        self.automatic = QCheckBox("Stretch the levels of a dim photo")
        self.reset = QPushButton("Reset")
        page = QWidget()
        layout = QFormLayout(page)
        for name, slider in (("Brightness", self.brightness), ("Contrast", self.contrast)):
            slider.setRange(-100, 100)
            slider.valueChanged.connect(self._choose)
            layout.addRow(name, slider)
        layout.addRow(self.automatic)
        layout.addRow(self.reset)
        self.popup = QMenu(self)
        action = QWidgetAction(self.popup)
        action.setDefaultWidget(page)
        self.popup.addAction(action)
        self.setMenu(self.popup)
        self._reset()
        self.automatic.toggled.connect(self._choose)
        self.reset.clicked.connect(self._reset)

    def _choose(self) -> None:
        self.session.set_levels(
            Levels(self.brightness.value(), self.contrast.value(), self.automatic.isChecked())
        )

    def _reset(self) -> None:
        self.brightness.setValue(0)
        self.contrast.setValue(0)
        self.automatic.setChecked(True)
