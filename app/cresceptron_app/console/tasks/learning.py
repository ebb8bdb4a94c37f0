"""Learning from each photo that is marked done, and bringing the other photos' results up to date."""

import copy
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from cresceptron import CresceptronError, Identity, Progress, Retina, State
from cresceptron.formats.photos import Photo
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.batch import Batch
from cresceptron_app.console.tasks.results import Result

TAUGHT = "network", "examples", "classes", "eigenspaces", "studies"
"""The parts of a state that learning a photo reads and writes."""


class Learning(QObject):
    """What is learned follows from which photos are done, so it is no step of its own to undo."""

    def __init__(self, session: Session, batch: Batch) -> None:
        super().__init__(session)
        self.session, self.batch, self.recognizing = session, batch, batch.recognizing
        self.album, self.results = self.recognizing.album, self.recognizing.results
        self._seen, self._is_behind = session.state, False
        self._passed_over: set[str] = set()
        """The photos that could not be read since the album was listed."""
        session.state_changed.connect(self._follow_state)
        session.project_replaced.connect(self._start_afresh)
        session.worker.stopped.connect(self._stop)
        self.album.listed.connect(self._passed_over.clear)
        # By way of the event loop, so that Shift+D opens the next photo first.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._learn)
        session.photo_changed.connect(self._learn)

    def _start_afresh(self) -> None:
        self._seen, self._is_behind = self.session.state, False
        self.session.worker.cancel("learn")
        self._stop()

    def _stop(self) -> None:
        self._is_behind = False
        self.session.worker.cancel("follow")

    def _follow_state(self) -> None:
        state, seen, self._seen = self.session.state, self._seen, self.session.state
        if state.sheets is not seen.sheets or state.studies is not seen.studies:
            self._soon.start()
        if state.studies is not seen.studies:
            self._is_behind = True

    def _learn(self) -> None:
        """One photo at a time. Verdicts go on meanwhile, so the outcome is laid into the latest state."""
        session = self.session
        if session.worker.has("learn") or not session.state.labels:
            return
        identity, photo = next(self._waiting(), (None, None))
        if identity is None:
            self._follow()
            return
        opened = session.photo

        def work(progress: Progress) -> tuple[State, State]:
            project = copy.copy(session.project)
            before = project.state
            project.learn_done(identity, _read(photo, identity, opened) if photo else None, progress)
            return before, project.state

        def adopt(states: tuple[State, State]) -> None:
            before, after = states
            if all(getattr(before, part) is getattr(session.state, part) for part in TAUGHT):
                session.set_state(replace(session.state, **{part: getattr(after, part) for part in TAUGHT}))
            self._learn()

        def fail(problem: str) -> None:
            self._passed_over.add(photo.key if photo else "")
            session.complain(f"A done photo was not learned: {problem}")

        title = f"Learning from {photo.name}" if photo else "Unlearning a photo"
        session.worker.submit(work, adopt, key="learn", title=title, failed=fail)

    def _waiting(self) -> Iterator[tuple[Identity, Photo | None]]:
        """The photos to unlearn, and those to learn, each with its place in the strip."""
        unlearned, sheets = self.session.project.unlearned, self.session.state.sheets
        readable = (photo for photo in self.album.photos if unlearned and photo.key not in self._passed_over)
        photos = {self.results.sheet_of(photo.key).photo.key: photo for photo in readable}
        for identity in unlearned:
            if not sheets.of(identity).done:
                yield identity, None
            elif identity.key in photos:
                yield identity, photos[identity.key]

    def _follow(self) -> None:
        """Search the next photo whose results are older than the lesson. A video waits to be tracked."""
        results, photos, here = self.results, self.album.photos, self.album.index
        if not self._is_behind or self.batch.run or self.session.worker.has("follow"):
            return
        if (photo := next(filter(self._is_stale, photos[here + 1 :] + photos[:here]), None)) is None:
            self._is_behind = False
            return

        def work(progress: Progress) -> tuple[Identity, Result] | None:
            with suppress(CresceptronError):  # Opening the photo will say what is wrong.
                image = photo.read()
                result = self.recognizing.compute(Retina(image), results.of(photo.key), [], progress)
                return photo.identify(image), result
            return None

        def done(found: tuple[Identity, Result] | None) -> None:
            if found:
                results.keep(*found)
            else:
                self._passed_over.add(photo.key)
            self._follow()

        self.session.worker.submit(work, done, key="follow", background=True, yields=True)

    def _is_stale(self, photo: Photo) -> bool:
        result = self.results.of(photo.key)
        is_old = result.whole and result.edition != self.results.edition and not result.tracked
        return is_old and photo.key not in self._passed_over and not self.results.sheet_of(photo.key).done


def _read(photo: Photo, identity: Identity, opened: OpenPhoto | None) -> Retina:
    if opened and opened.source == photo:
        return opened.retina
    found = photo.identify(image := photo.read())
    if found.key != identity.key and found.pixels != identity.pixels:
        raise CresceptronError(f"{photo.name} has changed since it was marked done")
    return Retina(image)
