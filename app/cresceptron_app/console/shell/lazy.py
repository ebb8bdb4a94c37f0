"""A panel that is imported and built when it is first shown, so that the window comes up sooner."""

import importlib
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cresceptron_app.console import theme
from cresceptron_app.console.session import Session


class LazyPanel(QWidget):
    def __init__(self, session: Session, module: str, name: str) -> None:
        super().__init__()
        self.session, self._module, self._name = session, module, name
        self.panel: Any = None
        self._waiting = theme.hint("Loading…")
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._waiting)

    def when_built(self, use: Callable[[Any], object] = lambda _: None) -> None:
        def build(kind: Callable[[Session], QWidget]) -> None:
            if self.panel is None:
                self.panel = kind(self.session)
                self._waiting.hide()
                self._layout.addWidget(self.panel)
            use(self.panel)

        if self.panel is None:
            self.session.worker.submit(
                lambda _: getattr(importlib.import_module(self._module), self._name), build
            )
        else:
            use(self.panel)

    def showEvent(self, event: QShowEvent) -> None:
        self.when_built()
