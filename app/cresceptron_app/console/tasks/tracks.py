"""The tracks in a video: their trails, their counts, and the one that the user has chosen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from cresceptron import CresceptronError, Finding, Progress
from cresceptron.formats.photos import Photo
from cresceptron.tracking import Census, Line
from cresceptron_app.console import theme
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.draft import Point
from cresceptron_app.console.tasks.drawing import Drawing
from cresceptron_app.console.tasks.results import Results

TRAIL = 40
"""A trail goes back this many frames."""

LINE_COLOR = "#ffd84a"


class Tracks(QObject):
    changed = Signal()

    def __init__(self, session: Session, drawing: Drawing, results: Results) -> None:
        super().__init__(session)
        self.session, self.drawing, self.album, self.results = session, drawing, drawing.album, results
        self.line: Line | None = None
        self.census = Census()
        """Of the open video, as far as it has been tracked."""
        self._chosen: tuple[object, int] | None = None
        self._counted: object = None
        results.changed.connect(self._refresh)
        results.selection_changed.connect(self._note_choice)
        session.photo_changed.connect(self.choose_again)

    @property
    def frames(self) -> list[Photo]:
        """Those of the open video that are in the strip."""
        opened = self.session.photo and self.session.photo.source
        return [p for p in self.album.photos if p.path == opened.path] if opened and opened.in_video else []

    def set_line(self, start: Point, end: Point) -> None:
        try:
            self.line = Line(start, end)
        except CresceptronError as error:
            self.session.complain(str(error))
        self.drawing.put_down()
        self._refresh()

    def clear_line(self) -> None:
        self.line = None
        self._refresh()

    def choose_again(self) -> None:
        """Select the chosen track's object in a new frame, so that the fovea and the planes stay on it."""
        if self._chosen and self._chosen[0] == self._video and not self.drawing.draft:
            chosen = self._chosen
            self.results.select(*(found for found in self.results.findings if found.track == chosen[1]))
            self._chosen = chosen

    def remember(self) -> None:
        """Take the selection as the user's choice."""
        selected = self.results.selected
        self._chosen = (self._video, selected.track) if selected and selected.track else None

    def show_trails(self, frames: Iterable[Sequence[Finding]]) -> None:
        """Draw where the open frame's objects have been in those frames, and the line."""
        paths = defaultdict(list)
        for findings in frames:
            for found in findings:
                paths[found.track].append(found.outline.center)
        marks = [
            Mark(np.stack([path[:-1], path[1:]], 1), theme.class_color(self.session.state, found.label))
            for found in self.results.findings
            if found.track and len(path := paths[found.track]) > 1
        ]
        if self.line:
            marks.append(Mark(_with_arrow(self.line), LINE_COLOR, 2.5))
        self.session.mark("tracks", marks)

    @property
    def _video(self) -> object:
        photo = self.session.photo
        return photo and photo.source and photo.source.path

    def _note_choice(self) -> None:
        """A change of frame selects things too, while the worker is delivering it."""
        if not self.session.worker.delivering:
            self.remember()

    def _refresh(self) -> None:
        opened = self.session.photo and self.session.photo.source
        if not (opened and opened.in_video):
            return
        here, results = self.album.index, self.results
        recent = (p for p in self.album.photos[max(here - TRAIL, 0) : here + 1] if p.path == opened.path)
        self.show_trails(results.findings_in(photo.key) for photo in recent)
        inputs = (
            opened.path,
            self.album.photos,
            results.kept,
            results.threshold,
            self.session.state,
            self.line,
        )
        if inputs == self._counted or self.session.worker.has("batch"):
            return
        self._counted, frames, line = inputs, self.frames, self.line

        def count(progress: Progress) -> Census:
            census = Census(line)
            for photo in frames:
                progress(0, 1, "")
                census.add(results.findings_in(photo.key))
            return census

        self.session.worker.submit(count, self.show_census, key="census", yields=True)

    def show_census(self, census: Census) -> None:
        self.census = census
        self.changed.emit()


def _with_arrow(line: Line) -> np.ndarray:
    """(4, 2, 2) segments: the line, and an arrow across its middle that points forward."""
    start, end = np.array([line.start, line.end])
    along, middle = (end - start) / 24, (start + end) / 2
    forward = np.array([along[1], -along[0]])
    tip = middle + 2 * forward
    return np.array([(start, end), (middle, tip), (tip, tip - forward + along), (tip, tip - forward - along)])
