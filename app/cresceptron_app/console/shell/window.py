"""The main window: menus, bars, and the two workspaces."""

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cresceptron_app.console import theme
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.canvas.photo import Canvas
from cresceptron_app.console.panels.levels import LevelsButton
from cresceptron_app.console.session import Session
from cresceptron_app.console.shell.bars import MessageBar, StatusBar
from cresceptron_app.console.shell.commands import menus
from cresceptron_app.console.shell.opening import Opening, local_files
from cresceptron_app.console.shell.tabs import WorkspaceTabs
from cresceptron_app.console.shell.workspace import Workspace
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_app.console.tasks.saving import recent_projects
from cresceptron_app.console.tasks.wiring import Tasks

TOOLBAR = (
    "open_photos open_folder save export | undo redo | click_tool draw_tool by_click edit_tool hole_tool "
    "window_tool | add_tool brush_tool eraser_tool split_tool | previous next fit levels "
    "| recognize_all planes | settings"
)
WITH_TEXT = ("click_tool", "draw_tool", "edit_tool", "add_tool", "recognize_all", "planes")

TOOLBAR_STYLE = """
    QToolBar { border: none; padding: 2px; }
    QToolButton:checked:enabled { background: #503d84e6; border-radius: 4px; }
"""
FIRST_SIZE = QSize(1600, 940)


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tasks = tasks = Tasks(session, self)
        self.tabs = WorkspaceTabs(session, self)
        self.opening = Opening(tasks, self.tabs)
        self.scheme = str(QSettings().value("scheme", "system"))
        self.commands = Actions(menus(self), self)
        self.workspace = Workspace(tasks, self.commands)
        self.canvas: Canvas = self.workspace.canvas
        self.eigenspace = self.tabs.eigenspace
        self.messages = MessageBar(session)
        self.status = StatusBar(tasks, self.workspace)
        self.levels = LevelsButton(session)
        self._closing = False
        self._build_center()
        self._build_menus()
        self._build_toolbar()
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        for signal in (
            session.state_changed,
            session.detection_changed,
            session.history.changed,
            session.worker.changed,
            tasks.saving.changed,
            tasks.drawing.changed,
            tasks.teaching.changed,
            tasks.album.listed,
            tasks.playing.changed,
            tasks.watching.changed,
            tasks.tracks.changed,
            tasks.results.changed,
            tasks.results.selection_changed,
            self.workspace.rearranged,
            self.tabs.currentChanged,
        ):
            signal.connect(self._refresh)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolor)
        self._restore_geometry()
        self._refresh()

    def use_tool(self, tool: Tool) -> None:
        self.tasks.drawing.use(tool)
        if tool in (Tool.ADD, Tool.DRAW):  # A digit then chooses the class, and relabels nothing.
            self.tasks.results.select()
        self.canvas.setFocus()

    def cancel(self) -> None:
        """Esc: drop the polygon that is being drawn, or else the work, the selection or the tool."""
        tasks = self.tasks
        if tasks.session.worker.title and not tasks.drawing.draft.path and not tasks.batch.run:
            self.status.cancel()
        elif self.tabs.shows_cresceptron and tasks.drawing.draft:
            tasks.drawing.cancel()
        elif self.tabs.shows_cresceptron and (tasks.session.detection or tasks.results.selection):
            tasks.results.select()
        elif self.tabs.shows_cresceptron and tasks.drawing.tool is not Tool.DRAW:
            tasks.drawing.put_down()

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        self._recolor()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event.mimeData())) or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opening.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.tasks.saving.confirm(self._shut_down)
        event.setAccepted(self._closing)

    def _shut_down(self) -> None:
        self._closing = True
        QSettings().setValue("geometry", self.saveGeometry())
        self.workspace.remember_layout()
        self.tasks.close()
        QTimer.singleShot(0, self, self.close)

    def _restore_geometry(self) -> None:
        saved, room = QSettings().value("geometry"), self.screen().availableSize()
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.resize((room * 0.9).boundedTo(FIRST_SIZE))
            if self.width() < FIRST_SIZE.width():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _build_center(self) -> None:
        pages, center, top = QStackedWidget(), QWidget(), QHBoxLayout()
        pages.addWidget(self.workspace)
        pages.addWidget(self.eigenspace)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda: self.status.show_photo_items(self.tabs.shows_cresceptron))
        top.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignBottom)
        top.addWidget(self.messages, 1)
        layout = QVBoxLayout(center)
        layout.setContentsMargins(4, 2, 4, 0)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(pages, 1)
        self.setCentralWidget(center)

    def _build_menus(self) -> None:
        self.recent = QMenu("Open &recent", self)
        self.recent.aboutToShow.connect(self._list_recent)
        before = {"demo": self.recent, "reset_layout": self.workspace.panels_menu()}
        for title, commands in self.commands.menus.items():
            menu = self.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                if command.name in before:
                    menu.addMenu(before[command.name])
                menu.addAction(self.commands[command.name])

    def _build_toolbar(self) -> None:
        toolbar = self.addToolBar("Tools")
        toolbar.setMovable(False)
        # A style sheet keeps the colors that it was set under, so it is set again with each theme.
        theme.follow(toolbar, lambda: toolbar.setStyleSheet(TOOLBAR_STYLE))
        toolbar.setIconSize(QSize(22, 22))
        for name in TOOLBAR.split():
            if name == "|":
                toolbar.addSeparator()
                continue
            if name == "levels":
                toolbar.addWidget(self.levels)
                continue
            toolbar.addAction(self.commands[name])
            button = toolbar.widgetForAction(self.commands[name])
            if name in WITH_TEXT and isinstance(button, QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_projects():
            action = self.recent.addAction(theme.literal(str(path)))
            action.triggered.connect(lambda _=False, path=path: self.tasks.saving.open(path))
        if self.recent.isEmpty():
            self.recent.addAction("No projects yet").setEnabled(False)

    def _recolor(self) -> None:
        theme.use(self.scheme)

    def _refresh(self) -> None:
        self.commands.refresh()
        history, saving = self.tasks.session.history, self.tasks.saving
        self.commands["undo"].setText(f"&Undo {history.past[-1].title}" if history.past else "&Undo")
        self.commands["redo"].setText(f"&Redo {history.future[-1].title}" if history.future else "&Redo")
        self.setWindowTitle(f"{saving.name.replace('[*]', '[*][*]')}[*] – Cresceptron")
        self.setWindowModified(self.tasks.session.unsaved)
