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
from cresceptron_app.console.tasks.desk import Desk

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea

LAYOUT_VERSION = 1
RESULTS_WIDTH = 310


class Workspace(QMainWindow):
    rearranged = Signal()

    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.desk = desk
        self.canvas = Canvas(desk)
        self.welcome = Welcome(desk, actions)
        self.strip = Strip(desk)
        self.teach = TeachPanel(desk, actions)
        self.classes = ClassesPanel(desk)
        self.results = ResultsPanel(desk, actions)
        self.inside = LazyPanel(desk.session, "cresceptron_app.console.inside", "InsidePanel")
        self.shows_inside = False
        self._settling = QTimer(self, singleShot=True, interval=0)
        self._settling.timeout.connect(self._retitle)
        self._settling.timeout.connect(self._make_room)
        self.docks = {
            title: self._dock(title, panel)
            for title, panel in [
                ("Fovea", self.teach),
                ("Classes", self.classes),
                ("Results", self.results),
                ("Look inside", self.inside),
            ]
        }
        self.inside.hide()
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
        pictures.offer_saving(self.canvas, desk.session, "view")
        desk.album.listed.connect(self._show_photos)
        desk.session.photo_changed.connect(self._show_photos)
        self.classes.named.connect(self.canvas.setFocus)
        self.docks["Look inside"].visibilityChanged.connect(self._follow_inside)

    def panels_menu(self) -> QMenu:
        menu = QMenu("Pa&nels", self)
        menu.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        return menu

    def toggle_inside(self) -> None:
        inside, results = self.docks["Look inside"], self.docks["Results"]
        if not self.shows_inside:
            inside.show()
            inside.raise_()
        elif results in self.tabifiedDockWidgets(inside):
            results.raise_()
        else:
            inside.hide()

    def detach_inside(self) -> None:
        """Give the planes a window of their own, as for a projector or a second screen."""
        inside = self.docks["Look inside"]
        self.inside.show()
        inside.setFloating(True)
        inside.show()
        place = QRect(self.mapToGlobal(self.rect().center()), self.size() * 0.8)
        place.moveCenter(place.topLeft())
        inside.setGeometry(place)

    def reset_layout(self) -> None:
        fovea, classes, results, inside = self.docks.values()
        for dock, area in ((fovea, LEFT), (classes, LEFT), (results, RIGHT), (inside, RIGHT)):
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.show()
        self.tabifyDockWidget(results, inside)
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

    def _follow_inside(self, visible: bool) -> None:
        if self.isVisible() and not self.window().isMinimized():
            self.shows_inside = visible
            # Qt only moves a dock out of sight when it is tabbed behind; hidden, the planes stop computing.
            self.inside.setVisible(visible)
            self.rearranged.emit()

    def _make_room(self) -> None:
        """The planes need more room than the results that share their place."""
        inside, results = self.docks["Look inside"], self.docks["Results"]
        if self._widened != self.shows_inside and results in self.tabifiedDockWidgets(inside):
            wide = max(inside.width(), int(0.4 * self.width()))
            front, width = (inside, wide) if self.shows_inside else (results, RESULTS_WIDTH)
            self.resizeDocks([front], [width], Qt.Orientation.Horizontal)
        self._widened = self.shows_inside


def _no_title() -> QWidget:
    widget = QWidget()
    QVBoxLayout(widget).setContentsMargins(0, 0, 0, 0)
    return widget
