"""The Count panel: the counts of every photo, the histogram of a measure, the scale and the region."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QToolButton, QVBoxLayout, QWidget

from cresceptron import Edge, Finding, Measurement, Outline, counted
from cresceptron.formats.photos import Photo
from cresceptron_app.console import pictures, theme, wording
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.panels.accuracy import AccuracyTable
from cresceptron_app.console.panels.count_table import CountTable
from cresceptron_app.console.panels.histogram import Bars, Histogram
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip

EDGES: dict[Edge, str] = {
    "center": "Count if its center is in",
    "inside": "Count only if it is wholly in",
    "touching": "Count if any of it is in",
}


Scope = list[tuple[Photo, list[Finding]]]


class Plot(NamedTuple):
    caption: str
    bars: Bars | None = None
    objects: Sequence[tuple[Photo, Finding]] = ()
    """Those that the bars count, in order."""


def _plotted(scope: Scope, known: Mapping[Outline, Measurement], name: str) -> Plot:
    objects, values, units = [], [], set()
    for photo, findings in scope:
        for finding in findings:
            if (measured := known.get(finding.outline)) and math.isfinite(value := getattr(measured, name)):
                objects.append((photo, finding))
                values.append(value)
                units.add(measured.unit)
    if not objects:
        return Plot("No objects to measure yet.")
    if len(units) > 1 and name != "intensity":
        return Plot("These photos have different units. Set one scale.")
    bars = Bars.of(np.array(values), np.array([finding.label for _, finding in objects], object))
    return Plot(f"median {wording.amount(name, float(np.median(values)), min(units))}", bars, objects)


class CountPanel(QWidget):
    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.tasks, self.session, self.survey = tasks, tasks.session, tasks.survey
        self.table = CountTable(tasks)
        self.accuracy = AccuracyTable(self.session)
        self.note = theme.label(muted=True, wrap=True)
        self.measure = _choice(wording.MEASURES.values(), lambda _: self._plot())
        self.scope = _choice(["in this photo", "in all photos"], lambda _: self._measure())
        self.histogram = Histogram()
        self.histogram.picked.connect(self._pick)
        pictures.offer_saving(self.histogram, self.session, "histogram")
        self._shown = Plot("")
        self.scale = ElidedLabel()
        self.reach = _choice(["for all photos", "for this photo"], self._choose_reach)
        self.edge = _choice(EDGES.values(), lambda index: tasks.bounding.set_edge(list(EDGES)[index]))
        with_tip(
            self.edge, "For an object on the region's edge. “Wholly in” also applies to the photo's edge."
        )

        def buttons(*names: str) -> list[QToolButton]:
            made = [QToolButton() for _ in names]
            for button, name in zip(made, names):
                button.setDefaultAction(actions[name])
            return made

        controls = QGridLayout()
        controls.setSpacing(4)
        lines = {
            "Scale": row(self.scale, *buttons("scale_tool", "file_scale", "clear_scale"), stretch=self.scale),
            "Region": row(
                self.reach, *buttons("region_tool", "polygon_region", "clear_region"), stretch=self.reach
            ),
            "Edge": row(self.edge),
        }
        for place, (name, line) in enumerate(lines.items()):
            controls.addWidget(theme.label(name), place, 0)
            controls.addLayout(line, place, 1)
        controls.setColumnStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 2)
        layout.setSpacing(5)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.note)
        layout.addWidget(self.accuracy)
        layout.addLayout(row(self.measure, self.scope, stretch=self.measure))
        layout.addWidget(self.histogram)
        layout.addLayout(controls)

        self.survey.changed.connect(self._show_note)
        self.survey.changed.connect(self._measure)
        tasks.measuring.changed.connect(self._plot)
        self.session.state_changed.connect(self._show_settings)
        self._show_settings()

    def _in_scope(self) -> Scope:
        opened = self.session.photo.source if self.session.photo else None
        tallies = (t for t in self.survey.tallies if self.scope.currentIndex() or t.photo == opened)
        return [(tally.photo, tally.findings) for tally in tallies]

    def _measure(self) -> None:
        if self in self.survey.viewers:
            self.tasks.measuring.request("histogram", self._in_scope())

    def _plot(self) -> None:
        if self not in self.survey.viewers:
            return
        known, name = self.tasks.measuring.known, list(wording.MEASURES)[self.measure.currentIndex()]
        scope = self._in_scope()
        self.session.worker.submit(lambda _: _plotted(scope, known, name), self._show_plot, key="plot")

    def _show_plot(self, plot: Plot) -> None:
        self._shown = plot
        labels = plot.bars.counts if plot.bars else ()
        colors = {label: theme.class_color(self.session.state, label) for label in labels}
        self.histogram.show_bars(plot.bars, colors, plot.caption)

    def _pick(self, first: int, last: int) -> None:
        """Select those in the open photo or, if it has none, in the next photo that has."""
        assert self._shown.bars
        album, results = self.tasks.album, self.tasks.results
        places = self._shown.bars.places
        picked = [
            self._shown.objects[n] for n in np.flatnonzero((first <= places) & (places <= last)).tolist()
        ]
        holders = {photo for photo, _ in picked}
        onward = album.photos[album.index :] + album.photos[: album.index]
        if (photo := next((photo for photo in onward if photo in holders), None)) is None:
            results.select()
            return

        def select() -> None:
            results.select(
                *(results.finding_over(found.outline) for where, found in picked if where == photo)
            )
            rest = len(picked) - len(results.selection)
            others = f" Those bars hold {rest:,} more in other photos." * (rest > 0)
            self.session.remark(f"Selected {counted(len(results.selection), 'object')}.{others}")

        album.return_to(photo.key)
        album.when_open(select)

    def _choose_reach(self, index: int) -> None:
        self.tasks.bounding.for_all = index == 0

    def _show_note(self) -> None:
        tallies = self.survey.tallies
        behind = sum(tally.stale or not tally.counted for tally in tallies)
        facts = [
            f"{sum(tally.done for tally in tallies):,} done.",
            f"{sum(tally.counted and not tally.findings for tally in tallies):,} with nothing.",
            f"{behind:,} in gray not searched since the last lesson: press Ctrl+R." * bool(behind),
        ]
        self.note.setText(" ".join(facts))

    def _show_settings(self) -> None:
        counting = self.session.state.counting
        scale = counting.scale
        self.scale.set_text(
            f"{wording.figure(scale.across)} {scale.unit} a pixel" if scale else "Pixels, or a TIFF's"
        )
        self.edge.setCurrentText(EDGES[counting.edge])


def _choice(items: Iterable[str], chosen: Callable[[int], object]) -> QComboBox:
    box = QComboBox()
    box.addItems(list(items))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.activated.connect(chosen)
    return box
