"""The menu of a right click on the photo or on the table of results."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from cresceptron_app.console import theme, wording
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.canvas.photo import Canvas
from cresceptron_app.console.tasks.draft import Point
from cresceptron_app.console.tasks.wiring import Tasks


class ReviewMenu(QMenu):
    def __init__(self, tasks: Tasks, actions: Actions, canvas: Canvas, table: QWidget) -> None:
        super().__init__(canvas)
        self.tasks, self.commands, self.canvas = tasks, actions, canvas
        for widget in (canvas, table):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        canvas.customContextMenuRequested.connect(self._on_photo)
        table.customContextMenuRequested.connect(lambda: self._open(None))

    def _on_photo(self, place: QPoint) -> None:
        results, point = self.tasks.results, self.canvas.point_at(QPointF(place))
        if (finding := results.finding_at(point)) not in results.selection:
            results.select(finding)
        self._open(point)

    def _open(self, point: Point | None) -> None:
        self.clear()
        tasks, photo = self.tasks, self.tasks.session.photo
        on_photo = bool(photo and point and 0 <= point[0] <= photo.width and 0 <= point[1] <= photo.height)
        if tasks.results.selection:
            self.addActions(
                [self.commands[name] for name in ("accept", "reject", "correct", "join", "not_this")]
            )
            self.addSeparator()
        for label in tasks.session.state.labels if tasks.results.selection or on_photo else ():
            words = "It is “{}”" if tasks.results.selection else "Add one “{}” here"
            icon = theme.icon("mdi6.square", theme.class_color(tasks.session.state, label))
            action = self.addAction(icon, theme.literal(words.format(wording.short(label))))
            action.triggered.connect(lambda _=False, label=label: self._name(label, point))
        if point:
            self.addSeparator()
            self.addActions(self.canvas.actions())
        self.popup(QCursor.pos())

    def _name(self, label: str, point: Point | None) -> None:
        self.tasks.teaching.select(label)
        if self.tasks.results.selection:
            self.tasks.reviewing.relabel(label)
        elif point:
            self.tasks.repairing.add_at(point)
