"""Autosave, and the offer of unsaved work after a crash.

Each running console has a folder of its own, and holds a lock on it. The system frees the lock however
the console ends, so a folder that can be locked was left behind.
"""

import json
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout
from PySide6.QtCore import QObject, QTimer

from cresceptron import SUFFIX, OpenWork, Progress, Project, replacing
from cresceptron_app.console import dialogs
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.saving import Saving

WORK, ORIGIN, LOCK = f"work{SUFFIX}", "origin.json", "lock"

REVIEW_DELAY = 1500
"""Milliseconds for which verdicts are gathered into one autosave. A lesson is saved at once."""


def autosaves() -> Path:
    return platformdirs.user_state_path("Cresceptron", appauthor=False) / "autosaves"


def _stamp(path: Path | None) -> list[int] | None:
    """Changes whenever the file is written."""
    with suppress(OSError):
        return [path.stat().st_mtime_ns, path.stat().st_size] if path else None
    return None


class Recovery(QObject):
    def __init__(self, session: Session, saving: Saving) -> None:
        super().__init__(session)
        self.session, self.saving = session, saving
        self._folder = autosaves() / uuid.uuid4().hex
        self._lock = FileLock(self._folder / LOCK, thread_local=False)
        self._stamp: list[int] | None = None
        self._seen = session.state
        self._timer = QTimer(self, singleShot=True, interval=REVIEW_DELAY)
        self._timer.timeout.connect(self._autosave)
        session.project_replaced.connect(self._note_file)
        session.state_changed.connect(self._follow_state)
        saving.changed.connect(self._follow_save)

    def offer(self) -> bool:
        """Offer back what a crashed console left, newest first. True if the user takes it."""
        for work in sorted(autosaves().glob(f"*/{WORK}"), key=lambda path: _stamp(path) or [], reverse=True):
            lock = FileLock(work.with_name(LOCK), thread_local=False)
            try:
                lock.acquire(blocking=False)
                origin = json.loads(work.with_name(ORIGIN).read_bytes())
            except Timeout, OSError, ValueError:
                continue
            name = f"“{Path(origin['path']).stem}”" if origin["path"] else "an untitled project"
            when = time.strftime("%d %B at %H:%M", time.localtime(work.stat().st_mtime))
            question = f"Cresceptron stopped with unsaved work in {name}, from {when}. Restore it?"
            question += "\n\nCancel keeps it until the next start."
            answer = dialogs.ask(self.saving.parent_widget, question, "Restore", "Discard")
            if answer == "Restore":
                self._restore(work, lock, Path(origin["path"]) if origin["path"] else None, origin["stamp"])
                return True
            if answer == "Discard":
                _remove(work.parent, lock)
            lock.release()
        return False

    def close(self) -> None:
        """The user has saved the work or given it up."""
        self._timer.stop()
        _remove(self._folder, self._lock)

    def _restore(self, work: Path, lock: FileLock, path: Path | None, stamp: list[int] | None) -> None:
        # Saving over a file that has changed since would drop what another program added to it.
        untitled = path is None or _stamp(path) != stamp

        def read(progress: Progress) -> tuple[Project, OpenWork]:
            project = Project() if untitled or not path else Project.load(path, progress)
            autosaved = Project.load(work, progress)
            project.state = autosaved.state
            return project, autosaved.load_work()

        def take_over() -> None:
            self.session.worker.cancel("autosave")
            old, self._folder, self._lock = (self._folder, self._lock), work.parent, lock
            self.session.worker.submit(lambda _: _remove(*old))
            moved = f" {path} has changed since, so the work is in an untitled project." * bool(
                path and untitled
            )
            self.session.say(f"Restored the unsaved work.{moved}", ("Save", self.saving.save))

        self.saving.load("Restoring unsaved work", read, take_over, recovered=True)

    def _note_file(self) -> None:
        self._stamp = _stamp(self.session.project.path)

    def _follow_save(self) -> None:
        if not self.saving.failure:
            self._note_file()
            self._autosave()

    def _follow_state(self) -> None:
        state, seen, self._seen = self.session.state, self._seen, self.session.state
        if state.sheets is seen.sheets or state.examples is not seen.examples:
            self._autosave()
        elif not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        self._timer.stop()
        state, path, folder, lock = self.session.state, self.session.project.path, self._folder, self._lock
        work = self.saving.bench.snapshot(with_results=False)
        origin = json.dumps({"path": str(path.absolute()) if path else "", "stamp": self._stamp})

        def write(_: Progress) -> None:
            folder.mkdir(parents=True, exist_ok=True)
            if not lock.is_locked:
                lock.acquire()
            with replacing(folder / ORIGIN) as file:
                file.write(origin.encode())
            snapshot = Project()
            snapshot.state = state
            snapshot.save(folder / WORK, replace=True, work=work)

        self.session.worker.submit(
            write if self.session.unsaved else lambda _: _remove(folder, lock),
            key="autosave",
            failed=lambda problem: self.session.complain(f"Autosave failed, so save soon: {problem}"),
        )


def _remove(folder: Path, lock: FileLock) -> None:
    with suppress(OSError):
        (folder / WORK).unlink()
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)
