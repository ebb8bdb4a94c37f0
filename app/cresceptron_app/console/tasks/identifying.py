"""Finding out, in idle moments, which photo each file in the strip holds, so that its reviews show."""

import time
from collections import deque
from contextlib import suppress

from cresceptron import CresceptronError, Identity, Progress
from cresceptron.formats.photos import Photo
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.album import Album
from cresceptron_app.console.tasks.results import Results

SLICE = 0.05
"""Seconds of reading in one job."""


class Identifying:
    def __init__(self, session: Session, album: Album, results: Results) -> None:
        self.session, self.album, self.results = session, album, results
        album.listed.connect(self._start)
        session.project_replaced.connect(self._start)

    def _start(self) -> None:
        if self.session.state.sheets or self.results.identities:
            self._next(deque(self.album.photos))

    def _next(self, left: deque[Photo]) -> None:
        def work(_: Progress) -> list[Identity]:
            found, end = [], time.monotonic() + SLICE
            while left and time.monotonic() < end:
                with suppress(CresceptronError):  # Opening the photo will say what is wrong.
                    found.append(left.popleft().identify())
            return found

        def done(found: list[Identity]) -> None:
            for photo in found:
                self.results.identify(photo)
            self.results.changed.emit()
            self._next(left)

        if left:
            self.session.worker.submit(work, done, key="identify", background=True)
