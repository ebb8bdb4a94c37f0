"""The project's settings: its preset and its vigilance."""

from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QWidget

from cresceptron import PRESETS, VIGILANCE_RANGE, Settings
from cresceptron_app.console import theme
from cresceptron_app.console.panels.pretrained import PretrainedOffer
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import dialog_buttons

PRESET = "“default” is tuned for real photos; “paper” follows the 1993 text, and is slower and less sure."
VIGILANCE = "The higher it is, the closer a match must be, and the fewer planes objects share."


class SettingsDialog(QDialog):
    def __init__(self, tasks: Tasks, parent: QWidget) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self.setWindowTitle("Project settings")
        settings, (low, high) = tasks.session.state.settings, VIGILANCE_RANGE
        self.preset = QComboBox()
        self.preset.addItems(list(PRESETS))
        self.preset.setCurrentText(settings.preset)
        self.vigilance = QDoubleSpinBox(minimum=low, maximum=high, singleStep=0.01, decimals=2)
        self.vigilance.setValue(settings.vigilance)
        self._shown = settings.preset, self.vigilance.value()
        self.preset.currentTextChanged.connect(lambda name: self.vigilance.setValue(Settings(name).vigilance))
        self.accepted.connect(self._apply)
        form = QFormLayout(self)
        form.addRow("&Preset", self.preset)
        form.addRow("", theme.label(PRESET, muted=True, wrap=True))
        form.addRow("", PretrainedOffer(tasks.outlining))
        form.addRow("&Vigilance", self.vigilance)
        form.addRow("", theme.label(VIGILANCE, muted=True, wrap=True))
        form.addRow(
            theme.label("A change regrows the network from its examples, and can be undone.", wrap=True)
        )
        form.addRow(dialog_buttons(self, "OK"))
        self.resize(480, form.heightForWidth(480))

    def _apply(self) -> None:
        chosen = self.preset.currentText(), self.vigilance.value()
        if chosen != self._shown:
            self.tasks.teaching.configure(*chosen)
