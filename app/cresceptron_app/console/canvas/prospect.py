"""The mouse on the photo, and what it would do there. Every place here is in the photo's pixels."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt

from cresceptron_app.console.tasks.draft import Point

REACH = 8
"""How many of the screen's pixels away the mouse still touches a vertex."""

Cursor = Qt.CursorShape


@dataclass(frozen=True)
class Pointer:
    point: Point
    reach: float
    """How near counts as touching."""
    shift: bool = False
    alt: bool = False
    control: bool = False

    @property
    def pixel(self) -> float:
        """One of the screen's."""
        return self.reach / REACH


@dataclass(frozen=True)
class Drag:
    move: Callable[[Pointer], object]
    finish: Callable[[Pointer], object] = lambda _: None


@dataclass(frozen=True)
class Prospect:
    """What the mouse would do where it is now. The status bar shows `hint`, so it cannot go stale."""

    hint: str
    cursor: Cursor = Cursor.ArrowCursor
    click: Callable[[], object] | None = None
    drag: Drag | None = None
    pans: bool = False
    vertex: Point | None = None
    """A vertex to highlight."""
