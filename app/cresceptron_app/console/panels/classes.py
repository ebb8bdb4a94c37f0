"""The classes, each with its color and examples; and the selected one's examples and switches."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStackedLayout,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cresceptron import counted
from cresceptron.examples import MATCHES, Example
from cresceptron_app.console import dialogs, theme, wording
from cresceptron_app.console.actions import DIGITS
from cresceptron_app.console.panels.examples import ExampleRow
from cresceptron_app.console.panels.miniatures import Miniatures
from cresceptron_app.console.panels.name_box import NameBox
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import row, tool_button, with_tip

Index = QModelIndex | QPersistentModelIndex

ROW = 44


class ClassesPanel(QWidget):
    named = Signal()
    """The user has finished typing a name."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.tasks, self.teaching = tasks, tasks.teaching
        self.miniatures = Miniatures(tasks.session)
        self.examples: dict[str, list[Example]] = {}
        self.list = QListWidget()
        self.list.setItemDelegate(delegate := ClassRow(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.list.setMinimumHeight(ROW + 4)
        self.list.itemSelectionChanged.connect(self._choose)
        delegate.closeEditor.connect(self.named)
        self.mirror = with_tip(QCheckBox("Mirrored"), "Also find this class's mirror image.")
        self.any_angle = with_tip(
            QCheckBox("Any angle"), "Find this class at any angle. Uncheck to hold it upright."
        )
        self.mirror.clicked.connect(lambda on: self._switch(mirror=on))
        self.any_angle.clicked.connect(lambda on: self._switch(any_angle=on))
        self.match = with_tip(QComboBox(), "Whether the class is one particular thing, or a kind of thing.")
        for match in MATCHES:
            self.match.addItem(f"Match: {match}", match)
        self.match.activated.connect(lambda _: self._switch(match=self.match.currentData()))
        self.rename = _button("form-textbox", "Rename the class (F2)")
        self.rename.clicked.connect(self.edit_name)
        self.color = _button("palette-outline", "Choose the class's color")
        self.color.clicked.connect(self._choose_color)
        self.merge = _button("merge", "Merge the class into another", menu=True)
        self.merge.menu().aboutToShow.connect(self._list_merges)
        self.forget = _button("delete-outline", "Forget the class, or one of its examples", menu=True)
        self.forget.menu().aboutToShow.connect(self._list_forgettable)
        self.controls = QWidget()
        controls = row(
            self.mirror,
            self.any_angle,
            self.rename,
            self.color,
            self.merge,
            self.forget,
            stretch=self.any_angle,
        )
        controls.setContentsMargins(2, 0, 0, 0)
        controls.setSpacing(3)
        self.controls.setLayout(controls)

        self.name_box = NameBox()
        self.name_box.closed.connect(self.named)
        self.example_row = ExampleRow(self.miniatures)
        self.empty = theme.hint("No classes yet. Draw a polygon around an object, then press Learn.")
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.list)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 0)
        layout.setSpacing(4)
        layout.addWidget(self.name_box)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.example_row)
        layout.addWidget(self.match)
        layout.addWidget(self.controls)

        tasks.session.state_changed.connect(self._list_classes)
        self.teaching.changed.connect(self._show_selected)
        self.teaching.asked_name.connect(self.name_box.ask)
        self.miniatures.changed.connect(self.list.viewport().update)
        self._list_classes()

    def edit_name(self) -> None:
        if items := self.list.selectedItems():
            theme.reveal(self)
            self.list.editItem(items[0])

    def _list_classes(self) -> None:
        state = self.tasks.session.state
        self.examples = {label: [] for label in state.labels}
        for example in state.examples:
            self.examples[example.label].append(example)
        # The rows are kept if they can be, since a name may be half typed in one.
        if [self.list.item(place).text() for place in range(self.list.count())] != state.labels:
            self.list.blockSignals(True)
            self.list.clear()
            for label in state.labels:
                item = QListWidgetItem(label, self.list)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setToolTip(theme.tip(label))
            self.list.blockSignals(False)
        self._pages.setCurrentWidget(self.list if state.labels else self.empty)
        self.list.viewport().update()
        self._show_selected()

    def _show_selected(self) -> None:
        label, state = self.teaching.selected, self.tasks.session.state
        switches = self.tasks.session.project.switches(label) if label and label in state.labels else None
        self.list.blockSignals(True)
        self.list.setCurrentRow(state.labels.index(label) if switches and label else -1)
        self.list.blockSignals(False)
        self.example_row.show_examples(self.examples.get(label or "", []))
        self.controls.setEnabled(switches is not None)
        self.match.setEnabled(switches is not None)
        self.match.setCurrentIndex(MATCHES.index(switches.match) if switches else 0)
        self.merge.setEnabled(len(state.labels) > 1)
        self.mirror.setChecked(bool(switches and switches.mirror))
        self.any_angle.setChecked(bool(switches and switches.any_angle))

    def _choose(self) -> None:
        self.teaching.select(next((item.text() for item in self.list.selectedItems()), None))

    def _choose_color(self) -> None:
        if label := self.teaching.selected:
            now = theme.class_color(self.tasks.session.state, label)
            if color := dialogs.choose_color(self, "The class's color", now):
                self.teaching.set_color(label, color)

    def _switch(self, **switch: bool | str) -> None:
        if self.teaching.selected:
            self.teaching.set_switch(self.teaching.selected, **switch)

    def _list_merges(self) -> None:
        label, menu = self.teaching.selected or "", self.merge.menu()
        menu.clear()
        for other in self.examples:
            if other != label:
                text = theme.literal(f"Merge into “{wording.short(other)}”")
                action = menu.addAction(text)
                action.triggered.connect(lambda _=False, other=other: self.teaching.rename(label, other))

    def _list_forgettable(self) -> None:
        label, example, menu = self.teaching.selected or "", self.example_row.selected, self.forget.menu()
        menu.clear()
        one = menu.addAction("Forget the selected example")
        one.setEnabled(example is not None)
        if example:
            one.triggered.connect(lambda: self.teaching.forget_example(example.id))
        whole = menu.addAction(theme.literal(f"Forget “{wording.short(label)}”"))
        whole.triggered.connect(lambda: self.teaching.forget_class(label))


