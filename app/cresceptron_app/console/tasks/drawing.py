"""The tool in hand, each photo's unfinished outline, and the attention window that follows it."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QObject, Signal

from cresceptron.geometry import FOVEA, Outline, Window, legal_size, magnification, transform
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.album import Album
from cresceptron_app.console.tasks.draft import Draft, Point

SMALLEST_WINDOW = 16


class Tool(Enum):
    CLICK = auto()
    DRAW = auto()
    EDIT = auto()
    HOLE = auto()
    WINDOW = auto()
    ADD = auto()
    BRUSH = auto()
    ERASER = auto()
    SPLIT = auto()
    REGION = auto()
    SCALE = auto()
    LINE = auto()


BRUSHES = (Tool.BRUSH, Tool.ERASER)
REVIEW_TOOLS = (Tool.ADD, *BRUSHES, Tool.SPLIT)
"""These stay in hand from photo to photo."""


class Drawing(QObject):
    changed = Signal()

    def __init__(self, session: Session, album: Album) -> None:
        super().__init__(session)
        self.session, self.album = session, album
        self.tool = Tool.DRAW
        self.pinned = False
        """True once the user has placed the window, which then stops fitting itself to the outline."""
        self.brush = 12.0
        """The radius of the brush and the eraser, in the screen's pixels."""
        self._drafts: dict[str, Draft] = {}
        self._dragged: Draft | None = None
        session.photo_changed.connect(self._resume)
        session.project_replaced.connect(self._start_afresh)
        session.detection_changed.connect(self._attend_to_selection)

    @property
    def draft(self) -> Draft:
        if self._dragged is not None:
            return self._dragged
        return self._drafts.get(self.session.photo.key, Draft()) if self.session.photo else Draft()

    def use(self, tool: Tool) -> None:
        needs_outline = tool in (Tool.EDIT, Tool.HOLE)
        self.tool = Tool.DRAW if needs_outline and not self.draft.outline else tool
        if self.draft.path and self.tool is not (Tool.HOLE if self.draft.outline else Tool.DRAW):
            self.commit("Cancel drawing", replace(self.draft, path=()), self.tool)
        self.changed.emit()

    def put_down(self) -> None:
        """Go back to the tool that a photo opens with."""
        taught = self.session.state.labels
        self.use(Tool.CLICK if taught and not self.draft else self._tool_for(self.draft))

    def step_size(self, steps: int) -> None:
        """Size the brush if it is in hand, and otherwise the attention window."""
        if self.tool in BRUSHES:
            self.brush = min(max(self.brush * 1.25**steps, 2), 150)
            self.changed.emit()
        else:
            self.step_window(steps)

    # The outline

    def preview(self, draft: Draft | None) -> None:
        """Show a drag as it goes. Only `commit` makes it a step that can be undone."""
        self._dragged = draft
        self.changed.emit()

    def commit(self, title: str, draft: Draft, tool: Tool | None = None, key: str | None = None) -> None:
        """Replace the draft of the open photo, or of the photo with that key."""
        if key := key or (self.session.photo.key if self.session.photo else None):
            before = key, self._drafts.get(key, Draft())
            self.session.history.record(title, self._restore, before, (key, draft))
            self._put(key, draft, tool)

    def add_point(self, point: Point) -> None:
        draft = self.draft if self.draft.path or self.tool is Tool.HOLE else Draft()
        self.commit("Add vertex", replace(draft, path=(*draft.path, point)))

    def close_ring(self) -> None:
        if len(self.draft.path) >= 3:
            self.commit("Close polygon", self.draft.closed())

    def cancel(self) -> None:
        """Drop the open ring if there is one, and otherwise the whole outline."""
        if draft := self.draft:
            self.commit("Cancel drawing", replace(draft, path=()) if draft.path else Draft())

    def _restore(self, entry: tuple[str, Draft]) -> None:
        self._put(*entry, self.tool if self.tool in BRUSHES else None)
        if not self.session.photo or self.session.photo.key != entry[0]:
            self.album.go_to(entry[0])

    def _put(self, key: str, draft: Draft, tool: Tool | None = None) -> None:
        is_new = not self._drafts.get(key, Draft()).outline
        self._drafts[key], self._dragged = draft, None
        if self.session.photo and self.session.photo.key == key:
            self.tool = tool or self._tool_for(draft)
            if draft.outline and (not self.pinned or (is_new and not self.window_holds(draft.outline))):
                self.fit_window()
        self.changed.emit()

    def _start_afresh(self) -> None:
        self.tool = Tool.DRAW
        self._resume()

    def _resume(self) -> None:
        self._dragged, self.pinned = None, False
        if self.draft or self.tool not in REVIEW_TOOLS:
            self.put_down()
        self.fit_window()
        self.changed.emit()

    @staticmethod
    def _tool_for(draft: Draft) -> Tool:
        if not draft.outline:
            return Tool.DRAW
        return Tool.HOLE if draft.path else Tool.EDIT

    # The attention window

    def window_sizes(self) -> list[float]:
        """The legal sizes, from the smallest up to the first that holds the whole photo."""
        photo, sizes = self.session.photo, [legal_size(SMALLEST_WINDOW)]
        while photo and sizes[-1] < max(photo.width, photo.height):
            sizes.append(legal_size(sizes[-1], 1))
        return sizes

    def place_window(self, x: float, y: float, size: float) -> None:
        if photo := self.session.photo:
            sizes = self.window_sizes()
            size = legal_size(min(max(size, sizes[0]), sizes[-1]))
            self.pinned = True
            self.session.set_window(Window(min(max(x, 0), photo.width), min(max(y, 0), photo.height), size))

    def step_window(self, steps: int) -> None:
        if window := self.session.window:
            self.place_window(window.x, window.y, legal_size(window.size, steps))

    def fit_window(self) -> None:
        if outline := self.draft.outline:
            self.pinned = False
            self.session.set_window(Window.around(outline))

    def _attend_to_selection(self) -> None:
        """The fovea shows the selected result, so the window goes there too, unless it is in use."""
        if (found := self.session.detection) and not self.draft and not self.pinned:
            x, y = transform(found.gaze, np.full(2, FOVEA / 2)).tolist()
            window = Window(x, y, legal_size(FOVEA * magnification(found.gaze)))
            self.session.set_window(window, deselect=False)

    def window_holds(self, outline: Outline) -> bool:
        """Whether the outline lies in the window, and is large enough in it to be learned."""
        if (window := self.session.window) is None:
            return False
        (x, y), (_, _, width, height) = outline.center, outline.box
        needed = max(2 * abs(x - window.x) + width, 2 * abs(y - window.y) + height)
        return needed <= 1.02 * window.size and outline.size >= window.size / 4
