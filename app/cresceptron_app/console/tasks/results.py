"""What was recognized in each photo, and which of it is shown and selected."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum

from PySide6.QtCore import QObject, Signal

from cresceptron import (
    REPORT_ABOVE,
    SAME_OBJECT,
    Array,
    Detection,
    Finding,
    Identity,
    Progress,
    Sheet,
    Sighting,
    Trace,
    passes,
    review_of,
)
from cresceptron.eigenspace import object_id
from cresceptron.geometry import Outline, Window, box_iou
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
    detections: tuple[Detection | Sighting, ...] = ()
    """The answers to all of the queries, near misses among them."""
    latest: tuple[Detection, ...] = ()
    """The answers to the last query."""
    edition: int = -1
    """The `Results.edition` that it was computed in."""
    tracked: bool = False
    """Whether it comes from following a video, and so may hold objects that a search alone would miss."""

    @property
    def whole(self) -> bool:
        return WHOLE_PHOTO in self.queries

    def is_live(self, edition: int) -> bool:
        """Whether it is what a search would give now. What a project file kept lacks the traces."""
        return self.edition == edition and not any(isinstance(found, Sighting) for found in self.detections)


NOTHING = Result()


def _with_tracks(new: Result, old: Result) -> Result:
    """A frame that is searched again keeps its objects' tracks."""
    if new.tracked or not old.tracked:
        return new
    detections = list(new.detections)
    for known in (known for known in old.detections if known.track):
        overlaps = [box_iou(known.outline.box, found.outline.box) for found in detections]
        if max(overlaps, default=0) >= SAME_OBJECT:
            best = overlaps.index(max(overlaps))
            detections[best] = replace(detections[best], track=known.track)
    return replace(new, detections=tuple(detections), tracked=True)


