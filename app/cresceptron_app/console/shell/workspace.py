"""The Cresceptron's workspace: the canvas, with its panels docked around it."""

from functools import partial

from PySide6.QtCore import QByteArray, QRect, QSettings, QSize, Qt, QTimer, Signal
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
from cresceptron_app.console.panels.count import CountPanel
from cresceptron_app.console.panels.gallery import GalleryPanel
from cresceptron_app.console.panels.player import Player
from cresceptron_app.console.panels.results import ResultsPanel
from cresceptron_app.console.panels.strip import Strip
from cresceptron_app.console.panels.teach import TeachPanel
from cresceptron_app.console.panels.welcome import Welcome
from cresceptron_app.console.shell.context import ReviewMenu
from cresceptron_app.console.shell.lazy import LazyPanel
from cresceptron_app.console.tasks.wiring import Tasks

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea

LAYOUT_VERSION = 2
RESULTS_WIDTH = 330
OWN_WINDOW = QSize(1100, 860)


class Workspace(QMainWindow):
    rearranged = Signal()

    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.tasks = tasks
        self.canvas = Canvas(tasks)
        self.welcome = Welcome(tasks, actions)
        self.strip = Strip(tasks)
        self.player = Player(tasks, actions)
        self.teach = TeachPanel(tasks, actions)
        self.classes = ClassesPanel(tasks)
        self.results = ResultsPanel(tasks, actions)
        self.count = CountPanel(tasks, actions)
        self.gallery = GalleryPanel(tasks)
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
                ("Count", self.count),
                ("Gallery", self.gallery),
                ("Look inside", _holder(self.planes)),
            ]
        }
        self.planes.hide()
        self._pages, self._photos = QStackedWidget(), QWidget()
        layout = QVBoxLayout(self._photos)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.player)
        layout.addWidget(self.strip)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._photos)
        self.setCentralWidget(self._pages)
        self.setTabPosition(LEFT | RIGHT, QTabWidget.TabPosition.North)
        self._arranged = False
        self._widened = False
        self.reset_layout()
        pictures.offer_saving(self.canvas, tasks.session, "view")
        self.review_menu = ReviewMenu(tasks, actions, self.canvas, self.results.table)
        self.strip.addActions([actions["take_out"], actions["take_out_all"]])
        self.strip.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for title in ("Count", "Gallery"):
            self.docks[title].visibilityChanged.connect(
                partial(self._follow_viewer, self.docks[title].widget())
            )
        tasks.album.listed.connect(self._show_photos)
        tasks.session.photo_changed.connect(self._show_photos)
        tasks.watching.changed.connect(lambda: self.strip.setVisible(not tasks.watching.camera))
        self.classes.named.connect(self.canvas.setFocus)
        self.docks["Look inside"].visibilityChanged.connect(self._follow_planes)

    def panels_menu(self) -> QMenu:
        menu = QMenu("Pa&nels", self)
        menu.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        return menu

    def toggle(self, title: str) -> None:
        """Bring one of the panels that share the right side to the front, or else the results back."""
        dock, results = self.docks[title], self.docks["Results"]
        if not self.in_front(title):
            dock.show()
            dock.raise_()
            if title == "Gallery":
                self.gallery.view.setFocus()
        elif results in self.tabifiedDockWidgets(dock):
            results.raise_()
        else:
            dock.hide()

    def in_front(self, title: str) -> bool:
        return (
            self.shows_planes
            if title == "Look inside"
            else self.docks[title].widget() in self.tasks.survey.viewers
        )

    def detach_planes(self) -> None:
        """Give the planes a window of their own, as for a projector or a second screen."""
        planes = self.docks["Look inside"]
        self.planes.show()
        # Its title bar is settled while it is hidden: a change of it would map the window again, at any size.
        planes.hide()
        planes.setFloating(True)
        self._retitle()
        room = self.screen().availableGeometry()
        place = QRect(room.topLeft(), OWN_WINDOW.boundedTo(room.size() * 0.85))
        place.moveCenter(room.center())
        planes.setGeometry(place)
        planes.show()
        planes.raise_()

    def _raise_planes(self) -> None:
        if (planes := self.docks["Look inside"]).isFloating():
            planes.raise_()

    def reset_layout(self) -> None:
        fovea, classes, results, *behind = self.docks.values()
        for dock in self.docks.values():
            dock.hide()  # Side by side for a moment, they would stretch the window.
            dock.setFloating(False)
            self.addDockWidget(LEFT if dock in (fovea, classes) else RIGHT, dock)
            if dock in behind:
                self.tabifyDockWidget(results, dock)
        for dock in self.docks.values():
            dock.show()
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
            # A restored window is shown before the main one, and so would lie under it.
            QTimer.singleShot(0, self, self._raise_planes)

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
                dock.setTitleBarWidget(_holder() if tabbed else None)  # type: ignore[arg-type]

    def _show_photos(self) -> None:
        if not self.tasks.album.photos and not self.tasks.session.photo:
            self._pages.setCurrentWidget(self.welcome)
        elif self._pages.currentWidget() is self.welcome:
            self._pages.setCurrentWidget(self._photos)
            self.canvas.setFocus()

    def _follow_planes(self, visible: bool) -> None:
        if self.isVisible() and not self.window().isMinimized():
            self.shows_planes = visible
            # Qt only moves a dock out of sight when it is tabbed behind; hidden, the planes stop computing.
            self.planes.setVisible(visible)
            self.rearranged.emit()

    def _follow_viewer(self, panel: QWidget, visible: bool) -> None:
        self.tasks.survey.watch(panel, visible)
        if not visible and panel is self.gallery and self.gallery.view.hasFocus():
            self.canvas.setFocus()
        self.rearranged.emit()

    def _make_room(self) -> None:
        """The planes and the gallery need more room than the results that share their place."""
        results = self.docks["Results"]
        tabbed = self.tabifiedDockWidgets(results)
        wide = next(
            (t for t in ("Look inside", "Gallery") if self.in_front(t) and self.docks[t] in tabbed), None
        )
        if self._widened != bool(wide):
            front = self.docks[wide or ("Count" if self.in_front("Count") else "Results")]
            width = max(front.width(), int(0.4 * self.width())) if wide else RESULTS_WIDTH
            self.resizeDocks([front], [width], Qt.Orientation.Horizontal)
        self._widened = bool(wide)


def _holder(*contents: QWidget) -> QWidget:
    """A dock whose own widget is hidden has no width, and pins those that are tabbed with it."""
    widget = QWidget()
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    for content in contents:
        layout.addWidget(content)
    return widget
