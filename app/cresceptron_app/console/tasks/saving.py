"""New, Open and Save, and the question that guards unsaved work."""

import copy
from collections.abc import Callable, Sequence
from os.path import realpath
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from cresceptron import SUFFIX, OpenWork, Progress, Project, counted
from cresceptron_app.console import dialogs
from cresceptron_app.console.session import Session, new_project
from cresceptron_app.console.tasks.workbench import Workbench

FILTER = f"Cresceptron projects (*{SUFFIX})"
MOST_RECENT = 8


def recent_projects() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_projects()]))[:MOST_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))


class Saving(QObject):
    changed = Signal()
    """The project was saved, or a save failed."""

    def __init__(self, session: Session, bench: Workbench, parent: QWidget) -> None:
        super().__init__(session)
        self.session, self.bench, self.parent_widget = session, bench, parent
        self.failure = ""
        """Why the last save failed, until one succeeds."""
        self._saves_under_way = 0

    @property
    def name(self) -> str:
        return self.session.project.path.stem if self.session.project.path else "Untitled"

    def confirm(self, then: Callable[[], object]) -> None:
        """Go on to something that drops the project, once its unsaved work is saved or given up."""
        worker = self.session.worker
        if self._saves_under_way:
            worker.after_writes(lambda: self.confirm(then))
            return
        is_teaching = worker.writing and not worker.has("project")
        if not (self.session.unsaved or is_teaching):
            self._keep_open_work(then)
            return
        answer = dialogs.ask(self.parent_widget, f"Save the changes to “{self.name}”?", "Save", "Discard")
        if answer == "Save":
            self.save(then=then)
        elif answer == "Discard":
            worker.cancel()
            then()

    def _keep_open_work(self, then: Callable[[], object]) -> None:
        """Browsing and searching are no changes to ask about, but tomorrow starts where they ended."""
        path = self.session.project.path
        if path and self.bench.unsaved and path.is_file():
            self.session.worker.cancel()
            self._write(path, then, quiet=True)
        else:
            then()

    def load(
        self,
        title: str,
        read: Callable[[Progress], tuple[Project, OpenWork | None]],
        then: Callable[[], object],
        recovered: bool = False,
        with_photos: bool = True,
    ) -> None:
        """Replace the project with one read on the worker. If that fails, the old one stays.

        With no open work, the photos that are open stay too.
        """

        def show(found: tuple[Project, OpenWork | None]) -> None:
            (project, work), self.failure = found, ""
            if project.path:
                _remember(project.path)
            self.session.replace_project(project, recovered)
            self.bench.restore(work or OpenWork(), with_photos and work is not None)
            then()

        self.session.worker.submit(read, show, key="project", title=title, writes=True)

    def new(self) -> None:
        def blank(_: Progress) -> tuple[Project, OpenWork]:
            return new_project(), OpenWork()

        self.confirm(lambda: self.load("New project", blank, lambda: self.session.say("")))

    def open(self, path: Path, photos: Sequence[Path] = ()) -> None:
        """Open a project with its own photos. More files join those, and a folder replaces them."""

        def read(progress: Progress) -> tuple[Project, OpenWork | None]:
            project = Project.load(path, progress)
            work = project.load_work()
            return project, work if work.photos else None

        def report() -> None:
            state = self.session.state
            classes, examples = counted(len(state.classes), "class"), len(state.examples)
            self.session.say(f"Opened “{self.name}”: {classes}, {counted(examples, 'example')}.")
            if photos:
                self.bench.album.open(photos)

        own = not any(photo.is_dir() for photo in photos)
        self.confirm(lambda: self.load(f"Opening {path.name}", read, report, with_photos=own))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        path = self.session.project.path
        if ask or path is None:
            path = dialogs.save_file(self.parent_widget, "Save the project", self.name + SUFFIX, FILTER)
        if path:
            self._write(path, then)

    def _write(self, path: Path, then: Callable[[], object] | None, quiet: bool = False) -> None:
        """A `quiet` save holds nothing that would be missed, so `then` follows even if it fails."""
        work, version = self.bench.snapshot(), self.bench.version
        # The dialog has asked whether to replace another file.
        own = self.session.project.path
        replacing = own is None or realpath(own) != realpath(path)

        def write(_: Progress) -> Project:
            project = copy.copy(self.session.project)
            project.save(path, replace=replacing, work=work)
            return project

        def done(project: Project) -> None:
            self._saves_under_way -= 1
            merged = project.state is not self.session.state
            self.session.project, self.failure = project, ""
            self.bench.note_saved(version)
            _remember(path)
            self.session.say(f"Saved {path}." + " Another program's lessons were merged in." * merged)
            if merged:
                # Undoing to an older state, and saving that, would forget the other program's lessons.
                self.session.history.clear()
                self.session.state_changed.emit()
            self.changed.emit()
            if then:
                then()

        def fail(problem: str) -> None:
            self._saves_under_way -= 1
            if quiet and then:
                then()
                return
            self.failure = problem
            self.session.complain(f"Not saved: {problem}", ("Save as…", lambda: self.save(ask=True)))
            self.changed.emit()

        self._saves_under_way += 1
        self.session.worker.submit(write, done, title="Saving", failed=fail, writes=True, cancellable=False)
