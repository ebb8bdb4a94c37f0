"""One turntable object: its views, and how they lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.backdrops import Backdrop
from cresceptron.eigenspace.in_between import Gaps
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
    rig: str = ""
    """Objects that were built together share this id, and are taken to have turned the same way."""
    backdrop: Backdrop | None = None
    """What its views were cut out with, if that was not plain. Queries may stand before it too."""

    @cached_property
    def gaps(self) -> Gaps:
        return Gaps(self.normalized, self.layout, self.cropped)

    def with_views(self, numbers: Sequence[int]) -> Turntable:
        """The object with only those of its views. Raises if they are too few."""
        views = tuple(self.views[number] for number in numbers)
        return replace(
            self, views=views, layout=Layout.of(self.name, views), normalized=self.normalized[list(numbers)]
        )
