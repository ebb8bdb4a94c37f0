"""Small pictures of examples and results, made on the worker as they come into view."""

from collections.abc import Sequence

import cv2
import numpy as np
from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from cresceptron import Image, Retina
from cresceptron.examples import Example
from cresceptron.geometry import Outline, scaling, warp
from cresceptron_app.console import theme
from cresceptron_app.console.levels import Levels, span_of
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.session import Session

SIDE = 80


def miniature(example: Example) -> QImage:
    """The object, with what lies outside its outline dimmed."""
    (x, y), size = example.outline.center, 1.08 * example.outline.size
    to_crop = scaling(size / (2 * SIDE), x - size / 2, y - size / 2)
    picture = warp(Levels().applied(example.image), to_crop, 2 * SIDE, 2 * SIDE)
    picture[~example.outline.transformed(np.linalg.inv(to_crop)).mask(2 * SIDE, 2 * SIDE)] //= 3
    return to_qimage(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def in_context(image: Image, outlines: Sequence[Outline], side: int) -> list[QImage]:
    """Each object in a photo, outlined, with a little of its surroundings."""
    retina, span, pictures = Retina(image), span_of(image), []
    for outline in outlines:
        (x, y), size = outline.center, 1.35 * max(outline.size, 1)
        to_photo = scaling(size / side, x - size / 2, y - size / 2)
        picture = Levels().applied(retina.view(to_photo, side, side), span)
        rings = [
            np.rint(ring).astype(np.int32) for ring in outline.transformed(np.linalg.inv(to_photo)).rings
        ]
        for color, width in (((0, 0, 0), 2), ((255, 255, 255), 1)):
            cv2.polylines(picture, rings, True, color, width, cv2.LINE_AA)
        pictures.append(to_qimage(picture))
    return pictures


class Miniatures(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._pictures: dict[str, QPixmap] = {}
        session.project_replaced.connect(self._pictures.clear)

    def get(self, example: Example) -> QPixmap:
        """The example's picture, or an empty one until that is ready."""

        def keep(picture: QImage) -> None:
            self._pictures[example.id] = QPixmap.fromImage(picture)
            self.changed.emit()

        if example.id not in self._pictures:
            self._pictures[example.id] = QPixmap()
            self.session.worker.submit(lambda _: miniature(example), keep)
        return self._pictures[example.id]

    def paint(self, painter: QPainter, place: QRect, example: Example) -> None:
        """A counter-example is struck through."""
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        painter.fillRect(place, theme.colors().backdrop)
        painter.drawPixmap(place, self.get(example))
        if example.counter:
            painter.setPen(QPen(QColor("#ff3b30"), 2))
            painter.drawRect(place.adjusted(1, 1, -1, -1))
            painter.drawLine(place.bottomLeft(), place.topRight())
