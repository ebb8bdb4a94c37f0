"""Playing the open video at its own rate. Frames that cannot be shown in time are skipped."""

import time
from bisect import bisect_right

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from cresceptron import Progress
from cresceptron.formats.photos import Photo, list_photos
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.batch import Batch
from cresceptron_app.console.tasks.tracks import Tracks

TICK = 8
"""Milliseconds between two looks at the clock."""


class Playing(QObject):
    changed = Signal()

    def __init__(self, session: Session, tracks: Tracks, batch: Batch) -> None:
        super().__init__(session)
        self.session, self.tracks, self.batch, self.album = session, tracks, batch, tracks.album
        self.frames: list[Photo] = []
        """The open video's frames in the strip."""
        self.times: list[float] = []
        """Their seconds, once they have been read."""
        self._asked: Photo | None = None
        self._zero = 0.0
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._tick)
        self._listed: object = None
        session.photo_changed.connect(self._follow)
        self.album.listed.connect(self._follow)
        self.album.moved.connect(self._moved)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def place(self) -> int:
        """Which of the `frames` is open, or on its way."""
        frame = self.album.photos[self.album.index].frame if self.album.photos else 0
        return max(bisect_right(self.frames, frame or 0, key=lambda photo: photo.frame or 0) - 1, 0)

    def toggle(self) -> None:
        """Playing a video that has not been tracked also tracks it."""
        if self.playing or not self.times:
            self.pause()
            return
        if self.place == len(self.frames) - 1:
            self.go(0)
        if self.batch.recognizing.possible and not self.batch.run and not self.batch.is_tracked(self.frames):
            self.batch.track(self.frames)
        self._zero = time.monotonic() - self.times[self.place]
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def go(self, place: int) -> None:
        self._asked = self.frames[place]
        self.album.go_to(self._asked.key)

    def choose_frames(self, chosen: slice) -> None:
        """Put those of the video's frames in the strip, in place of the ones that are there."""
        first, photos = self.frames[0], self.album.photos

        def show(frames: list[Photo]) -> None:
            if not frames:
                self.session.complain(f"{first.path.name} has none of those frames")
                return
            at = photos.index(first)
            self.album.show([*photos[:at], *frames, *(p for p in photos[at:] if p.path != first.path)], at)

        self.session.worker.submit(lambda _: list_photos([first.path], chosen).photos, show, key=self)

    def _tick(self) -> None:
        now, place = time.monotonic(), self.place
        if self.tracks.drawing.draft or place == len(self.frames) - 1:
            self.pause()
            return
        due = bisect_right(self.times, now - self._zero) - 1
        # A new frame would cut a click short, and one that is not tracked yet would show nothing.
        if QApplication.mouseButtons() or (due > place and self.batch.is_coming(self.frames[due])):
            self._zero = max(self._zero, now - self.times[place + 1])
            due = place + (
                not QApplication.mouseButtons() and not self.batch.is_coming(self.frames[place + 1])
            )
        if due > place and not self.album.busy:
            self.go(due)

    def _moved(self) -> None:
        if self.playing and self.album.photos[self.album.index] != self._asked:
            self.pause()
        self.changed.emit()

    def _follow(self) -> None:
        opened = self.session.photo and self.session.photo.source
        listed = self.album.photos, opened and opened.in_video and opened.path
        if listed != self._listed:
            self._listed, self.frames, self.times = listed, self.tracks.frames, []
            frames = self.frames = sorted(self.frames, key=lambda photo: photo.frame or 0)
            self.pause()

            def read(_: Progress) -> list[float]:
                return [photo.seconds or 0 for photo in frames]

            if frames:
                self.session.worker.submit(read, self._timed, key="times")
            else:
                self.session.worker.cancel("times")

    def _timed(self, times: list[float]) -> None:
        self.times = times
        self.changed.emit()
