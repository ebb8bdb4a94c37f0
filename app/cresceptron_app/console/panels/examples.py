"""Every example of the selected class, in a row from which one can be picked and forgotten."""

from pathlib import PurePath

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from cresceptron.examples import Example
from cresceptron_app.console import theme
from cresceptron_app.console.panels.miniatures import Miniatures

Index = QModelIndex | QPersistentModelIndex

SIDE = 54


class ExampleRow(QListWidget):
    def __init__(self, miniatures: Miniatures) -> None:
        super().__init__()
        self.miniatures = miniatures
        self.examples: list[Example] = []
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Picture(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        miniatures.changed.connect(self.viewport().update)
        self._fit_height()

    @property
    def selected(self) -> Example | None:
        return next((self.examples[index.row()] for index in self.selectedIndexes()), None)

    def show_examples(self, examples: list[Example]) -> None:
        """A lone example is left to its class's own row."""
        if examples != self.examples:
            self.clear()
            self.examples = examples
            for example in examples:
                kind = "Counter-example" if example.counter else "Example"
                source = f", from {PurePath(example.source).name}" * bool(example.source)
                QListWidgetItem(self).setToolTip(theme.tip(f"{kind}{source}\nSelect it to forget it."))
        self.setVisible(len(examples) > 1)

    def _fit_height(self) -> None:
        bar = self.horizontalScrollBar()
        self.setFixedHeight(SIDE + 2 * self.frameWidth() + bar.sizeHint().height() * (bar.maximum() > 0))


class _Picture(QStyledItemDelegate):
    def __init__(self, row: ExampleRow) -> None:
        super().__init__(row)
        self.row = row

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(SIDE, SIDE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self.row.miniatures.paint(painter, option.rect.adjusted(3, 3, -3, -3), self.row.examples[index.row()])
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(theme.colors().accent, 3))
            painter.drawRect(option.rect.adjusted(2, 2, -2, -2))
        painter.restore()
