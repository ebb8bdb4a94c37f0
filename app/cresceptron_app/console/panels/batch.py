"""The question before Recognize all: what to write, and where."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from cresceptron import counted
from cresceptron.formats.export import Outputs
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import dialog_buttons, row

EXPORTS = {
    "csv": ("A table, one row an object", "results.csv"),
    "coco": ("A COCO dataset file", "coco.json"),
    "labelme": ("LabelMe files", "labelme/"),
    "masks": ("Masks", "masks/"),
    "overlays": ("The photos with the results drawn on", "overlays/"),
}
"""By field of `Outputs`: what it is, and its name in the chosen folder."""


class BatchDialog(QDialog):
    def __init__(self, tasks: Tasks, parent: QWidget) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self.setWindowTitle("Recognize all")
        self.exports = {name: QCheckBox(f"{what}  ({file})") for name, (what, file) in EXPORTS.items()}
        self.folder = QLineEdit(
            str(QSettings().value("exports", "")), placeholderText="The folder to write to"
        )
        self.browse = QPushButton("Choose…", autoDefault=False)
        self.browse.clicked.connect(self._choose)
        self.overwrite = QCheckBox("Also replace files that Cresceptron did not write, or that were edited")
        buttons = dialog_buttons(self, "Recognize all")
        self.start = buttons.buttons()[0]
        photos = counted(len(tasks.album.photos), "photo")
        layout = QVBoxLayout(self)
        layout.addWidget(theme.label(f"Recognize {photos}", bold=True))
        words = (
            "You can browse and review while it runs. Exports follow your reviews, and hold the results "
            f"with a confidence of {tasks.results.threshold:.2f} or more."
        )
        layout.addWidget(theme.label(words, muted=True, wrap=True))
        layout.addSpacing(6)
        layout.addWidget(theme.label("Also write:"))
        for name, box in self.exports.items():
            box.setChecked(getattr(tasks.batch.outputs, name) is not None)
            layout.addWidget(box)
            box.toggled.connect(self._check)
        layout.addLayout(row(self.folder, self.browse, stretch=self.folder))
        layout.addWidget(self.overwrite)
        layout.addSpacing(6)
        layout.addWidget(buttons)
        self.folder.textChanged.connect(self._check)
        self._check()

    def _check(self) -> None:
        writes = any(box.isChecked() for box in self.exports.values())
        for widget in (self.folder, self.browse, self.overwrite):
            widget.setEnabled(writes)
        self.start.setEnabled(not writes or bool(self.folder.text().strip()))

    def _choose(self) -> None:
        if folder := dialogs.open_folder(self, "Write the results to"):
            self.folder.setText(str(folder))

    def accept(self) -> None:
        folder = Path(self.folder.text().strip()).expanduser().absolute()
        paths = {name: folder / EXPORTS[name][1] for name, box in self.exports.items() if box.isChecked()}
        if paths:
            QSettings().setValue("exports", str(folder))
        self.tasks.batch.start(
            Outputs(**paths, overwrite=self.overwrite.isChecked(), yolo_boxes=False),
            folder if paths else None,
        )
        super().accept()
