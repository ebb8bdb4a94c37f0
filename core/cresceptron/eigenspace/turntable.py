"""One turntable object: its views, and how they lie."""

from dataclasses import dataclass

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.views import View


@dataclass(frozen=True, eq=False)
class Turntable:
    """One object and all its views."""

    id: str
    name: str
    views: tuple[View, ...]
    layout: Layout
    cropped: bool
    """True if the views have no backdrop, and are taken as they are."""
    normalized: Array
    """A cache of the views: (views, side, side, 4) bytes."""
    taught: bool = False
    """True once its views have become examples of the project. Until then, searches teach them to a copy."""
