"""The objects in every photo of the strip, and their measures, for the panels that show a whole folder."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from cresceptron import Array, CresceptronError, Finding, Measurement, Progress, Scale, measure
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.batch import Batch

WHILE_SEARCHING = 0.5
"""Seconds between two surveys during Recognize all."""


@dataclass(frozen=True)
class Tally:
    photo: Photo
    findings: list[Finding]
    counts: Counter[str]
    counted: bool
    """Whether all of the photo has been searched, or it is done."""
    done: bool
    stale: bool
    """Whether it was searched before the last lesson."""


class Survey(QObject):
    changed = Signal()

    def __init__(self, session: Session, batch: Batch) -> None:
        super().__init__(session)
        self.session, self.batch = session, batch
        self.album, self.results = batch.recognizing.album, batch.recognizing.results
        self.tallies: list[Tally] = []
        self.viewers: set[object] = set()
        """The panels in view. With none, nothing is worked out."""
        self._last = 0.0
        for signal in (self.results.changed, self.results.outdated, self.album.listed):
            signal.connect(self._start)

    def watch(self, viewer: object, in_view: bool) -> None:
        self.viewers = self.viewers | {viewer} if in_view else self.viewers - {viewer}
        if in_view:
            self._last = 0
            self._start()

    def _start(self) -> None:
        if not self.viewers or (self.batch.run and time.monotonic() - self._last < WHILE_SEARCHING):
            return
        self._last, photos = time.monotonic(), self.album.photos

        def work(progress: Progress) -> list[Tally]:
            return [self._tally(photo, progress) for photo in photos]

        self.session.worker.submit(work, self._show, key="survey", yields=True)

    def _tally(self, photo: Photo, progress: Progress) -> Tally:
        progress(0, 1, "")
        results, key = self.results, photo.key
        findings, result, done = results.findings_in(key), results.of(key), results.sheet_of(key).done
        stale = result.whole and not done and result.edition != results.edition
        return Tally(photo, findings, Counter(f.label for f in findings), result.whole or done, done, stale)

    def _show(self, tallies: list[Tally]) -> None:
        self.tallies = tallies
        self.changed.emit()


class Measuring(QObject):
    changed = Signal()
    rescaled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.known = WeakKeyDictionary[Outline, Measurement]()
        self._scale: Scale | None = None
        self._samples = WeakKeyDictionary[OpenPhoto, Array]()
        session.state_changed.connect(self._follow_scale)

    def request(self, key: str, wanted: Sequence[tuple[Photo, Sequence[Finding]]]) -> None:
        """Measure those that are not `known` yet. A later request of that key takes the place of this one."""
        known, scale, opened = self.known, self._scale, self.session.photo

        def work(progress: Progress) -> None:
            for photo, findings in wanted:
                progress(0, 1, "")
                if left := [finding.outline for finding in findings if finding.outline not in known]:
                    with suppress(CresceptronError):  # Opening the photo will say what is wrong.
                        samples, unit = self._samples_of(photo, opened), scale or photo.scale()
                        known.update({outline: measure(outline, samples, unit) for outline in left})

        self.session.worker.submit(
            work, lambda _: self.changed.emit(), key=key, background=len(wanted) > 1, yields=True
        )

    def _samples_of(self, photo: Photo, opened: OpenPhoto | None) -> Array:
        if not opened or opened.source != photo:
            return photo.samples(photo.read())
        if opened not in self._samples:
            self._samples[opened] = photo.samples(opened.image)
        return self._samples[opened]

    def _follow_scale(self) -> None:
        if (scale := self.session.state.counting.scale) != self._scale:
            self._scale, self.known = scale, WeakKeyDictionary()
            self.rescaled.emit()
