"""Files as they arrive, from a menu, a drop, a paste or the command line: each goes where it belongs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from cresceptron import SUFFIX, VIDEO_SUFFIXES
from cresceptron.formats.images import IMAGE_SUFFIXES
from cresceptron_app.console import dialogs
from cresceptron_app.console.shell.tabs import WorkspaceTabs
from cresceptron_app.console.tasks.saving import FILTER
from cresceptron_app.console.tasks.wiring import Tasks


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Opening:
    def __init__(self, tasks: Tasks, tabs: WorkspaceTabs) -> None:
        self.tasks, self.tabs, self.window = tasks, tabs, tabs.window()

    def start(self, paths: Sequence[Path]) -> None:
        """Offer back any work that a crash left, then open what the command line named."""
        restored = self.tasks.recovery.offer()
        self.open([path for path in paths if not (restored and path.suffix.lower() == SUFFIX)])

    def open(self, paths: Sequence[Path]) -> None:
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        lessons = [path for path in paths if path.suffix.lower() in (".json", ".xml", ".txt")]
        tables = [path for path in paths if path.suffix.lower() == ".csv"]
        photos = [path for path in paths if path not in {*projects, *lessons, *tables}]
        if projects:
            self.tasks.saving.open(projects[0], photos)
        if lessons:
            self.tasks.teaching.import_files(lessons)
        if photos and not projects:
            self._open_photos(photos)
        if tables:
            self.tabs.open_in_eigenspace(tables[0])

    def receive(self, data: QMimeData) -> None:
        """Take what was dropped or pasted."""
        paths = local_files(data)
        if paths and not self.tabs.shows_cresceptron and paths[0].suffix.lower() != SUFFIX:
            self.tabs.open_in_eigenspace(paths[0])
        elif paths:
            self.open(paths)
        elif data.hasImage():
            self.tabs.show_cresceptron()
            self.tasks.album.paste(QImage(data.imageData()))
        else:
            self.tasks.session.say(
                "There is no picture on the clipboard. Copy one, or a photo's file, first."
            )

    def paste(self) -> None:
        self.receive(QApplication.clipboard().mimeData() or QMimeData())

    def open_demo(self) -> None:
        self.tabs.show_cresceptron()
        self.tasks.demo.open()

    def choose_photos(self) -> None:
        suffixes = sorted({*IMAGE_SUFFIXES, *VIDEO_SUFFIXES})
        patterns = " ".join(f"*{suffix}" for suffix in suffixes)
        kinds = f"Photos and videos ({patterns});;All files (*)"
        self.open(dialogs.open_files(self.window, "Open photos", kinds))

    def choose_folder(self) -> None:
        if folder := dialogs.open_folder(self.window, "Open a folder of photos"):
            self._open_photos([folder])

    def choose_project(self) -> None:
        for path in dialogs.open_files(self.window, "Open a project", f"{FILTER};;All files (*)")[:1]:
            self.tasks.saving.open(path)

    def choose_lessons(self) -> None:
        if paths := dialogs.open_files(self.window, "Import lessons", "Annotations (*.json *.xml *.txt)"):
            self.tasks.teaching.import_files(paths)

    def choose_lesson_folder(self) -> None:
        if folder := dialogs.open_folder(self.window, "Import a folder of annotations"):
            self.tasks.teaching.import_files([folder])

    def _open_photos(self, paths: Sequence[Path]) -> None:
        self.tabs.show_cresceptron()
        self.tasks.album.open(paths)
