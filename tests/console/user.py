"""A person at the console. Every event enters at the window, as the system's do, and Qt routes it."""

import time

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
ALT, CTRL = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier


def wait_for_rest(session):
    """Run the event loop until the worker has nothing left to do."""
    deadline = time.monotonic() + 120
    for _ in range(3):
        QApplication.processEvents()
        while not session.worker.idle:
            assert time.monotonic() < deadline, "the worker never came to rest"
            time.sleep(0.001)
            QApplication.processEvents()


def pixels(widget):
    """What the widget shows now, as RGB bytes."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return rows[:, : 3 * image.width()].reshape(image.height(), -1, 3).copy()


class User:
    def __init__(self, window):
        self.window = window
        self.tasks, self.session = window.tasks, window.tasks.session
        self.workspace, self.canvas = window.workspace, window.canvas

    @property
    def message(self):
        return self.window.messages.text.full_text

    @property
    def hint(self):
        return self.window.status.hint.full_text

    @property
    def outline(self):
        return self.tasks.drawing.draft.outline

    @property
    def labels(self):
        """The classes in the table of results, from the top."""
        model = self.workspace.results.table.model()
        return [model.index(row, 0).data() for row in range(model.rowCount())]

    @property
    def counts(self):
        """The rows of the table of counts."""
        table = self.workspace.count.table.model()
        return [[table.cell(n, k) for k in range(table.columnCount())] for n in range(table.rowCount())]

    def settle(self):
        wait_for_rest(self.session)

    def press(self, *shortcuts, wait=True):
        for keys in shortcuts:
            combination = QKeySequence(keys)[0]
            QTest.keyClick(self._active(), combination.key(), combination.keyboardModifiers())
            if wait:
                self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def push(self, widget, place=None, double=False):
        """Click a button, or a place in any widget."""
        assert widget.isVisible() and widget.isEnabled()
        top = widget.window()
        place = widget.mapTo(top, place or widget.rect().center())
        (QTest.mouseDClick if double else QTest.mouseClick)(top.windowHandle(), LEFT, PLAIN, place)
        self.settle()

    def tick(self, box):
        self.push(box, QPoint(8, box.height() // 2))

    def pick_row(self, view, row, double=False):
        self.push(view.viewport(), view.visualRect(view.model().index(row, 0)).center(), double)

    def pick(self, menu, words):
        """Open a menu, and click the first item that has these words."""
        QTest.mouseMove(self._handle, QPoint(1, 1))
        menu.popup(self.window.geometry().center())
        action = next(action for action in menu.actions() if words in action.text())
        QApplication.processEvents()
        QTest.mouseMove(menu.windowHandle(), menu.actionGeometry(action).center())
        self.push(menu, menu.actionGeometry(action).center())
        self.window.activateWindow()
        self.settle()

    def choose(self, title, words):
        self.pick(
            next(menu for menu in self.window.menuBar().findChildren(QMenu) if title in menu.title()), words
        )

    def take_offer(self, words):
        self.push(next(button for button in self.window.messages.buttons if words in button.text()))

    def drop(self, *paths):
        data, place = QMimeData(), self.window.rect().center()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.window, QDragEnterEvent(place, Qt.CopyAction, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(place), Qt.CopyAction, data, LEFT, PLAIN))
        self.settle()

    # On the canvas or the fovea. Points are in the photo's pixels.

    def hover(self, point, on=None):
        QTest.mouseMove(self._handle, self._place(point, on))

    def click(self, point, held=PLAIN, on=None, wait=True):
        self.hover(point, on)
        QTest.mouseClick(self._handle, LEFT, held, self._place(point, on))
        if wait:
            self.settle()

    def right_click(self, point, words):
        """Pick an item from the menu of a place on the photo."""
        place = self.canvas.place_of(*point).toPoint()
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, self.canvas.mapToGlobal(place))
        QApplication.sendEvent(self.canvas, event)
        self.pick(self.workspace.review_menu, words)

    def double_click(self, point):
        QTest.mouseDClick(self._handle, LEFT, PLAIN, self._place(point))
        self.settle()

    def drag(self, start, end, button=LEFT, on=None, held=PLAIN):
        start, end = self._place(start, on), self._place(end, on)
        QTest.mouseMove(self._handle, start)
        QTest.mousePress(self._handle, button, held, start)
        for step in range(1, 5):
            QTest.mouseMove(self._handle, start + (end - start) * (step / 4))
        QTest.mouseRelease(self._handle, button, held, end)
        self.settle()

    def wheel(self, point, notches, held=PLAIN):
        QTest.wheelEvent(self._handle, QPointF(self._place(point)), QPoint(0, 120 * notches), QPoint(), held)
        self.settle()

    def draw(self, points, on=None):
        for point in points:
            self.click(point, on=on, wait=False)
        self.press("Return")

    def teach(self, outline, name):
        self.press("Ctrl+N")
        self.draw(outline.parts[0])
        self.press("L")
        self.type(name)

    @property
    def _handle(self):
        return self.window.windowHandle()

    def _active(self):
        return (QApplication.activeModalWidget() or self.window).windowHandle()

    def _place(self, point, on=None):
        surface = on or self.canvas
        return surface.mapTo(self.window, surface.place_of(*point).toPoint())
