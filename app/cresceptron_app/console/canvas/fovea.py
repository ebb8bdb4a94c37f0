"""The 64×64 pixels that the network gets, enlarged. The outline can be drawn here, as in the paper."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent

from cresceptron import Affine
from cresceptron.geometry import FOVEA, scaling
from cresceptron_app.console import theme
from cresceptron_app.console.canvas.painting import Overlay
from cresceptron_app.console.canvas.surface import Surface
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.tasks.wiring import Tasks


class Fovea(Surface):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks, in_fovea=True)
        self.setFixedSize(3 * FOVEA, 3 * FOVEA)
        self.setAccessibleName("Fovea")

    def fit_into(self, room: int) -> None:
        """Grow by whole multiples, so that every pixel of the fovea is the same size on the screen."""
        side = FOVEA * min(max(room // FOVEA, 3), 6)
        self.setFixedSize(side, side)

    @property
    def to_view(self) -> Affine:
        gaze = self.session.gaze
        return np.eye(3) if gaze is None else scaling(self.width() / FOVEA) @ np.linalg.inv(gaze)

    def paintEvent(self, event: QPaintEvent) -> None:
        photo, gaze = self.session.photo, self.session.gaze
        with QPainter(self) as painter:
            if photo is None or gaze is None:
                painter.fillRect(self.rect(), theme.colors().backdrop)
                painter.setPen(theme.colors().muted)
                text = "The fovea: the 64×64 pixels that the network sees. Open a photo to fill it."
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(14, 0, -14, 0), flags, text)
                return
            seen = self.session.levels.applied(photo.retina.fovea(gaze), photo.span)
            painter.drawImage(self.rect(), to_qimage(seen))
            overlay = Overlay(painter, self)
            overlay.selected_outline()
            overlay.marks()
            overlay.draft()
