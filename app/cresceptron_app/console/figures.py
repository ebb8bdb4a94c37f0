"""A view as a figure for a slide or a paper: without its controls, at any size, in pixels or in vectors."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QWidget

VECTORS = (".svg", ".pdf")
PIXELS = (".png", ".jpg", ".jpeg", ".bmp")
CONTROLS = (QAbstractSlider, QAbstractButton, QAbstractSpinBox, QComboBox)


def image_of(widget: QWidget, width: int) -> QImage:
    """It is drawn anew at that width, so lines and text are sharp."""
    zoom = width / widget.width()
    image = QImage(width, round(zoom * widget.height()), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(zoom)
    image.fill(widget.palette().window().color())
    _draw(widget, image)
    image.setDevicePixelRatio(1)
    return image


def vectors_of(widget: QWidget, suffix: str) -> bytes:
    """An SVG or a PDF file."""
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if suffix == ".svg":
        device = QSvgGenerator()
        device.setOutputDevice(file)
        device.setSize(widget.size())
        device.setViewBox(widget.rect())
    else:
        device = QPdfWriter(file)
        inches = QSizeF(widget.size()) / widget.logicalDpiX()
        device.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
    device.setResolution(widget.logicalDpiX())
    _draw(widget, device)
    return bytes(file.data().data())


def _draw(widget: QWidget, device: QPaintDevice) -> None:
    with _without_controls(widget), QPainter(device) as painter:
        QWidget.render(widget, painter, QPoint())  # A graphics view has another `render` of its own.


@contextmanager
def _without_controls(widget: QWidget) -> Iterator[None]:
    """They keep their room, so that the view is not laid out and computed again."""
    controls = [
        each for each in widget.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible()
    ]
    policies, focus = [control.sizePolicy() for control in controls], widget.focusWidget()
    for control in controls:
        policy = control.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        control.setSizePolicy(policy)
        control.hide()
    try:
        yield
    finally:
        for control, policy in zip(controls, policies):
            control.show()
            control.setSizePolicy(policy)
        if focus in controls:
            focus.setFocus()
