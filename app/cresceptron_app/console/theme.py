"""Light and dark colors, icons, and labels that show any text as it was typed."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette, qGray
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QWidget

from cresceptron import State

Role = QPalette.ColorRole


@dataclass(frozen=True)
class Colors:
    dark: bool
    window: QColor
    base: QColor
    text: QColor
    muted: QColor
    line: QColor
    accent: QColor
    bad: QColor
    backdrop: QColor
    """Behind a photo."""


def _colors(dark: bool, names: str) -> Colors:
    return Colors(dark, *map(QColor, names.split()))


LIGHT = _colors(False, "#f2f3f5 #ffffff #1c2026 #5d6673 #cdd2d9 #1f6fd6 #c62f2f #dde0e5")
DARK = _colors(True, "#26292e #1c1e22 #e7e9ec #9ba3ae #41464e #3d84e6 #ff7b72 #141518")

STALE = "#ffd84a"
"""Behind the words that say a result is out of date."""

_INK, _FAINT_INK = QColor(LIGHT.text), QColor(LIGHT.line)
"""Icons hold these very objects, so that changing them in place recolors every icon."""


class _Current(QObject):
    changed = Signal()
    colors = LIGHT


@cache
def _current() -> _Current:
    return _Current()


def colors() -> Colors:
    return _current().colors


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def use(scheme: str) -> None:
    """Color the application: "light", "dark", or anything else to match the system."""
    new = DARK if {"light": False, "dark": True}.get(scheme, system_is_dark()) else LIGHT
    shades = QPalette(new.window.lighter(125 if new.dark else 102), new.window)
    for color, roles in [
        (new.text, (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText)),
        (new.base, (Role.Base, Role.ToolTipBase)),
        (new.window, (Role.AlternateBase,)),
        (new.muted, (Role.PlaceholderText,)),
        (new.line, (Role.Mid,)),
        (new.accent, (Role.Highlight, Role.Accent, Role.Link)),
        (QColor("white"), (Role.HighlightedText,)),
    ]:
        for role in roles:
            shades.setColor(role, color)
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        shades.setColor(QPalette.ColorGroup.Disabled, role, faded(new.text, 0.38))
    _INK.setRgba(new.text.rgba())
    _FAINT_INK.setRgba(faded(new.text, 0.35).rgba())
    _current().colors = new
    QApplication.setPalette(shades)
    # Fusion outlines a check box in a darker shade, which cannot be seen on a dark window.
    shades.setColor(Role.Base, new.line.lighter(125) if new.dark else new.base)
    for kind in ("QCheckBox", "QRadioButton"):
        QApplication.setPalette(shades, kind)  # type: ignore[arg-type]
    _current().changed.emit()


class _Follower(QObject):
    """Ties a callback's connection to the life of a widget."""

    def __init__(self, widget: QObject, restyle: Callable[[], object]) -> None:
        super().__init__(widget)
        self._restyle = restyle
        _current().changed.connect(self.restyle)

    def restyle(self) -> None:
        self._restyle()


def follow(widget: QObject, restyle: Callable[[], object]) -> None:
    """Call `restyle` now, and whenever the colors change while the widget lives."""
    _Follower(widget, restyle).restyle()


def faded(color: QColor | str, opacity: float) -> QColor:
    color = QColor(color)
    color.setAlphaF(opacity)
    return color


def class_color(state: State, label: str) -> QColor:
    return QColor(state.colors.get(label) or state.palette.get(label, "#b8bec7"))


def ink_on(color: QColor) -> QColor:
    """Black or white, whichever can be read on the color."""
    return QColor("#101214" if qGray(color.rgb()) > 125 else "white")


def icon(name: str, color: QColor | str | None = None) -> QIcon:
    """A Material Design icon, such as "mdi6.undo". With no color, it has the color of text."""
    made: QIcon = qtawesome.icon(name, color=color or _INK, color_disabled=_FAINT_INK)
    return made


def label(text: str = "", muted: bool = False, bold: bool = False, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if muted:
        widget.setForegroundRole(Role.PlaceholderText)
    if bold:
        font = widget.font()
        font.setBold(True)
        widget.setFont(font)
    return widget


def hint(text: str) -> QLabel:
    """What an empty panel shows: what to do next."""
    widget = label(text, muted=True, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    widget.setMargin(12)
    return widget


def tip(text: str) -> str:
    """Text for a tooltip, which would otherwise read it as HTML."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def literal(text: str) -> str:
    """Text for a button or a menu, which would otherwise read & as the mark of a shortcut."""
    return text.replace("&", "&&")


def reveal(widget: QWidget | None) -> None:
    """Bring the dock that holds the widget to the front."""
    while widget is not None and not isinstance(widget, QDockWidget):
        widget = widget.parentWidget()
    if widget is not None:
        widget.show()
        widget.raise_()
