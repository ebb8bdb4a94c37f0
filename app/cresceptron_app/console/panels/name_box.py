"""The box that takes a new class's name. It has the keyboard from the moment that Learn is pressed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from cresceptron_app.console import theme
from cresceptron_app.console.tasks.teaching import Naming


class NameBox(QLineEdit):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Type the class's name, and press Enter")
        self._naming: Naming | None = None
        self.setAccessibleName("The new class's name")
        self.hide()
        self.returnPressed.connect(lambda: self._close(give=True))

    def ask(self, naming: Naming) -> None:
        self._naming = naming
        self.clear()
        theme.reveal(self)
        self.show()
        self.activateWindow()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._close(give=False)
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self._close(give=bool(self.text().strip()))

    def _close(self, give: bool) -> None:
        naming, self._naming = self._naming, None
        if naming:
            if self.hasFocus():
                self.closed.emit()
            self.hide()
            if give:
                naming.give(self.text())
