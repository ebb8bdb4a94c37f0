"""Small widgets that several panels use."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from cresceptron_app.console import theme


class ElidedLabel(QLabel):
    """One line of plain text that never widens its window. What is cut off is in the tooltip."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.set_text(text)

    def set_text(self, text: str) -> None:
        self.full_text = text
        shown = self.fontMetrics().elidedText(
            " ".join(text.split("\n")), Qt.TextElideMode.ElideRight, self.width()
        )
        self.setText(shown)
        self.setToolTip("" if shown == text else theme.tip(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_text(self.full_text)


def action_button(action: QAction, icon_size: int = 16, text_below: bool = False) -> QToolButton:
    """A button that does whatever the action does, and shows its key."""
    action.setIconText(f"{action.iconText()} ({action.shortcut().toString()})")
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(icon_size, icon_size))
    style = Qt.ToolButtonStyle
    button.setToolButtonStyle(style.ToolButtonTextUnderIcon if text_below else style.ToolButtonTextBesideIcon)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def tool_button(tip: str, icon: str = "", text: str = "") -> QToolButton:
    button = with_tip(QToolButton(), tip)
    button.setText(text)
    if icon:
        button.setIcon(theme.icon(icon))
        button.setIconSize(QSize(20, 20))
    return button


def dialog_buttons(dialog: QDialog, accept: str = "") -> QDialogButtonBox:
    """The row that ends a dialog: `accept` and Cancel or, with nothing to accept, Close."""
    buttons = QDialogButtonBox(dialog)
    if accept:
        buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.addButton("Cancel" if accept else "Close", QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return buttons


def with_tip[W: QWidget](widget: W, tip: str) -> W:
    widget.setToolTip(theme.tip(tip))
    widget.setAccessibleDescription(tip)
    return widget


def row(*widgets: QWidget, stretch: QWidget | None = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(6)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return layout
