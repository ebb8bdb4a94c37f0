"""New, Open and Save, and the question that guards unsaved work."""

import copy
from collections.abc import Callable
from os.path import realpath
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from cresceptron import SUFFIX, Progress, Project, counted
from cresceptron_app.console import dialogs
from cresceptron_app.console.session import Session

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

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session)
        self.session, self.parent_widget = session, parent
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
            then()
            return
        answer = dialogs.ask(self.parent_widget, f"Save the changes to “{self.name}”?", "Save", "Discard")
        if answer == "Save":
            self.save(then=then)
        elif answer == "Discard":
            worker.cancel()
            then()

    def load(
        self,
        title: str,
        read: Callable[[Progress], Project],
        then: Callable[[], object],
        recovered: bool = False,
    ) -> None:
        """Replace the project with one read on the worker. If that fails, the old one stays."""

        def show(project: Project) -> None:
            self.failure = ""
            if project.path:
                _remember(project.path)
            self.session.replace_project(project, recovered)
            then()

        self.session.worker.submit(read, show, key="project", title=title, writes=True)

    def new(self) -> None:
        self.confirm(lambda: self.load("New project", lambda _: Project(), lambda: self.session.say("")))

    def open(self, path: Path) -> None:
        def report() -> None:
            state = self.session.state
            classes, examples = counted(len(state.classes), "class"), len(state.examples)
            self.session.say(f"Opened “{self.name}”: {classes}, {counted(examples, 'example')}.")

        self.confirm(lambda: self.load(f"Opening {path.name}", lambda p: Project.load(path, p), report))

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        path = self.session.project.path
        if ask or path is None:
            path = dialogs.save_file(self.parent_widget, "Save the project", self.name + SUFFIX, FILTER)
        if path is None:
            return

        # The dialog has asked whether to replace another file.
        own = self.session.project.path
        replacing = own is None or realpath(own) != realpath(path)

        def write(_: Progress) -> Project:
            project = copy.copy(self.session.project)
            project.save(path, replace=replacing)
            return project

        def done(project: Project) -> None:
            self._saves_under_way -= 1
            merged = project.state is not self.session.state
            self.session.project, self.failure = project, ""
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
            self.failure = problem
            self.session.complain(f"Not saved: {problem}", ("Save as…", lambda: self.save(ask=True)))
            self.changed.emit()

        self._saves_under_way += 1
        self.session.worker.submit(write, done, title="Saving", failed=fail, writes=True, cancellable=False)
