"""The two workspaces' tabs, and the ways to bring one to the front."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QWidget

from cresceptron.formats.images import IMAGE_SUFFIXES
from cresceptron_app.console import theme
from cresceptron_app.console.session import Session
from cresceptron_app.console.shell.lazy import LazyPanel


class WorkspaceTabs(QTabBar):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, drawBase=False, expanding=False, documentMode=True)
        self.eigenspace = LazyPanel(session, "cresceptron_app.console.eigenspace", "EigenspaceWorkspace")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.addTab(theme.icon("mdi6.vector-polygon"), "Cresceptron")
        self.addTab(theme.icon("mdi6.rotate-3d-variant"), "Eigenspace")
        session.project_replaced.connect(lambda: self._follow_project(session))

    @property
    def shows_cresceptron(self) -> bool:
        return self.currentIndex() == 0

    def show_cresceptron(self) -> None:
        self.setCurrentIndex(0)

    def _follow_project(self, session: Session) -> None:
        """A project that holds only turntables would look empty in the other workspace."""
        drawn = any(not example.turntable for example in session.state.examples)
        if session.state.eigenspaces.objects and not drawn and not session.photo:
            self.setCurrentIndex(1)

    def open_in_eigenspace(self, path: Path) -> None:
        self.setCurrentIndex(1)
        is_picture = path.suffix.lower() in IMAGE_SUFFIXES
        self.eigenspace.when_built(
            lambda panel: (panel.open_query if is_picture else panel.open_source)(path)
        )
