"""The one thread that does the engine's work, and the queue in front of it.

The queue lives on the GUI thread, and a job starts only after the last one's result was delivered.
So nothing here needs a lock, and every job sees the effects of those before it.
"""

import logging
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from cresceptron import CresceptronError, Progress

REPORT_EVERY = 0.05
"""Seconds between two reports of progress to the window."""

log = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Raised from a job's progress callback. Like Ctrl+C, it passes through `except Exception`."""


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object]
    key: Hashable
    title: str
    background: bool
    yields: bool
    writes: bool
    cancellable: bool
    cancelled: bool = False
    interrupted: bool = False
    """Whether it must make way for another job, and start again afterwards."""
    result: Any = None
    problem: str | None = None

    @property
    def rank(self) -> tuple[bool, bool]:
        """The lower, the more urgent."""
        return self.background, self.yields


def explain(error: Exception) -> str:
    """An error as one plain line. One that the user cannot mend is logged with its traceback too."""
    if isinstance(error, CresceptronError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory for that"
    log.error("unexpected error", exc_info=error)
    return f"something went wrong ({type(error).__name__}: {' '.join(str(error).split())})"


class Worker(QObject):
    changed = Signal()
    """A job was added, started or ended."""
    progressed = Signal(int, int, str)
    failed = Signal(str)
    stopped = Signal()
    """The user pressed Cancel."""
    _ended = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "cresceptron-worker")
        self._waiting: list[Job] = []
        self._running: Job | None = None
        self._closed = self._delivering = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._running is None and not self._waiting

    @property
    def title(self) -> str:
        """What the user is waiting for, if anything."""
        return next((job.title for job in self._live() if job.title), "")

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self._live())

    @property
    def can_cancel(self) -> bool:
        return any(job.title and job.cancellable for job in self._live())

    @property
    def delivering(self) -> bool:
        """Whether what is happening now comes from a job's result, and not from the user."""
        return self._delivering

    def has(self, key: Hashable) -> bool:
        return any(job.key == key for job in self._live())

    def submit[T](
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        title: str = "",
        failed: Callable[[str], object] | None = None,
        background: bool = False,
        yields: bool = False,
        finish: bool = False,
        writes: bool = False,
        cancellable: bool = True,
    ) -> None:
        """Run `work` on the thread, then give its result to `done` on the GUI thread.

        The job replaces older ones of its `key`; with `finish`, one that has started still delivers.
        A job with a `title` shows progress, and Cancel stops it if it is `cancellable`.
        A `background` job starts only when no other waits.
        One that `yields` is stopped by a new job that is more urgent, and starts again afterwards, so its
        work should remember what it has finished.
        One that `writes` will replace the project's state.
        """
        if self._closed:
            return
        if key is not None:
            self._drop(lambda job: job.key == key and not (finish and job is self._running))
        failed = failed or self.failed.emit
        job = Job(work, done, failed, key, title, background, yields, writes, cancellable)
        self._waiting.append(job)
        if self._running and self._running.yields and job.rank < self._running.rank:
            self._running.interrupted = True
        self._start_next()

    def after_writes(self, act: Callable[[], object]) -> None:
        """Act at once or, if a job is about to replace the project's state, in turn after it."""
        if self.writing:
            self.submit(lambda _: None, lambda _: act(), writes=True)
        else:
            act()

    def cancel(self, key: Hashable = None) -> None:
        """Stop the jobs of that key or, with none, all that the user is waiting for."""
        self._drop(lambda job: bool(job.title) and job.cancellable if key is None else job.key == key)
        if key is None:
            self.stopped.emit()
        self.changed.emit()

    def close(self) -> None:
        """Drop every job, and wait for the thread to end."""
        self._closed = True
        self._drop(lambda job: job.cancellable or job is not self._running)
        self._thread.shutdown()
        self._running = None

    def _live(self) -> list[Job]:
        return [job for job in (self._running, *self._waiting) if job and not job.cancelled]

    def _drop(self, unwanted: Callable[[Job], bool]) -> None:
        for job in self._live():
            job.cancelled = unwanted(job)
        self._waiting = [job for job in self._waiting if not job.cancelled]

    def _start_next(self) -> None:
        if self._running is None and self._waiting:
            self._running = min(self._waiting, key=lambda job: job.rank)
            self._waiting.remove(self._running)
            self._thread.submit(self._run, self._running)
        self.changed.emit()

    def _run(self, job: Job) -> None:
        reported = 0.0

        def progress(done: int, total: int, doing: str) -> None:
            nonlocal reported
            if job.cancelled or job.interrupted:
                raise Cancelled
            if job.title and time.monotonic() - reported > REPORT_EVERY:
                reported = time.monotonic()
                self.progressed.emit(done, total, doing)

        try:
            job.result = job.work(progress)
        except Cancelled:
            pass
        except Exception as error:
            job.problem = explain(error)
        self._ended.emit()

    def _deliver(self) -> None:
        if (job := self._running) is None:
            return
        if job.interrupted and not job.cancelled:
            self._waiting.append(replace(job, interrupted=False))
        wanted, job.cancelled = not (job.cancelled or job.interrupted), True
        self._delivering = True
        try:
            if wanted and job.problem is not None:
                job.failed(job.problem)
            elif wanted and job.done:
                job.done(job.result)
        finally:
            self._running, self._delivering = None, False
            self._start_next()
