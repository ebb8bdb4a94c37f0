"""What a click or a drag does with each tool. Every place here is in the photo's pixels."""

import math
from collections.abc import Callable
from dataclasses import replace

from cresceptron import Prompt
from cresceptron.geometry import Window, scaling
from cresceptron_app.console.canvas.prospect import Cursor, Drag, Pointer, Prospect
from cresceptron_app.console.canvas.review_gestures import ReviewGestures
from cresceptron_app.console.tasks.draft import Draft, Point, Vertex
from cresceptron_app.console.tasks.drawing import REVIEW_TOOLS, Tool
from cresceptron_app.console.tasks.wiring import Tasks


class Gestures:
    def __init__(self, tasks: Tasks, in_fovea: bool) -> None:
        self.tasks, self.drawing, self.in_fovea = tasks, tasks.drawing, in_fovea
        self.review = ReviewGestures(tasks)

    @property
    def tool(self) -> Tool:
        """The fovea is for drawing alone, whichever tool is in hand."""
        if self.in_fovea and self.drawing.tool not in (Tool.DRAW, Tool.EDIT, Tool.HOLE):
            return Tool.EDIT if self.drawing.draft.outline else Tool.DRAW
        return self.drawing.tool

    def at(self, pointer: Pointer) -> Prospect:
        tool, draft = self.tool, self.drawing.draft
        if draft.path:
            return self._continuing(pointer, draft)
        if tool is Tool.EDIT and (editing := self._on_outline(pointer, draft)):
            return editing
        if reviewing := self.review.at(tool, pointer):
            return reviewing
        plain = {
            Tool.CLICK: self._recognizing,
            Tool.DRAW: self._starting,
            Tool.HOLE: self._cutting,
            Tool.EDIT: self._beside_outline,
            Tool.WINDOW: self._placing,
        }[tool](pointer)
        # A box is dragged from its corner, and that is just where the window's frame often lies.
        framed = tool is not Tool.DRAW and self._on_frame(pointer)
        return replace(framed, click=plain.click) if framed else plain

    def remove_vertex(self, pointer: Pointer | None) -> None:
        """Backspace: take back the open ring's last vertex, or remove the one under the mouse."""
        draft = self.drawing.draft
        if draft.path:
            self.drawing.commit("Remove vertex", replace(draft, path=draft.path[:-1]))
        elif pointer and (vertex := draft.vertex_near(pointer.point, pointer.reach)):
            self.drawing.commit("Remove vertex", draft.removed(vertex))

    def wheel_sizes_window(self, pointer: Pointer) -> bool:
        if self.in_fovea or pointer.shift or self.tool is Tool.WINDOW:
            return True
        if self.tool not in REVIEW_TOOLS and self._on_frame(pointer):
            return True
        window = self.tasks.session.window
        return self.tool is Tool.CLICK and window is not None and _from_frame(window, pointer.point) < 0

    # Drawing

    def _recognizing(self, pointer: Pointer) -> Prospect:
        hint = "Click an object to recognize or select it. Shift selects several. Drag to pan."
        return Prospect(
            hint, Cursor.PointingHandCursor, lambda: self.tasks.recognizing.click(pointer.point), pans=True
        )

    def _starting(self, pointer: Pointer) -> Prospect:
        outlining = self.tasks.outlining
        by_click = not self.in_fovea and outlining.by_click != pointer.control

        def click() -> None:
            if by_click:
                outlining.propose(Prompt().clicked(*self.review.on_photo(pointer)))
            else:
                self._add_point(pointer)

        drag = self.review.boxing(pointer, lambda box: outlining.propose(Prompt(box)), click)
        hint = "Click to start a polygon, or drag a box around the object to have one proposed."
        if by_click:
            hint = "Click an object, or drag a box around it, to outline it."
            hint += " Ctrl+click starts a polygon." * outlining.by_click
        return Prospect(hint, Cursor.CrossCursor, click, drag)

    def _cutting(self, pointer: Pointer) -> Prospect:
        outline = self.drawing.draft.outline
        if not outline or not outline.contains(*pointer.point):
            return Prospect("A hole starts inside the outline.", Cursor.ForbiddenCursor, pans=True)
        return Prospect("Click to start a hole.", Cursor.CrossCursor, lambda: self._add_point(pointer))

    def _continuing(self, pointer: Pointer, draft: Draft) -> Prospect:
        can_close = len(draft.path) >= 3
        if can_close and math.dist(pointer.point, draft.path[0]) <= pointer.reach:
            hint = "Click to close the polygon."
            return Prospect(hint, Cursor.PointingHandCursor, self.drawing.close_ring, vertex=draft.path[0])
        hint = "Click to add a vertex." + " Enter or a double click closes the polygon." * can_close
        return Prospect(f"{hint} Esc cancels.", Cursor.CrossCursor, lambda: self._add_point(pointer))

    def _add_point(self, pointer: Pointer) -> None:
        if self.in_fovea and not self.tasks.session.detection:
            self.drawing.pinned = True
        self.drawing.add_point(self.review.on_photo(pointer))

    # Editing

    def _on_outline(self, pointer: Pointer, draft: Draft) -> Prospect | None:
        commit = self.drawing.commit
        if vertex := draft.vertex_near(pointer.point, pointer.reach):
            x, y = draft.rings[vertex[0]][vertex[1]]
            if pointer.shift:
                removed = draft.removed(vertex)
                hint = "Click to remove this vertex."
                return Prospect(
                    hint, Cursor.PointingHandCursor, lambda: commit("Remove vertex", removed), vertex=(x, y)
                )
            hint = "Drag to move this vertex. Shift+click or Backspace removes it."
            return Prospect(
                hint, Cursor.SizeAllCursor, drag=self._moving("Move vertex", draft, vertex), vertex=(x, y)
            )
        if vertex := draft.edge_near(pointer.point, pointer.reach):
            longer = draft.inserted(vertex, pointer.point)
            return Prospect(
                "Drag or Alt+click to insert a vertex here.",
                Cursor.CrossCursor,
                (lambda: commit("Insert vertex", longer)) if pointer.alt else None,
                self._moving("Insert vertex", longer, vertex),
                vertex=pointer.point,
            )
        return None

    def _beside_outline(self, pointer: Pointer) -> Prospect:
        draft = self.drawing.draft
        corrects = draft.prompt and not self.in_fovea and self.review.on_photo(pointer) == pointer.point
        click = (lambda: self.tasks.outlining.correct(pointer.point)) if corrects else None
        if not (outline := draft.outline) or not outline.contains(*pointer.point):
            then = "Accept or Class" if draft.corrects else "Learn or Class"
            hint = f"Drag a vertex or an edge to correct the outline, then press {then}. Esc discards it."
            return Prospect("Click to add this part. " * bool(click) + hint, click=click, pans=True)

        def shifted(to: Pointer) -> Draft:
            step = scaling(1, to.point[0] - pointer.point[0], to.point[1] - pointer.point[1])
            return replace(draft, outline=outline.transformed(step))

        hint = "Drag to move the outline. H cuts a hole. Learn or Class teaches it."
        hint = "Click to take this part away. " * bool(click) + hint
        return Prospect(hint, Cursor.OpenHandCursor, click, self._editing("Move outline", shifted))

    def _moving(self, title: str, draft: Draft, vertex: Vertex) -> Drag:
        return self._editing(title, lambda to: draft.moved(vertex, self.review.on_photo(to)))

    def _editing(self, title: str, edit: Callable[[Pointer], Draft]) -> Drag:
        return Drag(
            lambda to: self.drawing.preview(edit(to)), lambda to: self.drawing.commit(title, edit(to))
        )

    # The attention window

    def _placing(self, pointer: Pointer) -> Prospect:
        window = self.tasks.session.window
        assert window
        jumped = Window(*pointer.point, window.size)
        return Prospect(
            "Click or drag to move the attention window. The wheel sizes it.",
            Cursor.SizeAllCursor,
            lambda: self.drawing.place_window(*pointer.point, window.size),
            self._carrying(window if _from_frame(window, pointer.point) < 0 else jumped, pointer),
        )

    def _on_frame(self, pointer: Pointer) -> Prospect | None:
        window = self.tasks.session.window
        if self.in_fovea or not window or abs(_from_frame(window, pointer.point)) > 0.7 * pointer.reach:
            return None
        across, down = pointer.point[0] - window.x, pointer.point[1] - window.y
        if min(abs(across), abs(down)) < window.size / 2 - min(1.5 * pointer.reach, window.size / 4):
            hint = "Drag to move the attention window. The wheel sizes it."
            return Prospect(hint, Cursor.SizeAllCursor, drag=self._carrying(window, pointer))

        def resize(to: Pointer) -> None:
            self.drawing.place_window(window.x, window.y, window.size + 2 * _from_frame(window, to.point))

        cursor = Cursor.SizeFDiagCursor if across * down > 0 else Cursor.SizeBDiagCursor
        return Prospect("Drag to size the attention window, in steps of 4/5.", cursor, drag=Drag(resize))

    def _carrying(self, window: Window, pointer: Pointer) -> Drag:
        x, y = window.x - pointer.point[0], window.y - pointer.point[1]
        return Drag(lambda to: self.drawing.place_window(x + to.point[0], y + to.point[1], window.size))


def _from_frame(window: Window, point: Point) -> float:
    """How far outside the window the point is; negative inside it."""
    return max(abs(point[0] - window.x), abs(point[1] - window.y)) - window.size / 2
