"""A detection traced back, one level at a time, from its top node to the edges that contributed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QToolButton, QVBoxLayout, QWidget

from cresceptron import CORNERS, OUTPUT_LAYER, Array, Detection, counted
from cresceptron.geometry import FOVEA, transform
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.painting import HIGHLIGHT, draw_picture
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.wording import short

TOP_LEVEL = 7
STOPS = ("Top", "6", "5", "4", "3", "2", "1", "Edges")
MATCHED, FAILED, EDGE = "#3dff8b", "#ff4fd8", "#ffe600"
"""Green and magenta, which stay apart on a photo for people who confuse green with red."""


@dataclass(frozen=True, eq=False)
class Step:
    level: int
    story: str
    marks: list[Mark]
    """On the photo."""
    centers: Array
    planes: Array
    """The middle of each part, on the photo, and its plane."""


def trace_back(snapshot: Snapshot, detection: Detection, level: int) -> Step:
    if level == TOP_LEVEL:
        story = (
            f"The top node of “{short(detection.label)}” sees the whole fovea, and answers "
            f"{detection.confidence:.2f}. Move the slider to follow that response down."
        )
        square = transform(detection.gaze, FOVEA * CORNERS[[0, 1, 3, 2]])
        planes = np.flatnonzero([label == detection.label for label in snapshot.state.classes])
        return Step(level, story, [Mark(square[None], HIGHLIGHT, 3)], square.mean(0)[None], planes)
    if level == 0:
        edges = detection.trace.edges.reshape(-1, 2, 2)
        story = f"The paths end at {counted(len(edges), 'edge')}. Marking them is the paper's segmentation."
        return Step(level, story, [Mark(edges, EDGE, 2.5)], np.zeros((0, 2)), np.zeros(0))
    parts = detection.trace.parts(level)
    failed, width = int(parts.failed.sum()), min(0.5 + level / 2, 3)
    story = (
        f"Level {level}: {counted(len(parts.planes), 'part')}, each drawn where it was found. "
        f"{len(parts.planes) - failed:,} matched (green) and {failed:,} did not (magenta). "
        "Click one for its plane."
    )
    marks = [
        Mark(parts.corners[~parts.failed], MATCHED, width, fill=0.12),
        Mark(parts.corners[parts.failed], FAILED, width, fill=0.25),
    ]
    return Step(level, story, marks, parts.centers, parts.planes)


class Stage(QWidget):
    """The fovea, enlarged, with a step's marks on it."""

    clicked = Signal(float, float)
    """A place on the photo."""

    def __init__(self) -> None:
        super().__init__()
        self.fovea, self.gaze = QImage(), np.eye(3)
        self.marks: list[Mark] = []
        self.setMinimumSize(160, 160)

    @property
    def square(self) -> QRectF:
        side = min(self.width(), self.height()) - 4
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def to_view(self, points: Array) -> Array:
        in_fovea = transform(np.linalg.inv(self.gaze), points)
        return np.asarray(in_fovea * self.square.width() / FOVEA + (self.square.x(), self.square.y()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_picture(painter, self.square, self.fovea, smooth=True)
            painter.fillRect(self.square, theme.faded("black", 0.3))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for mark in self.marks:
                painter.setPen(QPen(theme.faded(mark.color, 1), mark.width))
                painter.setBrush(theme.faded(mark.color, mark.fill))
                for corners in self.to_view(mark.lines).tolist():
                    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.square.contains(event.position()):
            place = (event.position() - self.square.topLeft()) * FOVEA / self.square.width()
            self.clicked.emit(*transform(self.gaze, np.array([place.x(), place.y()])))


class BacktrackingView(LiveView[tuple[Detection, QImage, Step]]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "backtracking")
        self.step: Step | None = None
        self.stage, self.story = Stage(), theme.label(wrap=True)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.stage.clicked.connect(self._choose_part)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, TOP_LEVEL)
        self.slider.setPageStep(1)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setToolTip("The level to show")
        self.slider.valueChanged.connect(self.refresh)

        scale, layout = QGridLayout(), QVBoxLayout(self.body)
        scale.setSpacing(0)
        scale.addWidget(self.slider, 0, 1, 1, 2 * len(STOPS) - 2)
        for number, stop in enumerate(STOPS):
            button = QToolButton()
            button.setText(stop)
            button.setAutoRaise(True)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(lambda _=False, number=number: self.slider.setValue(number))
            scale.addWidget(button, 1, 2 * number, 1, 2, Qt.AlignmentFlag.AlignCenter)
        for column in range(2 * len(STOPS)):
            scale.setColumnStretch(column, 1)
        layout.addLayout(scale)
        layout.addWidget(self.story)
        layout.addWidget(self.stage, 1)

    def job(self, snapshot: Snapshot) -> Callable[[], tuple[Detection, QImage, Step]] | str:
        detection, photo, level = self.session.detection, snapshot.photo, TOP_LEVEL - self.slider.value()
        if detection is None or photo is None:
            return "Recognize an object and select it, to trace its response from the top node to the edges."

        def work() -> tuple[Detection, QImage, Step]:
            fovea = pictures.to_qimage(photo.retina.fovea(detection.gaze))
            return detection, fovea, trace_back(snapshot, detection, level)

        return work

    def present(self, result: tuple[Detection, QImage, Step]) -> None:
        detection, self.stage.fovea, self.step = result
        self.stage.gaze, self.stage.marks = detection.gaze, self.step.marks
        self.stage.update()
        self.story.setText(self.step.story)
        self.mark(self.step.marks)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Room for the longest story keeps the picture still while the slider moves.
        self.story.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        super().resizeEvent(event)

    def _choose_part(self, x: float, y: float) -> None:
        if self.step and len(self.step.planes):
            nearest = np.hypot(*(self.step.centers - (x, y)).T).argmin()
            self.plane_chosen.emit(OUTPUT_LAYER[self.step.level], int(self.step.planes[nearest]))
