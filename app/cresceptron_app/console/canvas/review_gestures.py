"""What a click or a drag does with the tools that select, add, repair, bound and measure."""

import math
from collections.abc import Callable

import numpy as np

from cresceptron import Points
from cresceptron.geometry import Box, Outline
from cresceptron_app.console import wording
from cresceptron_app.console.canvas.prospect import Cursor, Drag, Pointer, Prospect
from cresceptron_app.console.tasks.draft import Point
from cresceptron_app.console.tasks.drawing import BRUSHES, Tool
from cresceptron_app.console.tasks.wiring import Tasks

_TURNS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
_DISC = (np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) + 1) / 2
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


class ReviewGestures:
    def __init__(self, tasks: Tasks) -> None:
        self.tasks, self.results = tasks, tasks.results
        self.ring: Points | None = None
        """The box or the ellipse that is being dragged out."""
        self.trail: list[Point] = []
        """The stroke or the line that is being drawn."""

    def at(self, tool: Tool, pointer: Pointer) -> Prospect | None:
        if tool in (Tool.CLICK, Tool.ADD) and (pointer.shift or pointer.control):
            return self._selecting(pointer)
        if tool in BRUSHES:
            return self._brushing(pointer, erase=(tool is Tool.ERASER) != pointer.shift)
        kinds = {
            Tool.ADD: self._adding,
            Tool.SPLIT: self._splitting,
            Tool.REGION: self._bounding,
            Tool.SCALE: self._measuring,
            Tool.LINE: self._crossing,
        }
        return kinds[tool](pointer) if tool in kinds else None

    def let_go(self) -> None:
        self.ring, self.trail = None, []

    def on_photo(self, pointer: Pointer) -> Point:
        photo, (x, y) = self.tasks.session.photo, pointer.point
        return (min(max(x, 0), photo.width), min(max(y, 0), photo.height)) if photo else (x, y)

    def boxing(
        self,
        pointer: Pointer,
        use: Callable[[Box], object],
        slipped: Callable[[], object] = lambda: None,
        shape: Points = _SQUARE,
    ) -> Drag:
        """Drag out a box. One too small to be meant is a click that `slipped`."""

        def box(to: Pointer) -> Box:
            (x0, x1), (y0, y1) = map(sorted, zip(self.on_photo(pointer), self.on_photo(to)))
            return x0, y0, x1 - x0, y1 - y0

        def move(to: Pointer) -> None:
            self.ring = _fitted(shape, box(to))

        def finish(to: Pointer) -> object:
            self.let_go()
            return use(box(to)) if min(box(to)[2:]) > pointer.reach else slipped()

        return Drag(move, finish)

    def _selecting(self, pointer: Pointer) -> Prospect:
        def toggle() -> None:
            self.results.toggle(self.results.finding_at(pointer.point))

        def select(box: Box) -> None:
            lasso = Outline((_fitted(_SQUARE, box),))
            self.results.select(*(f for f in self.results.findings if lasso.contains(*f.outline.center)))

        hint = "Click to add an object to the selection, or drag a box round several."
        return Prospect(hint, Cursor.ArrowCursor, toggle, self.boxing(pointer, select, toggle))

    def _adding(self, pointer: Pointer) -> Prospect:
        repairing = self.tasks.repairing

        def click() -> None:
            if finding := self.results.finding_at(pointer.point):
                self.results.select(finding)
            elif self.on_photo(pointer) == pointer.point:
                repairing.add_at(pointer.point)

        hint = (
            f"Click a missed object, or box it, to add one “{wording.short(repairing.label, 24)}”. "
            "Digits choose the class. A click on a result selects it."
        )
        return Prospect(hint, Cursor.CrossCursor, click, self.boxing(pointer, repairing.add_in, click))

    def _brushing(self, pointer: Pointer, erase: bool) -> Prospect:
        radius = self.tasks.drawing.brush * pointer.pixel
        verb, other = ("erase from", "paints") if erase else ("paint onto", "erases")
        hint = f"Click or drag to {verb} an outline. Shift {other}; [ and ] size the brush."

        def use(path: list[Point]) -> None:
            self.tasks.repairing.brush(path, radius, erase)

        return Prospect(hint, Cursor.CrossCursor, lambda: use([pointer.point]), self._tracing(pointer, use))

    def _splitting(self, pointer: Pointer) -> Prospect:
        hint = "Drag a line right across an object to split it."
        return Prospect(hint, Cursor.CrossCursor, drag=self._tracing(pointer, self.tasks.repairing.split))

    def _bounding(self, pointer: Pointer) -> Prospect:
        shape = _DISC if pointer.shift else _SQUARE

        def use(box: Box) -> None:
            self.tasks.bounding.set_region(Outline((_fitted(shape, box),)))

        hint = "Drag a box to count in. With Shift, it is an ellipse."
        return Prospect(hint, Cursor.CrossCursor, drag=self.boxing(pointer, use, shape=shape))

    def _measuring(self, pointer: Pointer) -> Prospect:
        return self._lining(
            pointer, self.tasks.bounding.measure_line, "Drag a line along something of known length."
        )

    def _crossing(self, pointer: Pointer) -> Prospect:
        return self._lining(
            pointer, self.tasks.tracks.set_line, "Drag a line, to count the objects that cross it."
        )

    def _lining(self, pointer: Pointer, use: Callable[[Point, Point], object], hint: str) -> Prospect:
        def move(to: Pointer) -> None:
            self.trail = [pointer.point, to.point]

        def finish(to: Pointer) -> None:
            if math.dist(pointer.point, to.point) > pointer.reach:
                use(pointer.point, to.point)
            self.let_go()

        return Prospect(hint, Cursor.CrossCursor, drag=Drag(move, finish))

    def _tracing(self, pointer: Pointer, use: Callable[[list[Point]], object]) -> Drag:
        def move(to: Pointer) -> None:
            self.trail = [*(self.trail or [pointer.point]), to.point]

        def finish(to: Pointer) -> None:
            move(to)
            path = self.trail
            self.let_go()
            use(path)

        return Drag(move, finish)


def _fitted(shape: Points, box: Box) -> Points:
    return np.asarray(shape * box[2:] + box[:2])