class ClassRow(QStyledItemDelegate):
    """A bar of the class's color with its digit, its name, and its latest examples."""

    def __init__(self, panel: ClassesPanel) -> None:
        super().__init__(panel)
        self.panel = panel

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, max(ROW, 2 * option.fontMetrics.height() + 6))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        label, area, colors = str(index.data()), option.rect, theme.colors()
        examples = self.panel.examples.get(label, [])
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.faded(colors.accent, 0.25))
        color = theme.class_color(self.panel.tasks.session.state, label)
        painter.fillRect(bar := QRect(area.left() + 3, area.top() + 4, 14, area.height() - 8), color)
        painter.setPen(theme.ink_on(color))
        painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, DIGITS[index.row() : index.row() + 1])
        side = area.height() - 6
        shown = examples[-max(min((area.width() - 140) // (side + 2), 8), 1) :]
        left = area.right() - len(shown) * (side + 2)
        for place, example in enumerate(shown):
            self.panel.miniatures.paint(
                painter, QRect(left + place * (side + 2), area.top() + 3, side, side), example
            )
        words = QRect(area.left() + 23, area.top() + 3, left - area.left() - 27, side)
        counters = sum(example.counter for example in examples)
        amount = counted(len(examples) - counters, "example") + f", {counters} counter" * bool(counters)
        if label in (spaces := self.panel.tasks.session.state.eigenspaces).names and not spaces[label].taught:
            amount = counted(len(spaces[label].views), "turntable view") + f", {amount}" * bool(examples)
        for text, ink, where in (
            (label, colors.text, Qt.AlignmentFlag.AlignTop),
            (amount, colors.muted, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(ink)
            painter.drawText(
                words, where, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, words.width())
            )
        painter.restore()

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(20, 3, -option.rect.height(), -3))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Ask for the new name. The row shows it once the project has it."""
        if isinstance(editor, QLineEdit):
            self.panel.teaching.rename(str(index.data()), editor.text())


def _button(icon: str, tip: str, menu: bool = False) -> QToolButton:
    button = tool_button(tip, f"mdi6.{icon}")
    if menu:
        button.setMenu(QMenu(button))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button
