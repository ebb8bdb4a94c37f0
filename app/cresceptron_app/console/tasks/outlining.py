"""Click to outline: proposals from a box or a click, and the further clicks that correct them."""

import gc
from functools import cache

from PySide6.QtCore import QSettings

from cresceptron import Prompt, outline_of, prepare_prompts, pretrained
from cresceptron.geometry import Outline
from cresceptron_app.console.tasks.draft import Draft, Point
from cresceptron_app.console.tasks.drawing import Drawing, Tool
from cresceptron_app.console.worker import Worker

ADVICE = (
    "Here is a proposed outline. Click to add or take away a part, or drag a vertex. Then press Learn."
)

_freeze_once = cache(gc.freeze)
"""PyTorch brings so many objects that each full collection of garbage would stall the window."""


class Outlining:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.session = drawing, drawing.session
        self.by_click = bool(QSettings().value("click_to_outline", not pretrained.lack(), bool))
        """Whether a click in Draw proposes an outline. If not, it starts a polygon."""
        self._ahead = Worker(self.session)
        """A thread of its own, since loading the model takes seconds, and the user's jobs must not wait."""
        self._prepared = ""
        self._asked = Prompt()
        drawing.changed.connect(self._prepare)

    def close(self) -> None:
        self._ahead.close()

    def toggle(self) -> None:
        self.by_click = not self.by_click
        QSettings().setValue("click_to_outline", self.by_click)
        self.drawing.changed.emit()

    def propose(self, prompt: Prompt) -> None:
        photo, self._asked = self.session.photo, prompt
        assert photo

        def show(outline: Outline) -> None:
            self.drawing.commit("Propose outline", Draft(outline, proposal=(prompt, outline)), key=photo.key)
            self.session.remark(ADVICE)

        self.session.worker.submit(
            lambda _: outline_of(photo.retina, prompt), show, key="propose", title="Proposing an outline"
        )

    def correct(self, point: Point) -> None:
        """A click inside the proposed outline takes that part away, and one outside it adds that part."""
        draft = self.drawing.draft
        if draft.outline and draft.prompt:
            prompt = self._asked if self.session.worker.has("propose") else draft.prompt
            self.propose(prompt.clicked(*point, not draft.outline.contains(*point)))

    def _prepare(self) -> None:
        photo = self.session.photo
        if photo and self._prepared != photo.key and self.drawing.tool in (Tool.DRAW, Tool.ADD):
            self._prepared = photo.key
            if not pretrained.lack():
                self._ahead.submit(
                    lambda _: prepare_prompts(photo.retina), lambda _: _freeze_once(), key="photo"
                )
