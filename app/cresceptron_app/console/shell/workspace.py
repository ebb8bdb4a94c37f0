"""The Cresceptron's workspace: the canvas, with its panels docked around it."""

from PySide6.QtCore import QByteArray, QRect, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from cresceptron.geometry import FOVEA
from cresceptron_app.console import pictures
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.canvas.photo import Canvas
from cresceptron_app.console.panels.classes import ClassesPanel
from cresceptron_app.console.panels.results import ResultsPanel
from cresceptron_app.console.panels.strip import Strip
from cresceptron_app.console.panels.teach import TeachPanel
from cresceptron_app.console.panels.welcome import Welcome
from cresceptron_app.console.shell.lazy import LazyPanel
from cresceptron_app.console.tasks.wiring import Tasks

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea

LAYOUT_VERSION = 1
RESULTS_WIDTH = 310


class Workspace(QMainWindow):
    rearranged = Signal()

    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.tasks = tasks
        self.canvas = Canvas(tasks)
        self.welcome = Welcome(tasks, actions)
        self.strip = Strip(tasks)
        self.teach = TeachPanel(tasks, actions)
        self.classes = ClassesPanel(tasks)
        self.results = ResultsPanel(tasks, actions)
        self.planes = LazyPanel(tasks.session, "cresceptron_app.console.planes", "PlaneBrowser")
        self.shows_planes = False
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._retitle)
        self._settling.timeout.connect(self._make_room)
        self.docks = {
            title: self._dock(title, panel)
            for title, panel in [
                ("Fovea", self.teach),
                ("Classes", self.classes),
                ("Results", self.results),
                ("Look inside", self.planes),
            ]
        }
        self.planes.hide()
        self._pages, self._photos = QStackedWidget(), QWidget()
        layout = QVBoxLayout(self._photos)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.strip)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._photos)
        self.setCentralWidget(self._pages)
        self.setTabPosition(LEFT | RIGHT, QTabWidget.TabPosition.North)
        self._arranged = False
        self._widened = False
        self.reset_layout()
        pictures.offer_saving(self.canvas, tasks.session, "view")
        tasks.album.listed.connect(self._show_photos)
        tasks.session.photo_changed.connect(self._show_photos)
        self.classes.named.connect(self.canvas.setFocus)
        self.docks["Look inside"].visibilityChanged.connect(self._follow_planes)

    def panels_menu(self) -> QMenu:
        menu = QMenu("Pa&nels", self)
        menu.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        return menu

    def toggle_planes(self) -> None:
        planes, results = self.docks["Look inside"], self.docks["Results"]
        if not self.shows_planes:
            planes.show()
            planes.raise_()
        elif results in self.tabifiedDockWidgets(planes):
            results.raise_()
        else:
            planes.hide()

    def detach_planes(self) -> None:
        """Give the planes a window of their own, as for a projector or a second screen."""
        planes = self.docks["Look inside"]
        self.planes.show()
        planes.setFloating(True)
        planes.show()
        place = QRect(self.mapToGlobal(self.rect().center()), self.size() * 0.8)
        place.moveCenter(place.topLeft())
        planes.setGeometry(place)

    def reset_layout(self) -> None:
        fovea, classes, results, planes = self.docks.values()
        for dock, area in ((fovea, LEFT), (classes, LEFT), (results, RIGHT), (planes, RIGHT)):
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.show()
        self.tabifyDockWidget(results, planes)
        results.raise_()
        left = self.teach.minimumSizeHint()
        self.resizeDocks(
            [fovea, results],
            [left.width() + FOVEA * (self.width() > 1500), RESULTS_WIDTH],
            Qt.Orientation.Horizontal,
        )
        self.resizeDocks([fovea, classes], [left.height(), self.height()], Qt.Orientation.Vertical)

    def remember_layout(self) -> None:
        QSettings().setValue("layout", self.saveState(LAYOUT_VERSION))

    def showEvent(self, event: QShowEvent) -> None:
        # Docks keep the sizes that they are given only once the window has its own.
        if not self._arranged:
            saved = QSettings().value("layout")
            if not (isinstance(saved, QByteArray) and self.restoreState(saved, LAYOUT_VERSION)):
                self.reset_layout()
            self._arranged = True

    def _dock(self, title: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        dock.visibilityChanged.connect(lambda: self._settling.start())
        dock.topLevelChanged.connect(lambda: self._settling.start())
        return dock

    def _retitle(self) -> None:
        """A dock that has a tab needs no title bar to say the same again."""
        for dock in self.docks.values():
            tabbed = not dock.isFloating() and any(not o.isHidden() for o in self.tabifiedDockWidgets(dock))
            if tabbed != bool(dock.titleBarWidget()):
                dock.setTitleBarWidget(_no_title() if tabbed else None)  # type: ignore[arg-type]

    def _show_photos(self) -> None:
        if self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self._photos)
            self.canvas.setFocus()

    def _follow_planes(self, visible: bool) -> None:
        if self.isVisible() and not self.window().isMinimized():
            self.shows_planes = visible
            # Qt only moves a dock out of sight when it is tabbed behind; hidden, the planes stop computing.
            self.planes.setVisible(visible)
            self.rearranged.emit()

    def _make_room(self) -> None:
        """The planes need more room than the results that share their place."""
        planes, results = self.docks["Look inside"], self.docks["Results"]
        if self._widened != self.shows_planes and results in self.tabifiedDockWidgets(planes):
            wide = max(planes.width(), int(0.4 * self.width()))
            front, width = (planes, wide) if self.shows_planes else (results, RESULTS_WIDTH)
            self.resizeDocks([front], [width], Qt.Orientation.Horizontal)
        self._widened = self.shows_planes


def _no_title() -> QWidget:
    widget = QWidget()
    QVBoxLayout(widget).setContentsMargins(0, 0, 0, 0)
    return widget
