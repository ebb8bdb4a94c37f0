"""The page that shows what a table, a folder or a video was understood to hold, before it is built."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage, QPalette
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QMenu, QPushButton, QSpinBox, QWidget

from cresceptron import VIDEO_SUFFIXES, Outline, Progress, Project, counted, listed
from cresceptron.eigenspace import TABLE_SUFFIXES, Angles, Edits, describe, read_shot
from cresceptron.formats.images import shrunk
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.eigenspace.gallery import Gallery
from cresceptron_app.console.eigenspace.parts import PICTURES, button, column, patterns
from cresceptron_app.console.eigenspace.preview import Choices, Preview, Previewer
from cresceptron_app.console.eigenspace.tiles import Tile, TileRow
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip

_MOST_LINES = 3
_END = 160


class Importer(QWidget):
    changed = Signal()
    """A source was opened or closed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.gallery = session, Gallery(session)
        self.choices: Choices | None = None
        self.preview: Preview | None = None
        self._previewer = Previewer()
        self.title, self.summary, self.ends = ElidedLabel(), theme.label(wrap=True), TileRow()
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        self.summary.setMinimumWidth(100)
        self.ends.setFixedSize(2 * _END, 110)
        self.step = _number("Step ", "°", 179, "The turn from one view to the next")
        self.turn = _number("Turn ", " s", 86_400, "How long one turn takes in the video")
        self.every = with_tip(QSpinBox(minimum=1, maximum=999, prefix="Take 1 in "), "Take every Nth view")
        self.every.setSpecialValueText("Take all views")
        self.every.setKeyboardTracking(False)
        self.axis = with_tip(QComboBox(), "What changes from one view to the next")
        for name in Angles._fields:
            self.axis.addItem(f"Poses are {name}s" if name != "pose" else "Angles as given", name)
        self.backdrop = with_tip(QPushButton(), "How the object is told from what is behind it")
        menu = QMenu(self.backdrop)
        menu.addAction("It is plain", lambda: self._choose(backdrop=None))
        menu.addAction("Open a picture of it empty…", self._open_backdrop)
        menu.addAction("Draw a box or an outline once…", self._draw_backdrop)
        self.backdrop.setMenu(menu)
        self.cropped = with_tip(
            QCheckBox("Already cropped"), "Take the pictures as they are: they have no backdrop"
        )
        self.reset = button("Start again", "mdi6.restore", "Take back every correction", self._start_again)
        self.build = button("Build", "mdi6.check", "Add these objects to the project", self._build)
        self.cancel = button("Cancel", "mdi6.close", "Add nothing", self._close)
        layout, space = column(self, 8), QWidget()
        layout.setSpacing(8)
        layout.addWidget(self.title)
        layout.addLayout(row(self.summary, self.ends, stretch=self.summary))
        layout.addWidget(self.gallery, 1)
        choices = self.backdrop, self.cropped, self.step, self.turn, self.every, self.axis
        layout.addLayout(row(*choices, space, self.reset, self.build, self.cancel, stretch=space))
        self.cropped.clicked.connect(lambda cropped: self._choose(cropped=cropped, backdrop=None))
        self.step.valueChanged.connect(lambda step: self._choose(step=step or None))
        self.turn.valueChanged.connect(lambda turn: self._choose(turn=turn or None))
        self.every.valueChanged.connect(lambda every: self._edit(every=every))
        self.axis.activated.connect(lambda: self._edit(axis=self.axis.currentData(), angles=self._dropped()))
        self.gallery.edited.connect(lambda edits: self._choose(edits=edits))
        session.worker.stopped.connect(self._stopped)

    def buttons(self, file: str, folder: str) -> tuple[QPushButton, QPushButton]:
        """A pair of buttons that ask for a source."""

        def open_file() -> None:
            kinds = f"Videos and tables ({patterns(VIDEO_SUFFIXES | TABLE_SUFFIXES)})"
            for path in dialogs.open_files(self, "Add objects from a video or a table", kinds)[:1]:
                self.open(path)

        def open_folder() -> None:
            if path := dialogs.open_folder(self, "Add objects from a folder"):
                self.open(path)

        return (
            button(file, "mdi6.file-plus-outline", "Add objects from a video or a table of views", open_file),
            button(
                folder, "mdi6.folder-plus-outline", "Add objects from a folder of their views", open_folder
            ),
        )

    def open(self, source: Path) -> None:
        self.choices, self._previewer = Choices(source), Previewer()
        self.title.set_text(f"Add objects from {source}")
        self.step.setVisible(source.suffix.lower() not in TABLE_SUFFIXES)
        self.turn.setVisible(source.suffix.lower() in VIDEO_SUFFIXES)
        self.changed.emit()
        self._show(None, "Reading…")
        self._choose()

    def _start_again(self) -> None:
        if self.choices:
            self.open(self.choices.source)

    def _dropped(self) -> dict[str, None]:
        """Angles that were corrected for one axis would be wrong for another."""
        return {file: None for file, angles in self.gallery.edits.angles.items() if angles is None}

    def _edit(self, **changes: Any) -> None:
        self._choose(edits=replace(self.gallery.edits, **changes))

    def _choose(self, **changes: Any) -> None:
        if self.choices is None:
            return
        choices = self.choices = replace(self.choices, **changes)
        self.gallery.edits, previewer = choices.edits, self._previewer
        self._show_choices(choices)

        def work(progress: Progress) -> tuple[Preview, list[QImage]]:
            preview = previewer(choices, progress)
            ends = preview.found.spin.ends if preview.found.spin else ()
            return preview, [to_qimage(shrunk(read_shot(end), _END)) for end in ends]

        self.build.setEnabled(False)
        self.session.worker.submit(
            work,
            lambda result: self._show(result[0], result[0].problem, result[1]),
            key=self,
            title="Reading the views",
            failed=lambda problem: self._show(None, problem),
        )

    def _show_choices(self, choices: Choices) -> None:
        for box, value in (
            (self.step, choices.step),
            (self.turn, choices.turn),
            (self.every, choices.edits.every),
        ):
            box.blockSignals(True)
            box.setValue(value or 0)  # type: ignore[arg-type]
            box.blockSignals(False)
        self.axis.setCurrentIndex(self.axis.findData(choices.edits.axis))
        self.cropped.setChecked(choices.cropped)
        drawn = isinstance(choices.backdrop, Outline)
        self.backdrop.setText(
            f"Backdrop: {'outlined' if drawn else 'pictured' if choices.backdrop else 'plain'}"
        )
        self.backdrop.setEnabled(not choices.cropped)

    def _show(self, preview: Preview | None, text: str = "", ends: list[QImage] | None = None) -> None:
        """`text` is a problem, unless the source is still being read."""
        self.preview, turntables = preview, preview.turntables if preview else []
        notes = [f"Note: {note}" for note in preview.notes] if preview else []
        lines = [text, *(listed(part, "\n", _MOST_LINES) for part in (describe(turntables), notes) if part)]
        if known := [new.name for new in turntables if new.name in self.session.state.eigenspaces.names]:
            lines.append(f"Building replaces the project's views of {listed(known)}")
        self.summary.setText("\n".join(filter(None, lines)))
        ink = QPalette()
        if text not in ("", "Reading…"):
            ink.setColor(QPalette.ColorRole.WindowText, theme.colors().bad)
        self.summary.setPalette(ink)
        self.ends.setVisible(bool(ends))
        self.ends.set_tiles([Tile(*each) for each in zip(ends or (), ("First frame", "One turn later"))])
        self.build.setEnabled(bool(turntables))
        self.gallery.show_preview(preview, self.choices.edits if self.choices else Edits())

    def _open_backdrop(self) -> None:
        for path in dialogs.open_files(self, "Open a picture of the backdrop alone", PICTURES)[:1]:
            self._choose(backdrop=path)

    def _draw_backdrop(self) -> None:
        if self.preview:
            first = self.preview.found.shots[0]
            self.gallery.ask_outline(first, "Mark the object", lambda outline: self._choose(backdrop=outline))

    def _build(self) -> None:
        assert self.preview
        turntables = self.preview.turntables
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
        """Go back to the choices that the preview shows."""
        if self.choices and not self.preview:
            self._close()
        elif self.preview and not self.build.isEnabled() and self.preview.turntables:
            self._choose(**vars(self.preview.choices))

    def _close(self) -> None:
        self.session.worker.cancel(self)
        self.choices, self._previewer = None, Previewer()
        self._show(None)
        self.changed.emit()


def _number(name: str, unit: str, most: float, tip: str) -> QDoubleSpinBox:
    box = with_tip(QDoubleSpinBox(maximum=most, prefix=name, suffix=unit), tip)
    box.setKeyboardTracking(False)
    box.setSpecialValueText(f"{name}automatic")
    return box
