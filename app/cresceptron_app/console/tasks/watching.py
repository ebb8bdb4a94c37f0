"""A live camera: each newest frame is tracked and shown, until the user freezes one to teach from."""

import copy
import os
from collections import deque
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication

from cresceptron import Detection, Finding, Image, Progress
from cresceptron.formats.camera import Camera
from cresceptron.tracking import Census, Tracker
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.results import WHOLE_PHOTO, Result
from cresceptron_app.console.tasks.tracks import TRAIL, Tracks

DEVICE = "CRESCEPTRON_CAMERA"
"""The environment variable that names a camera by its path, or a video to stand in for one."""

PATIENCE = 0.05
"""The seconds for which the worker waits for a frame, before it lets other jobs have a turn."""


class Watching(QObject):
    changed = Signal()

    def __init__(self, session: Session, recognizing: Recognizing, tracks: Tracks) -> None:
        super().__init__(session)
        self.session, self.recognizing, self.tracks = session, recognizing, tracks
        self.results, self.drawing = recognizing.results, tracks.drawing
        self.camera: Camera | None = None
        self.live = False
        """False while a frame is frozen, or no camera is open."""
        self._shown = 0
        self._tracker: Tracker[None] | None = None
        self._inputs: object = None
        self._recent: deque[list[Finding]] = deque(maxlen=TRAIL)
        self._census = Census()
        recognizing.album.moved.connect(self.close)
        self.drawing.changed.connect(self._follow_drawing)

    @property
    def number(self) -> int:
        """The camera that was last chosen."""
        saved = str(QSettings().value("camera", 0))
        return int(saved) if saved.isdecimal() else 0

    def toggle(self) -> None:
        if self.camera:
            self.close()
        else:
            self.open(Path(os.environ[DEVICE]) if os.environ.get(DEVICE) else self.number)

    def switch(self, number: int) -> None:
        QSettings().setValue("camera", number)
        self.open(number)

    def open(self, device: int | Path) -> None:
        self.close()
        self.camera = Camera(device)
        self.session.worker.cancel("photo")
        self.session.say("Nothing is recorded. Space freezes a frame to teach from, and goes on again.")
        self._go_on()

    def close(self, wait: bool = False) -> None:
        """The last frame stays in view."""
        if self.camera:
            self.camera.close(wait)
            self.camera = None
            self.freeze()

    def toggle_freeze(self) -> None:
        if self.live:
            self.freeze()
        elif self.camera:
            self._go_on()

    def freeze(self) -> None:
        self.live = False
        self.session.worker.cancel("camera")
        self.changed.emit()

    def _go_on(self) -> None:
        self.drawing.cancel()
        self.drawing.put_down()
        self.live, self._inputs = True, None
        self.changed.emit()
        self._next()

    def _next(self) -> None:
        camera, results = self.camera, self.results
        if not (camera and self.live):
            return
        if self.recognizing.possible and self.session.project.ready_state is None:
            prepare = copy.copy(self.session.project).prepare
            self.session.worker.submit(
                prepare, lambda _: self._next(), key="camera", background=True, yields=True
            )
            return
        if (inputs := (results.edition, results.threshold, self.tracks.line)) != self._inputs:
            self._inputs, self._tracker = inputs, self._new_tracker()
            self._census = Census(self.tracks.line)
            self._recent.clear()
        tracker, edition, name = self._tracker, results.edition, f"Camera, frame {self._shown + 1:,}"

        def work(_: Progress) -> tuple[OpenPhoto, Result] | None:
            if (frame := camera.take(PATIENCE)) is None:
                return None
            photo = OpenPhoto.of(frame.image, name)
            if tracker is None:
                return photo, Result()
            [(_none, found)] = tracker.add(None, frame.image, frame.seconds)
            return photo, Result((WHOLE_PHOTO,), tuple(found), tuple(found), edition, tracked=True)

        self.session.worker.submit(work, self._show, key="camera", failed=self._fail, background=True)

    def _new_tracker(self) -> Tracker[None] | None:
        project, options = copy.copy(self.session.project), self.recognizing.options

        def search(_: None, image: Image) -> list[Detection]:
            return project.recognize(image, options)

        return Tracker(search, self.results.threshold, live=True) if self.recognizing.possible else None

    def _show(self, frame: tuple[OpenPhoto, Result] | None) -> None:
        if self.session.worker.has("propose"):
            self.freeze()
        elif frame and not QApplication.mouseButtons():  # A new frame would cut a click short.
            (photo, result), last = frame, self.session.photo
            self._shown += 1
            self.results.keep(photo.identity, result)
            self.session.show_photo(photo, photo.first_window)
            if last and not last.source:
                self.results.forget(last.key)
            self._recent.append(self.results.findings)
            self._census.add(self.results.findings)
            self.tracks.show_trails(self._recent)
            self.tracks.show_census(self._census)
        self._next()

    def _fail(self, problem: str) -> None:
        failed = self.camera.device if self.camera else None
        self.close()
        other = isinstance(failed, int) and (failed + 1) % 4
        offers = [] if other is False else [(f"Try camera {other}", lambda: self.switch(other))]
        self.session.complain(problem, *offers)

    def _follow_drawing(self) -> None:
        """Taking up a tool, or starting to draw, freezes the frame."""
        resting = Tool.CLICK if self.session.state.labels else Tool.DRAW
        if (
            self.live
            and not self.session.worker.delivering
            and (self.drawing.draft or self.drawing.tool is not resting)
        ):
            self.freeze()
