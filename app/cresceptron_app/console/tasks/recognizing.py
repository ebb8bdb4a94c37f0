"""Recognition in the open photo: by a click, in the attention window, or all over."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Unpack

from PySide6.QtCore import QObject, Signal

from cresceptron import (
    SAME_OBJECT,
    Detection,
    Finding,
    Progress,
    Retina,
    SearchKeywords,
    SearchOptions,
    Sighting,
    counted,
)
from cresceptron.geometry import Window, box_iou
from cresceptron.tracking import WEAKEST
from cresceptron_app.console import wording
from cresceptron_app.console.session import Message, Session, without_untaught
from cresceptron_app.console.tasks.album import Album
from cresceptron_app.console.tasks.draft import Point
from cresceptron_app.console.tasks.results import NOTHING, WHOLE_PHOTO, Query, Result, Results

Found = Detection | Sighting

FROZEN = "This photo is done, so no search adds to it. V adds an object, and Shift+Y reopens the photo."


class Recognizing(QObject):
    changed = Signal()
    searched = Signal()
    """The user has had the whole of the open photo searched, and something was found."""

    def __init__(self, session: Session, album: Album, results: Results) -> None:
        super().__init__(session)
        self.session, self.album, self.results = session, album, results
        self.in_window = False
        """Whether the Recognize button looks in the attention window alone."""
        self.options = SearchOptions(min_confidence=WEAKEST, nearest_miss=True)
        """Those of every search. A query adds its window or its point.

        Weak detections are kept too, so that the slider needs no new search.
        """
        self._counted: Message | None = None
        results.changed.connect(self._recount)
        album.moved.connect(lambda: session.worker.cancel("recognize"))
        session.photo_changed.connect(self._follow_photo)
        results.outdated.connect(self._refresh)
        results.outdated.connect(self._prepare)
        session.photo_changed.connect(self._prepare)

    @property
    def possible(self) -> bool:
        return bool(self.session.state.labels)

    def set_in_window(self, in_window: bool) -> None:
        self.in_window = in_window
        self.changed.emit()

    def set_options(self, **changes: Unpack[SearchKeywords]) -> None:
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            self.changed.emit()
            self.results.outdate()

    def recognize(self, in_window: bool | None = None) -> None:
        in_window = self.in_window if in_window is None else in_window
        self.album.when_open(lambda: self.ask(Query(self.session.window) if in_window else WHOLE_PHOTO))

    def click(self, point: Point) -> None:
        """Select the object that is shown there, or else look for one."""
        self.results.select(finding := self.results.finding_at(point))
        if finding:
            self._name(finding)
        elif self.results.done:
            self.session.remark(FROZEN)
        else:
            self.ask(Query(point=point))

    def ask(self, query: Query, then: Callable[[], object] | None = None) -> None:
        """Look in the open photo. A window or a click adds to what was found there before.

        The outcome is reported in the message bar, unless `then` is given to be called instead.
        """
        if not self.possible:
            self.session.say("Nothing is taught yet. Draw a polygon around an object, then press Learn.")
            return
        earlier = Result() if query == WHOLE_PHOTO else self.results.current
        self._run(earlier, [query], then or (lambda: self._report(query)))

    def show_lesson(self, window: Window | None) -> None:
        """Look at what was just taught. Turntable views that are still to be taught have their turn after."""
        self._run(self.results.current, [Query(window)], None, hurried=True)

    def compute(
        self,
        retina: Retina,
        earlier: Result,
        queries: Sequence[Query],
        progress: Progress,
        hurried: bool = False,
    ) -> Result:
        """On the worker: add the answers to `queries` to an earlier result, redoing it if it is outdated."""
        edition, project = self.results.edition, copy.copy(self.session.project)
        if not earlier.is_live(edition):
            again = filter(self._is_quick, earlier.queries) if queries else earlier.queries
            earlier, queries = Result(), [*again, *queries]
        if hurried and project.ready_state is None:
            edition, project.state = NOTHING.edition, without_untaught(project.state)
        result = earlier
        for query in queries:
            options = replace(self.options, window=query.window, point=query.point)
            found = project.recognize(retina, options, progress=progress)
            asked = (*(old for old in result.queries if old != query), query)
            result = Result(asked, _joined(result.detections, found), tuple(found), edition)
        return result

    def _run(
        self,
        earlier: Result,
        queries: Sequence[Query],
        report: Callable[[], object] | None,
        hurried: bool = False,
    ) -> None:
        photo = self.session.photo
        assert photo

        def done(result: Result) -> None:
            self.results.keep(photo.identity, result)
            if report:
                report()
            self.session.worker.cancel("recognize")
            self._refresh()

        self.session.worker.submit(
            lambda progress: self.compute(photo.retina, earlier, queries, progress, hurried),
            done,
            key="recognize",
            title="Recognizing",
            yields=self.session.project.ready_state is None,  # A lesson must not wait for turntable views.
        )

    def _prepare(self) -> None:
        """Get ready to search in idle moments, or the first click would wait."""
        if self.session.photo:
            project = copy.copy(self.session.project)
            self.session.worker.submit(project.prepare, key="prepare", background=True, yields=True)
        else:
            self.session.worker.cancel("prepare")

    def _follow_photo(self) -> None:
        self.session.worker.cancel("recognize")
        if not self.results.current.tracked:
            self._refresh()

    def _refresh(self) -> None:
        """Bring the open photo's results up to date with the latest lessons."""
        result = self.results.current
        is_outdated = result.queries and not result.is_live(self.results.edition)
        if (
            is_outdated
            and self.possible
            and all(map(self._is_quick, result.queries))
            and not self.session.worker.has("recognize")
        ):
            self._run(result, [], None)

    def _is_quick(self, query: Query) -> bool:
        """Whether to ask it again unasked. The paper's scan is slow, so its results only go stale."""
        return self.session.state.settings.design.screened or query.window is not None

    def _report(self, query: Query) -> None:
        results = self.results
        shown = [
            finding for found in results.current.latest if (finding := results.finding_over(found.outline))
        ]
        if results.done:
            self.session.remark(FROZEN)
        elif results.unknown:
            results.select(None)
            self.session.select(miss := results.miss)
            self.session.remark(
                (
                    f"Unknown. The nearest miss is “{miss.label}” at "
                    f"{wording.below(miss.confidence, results.threshold)}; "
                    "the parts that failed to match are marked in red."
                    if miss
                    else "Unknown. Nothing here is like anything that was taught."
                )
                + self._sizes() * (query == WHOLE_PHOTO)
            )
        elif query == WHOLE_PHOTO:
            self.searched.emit()
            self._count()
        elif finding := shown[0] if shown else results.selected:
            results.select(finding)
            self._name(finding)
        else:
            self.session.remark("What was found there is outside the region, or was rejected or corrected.")

    def _sizes(self) -> str:
        if not (photo := self.session.photo) or not self.session.project.ready_state:
            return ""
        smallest, largest = self.session.project.search_range(photo.height, photo.width, self.options)
        return f" Objects of {smallest:.0f} to {largest:.0f} pixels were searched for."

    def _name(self, finding: Finding) -> None:
        self.session.remark(f"That is “{finding.label}”, with confidence {finding.confidence:.2f}.")

    def _count(self) -> None:
        findings, switches = self.results.findings, self.session.search_state.classes
        labels = {finding.label for finding in findings}
        text = f"Found {counted(len(findings), 'object')}"
        text += f" of {len(labels)} classes." if len(labels) > 1 else "."
        if len(labels) == 1 and any(not switches[label].any_angle for label in labels & switches.keys()):
            text += " If turned ones are missed, check Any angle in the Classes panel."
        self.session.remark(text)
        self._counted = self.session.message

    def _recount(self) -> None:
        """A count that is still on show follows the slider, the switches and undo."""
        if self.session.message is self._counted:
            self._count()


def _joined(old: Sequence[Found], new: Sequence[Found]) -> tuple[Found, ...]:
    """The new detections, and the old ones of other objects. Of two of one object, the surer stands."""

    def replaces(found: Found, other: Found) -> bool:
        return (
            found.confidence >= other.confidence
            and box_iou(other.outline.box, found.outline.box) >= SAME_OBJECT
        )

    kept = [other for other in old if not any(replaces(found, other) for found in new)]
    added = [found for found in new if not any(replaces(other, found) for other in kept)]
    return (*kept, *added)
