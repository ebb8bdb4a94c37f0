"""What was recognized in each photo, and which of it is shown and selected."""

from dataclasses import dataclass, replace
from enum import Enum

from PySide6.QtCore import QObject, Signal

from cresceptron import (
    REPORT_ABOVE,
    Array,
    Detection,
    Finding,
    Identity,
    Progress,
    Sheet,
    Trace,
    passes,
    review_of,
)
from cresceptron.eigenspace import object_id
from cresceptron.geometry import Window
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.draft import Point


class Style(Enum):
    MASK = "Mask"
    OUTLINE = "Outline"
    BOX = "Box"
    EDGES = "Marked edges"


@dataclass(frozen=True)
class Query:
    """Where attention is sent: to a window, to a click, or with neither, over the whole photo."""

    window: Window | None = None
    point: Point | None = None


WHOLE_PHOTO = Query()


@dataclass(frozen=True, eq=False)
class Result:
    queries: tuple[Query, ...] = ()
    detections: tuple[Detection, ...] = ()
    """The answers to all of the queries, near misses among them."""
    latest: tuple[Detection, ...] = ()
    """The answers to the last query."""
    edition: int = -1
    """The `Results.edition` that it was computed in."""


class Results(QObject):
    changed = Signal()
    selection_changed = Signal()
    outdated = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.threshold = REPORT_ABOVE
        self.style = Style.MASK
        self.edition = 0
        """Goes up whenever a search could give another answer."""
        self.findings: list[Finding] = []
        """What the open photo shows."""
        self.selected: Finding | None = None
        self.unknown = False
        """True if the last query found nothing that passes the threshold."""
        self.miss: Detection | None = None
        """What came nearest, if so."""
        self.edges: dict[Trace, Array] = {}
        """The marked edges of the findings, as (n, 2, 2) segments, while they are the style."""
        self._by_photo: dict[str, Result] = {}
        self.identities: dict[str, Identity] = {}
        """Which photo each path held when it was last read."""
        self._seen = session.state
        self._labels: dict[str, str] = {}
        session.project_replaced.connect(self._start_afresh)
        session.state_changed.connect(self._follow_state)
        session.photo_changed.connect(self._follow_photo)
        session.detection_changed.connect(self._follow_detection)

    @property
    def current(self) -> Result:
        return self.of(self.session.photo.key) if self.session.photo else Result()

    def of(self, key: str) -> Result:
        return self._by_photo.get(key, Result())

    def sheet_of(self, key: str) -> Sheet:
        return self.session.state.sheets.of(self.identities.get(key) or Identity(""))

    def identify(self, photo: Identity) -> None:
        """Note what a path holds. If that is another photo than before, the old results go."""
        old = self.identities.get(photo.path)
        if old and old.content != photo.content:
            self._by_photo.pop(photo.path, None)
        if not old or photo.pixels or old.content != photo.content:
            self.identities[photo.path] = photo

    def keep(self, photo: Identity, result: Result) -> None:
        self.identify(photo)
        self._by_photo[key := photo.path] = result
        if (sheets := self.session.state.sheets).claimed(photo, result.detections) is not sheets:
            self.session.worker.after_writes(lambda: self._claim(photo, result))
        if self.session.photo and self.session.photo.key == key:
            self._derive()
        else:
            self.changed.emit()

    def detections_in(self, key: str) -> list[Detection]:
        return self._relabeled(self.of(key).detections)

    def findings_in(self, key: str) -> list[Finding]:
        passing = [found for found in self.detections_in(key) if passes(found.confidence, self.threshold)]
        return self.sheet_of(key).findings(passing)

    def set_threshold(self, threshold: float) -> None:
        self.threshold = threshold
        self._derive()

    def set_style(self, style: Style) -> None:
        self.style = style
        self.changed.emit()
        self._backtrack()

    def next_style(self) -> None:
        styles = list(Style)
        self.set_style(styles[(styles.index(self.style) + 1) % len(styles)])

    def outdate(self) -> None:
        self.edition += 1
        self.outdated.emit()

    def select(self, finding: Finding | None) -> None:
        self.selected = finding
        self.session.select(finding.detection if finding else None)
        self.selection_changed.emit()

    def finding_at(self, point: Point) -> Finding | None:
        """The smallest shown object that holds the point."""
        holding = [finding for finding in self.findings if finding.outline.contains(*point)]
        return min(holding, key=lambda finding: finding.outline.area, default=None)

    def finding_of(self, detection: Detection) -> Finding | None:
        return next(
            (f for f in self.findings if f.detection and f.detection.outline is detection.outline), None
        )

    def _relabeled(self, detections: tuple[Detection, ...]) -> list[Detection]:
        """Older results under today's names, less those whose example was forgotten."""
        return [
            found if found.label == label else replace(found, label=label)
            for found in detections
            if (label := self._labels.get(found.example) or self._labels.get(object_id(found.example)))
        ]

    def _claim(self, photo: Identity, result: Result) -> None:
        state = self.session.state
        self.session.set_state(replace(state, sheets=state.sheets.claimed(photo, result.detections)))

    def _follow_photo(self) -> None:
        if self.session.photo:
            self.identify(self.session.photo.identity)
        self._derive()

    def _derive(self) -> None:
        photo, result, old_miss = self.session.photo, self.current, self.miss
        self.findings = self.findings_in(photo.key) if photo else []
        reviews = self.sheet_of(photo.key).reviews if photo else ()
        latest = self._relabeled(result.latest)
        self.unknown = bool(result.queries) and not any(passes(d.confidence, self.threshold) for d in latest)
        if self.unknown and (point := result.queries[-1].point):
            self.unknown = self.finding_at(point) is None
        elif self.unknown and result.queries[-1] == WHOLE_PHOTO:
            self.unknown = not self.findings
        misses = [found for found in latest if self.unknown and not review_of(found, reviews)]
        self.miss = misses[0] if misses else None
        was = self.selected
        self.selected = next((f for f in self.findings if was and f.outline is was.outline), None)
        self.changed.emit()
        self._backtrack()
        if was or (old_miss and self.session.detection is old_miss and old_miss is not self.miss):
            self.select(self.selected)

    def _backtrack(self) -> None:
        traces, known = [f.detection.trace for f in self.findings if f.detection], self.edges

        def work(_: Progress) -> dict[Trace, Array]:
            return {t: known[t] if t in known else t.edges.reshape(-1, 2, 2) for t in traces}

        def show(edges: dict[Trace, Array]) -> None:
            self.edges = edges
            self.changed.emit()

        if self.style is Style.EDGES and not known.keys() >= set(traces):
            self.session.worker.submit(work, show, key="edges")

    def _follow_state(self) -> None:
        state, seen, self._seen = self.session.state, self._seen, self.session.state
        self._labels = {example.id: example.label for example in state.examples}
        self._labels |= {turntable.id: turntable.name for turntable in state.eigenspaces.untaught}
        self._derive()
        if any(
            getattr(state, part) is not getattr(seen, part) for part in ("network", "classes", "eigenspaces")
        ):
            self.outdate()

    def _follow_detection(self) -> None:
        detection = self.session.detection
        if detection is not (self.selected.detection if self.selected else None):
            self.selected = self.finding_of(detection) if detection else None
            self.selection_changed.emit()

    def _start_afresh(self) -> None:
        self._by_photo.clear()
