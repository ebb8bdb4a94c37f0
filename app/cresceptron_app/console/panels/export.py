"""The question before an export: which photos, in which formats, and where."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QPushButton, QRadioButton, QVBoxLayout, QWidget

from cresceptron import counted
from cresceptron.formats.export import Outputs
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import dialog_buttons, row
from cresceptron_resources import DEMO

EXPORTS = {
    "counts": ("The counts, one row a photo", "counts.csv"),
    "csv": ("The measures, one row an object", "results.csv"),
    "coco": ("A COCO dataset file", "coco.json"),
    "yolo": ("A YOLO dataset", "yolo/"),
    "labelme": ("LabelMe files", "labelme/"),
    "masks": ("Masks", "masks/"),
    "overlays": ("The photos with the results drawn on", "overlays/"),
    "sheet": ("A contact sheet of the objects, with their confidences", "sheet.png"),
    "mot": ("The tracks, as MOTChallenge text", "tracks.txt"),
    "video": ("The video with the results drawn on", "overlays.mp4"),
}
"""By field of `Outputs`: what it is, and its name in the chosen folder."""


class ExportDialog(QDialog):
    def __init__(self, tasks: Tasks, parent: QWidget) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self.setWindowTitle("Export")
        photos = tasks.album.photos
        self._done = [photo for photo in photos if tasks.results.sheet_of(photo.key).done]
        self.everything = QRadioButton(f"All {counted(len(photos), 'photo')}")
        self.everything.setChecked(True)
        self.reviewed = QRadioButton(f"Only the {counted(len(self._done), 'photo')} marked done")
        self.reviewed.setEnabled(bool(self._done))
        self.exports = {name: QCheckBox(f"{what}  ({file})") for name, (what, file) in EXPORTS.items()}
        if not photos[0].in_video or any(photo.path != photos[0].path for photo in photos):
            del self.exports["mot"], self.exports["video"]
        self.boxes = QCheckBox("with boxes, not outlines")
        self.folder = QLineEdit(str(self._usual_folder()), placeholderText="The folder to write to")
        self.folder.setMinimumWidth(360)
        self.browse = QPushButton("Choose…", autoDefault=False)
        self.browse.clicked.connect(self._choose)
        self.overwrite = QCheckBox("Also replace files that Cresceptron did not write, or that were edited")
        buttons = dialog_buttons(self, "Export")
        self.start = buttons.buttons()[0]
        words = (
            "Exports follow your reviews and the region. A photo that is not done gives its results above a "
            f"confidence of {tasks.results.threshold:.2f}, and is searched first if that is needed."
        )
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.everything, self.reviewed, stretch=self.reviewed))
        layout.addWidget(theme.label(words, muted=True, wrap=True))
        layout.addSpacing(6)
        usual = str(QSettings().value("export", "counts csv")).split()
        for name, box in {**self.exports, "boxes": self.boxes}.items():
            box.setChecked(name in usual)
            box.toggled.connect(self._check)
        for name, box in self.exports.items():
            layout.addLayout(row(box, self.boxes, stretch=self.boxes) if name == "yolo" else row(box))
        layout.addSpacing(6)
        layout.addLayout(row(self.folder, self.browse, stretch=self.folder))
        layout.addWidget(self.overwrite)
        layout.addSpacing(6)
        layout.addWidget(buttons)
        self.folder.textChanged.connect(self._check)
        self._check()

    def _usual_folder(self) -> Path:
        """The last one for these photos, or else one beside them, so that two jobs never share a folder."""
        photo = self.tasks.album.photos[0]
        place = photo.path.parents[min(photo.name.count("/"), len(photo.path.parents) - 1)]
        if self.tasks.album.is_pasted(photo) or place.is_relative_to(DEMO):
            place = Path.home() / "Cresceptron"
        return self.tasks.batch.folder or place.parent / f"{place.name} results"

    def _check(self) -> None:
        writes = any(box.isChecked() for box in self.exports.values())
        self.boxes.setEnabled(self.exports["yolo"].isChecked())
        self.start.setEnabled(writes and bool(self.folder.text().strip()))

    def _choose(self) -> None:
        if folder := dialogs.open_folder(self, "Write the results to"):
            self.folder.setText(str(folder))

    def accept(self) -> None:
        folder = Path(self.folder.text().strip()).expanduser().absolute()
        paths = {name: folder / EXPORTS[name][1] for name, box in self.exports.items() if box.isChecked()}
        QSettings().setValue("export", " ".join([*paths, *["boxes"] * self.boxes.isChecked()]))
        outputs = Outputs(
            **paths,
            line=self.tasks.tracks.line,
            overwrite=self.overwrite.isChecked(),
            yolo_boxes=self.boxes.isChecked(),
        )
        photos = self._done if self.reviewed.isChecked() else self.tasks.album.photos
        self.tasks.batch.export(photos, outputs, folder)
        super().accept()
