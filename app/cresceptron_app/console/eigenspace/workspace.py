"""The workspace's three pages: an invitation, the import preview, and the panels."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabWidget, QWidget

from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.experiments import ExperimentsPanel
from cresceptron_app.console.eigenspace.importer import Importer
from cresceptron_app.console.eigenspace.objects import ObjectsPanel
from cresceptron_app.console.eigenspace.parts import button, column
from cresceptron_app.console.eigenspace.query import QueryPanel
from cresceptron_app.console.eigenspace.reconstruction import ReconstructionPanel
from cresceptron_app.console.eigenspace.scoring import ScoringPanel
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.eigenspace.space import SpacePanel
from cresceptron_app.console.eigenspace.variance import VariancePanel
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import row
from cresceptron_resources import DEMO

_INVITATION = """Film an object going round once, or photograph it on a turntable every 20° or so.
Its views become a manifold, which tells the pose and light of any other picture of it.

A table has the columns file, object, and any of pose, light and tilt, in degrees.
A folder has names like cup__85.png, or a subfolder for each object."""


class EigenspaceWorkspace(QStackedWidget):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session, self.selection, self.importer = session, Selection(session, self), Importer(session)
        self.objects = ObjectsPanel(self.selection, self.importer)
        self.reconstruction, self.space = ReconstructionPanel(self.selection), SpacePanel(self.selection)
        self.query, self.variance = QueryPanel(self.selection), VariancePanel(self.selection)
        self.scoring, self.plots = ScoringPanel(self.selection), QTabWidget()
        self.plots.addTab(self.variance, "Variance")
        self.plots.addTab(self.scoring, "Test set")
        self.experiments = ExperimentsPanel(self.selection, self.scoring)
        self.plots.addTab(self.experiments, "Experiments")
        self.invitation, self.panels = self._make_invitation(), QWidget()
        left = _split(Qt.Orientation.Vertical, {self.objects: 50, self.reconstruction: 50})
        right = _split(Qt.Orientation.Vertical, {self.query: 51, self.plots: 49})
        column(self.panels, 6).addWidget(
            _split(Qt.Orientation.Horizontal, {left: 18, self.space: 51, right: 31})
        )
        for page in (self.invitation, self.importer, self.panels):
            self.addWidget(page)
        self.importer.changed.connect(self._turn_page)
        self.selection.fitted.connect(self._turn_page)
        session.state_changed.connect(self._catch_up)

    def open_source(self, path: Path) -> None:
        """Preview a table, a video or a folder of turntable views."""
        self.importer.open(path)

    def open_query(self, path: Path) -> None:
        if self.session.state.eigenspaces.objects:
            self.selection.ask(path)
        else:
            self.session.say(
                "There is no manifold to compare it with yet. Add a video, table or folder first."
            )

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible():
            self.selection.refit()
            self._turn_page()

    def _turn_page(self) -> None:
        built = bool(self.session.state.eigenspaces.objects)
        self.panels.setEnabled(self.selection.model is not None)
        self.setCurrentWidget(
            self.importer if self.importer.choices else self.panels if built else self.invitation
        )

    def _make_invitation(self) -> QWidget:
        self.add_table, self.add_folder = self.importer.buttons("Add a video or a table…", "Add a folder…")
        demo = DEMO / "turntable/train.csv"
        self.demo = button(
            "Try the demo set", "mdi6.duck", "Three rendered toys", lambda: self.open_source(demo)
        )
        title, page = theme.label("Tell pose and light from turntable pictures", bold=True), QWidget()
        font = title.font()
        font.setPointSizeF(1.5 * font.pointSizeF())
        title.setFont(font)
        buttons, layout = row(self.add_table, self.add_folder, self.demo), column(page)
        buttons.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout.addStretch(2)
        layout.addWidget(title, alignment=Qt.AlignmentFlag.AlignCenter)
        layout.addWidget(theme.hint(_INVITATION))
        layout.addLayout(buttons)
        layout.addStretch(3)
        return page


def _split(orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=10)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter
