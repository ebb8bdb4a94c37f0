"""The page that shows what a table or folder was understood to hold, before it is built."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QListView,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from cresceptron import Progress, Project, counted, listed
from cresceptron.eigenspace import (
    TABLE_SUFFIXES,
    Turntable,
    View,
    describe,
    doubts,
    read_set,
    read_turntables,
)
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.eigenspace.parts import TABLES, button, column
from cresceptron_app.console.eigenspace.tiles import portrait
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip

_ICON = 96
_MOST_SHOWN = 500
_MOST_LINES = 3


class Importer(QWidget):
    changed = Signal()
    """A source was opened or closed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.source: Path | None = None
        self.turntables: list[Turntable] = []
        self.title, self.summary = ElidedLabel(), theme.label(wrap=True)
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        self.summary.setMinimumWidth(100)
        self.names, self.views = QListWidget(), QListWidget()
        self.names.setFixedWidth(220)
        self.views.setViewMode(QListView.ViewMode.IconMode)
        self.views.setResizeMode(QListView.ResizeMode.Adjust)
        self.views.setMovement(QListView.Movement.Static)
        self.views.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.views.setIconSize(QSize(_ICON, _ICON))
        self.views.setGridSize(QSize(_ICON + 16, _ICON + 2 * self.fontMetrics().height()))
        self.cropped = with_tip(
            QCheckBox("Already cropped"), "Take the pictures as they are: they have no backdrop"
        )
        self.step = with_tip(
            QDoubleSpinBox(maximum=179, suffix="°"), "The turn between a folder's numbered views"
        )
        self.step.setSpecialValueText("Automatic")
        self.step.setKeyboardTracking(False)
        self._step_name = theme.label("Step between views")
        self.build = button("Build", "mdi6.check", "Add these objects to the project", self._build)
        self.cancel = button("Cancel", "mdi6.close", "Add nothing", self._close)
        layout, space = column(self, 8), QWidget()
        layout.setSpacing(8)
        layout.addWidget(self.title)
        layout.addWidget(self.summary)
        layout.addLayout(row(self.names, self.views, stretch=self.views), 1)
        controls = self.cropped, self._step_name, self.step, space, self.build, self.cancel
        layout.addLayout(row(*controls, stretch=space))
        self.names.currentRowChanged.connect(self._show_views)
        self.cropped.clicked.connect(self._read)
        self.step.valueChanged.connect(self._read)
        session.worker.stopped.connect(self._stopped)

    def buttons(self, table: str, folder: str) -> tuple[QPushButton, QPushButton]:
        """A pair of buttons that ask for a source."""

        def open_table() -> None:
            for path in dialogs.open_files(self, "Add objects from a table", TABLES)[:1]:
                self.open(path)

        def open_folder() -> None:
            if path := dialogs.open_folder(self, "Add objects from a folder"):
                self.open(path)

        return (
            button(
                table, "mdi6.table-plus", "Add objects from a table of file, object, pose, light", open_table
            ),
            button(
                folder, "mdi6.folder-plus-outline", "Add objects from a folder of their views", open_folder
            ),
        )

    def open(self, source: Path) -> None:
        self.source = source
        self.title.set_text(f"Add objects from {source}")
        self.step.blockSignals(True)
        self.step.setValue(0)
        self.step.blockSignals(False)
        self.cropped.setChecked(False)
        for widget in (self._step_name, self.step):
            widget.setVisible(source.suffix.lower() not in TABLE_SUFFIXES)
        self.changed.emit()
        self._read()

    def _read(self) -> None:
        source, cropped, step = self.source, self.cropped.isChecked(), self.step.value() or None
        if source is None:
            return

        def work(progress: Progress) -> tuple[list[Turntable], list[str]]:
            found = read_set(source, step)
            turntables = read_turntables(found.shots, cropped, progress)
            notes = [f"Note: {note}" for note in found.notes + doubts(turntables)]
            return turntables, [
                listed(lines, "\n", _MOST_LINES) for lines in (describe(turntables), notes) if lines
            ]

        self._show([], ["Reading…"])
        self.session.worker.submit(
            work,
            lambda result: self._show(*result),
            key=self,
            title="Reading the views",
            failed=lambda problem: self._show([], [problem], error=True),
        )

    def _show(self, turntables: list[Turntable], lines: list[str], error: bool = False) -> None:
        self.turntables = turntables
        if known := [new.name for new in turntables if new.name in self.session.state.eigenspaces.names]:
            lines = [*lines, f"Building replaces the project's views of {listed(known)}"]
        self.summary.setText("\n".join(lines))
        ink = QPalette()
        if error:
            ink.setColor(QPalette.ColorRole.WindowText, theme.colors().bad)
        self.summary.setPalette(ink)
        self.build.setEnabled(bool(turntables))
        self.names.clear()
        self.names.addItems([turntable.name for turntable in turntables])
        self.names.setCurrentRow(0)

    def _show_views(self, number: int) -> None:
        self.views.clear()
        self.session.worker.cancel(self.views)
        if not 0 <= number < len(self.turntables):
            return
        turntable = self.turntables[number]

        def work(progress: Progress) -> list[tuple[View, QImage]]:
            order, shown = sorted(turntable.views, key=lambda view: view.angles[::-1]), []
            for view in order[:: 1 + (len(order) - 1) // _MOST_SHOWN]:
                progress(0, 1, "")
                shown.append((view, portrait(view.picture, turntable.cropped)))
            return shown

        def show(shown: list[tuple[View, QImage]]) -> None:
            for view, image in shown:
                item = QListWidgetItem(QPixmap.fromImage(image), view.angles.brief, self.views)
                item.setToolTip(theme.tip(f"{view.source}\n{view.angles}"))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)

        self.session.worker.submit(work, show, key=self.views)

    def _build(self) -> None:
        turntables = self.turntables
        count = counted(len(turntables), "object")

        def add(project: Project, progress: Progress) -> None:
            project.add_turntables(turntables)
            project.state.eigenspaces.model(progress=progress)

        def done(_: None) -> None:
            self._close()
            self.session.say(
                f"Built {count}. Recognize now finds such objects in photos too, with their pose."
            )

        self.build.setEnabled(False)
        self.session.change(f"Build {count}", add, done)

    def _stopped(self) -> None:
        self.build.setEnabled(bool(self.turntables))
        if self.source and not self.turntables:
            self._close()

    def _close(self) -> None:
        self.session.worker.cancel(self)
        self.source = None
        self._show([], [])
        self.changed.emit()
