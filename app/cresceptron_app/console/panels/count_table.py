"""The table of photos by classes. Its first row holds the totals, and a click opens a photo."""

from collections import Counter
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from cresceptron import counted
from cresceptron_app.console import theme, wording
from cresceptron_app.console.tasks.survey import Tally
from cresceptron_app.console.tasks.wiring import Tasks

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class CountModel(QAbstractTableModel):
    def __init__(self, tasks: Tasks, parent: QTableView) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self.tallies: list[Tally] = []
        self.labels: list[str] = []
        self.totals = Counter[str]()
        self._tick = theme.icon("mdi6.check-bold", "#2fbf62")

    def reload(self) -> None:
        tallies, totals = self.tasks.survey.tallies, Counter[str]()
        for tally in tallies:
            totals.update(tally.counts)
        labels = list(dict.fromkeys([*self.tasks.session.state.labels, *totals]))
        if reshaped := (len(tallies), labels) != (len(self.tallies), self.labels):
            self.beginResetModel()
        self.tallies, self.labels, self.totals = tallies, labels, totals
        if reshaped:
            self.endResetModel()
        self.dataChanged.emit(self.index(0, 0), self.index(len(tallies), self.columnCount() - 1))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tallies) + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.labels) + 1 + (len(self.labels) > 1)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        title = ["Photo", *self.labels, "All"][section]
        return wording.short(title, 12) if role == Role.DisplayRole else theme.tip(title)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        tally, column = self.tallies[index.row() - 1] if index.row() else None, index.column()
        if role == Role.DisplayRole:
            return self.cell(index.row(), column)
        if role == Role.TextAlignmentRole and column:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.FontRole and not tally:
            font = QFont()
            font.setBold(True)
            return font
        if tally and role == Role.DecorationRole and not column and tally.done:
            return self._tick
        if tally and role == Role.ForegroundRole and (tally.stale or not tally.counted):
            return theme.colors().muted
        return theme.tip(tally.photo.name) if tally and role == Role.ToolTipRole else None

    def cell(self, row: int, column: int) -> str:
        """A photo that has not been searched has no count, which is not a count of 0."""
        tally = self.tallies[row - 1] if row else None
        if column == 0:
            return tally.photo.name if tally else f"All {counted(len(self.tallies), 'photo')}"
        counts = tally.counts if tally else self.totals
        number = counts[self.labels[column - 1]] if column <= len(self.labels) else counts.total()
        return str(number) if number or not tally or tally.counted else "–"


class CountTable(QTableView):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.album = tasks.album
        self.table = CountModel(tasks, self)
        self.setModel(self.table)
        self.setAlternatingRowColors(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setIconSize(QSize(12, 12))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(1)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.pressed.connect(lambda index: self.album.go(index.row() - 1))
        tasks.survey.changed.connect(self._reload)
        self.album.moved.connect(self._show_current)

    def _reload(self) -> None:
        self.table.reload()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        others = sum(map(self.columnWidth, range(1, self.table.columnCount())))
        self.setColumnWidth(0, max(self.viewport().width() - others, 110))
        flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
        self.selectionModel().select(self.table.index(self.album.index + 1, 0), flags)

    def _show_current(self) -> None:
        self.selectRow(self.album.index + 1)
