"""Arrays as Qt's images, and any view as a picture file."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QWidget

from cresceptron import Array, CresceptronError
from cresceptron_app.console import dialogs

if TYPE_CHECKING:
    from cresceptron_app.console.session import Session

Format = QImage.Format
FORMATS = {1: Format.Format_Grayscale8, 3: Format.Format_RGB888, 4: Format.Format_RGBA8888}


def to_qimage(array: Array) -> QImage:
    """A copy of gray, RGB or RGBA bytes."""
    array = np.ascontiguousarray(np.atleast_3d(array), np.uint8)
    height, width, channels = array.shape
    return QImage(array.data, width, height, width * channels, FORMATS[channels]).copy()


def save_picture(widget: QWidget, session: "Session", name: str) -> None:
    """Ask for a file, and write the widget to it as it looks now."""
    picture = widget.grab().toImage()
    path = dialogs.save_file(widget, "Save as picture", f"{name}.png", "Pictures (*.png *.jpg *.bmp)")
    if path is None:
        return

    def write() -> None:
        if not picture.save(str(path)):
            raise CresceptronError(f"cannot write {path}: choose a .png or .jpg name in a writable folder")

    session.worker.submit(lambda _: write(), lambda _: session.say(f"Saved the picture as {path}."))


def offer_saving(widget: QWidget, session: "Session", name: str) -> None:
    """Give the widget a right-click menu that saves or copies it as a picture."""
    save, copy = QAction("Save as picture…", widget), QAction("Copy picture", widget)
    save.triggered.connect(lambda: save_picture(widget, session, name))
    copy.triggered.connect(lambda: QApplication.clipboard().setPixmap(widget.grab()))
    widget.addActions([save, copy])
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
