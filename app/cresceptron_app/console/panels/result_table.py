"""The table of the open photo's results. Its selection is the canvas's, both ways."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from cresceptron import Finding
from cresceptron_app.console import theme
from cresceptron_app.console.tasks.wiring import Tasks

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


def _detected(name: str) -> Callable[[Finding], Any]:
    return lambda finding: getattr(finding.detection, name, None)


COLUMNS: dict[str, tuple[Callable[[Finding], Any], Callable[[Any], str], str]] = {
    "Class": (lambda finding: finding.label, str, "The class, with a tick once it is accepted or corrected"),
    "Conf.": (lambda finding: finding.confidence, "{:.2f}".format, "Confidence: the top plane's response"),
    "Size": (lambda finding: finding.outline.size, "{:.0f}".format, "The longer side, in pixels"),
    "Angle": (
        _detected("angle"),
        lambda angle: f"{round(angle)}°",
        "Anticlockwise from the example; ⇄ if mirrored",
    ),
    "Pose": (_detected("pose"), "{:.1f}°".format, "The angle on the turntable"),
    "Light": (_detected("light"), lambda angle: f"{round(angle)}°", "The direction of the light"),
}
"""By heading: the value that is sorted, how it is shown, and what it means."""

HEADINGS = list(COLUMNS)


class ResultModel(QAbstractTableModel):
    def __init__(self, tasks: Tasks, parent: QTableView) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self.rows: list[Finding] = []
        self._order = 1, Qt.SortOrder.DescendingOrder

    def reload(self) -> None:
        self.sort(*self._order)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order, value = (column, order), COLUMNS[HEADINGS[column]][0]
        self.beginResetModel()
        self.rows = sorted(
            self.tasks.results.findings,
            key=lambda finding: (value(finding) is not None, value(finding) or 0),
            reverse=order == Qt.SortOrder.DescendingOrder,
        )
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (Role.DisplayRole, Role.ToolTipRole):
            return HEADINGS[section] if role == Role.DisplayRole else COLUMNS[HEADINGS[section]][2]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        finding, heading = self.rows[index.row()], HEADINGS[index.column()]
        if role == Role.DisplayRole:
            value, show, _ = COLUMNS[heading]
            text = "" if value(finding) is None else show(value(finding))
            if heading == "Angle" and finding.detection and finding.detection.mirrored:
                return f"⇄ {text}"
            return f"✓ {text}" if heading == "Class" and finding.verdict else text
        if role == Role.DecorationRole and heading == "Class":
            return theme.class_color(self.tasks.session.state, finding.label)
        if role == Role.TextAlignmentRole and heading != "Class":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ToolTipRole:
            x, y = finding.outline.center
            return theme.tip(f"{finding.label} at ({x:.0f}, {y:.0f}), {finding.verdict or 'not reviewed'}")
        return None


class ResultTable(QTableView):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.results = tasks.results
        self.table = ResultModel(tasks, self)
        self.setModel(self.table)
        self.setIconSize(QSize(10, 10))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("⇄ -180°") + 10)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(1, Qt.SortOrder.DescendingOrder)
        self.setSortingEnabled(True)
        self._shown: list[Finding] | None = None
        self._syncing = self._choosing = False
        self.results.changed.connect(self._reload)
        self.results.selection_changed.connect(self._show_selected)
        self.table.modelReset.connect(self._show_selected)
        self.selectionModel().selectionChanged.connect(self._choose)

    def _reload(self) -> None:
        if self._shown is not self.results.findings:
            self._shown = self.results.findings
            self.table.reload()
            for heading in ("Pose", "Light"):
                unused = all(COLUMNS[heading][0](finding) is None for finding in self._shown)
                self.setColumnHidden(HEADINGS.index(heading), unused)
            # A narrow panel has no room for everything, and a pose says more than a size does.
            posed = not self.isColumnHidden(HEADINGS.index("Pose"))
            self.setColumnHidden(HEADINGS.index("Size"), posed)

    def _show_selected(self) -> None:
        if self._choosing:
            return
        self._syncing = True
        chosen, selection = set(self.results.selection), QItemSelection()
        for place, finding in enumerate(self.table.rows):
            if finding in chosen:
                selection.select(self.table.index(place, 0), self.table.index(place, len(COLUMNS) - 1))
            if finding is self.results.selected and self.currentIndex().row() != place:
                self.setCurrentIndex(self.table.index(place, 0))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False

    def _choose(self) -> None:
        if not self._syncing:
            self._choosing = True
            self.results.select(
                *(self.table.rows[index.row()] for index in self.selectionModel().selectedRows())
            )
            self._choosing = False
