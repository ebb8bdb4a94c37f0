"""The Results panel: counts, the table, the review buttons, and what filters and bounds a search."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QSlider,
    QSpinBox,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from cresceptron import counted
from cresceptron.tracking import WEAKEST
from cresceptron_app.console import theme, wording
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.panels.result_table import ResultTable
from cresceptron_app.console.tasks.results import Style
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import action_button, row, tool_button, with_tip

MOST_COUNTED = 8


class ResultsPanel(QWidget):
    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.tasks, self.results = tasks, tasks.results
        self.summary = theme.label(bold=True)
        self.counts = theme.label(muted=True, wrap=True)
        self.table = ResultTable(tasks)
        self.measures = theme.label(muted=True, wrap=True)
        self.measures.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.measures.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.empty = theme.hint("")
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.table)

        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(round(100 * WEAKEST), 100)
        self.slider.setToolTip("Show and export only the results above this confidence.")
        self.slider.setValue(round(100 * self.results.threshold))
        self.slider.valueChanged.connect(lambda value: self.results.set_threshold(value / 100))
        self.threshold = theme.label()
        self.styles = with_tip(
            QComboBox(), "Marked edges are the paper's segmentation. M steps through these."
        )
        self.styles.addItems([style.value for style in Style])
        self.styles.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.styles.textActivated.connect(lambda text: self.results.set_style(Style(text)))
        self.smallest = QSpinBox(minimum=8, maximum=99_999, singleStep=4)
        self.smallest.setKeyboardTracking(False)
        self.smallest.setToolTip("The smallest object that a search looks for. A click ignores it.")
        self.smallest.valueChanged.connect(lambda size: tasks.recognizing.set_options(min_size=size))
        self.smallest.editingFinished.connect(self.smallest.clearFocus)
        self.largest = theme.label()
        self.automatic = tool_button("Let the taught sizes and the photo set the range.", text="Auto")
        self.automatic.clicked.connect(lambda: tasks.recognizing.set_options(min_size=None))

        controls = QGridLayout()
        controls.setSpacing(6)
        for place, (name, line) in enumerate(
            {
                "Confidence": row(self.slider, self.threshold, stretch=self.slider),
                "Draw as": row(self.styles),
                "Sizes": row(self.smallest, self.largest, self.automatic, stretch=self.largest),
            }.items()
        ):
            controls.addWidget(theme.label(name), place, 0)
            controls.addLayout(line, place, 1)
        controls.setColumnStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 2)
        layout.setSpacing(5)
        layout.addWidget(self.summary)
        layout.addWidget(self.counts)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.measures)
        for names in (("accept", "reject", "correct"), ("not_this", "least_certain"), ("done", "done_next")):
            layout.addLayout(row(*(action_button(actions[name]) for name in names)))
        layout.addLayout(controls)

        self.results.changed.connect(self._show)
        tasks.drawing.changed.connect(self._show)
        self.results.selection_changed.connect(self._measure)
        tasks.measuring.rescaled.connect(self._measure)
        tasks.measuring.changed.connect(self._show_measures)
        for signal in (
            tasks.session.photo_changed,
            tasks.session.search_state_changed,
            self.results.outdated,
        ):
            signal.connect(self._show_range)
        self._show()
        self._show_range()

    def _show(self) -> None:
        results, session = self.results, self.tasks.session
        counts = Counter(finding.label for finding in results.findings).most_common()
        listed = [
            f"{wording.short(label, 20)}\u00a0×\u00a0{number}" for label, number in counts[:MOST_COUNTED]
        ]
        self.counts.setText(",  ".join(listed) + ", …" * (len(counts) > MOST_COUNTED))
        self.counts.setVisible(bool(counts))
        facts = [
            counted(len(results.findings), "object") if counts or not results.unknown else "Unknown",
            f"{len(results.outside):,} left out" * bool(results.outside),
            "done" * results.done,
        ]
        self.summary.setText(", ".join(filter(None, facts)))
        self.summary.setVisible(bool(counts or results.outside) or results.unknown or results.done)
        self.slider.blockSignals(True)
        self.slider.setValue(round(100 * results.threshold))
        self.slider.blockSignals(False)
        self.threshold.setText(f"{results.threshold:.2f}")
        self.styles.setCurrentText(results.style.value)
        self._pages.setCurrentWidget(self.table if counts else self.empty)
        if results.miss and self.tasks.reviewing.subject:
            self.empty.setText(
                f"Nothing passes {results.threshold:.2f}. The nearest miss is "
                f"“{wording.short(results.miss.label, 24)}” at "
                f"{wording.below(results.miss.confidence, results.threshold)}, "
                "with the parts that failed to match in red.\n\n"
                "If it is right, press E and then C to teach it."
            )
        elif results.done or results.outside:
            self.empty.setText("Nothing counts in this photo.")
        elif results.current.queries:
            self.empty.setText("Nothing was found. To teach what is here, draw a polygon around it.")
        elif not self.tasks.recognizing.possible:
            self.empty.setText("What is recognized will be listed here. Teach an object first.")
        else:
            self.empty.setText(
                "Click an object, or press Recognize." if session.photo else "Open a photo to search."
            )

    def _measure(self) -> None:
        photo, finding, measuring = self.tasks.session.photo, self.results.selected, self.tasks.measuring
        if photo and photo.source and finding and finding.outline not in measuring.known:
            measuring.request("measure", [(photo.source, [finding])])
        self._show_measures()

    def _show_measures(self) -> None:
        finding, text = self.results.selected, ""
        if len(self.results.selection) > 1:
            text = f"{len(self.results.selection):,} selected. J joins them."
        elif finding and (found := self.tasks.measuring.known.get(finding.outline)):
            amounts = (wording.amount(name, getattr(found, name), found.unit) for name in wording.MEASURES)
            text = ", ".join(f"{name}\u00a0{amount}" for name, amount in zip(wording.MEASURES, amounts))
        self.measures.setText(text[:1].upper() + text[1:])

    def _show_range(self) -> None:
        photo, recognizing = self.tasks.session.photo, self.tasks.recognizing
        known = bool(photo and (ready := self.tasks.session.project.ready_state) and ready.classes)
        self.smallest.setEnabled(known)
        self.automatic.setEnabled(recognizing.options.min_size is not None)
        self.largest.setText("pixels and up")
        if photo and known:
            smallest, largest = self.tasks.session.project.search_range(
                photo.height, photo.width, recognizing.options
            )
            self.smallest.blockSignals(True)
            self.smallest.setValue(round(smallest))
            self.smallest.blockSignals(False)
            self.largest.setText(f"to {largest:.0f} px")
