"""The paper's console: the fovea, the window's size, and Learn, Class and Recognize."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from cresceptron.geometry import FOVEA
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.canvas.fovea import Fovea
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import action_button, row, with_tip

BUTTON_WIDTH = 104
BESIDE_FOVEA = BUTTON_WIDTH + 14


class TeachPanel(QWidget):
    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.tasks = tasks
        self.fovea = Fovea(tasks)
        pictures.offer_saving(self.fovea, tasks.session, "fovea")
        self.buttons = {
            name: action_button(actions[name], 26, True) for name in ("learn", "class", "recognize")
        }
        self.sizes = with_tip(QComboBox(), "The attention window's side. Each legal size is 4/5 of the next.")
        self.sizes.activated.connect(self._choose_size)
        self.scope = with_tip(
            QComboBox(), "Automatic attention scans the photo. Manual attention looks once."
        )
        self.scope.addItems(["the whole photo", "the attention window"])
        self.scope.activated.connect(lambda index: tasks.recognizing.set_in_window(index == 1))
        fit = QToolButton()
        fit.setDefaultAction(actions["fit_window"])

        column = QVBoxLayout()
        column.setSpacing(4)
        for button in self.buttons.values():
            font = button.font()
            font.setBold(True)
            button.setFont(font)
            button.setMinimumWidth(BUTTON_WIDTH)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
            column.addWidget(button)
        top = row(self.fovea)
        top.addLayout(column, 1)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 4, 4, 4)
        grid.setSpacing(5)
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(theme.label("Window size"), 1, 0)
        grid.addLayout(row(self.sizes, fit, stretch=self.sizes), 1, 1)
        grid.addWidget(theme.label("Recognize in"), 2, 0)
        grid.addWidget(self.scope, 2, 1)
        grid.setColumnStretch(1, 1)
        grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for box in (self.sizes, self.scope):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        tasks.session.photo_changed.connect(self._list_sizes)
        tasks.session.window_changed.connect(self._show_size)
        theme.follow(self, self._restyle)
        self._list_sizes()

    def minimumSizeHint(self) -> QSize:
        return QSize(3 * FOVEA + BESIDE_FOVEA, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fovea.fit_into(self.width() - BESIDE_FOVEA)

    def _restyle(self) -> None:
        accent, line = theme.colors().accent.name()[1:], theme.colors().line.name()
        style = f"""
            QToolButton {{ border: 1px solid #{accent}; border-radius: 6px; padding-top: 3px; }}
            QToolButton:enabled {{ background: #28{accent}; }}
            QToolButton:hover {{ background: #50{accent}; }}
            QToolButton:pressed {{ background: #80{accent}; }}
            QToolButton:disabled {{ border-color: {line}; }}
        """
        for button in self.buttons.values():
            button.setStyleSheet(style)

    def _list_sizes(self) -> None:
        self.sizes.clear()
        self.sizes.setEnabled(self.tasks.session.photo is not None)
        for size in self.tasks.drawing.window_sizes() if self.tasks.session.photo else ():
            self.sizes.addItem(f"{size:.0f} pixels", size)
        self._show_size()

    def _show_size(self) -> None:
        if window := self.tasks.session.window:
            self.sizes.setCurrentIndex(self.sizes.findText(f"{window.size:.0f} pixels"))

    def _choose_size(self) -> None:
        if window := self.tasks.session.window:
            self.tasks.drawing.place_window(window.x, window.y, self.sizes.currentData())
