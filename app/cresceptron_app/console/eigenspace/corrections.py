"""The import preview's questions: an object's name, a view's angles, and an outline."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from cresceptron import Outline
from cresceptron.eigenspace import Angles, outline_through
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.parts import column
from cresceptron_app.console.widgets import dialog_buttons

_DRAG = 6


class NameDialog(QDialog):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rename the object")
        self.name = QLineEdit(name)
        self.name.selectAll()
        form = QFormLayout(self)
        form.addRow("Name", self.name)
        form.addRow(dialog_buttons(self, "Rename"))


class AnglesDialog(QDialog):
    def __init__(self, parent: QWidget, file: str, angles: Angles) -> None:
        """`angles` has a number for each parameter that is asked for."""
        super().__init__(parent)
        self.setWindowTitle("Correct the angles")
        form = QFormLayout(self)
        form.addRow(theme.label(file))
        self.boxes = {}
        for name, angle in zip(Angles._fields, angles):
            if angle is not None:
                box = self.boxes[name] = QDoubleSpinBox(minimum=-720, maximum=720, suffix="°", value=angle)
                form.addRow(name.capitalize(), box)
        next(iter(self.boxes.values())).selectAll()
        form.addRow(dialog_buttons(self, "Correct"))

    @property
    def angles(self) -> Angles:
        return Angles(**{name: box.value() for name, box in self.boxes.items()})


class OutlineDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, picture: QImage) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.pad, buttons = _Pad(picture), dialog_buttons(self, "Use it")
        layout = column(self, 8)
        layout.addWidget(
            theme.label(
                "Drag a box round the object, or click along its edge. A right click takes a point back."
            )
        )
        layout.addWidget(self.pad, 1)
        layout.addWidget(buttons)
        accept = buttons.buttons()[0]
        accept.setEnabled(False)
        self.pad.changed.connect(lambda: accept.setEnabled(self.outline is not None))
        self.pad.setFocus()  # Or Cancel would have it, and take the Enter key.
        self.resize(parent.window().size() * 0.8)

    @property
    def outline(self) -> Outline | None:
        points = self.pad.points
        return outline_through(points) if len(points) > 2 or self.pad.boxed else None


class _Pad(QWidget):
    """A picture to draw one polygon or box on. Points are in the picture's pixels."""

    changed = Signal()

    def __init__(self, picture: QImage) -> None:
        super().__init__()
        self.picture = picture
        self.points: list[tuple[float, float]] = []
        self.boxed = False
        self._pressed = QPointF()
        self.setMinimumSize(320, 240)
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def _zoom(self) -> float:
        return min(self.width() / self.picture.width(), self.height() / self.picture.height())

    def place_of(self, x: float, y: float) -> QPointF:
        return (
            QRectF(self.rect()).center() + (QPointF(x, y) - QRectF(self.picture.rect()).center()) * self._zoom
        )

    def _point(self, place: QPointF) -> tuple[float, float]:
        point = (place - self.place_of(0, 0)) / self._zoom
        return min(max(point.x(), 0), self.picture.width()), min(max(point.y(), 0), self.picture.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            corner = self.place_of(self.picture.width(), self.picture.height())
            painter.drawImage(QRectF(self.place_of(0, 0), corner), self.picture)
            ring = outline_through(self.points).parts[0].tolist() if self.boxed else self.points
            places = QPolygonF([self.place_of(*point) for point in ring])
            painter.setBrush(theme.faded(theme.colors().accent, 0.15))
            painter.setPen(QPen(theme.colors().accent, 2))
            painter.drawPolygon(places)
            painter.setPen(QPen(theme.colors().accent, 7, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(places)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, kept = event.position(), [] if self.boxed else self.points
        if event.button() == Qt.MouseButton.LeftButton:
            self._show([*kept, self._point(self._pressed)])
        else:
            self._show(kept[:-1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position() - self._pressed
        dragging = event.buttons() & Qt.MouseButton.LeftButton and min(abs(moved.x()), abs(moved.y())) > _DRAG
        if dragging and (self.boxed or len(self.points) == 1):
            self._show([self.points[0], self._point(event.position())], boxed=True)

    def _show(self, points: list[tuple[float, float]], boxed: bool = False) -> None:
        self.points, self.boxed = points, boxed
        self.changed.emit()
        self.update()
