"""A table of commands, made into Qt's actions and kept enabled and checked as the table says."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from cresceptron_app.console import theme

DIGITS = "1234567890"
"""The keys of the first ten classes."""


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    icon: str
    keys: str
    """Shortcuts, with spaces between them."""
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    tip: str = ""
    live_text: Callable[[], str] | None = None
    """What the text is now, if it changes. While that is empty, the command is hidden."""


class Actions(QObject):
    """The actions, by the names of their commands."""

    def __init__(self, menus: dict[str, list[Command | None]], parent: QObject) -> None:
        super().__init__(parent)
        self.menus = menus
        self._commands = [command for commands in self.menus.values() for command in commands if command]
        self._actions = {command.name: self._action(command) for command in self._commands}

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def refresh(self) -> None:
        for command in self._commands:
            self[command.name].setEnabled(bool(command.enabled()))
            if command.live_text:
                self[command.name].setText(text := command.live_text())
                self[command.name].setVisible(bool(text))
            if command.checked:
                self[command.name].setChecked(command.checked())

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self, checkable=command.checked is not None)
        if command.icon:
            action.setIcon(theme.icon(f"mdi6.{command.icon}"))
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(theme.tip(f"{action.iconText()}{f' ({keys})' * bool(keys)}\n{command.tip}".strip()))
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        return action