class Results(QObject):
    changed = Signal()
    selection_changed = Signal()
    outdated = Signal()
    arrived = Signal()
    """The open photo has got its first results."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.threshold = REPORT_ABOVE
        self.style = Style.MASK
        self.edition = 0
        """Goes up whenever a search could give another answer."""
        self.findings: list[Finding] = []
        """What the open photo shows."""
        self.outside: list[Finding] = []
        """Its objects that the region or the rule for edges leaves out."""
        self.selection: list[Finding] = []
        self.unknown = False
        """True if the last query found nothing that passes the threshold."""
        self.miss: Detection | None = None
        """What came nearest, if so."""
        self.edges: dict[Trace, Array] = {}
        """The marked edges of the findings, as (n, 2, 2) segments, while they are the style."""
        self._by_photo: dict[str, Result] = {}
        self.kept = 0
        """Goes up with each result."""
        self._derived: dict[str, tuple[object, list[Finding], list[Finding]]] = {}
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

    @property
    def selected(self) -> Finding | None:
        """The last of the selection, which the fovea and the planes show."""
        return self.selection[-1] if self.selection else None

    @property
    def done(self) -> bool:
        return bool(self.session.photo and self.sheet_of(self.session.photo.key).done)

    def of(self, key: str) -> Result:
        return self._by_photo.get(key, NOTHING)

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
        is_first = not self.of(key := photo.path).queries
        result = _with_tracks(result, self.of(key))
        self._by_photo[key], self.kept = result, self.kept + 1
        sure = [found for found in result.detections if passes(found.confidence)]
        if (sheets := self.session.state.sheets).claimed(photo, sure) is not sheets:
            self.session.worker.after_writes(lambda: self._claim(photo, sure))
        if self.session.photo and self.session.photo.key == key:
            self._derive()
            if is_first:
                self.arrived.emit()
        else:
            self.changed.emit()

    def forget(self, key: str) -> None:
        for known in (self._by_photo, self._derived, self.identities):
            known.pop(key, None)

    def restore(self, results: Mapping[Identity, Result]) -> None:
        self._by_photo = {photo.path: result for photo, result in results.items()}
        self.identities |= {photo.path: photo for photo in results}
        self._follow_photo()

    def detections_in(self, key: str) -> list[Detection | Sighting]:
        return self._relabeled(self.of(key).detections)

    def findings_in(self, key: str) -> list[Finding]:
        return self._sorted_out(key)[0]

    def objects_in(self, key: str) -> list[Finding]:
        """Those that count, and those that do not."""
        return [finding for findings in self._sorted_out(key) for finding in findings]

    def _sorted_out(self, key: str) -> tuple[list[Finding], list[Finding]]:
        """A photo's objects that count, and those that do not. The worker may ask too."""
        result, sheet, counting, threshold = (
            self.of(key),
            self.sheet_of(key),
            self._seen.counting,
            self.threshold,
        )
        inputs = result, sheet, counting, threshold, self._labels
        if (derived := self._derived.get(key)) is None or derived[0] != inputs:
            found = sheet.findings(
                [d for d in self._relabeled(result.detections) if passes(d.confidence, threshold)]
            )
            inside = dict.fromkeys(counting.counted(found, sheet))
            derived = self._derived[key] = inputs, list(inside), [f for f in found if f not in inside]
        return derived[1:]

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
        self._note_staleness()
        self.outdated.emit()

    def _note_staleness(self) -> None:
        result = self.current
        self.session.set_stale(bool(result.queries) and result.edition != self.edition and not self.done)

    def select(self, *findings: Finding | None) -> None:
        self.selection = [finding for finding in findings if finding]
        self.session.select(self.selected.detection if self.selected else None)
        self.selection_changed.emit()

    def toggle(self, finding: Finding | None) -> None:
        others = [other for other in self.selection if other is not finding]
        self.select(*others, None if finding in self.selection else finding)

    def step(self, by: int) -> None:
        """Select the next result or the previous one, from the least sure to the most."""
        if order := self.findings[::-1]:
            place = order.index(self.selected) + by if self.selected in order else min(by, 0)
            self.select(order[place % len(order)])

    def finding_at(self, point: Point) -> Finding | None:
        """The smallest shown object that holds the point."""
        holding = [finding for finding in self.findings if finding.outline.contains(*point)]
        return min(holding, key=lambda finding: finding.outline.area, default=None)

    def finding_over(self, outline: Outline) -> Finding | None:
        """The shown object with that outline, or else the one that is most nearly in its place."""
        if same := next((finding for finding in self.findings if finding.outline is outline), None):
            return same
        overlaps = {finding: box_iou(finding.outline.box, outline.box) for finding in self.findings}
        return max(
            (f for f in overlaps if overlaps[f] >= SAME_OBJECT), key=overlaps.__getitem__, default=None
        )

    def finding_of(self, detection: Detection) -> Finding | None:
        return next(
            (f for f in self.findings if f.detection and f.detection.outline is detection.outline), None
        )

    def _relabeled[T: Detection | Sighting](self, detections: Iterable[T]) -> list[T]:
        """Older results under today's names, less those whose example was forgotten."""
        return [
            found if found.label == label else replace(found, label=label)
            for found in detections
            if (label := self._labels.get(found.example) or self._labels.get(object_id(found.example)))
        ]

    def _claim(self, photo: Identity, found: list[Detection | Sighting]) -> None:
        state = self.session.state
        self.session.set_state(replace(state, sheets=state.sheets.claimed(photo, found)))

    def _follow_photo(self) -> None:
        if self.session.photo:
            self.identify(self.session.photo.identity)
        if self.selection:
            self.select()
        self._derive()

    def _derive(self) -> None:
        photo, result, old_miss = self.session.photo, self.current, self.miss
        self.findings, self.outside = self._sorted_out(photo.key) if photo else ([], [])
        reviews = self.sheet_of(photo.key).reviews if photo else ()
        latest = self._relabeled(result.latest)
        self.unknown = bool(result.queries) and not any(passes(d.confidence, self.threshold) for d in latest)
        if self.unknown and (point := result.queries[-1].point):
            self.unknown = self.finding_at(point) is None
        elif self.unknown and result.queries[-1] == WHOLE_PHOTO:
            self.unknown = not (self.findings or self.outside)
        self.unknown &= not self.done
        misses = [found for found in latest if self.unknown and not review_of(found, reviews)]
        self.miss = misses[0] if misses else None
        self._note_staleness()
        was = self.selection
        self.selection = list(dict.fromkeys(filter(None, (self.finding_over(old.outline) for old in was))))
        self.changed.emit()
        self._backtrack()
        if was:
            self.select(*self.selection)
        elif old_miss and self.session.detection is old_miss:
            self.session.select(self.miss)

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
        labels = {example.id: example.label for example in state.examples}
        labels |= {turntable.id: turntable.name for turntable in state.eigenspaces.untaught}
        self._labels = self._labels if labels == self._labels else labels
        self._derive()
        if any(
            getattr(state, part) is not getattr(seen, part)
            for part in ("network", "classes", "eigenspaces", "studies")
        ):
            self.outdate()

    def _follow_detection(self) -> None:
        detection = self.session.detection
        if detection is not (self.selected.detection if self.selected else None):
            self.selection = list(filter(None, [self.finding_of(detection) if detection else None]))
            self.selection_changed.emit()

    def _start_afresh(self) -> None:
        self._by_photo.clear()
        self._derived.clear()
