"""The canvas: the open photo, zoomed and panned, with everything that is drawn on it."""

import math

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent

from cresceptron import Affine, Array
from cresceptron.geometry import scaling
from cresceptron_app.console import theme
from cresceptron_app.console.canvas.painting import Overlay
from cresceptron_app.console.canvas.surface import Surface
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.tasks.drawing import REVIEW_TOOLS, Tool
from cresceptron_app.console.tasks.wiring import Tasks

MARGIN = 10
MOST_ZOOM = 40


class Canvas(Surface):
    zoomed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks, in_fovea=False)
        self.scale = 1.0
        self._corner = QPointF()
        """Where the photo's top-left corner is on the widget."""
        self._fitted = True
        self._film: object = None
        self.setMinimumSize(240, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.session.photo_changed.connect(self._follow_photo)
        tasks.results.changed.connect(self.update)
        tasks.teaching.changed.connect(self._look_ahead)
        tasks.results.selection_changed.connect(self._show_selection)

    @property
    def to_view(self) -> Affine:
        return scaling(self.scale, self._corner.x(), self._corner.y())

    def fit(self) -> None:
        self._look(self._fitting_scale(), QPointF())
        self._fitted = True

    def _follow_photo(self) -> None:
        """The view stays as it is from one frame of a video or a camera to the next."""
        photo, last = self.session.photo, self._film
        source = photo and photo.source
        moving = photo and (not source or source.in_video)
        self._film = photo and moving and (source and source.path, photo.width, photo.height)
        if not self._film or self._film != last:
            self.fit()
        self.zoomed.emit()
        self.update()

    def actual_size(self) -> None:
        """One pixel of the photo to one of the screen."""
        self.zoom(1 / self.devicePixelRatioF() / self.scale)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        scale = min(max(self.scale * factor, min(self._fitting_scale(), 1) / 2), MOST_ZOOM)
        self._look(scale, about + (self._corner - about) * (scale / self.scale), centering=False)

    def pan(self, by: QPointF) -> None:
        self._look(self.scale, self._corner + by, centering=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Down: 1,
        }
        if event.key() in steps:
            self.tasks.results.step(steps[event.key()])
        elif event.key() == Qt.Key.Key_Backspace and not self.tasks.drawing.draft:  # A Mac's delete key.
            self.tasks.reviewing.reject()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit()
        else:
            self.pan(QPointF())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().backdrop)
            if not (photo := self.session.photo):
                painter.setPen(theme.colors().muted)
                text = "No photo is open. Pick one from the strip below, or drop one here."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
                return
            self._paint_photo(painter, photo)
            overlay, drawing = Overlay(painter, self), self.tasks.drawing
            attending = drawing.tool is Tool.WINDOW or drawing.pinned or self.tasks.recognizing.in_window
            if (
                drawing.tool not in REVIEW_TOOLS
                and self.session.detection
                and not (attending or drawing.draft)
            ):
                overlay.gaze(self.session.detection)
            elif drawing.tool not in REVIEW_TOOLS:
                overlay.window(strong=attending or drawing.draft.outline is not None)
            overlay.region()
            overlay.results()
            overlay.marks()
            overlay.draft()
            overlay.trail()

    def _paint_photo(self, painter: QPainter, photo: OpenPhoto) -> None:
        on_screen = self.scale * self.devicePixelRatioF()
        level = photo.levels[min(max(int(-math.log2(on_screen)), 0), len(photo.levels) - 1)]
        # Far in, pixels are shown as squares, since a vertex is then being placed on one.
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.scale < 6)
        whole = QRectF(
            self._corner.x(), self._corner.y(), photo.width * self.scale, photo.height * self.scale
        )
        seen = whole.intersected(QRectF(self.rect()))
        across, down = level.width() / whole.width(), level.height() / whole.height()
        start = seen.topLeft() - whole.topLeft()
        source = QRectF(start.x() * across, start.y() * down, seen.width() * across, seen.height() * down)
        if (table := self.session.levels.table(photo.span)) is not None and not seen.isEmpty():
            part = source.toAlignedRect().intersected(level.rect())
            level, source = _looked_up(level.copy(part), table), source.translated(-QPointF(part.topLeft()))
        painter.drawImage(seen, level, source)

    def _fitting_scale(self) -> float:
        if not (photo := self.session.photo):
            return 1.0
        room = (self.width() - 2 * MARGIN) / photo.width, (self.height() - 2 * MARGIN) / photo.height
        return max(min(*room, MOST_ZOOM), 1e-4)

    def _look(self, scale: float, corner: QPointF, centering: bool = True) -> None:
        """Set the view. Some of the photo always stays in it."""
        if photo := self.session.photo:
            size, middle = QPointF(photo.width, photo.height) * scale, QRectF(self.rect()).center()
            if centering:
                corner = middle - size / 2
            keep = 6 * MARGIN
            x = min(max(corner.x(), keep - size.x()), self.width() - keep)
            y = min(max(corner.y(), keep - size.y()), self.height() - keep)
            self.scale, self._corner, self._fitted = scale, QPointF(x, y), False
        self.zoomed.emit()
        self.update()

    def _show_selection(self) -> None:
        if finding := self.tasks.results.selected:
            left, top, width, height = finding.outline.box
            box = QRectF(self.place_of(left, top), self.place_of(left + width, top + height))
            if not box.intersects(QRectF(self.rect())):
                self.pan(QRectF(self.rect()).center() - box.center())
        self.update()


def _looked_up(picture: QImage, table: Array) -> QImage:
    """The picture, changed in place. Its fourth byte stays opaque."""
    pixels = np.frombuffer(picture.bits(), np.uint8).reshape(picture.height(), picture.width(), 4)
    cv2.LUT(pixels, np.dstack([table, table, table, np.full(256, 255, np.uint8)]), pixels)
    return picture
