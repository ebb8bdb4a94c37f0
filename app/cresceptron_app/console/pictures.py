"""Arrays as Qt's images, and any view as a picture file."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QWidget

from cresceptron import Array, CresceptronError
from cresceptron_app.console import dialogs, figures

if TYPE_CHECKING:
    from cresceptron_app.console.session import Session

Format = QImage.Format
FORMATS = {1: Format.Format_Grayscale8, 3: Format.Format_RGB888, 4: Format.Format_RGBA8888}
FILTER = "Pictures (*.png *.jpg *.bmp *.svg *.pdf)"
LONGEST = 6000
"""Pixels on a saved picture's longer side."""


def to_qimage(array: Array) -> QImage:
    """A copy of gray, RGB or RGBA bytes."""
    array = np.ascontiguousarray(np.atleast_3d(array), np.uint8)
    height, width, channels = array.shape
    return QImage(array.data, width, height, width * channels, FORMATS[channels]).copy()


def save_picture(widget: QWidget, session: Session, name: str) -> None:
    """Ask for a file and, unless it holds vectors, for a width. Then write the widget to it as a figure."""
    path = dialogs.save_file(widget, "Save as picture", f"{name}.png", FILTER)
    if path is None:
        return
    if (suffix := path.suffix.lower()) in figures.VECTORS:
        figure: bytes | QImage = figures.vectors_of(widget, suffix)
    elif suffix not in figures.PIXELS:
        return session.complain(f"cannot write {path}: choose a .png, .jpg, .svg or .pdf name")
    elif width := dialogs.ask_number(widget, "Width in pixels:", 2 * widget.width(), *_widths(widget)):
        figure = figures.image_of(widget, width)
    else:
        return

    def write() -> None:
        if isinstance(figure, bytes):
            with suppress(OSError):
                path.write_bytes(figure)
                return
        elif figure.save(str(path)):
            return
        raise CresceptronError(f"cannot write {path}: choose a writable folder with room in it")

    session.worker.submit(lambda _: write(), lambda _: session.say(f"Saved the picture as {path}."))


def _widths(widget: QWidget) -> tuple[int, int]:
    return 100, LONGEST * widget.width() // max(widget.width(), widget.height())


def offer_saving(widget: QWidget, session: Session, name: str) -> None:
    """Give the widget a right-click menu that saves or copies it as a picture."""
    save, copy = QAction("Save as picture…", widget), QAction("Copy picture", widget)
    save.triggered.connect(lambda: save_picture(widget, session, name))
    copy.triggered.connect(
        lambda: QApplication.clipboard().setImage(figures.image_of(widget, 2 * widget.width()))
    )
    widget.addActions([save, copy])
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
