"""Widgets that several of the workspace's panels use."""

from collections.abc import Callable, Iterable
from typing import Any

import pyqtgraph
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from cresceptron.eigenspace import TABLE_SUFFIXES
from cresceptron.formats.images import IMAGE_SUFFIXES
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import row, tool_button, with_tip


def patterns(suffixes: Iterable[str]) -> str:
    return " ".join(f"*{suffix}" for suffix in sorted(suffixes))


TABLES, PICTURES = f"Tables ({patterns(TABLE_SUFFIXES)})", f"Pictures ({patterns(IMAGE_SUFFIXES)})"
SEARCH_NAMES = {"exact": "Exact search", "binary": "Binary search", "rbf": "RBF network"}
METHOD_NAMES = {"default": "Default method", "paper": "As published"}


def button(text: str, icon: str, tip: str, act: Callable[[], object]) -> QPushButton:
    made = with_tip(QPushButton(theme.icon(icon), text), tip)
    made.clicked.connect(lambda: act())
    return made


def small_button(tip: str, icon: str, act: Callable[[], object]) -> QToolButton:
    made = tool_button(tip, icon)
    made.setAutoRaise(True)
    made.setAccessibleName(tip)
    made.clicked.connect(lambda: act())
    return made


def camera(widget: QWidget, session: Session, name: str) -> QToolButton:
    """A button that saves the widget as a picture, as its right-click menu will too."""
    pictures.offer_saving(widget, session, name)
    return small_button(
        "Save as picture…", "mdi6.camera-outline", lambda: pictures.save_picture(widget, session, name)
    )


def heading(title: str, *controls: QWidget) -> QHBoxLayout:
    label = theme.label(title, bold=True)
    return row(label, *controls, stretch=label)


def column(owner: QWidget, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    return layout


def plot(bottom: str, left: str) -> Any:
    """A fixed plot in the theme's colors."""
    made = pyqtgraph.PlotWidget(enableMenu=False)
    made.setMouseEnabled(False, False)
    made.hideButtons()
    made.showGrid(y=True, alpha=0.2)
    made.setMinimumHeight(90)

    def restyle() -> None:
        made.setBackground(theme.colors().base)
        for side in ("bottom", "left"):
            made.getAxis(side).setPen(theme.colors().muted)
            made.getAxis(side).setTextPen(theme.colors().text)

    for side, title in (("bottom", bottom), ("left", left)):
        axis = made.getAxis(side)
        axis.setLabel(title)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=1, maxTextLevel=1)
    theme.follow(made, restyle)
    return made
