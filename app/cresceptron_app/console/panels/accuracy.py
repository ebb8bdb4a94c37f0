"""How well each class was found in the latest done photos, before they were learned from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from cresceptron import Study, counted
from cresceptron_app.console import theme
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import with_tip

LAST = 10
"""The figures are for this many done photos, so that they show how it is doing now."""

ROWS_IN_VIEW = 4

TIP = (
    "Each done photo is searched before it is learned from, at a confidence of 0.50. Precision is the share "
    "of results that were right, and recall the share of objects that were found. Miscount is how far the "
    "photos' counts were off, out of how many objects."
)


class AccuracyTable(QTableWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(0, 4)
        self.session = session
        self._shown: tuple[Study, ...] | None = None
        with_tip(self, TIP)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        session.state_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        if (studies := self.session.state.studies).all is self._shown:
            return
        self._shown, accuracy = studies.all, studies.accuracy(LAST)
        rows = [(label, *own.cells) for label, own in accuracy.items() if own.objects or own.false_alarms]
        photos = counted(min(len(studies), LAST), "photo")
        self.setHorizontalHeaderLabels([f"Last {photos}", "Precision", "Recall", "Miscount"])
        self.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                self.setItem(row, column, item := QTableWidgetItem(text))
                if column:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                else:
                    item.setToolTip(theme.tip(text))
        height = min(len(rows), ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(height + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth())
        self.setHidden(not rows)
