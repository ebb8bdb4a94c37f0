"""Click to outline: proposals from a box or a click, and the further clicks that correct them.

The pretrained models are also fetched from here, and set to work on a photo before they are needed.
"""

import copy
import gc
from functools import cache

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from cresceptron import Progress, Prompt, outline_of, prepare_prompts, pretrained
from cresceptron.geometry import Outline
from cresceptron_app.console.session import new_project
from cresceptron_app.console.tasks.draft import Draft, Point
from cresceptron_app.console.tasks.drawing import Drawing, Tool
from cresceptron_app.console.worker import Worker

ADVICE = "Here is a proposed outline. Click to add or take away a part, or drag a vertex. Then press Learn."

_freeze_once = cache(gc.freeze)
"""PyTorch brings so many objects that each full collection of garbage would stall the window."""


class Outlining(QObject):
    downloaded = Signal()

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing)
        self.drawing, self.session = drawing, drawing.session
        self.by_click = bool(QSettings().value("click_to_outline", not pretrained.lack(), bool))
        """Whether a click in Draw proposes an outline. If not, it starts a polygon."""
        self._ahead = Worker(self.session)
        """A thread of its own, since loading the model takes seconds, and the user's jobs must not wait."""
        self._prepared: object = None
        self._asked = Prompt()
        drawing.changed.connect(self._prepare)
        self.session.state_changed.connect(self._prepare)
        # A project that is opened shows its photo and its own messages first.
        self.session.project_replaced.connect(self._check, Qt.ConnectionType.QueuedConnection)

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

    def download(self) -> None:
        session = self.session

        def done(_: object) -> None:
            if not (session.state.labels or session.project.path or session.unsaved):
                session.extend_state(new_project().state)
            self.by_click, self._prepared = True, None
            session.say("The models are here. New projects now start with the preset “pretrained”.")
            self.downloaded.emit()
            self.drawing.changed.emit()

        session.worker.submit(pretrained.download, done, key="download", title="Downloading the models")

    def _check(self) -> None:
        if self.session.state.settings.design.pretrained and (lack := pretrained.lack()):
            self.session.complain(
                f"This project cannot learn or search yet, as {lack}.",
                ("Change it to “default”", self._make_default),
            )

    def _make_default(self) -> None:
        self.session.change(
            "Change the preset", lambda project, progress: project.configure("default", None, progress)
        )
        self.session.say("")

    def _prepare(self) -> None:
        photo, state = self.session.photo, self.session.state
        searches = state.settings.design.pretrained and bool(state.labels)
        if not photo or not (searches or self.drawing.tool in (Tool.DRAW, Tool.ADD)):
            return
        wanted = photo.key, id(photo), searches and (state.network, state.classes, state.studies)
        if self._prepared != wanted and not pretrained.lack():
            self._prepared, project = wanted, copy.copy(self.session.project)

            def work(progress: Progress) -> None:
                prepare_prompts(photo.retina)
                project.prepare_photo(photo.retina, progress)

            self._ahead.submit(work, lambda _: _freeze_once(), key="photo")
