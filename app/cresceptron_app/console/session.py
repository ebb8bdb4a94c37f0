"""What every widget observes: the project's state, the photo, and where attention is."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from cresceptron import Affine, Detection, Progress, Project, State, pretrained
from cresceptron.geometry import Window
from cresceptron_app.console.history import History
from cresceptron_app.console.levels import Levels
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.worker import Worker

Offer = tuple[str, Callable[[], object]]
"""A button beside a message: its text, and what it does."""


@dataclass(frozen=True)
class Message:
    text: str = ""
    error: bool = False
    offers: tuple[Offer, ...] = ()
    details: Sequence[str] = ()
    """Every problem, where the text has room for only the first."""
    about_photo: bool = False


def new_project() -> Project:
    """In the preset `pretrained` if its models are on this computer."""
    return Project("default" if pretrained.lack() else "pretrained")


def without_untaught(state: State) -> State:
    """The state less the turntable objects that a search would first have to teach."""
    if not state.eigenspaces.untaught:
        return state
    taught = tuple(turntable for turntable in state.eigenspaces.objects if turntable.taught)
    return replace(state, eigenspaces=replace(state.eigenspaces, objects=taught))


class Session(QObject):
    """Used from the GUI thread alone. The worker gets immutable values, or a copy of the project."""

    project_replaced = Signal()
    state_changed = Signal()
    search_state_changed = Signal()
    photo_changed = Signal()
    window_changed = Signal()
    detection_changed = Signal()
    gaze_changed = Signal()
    stale_changed = Signal()
    marks_changed = Signal()
    levels_changed = Signal()
    said = Signal(Message)

    def __init__(self) -> None:
        super().__init__()
        self.project = new_project()
        self._untouched: State | None = self.state
        """An untitled project in this state holds none of the user's work."""
        self.search_state = self._searched = self.state
        """The network that searches use. It lags behind `state` while turntable views are being taught."""
        self.photo: OpenPhoto | None = None
        self.window: Window | None = None
        self.detection: Detection | None = None
        self.stale = False
        """Whether the open photo's results are from before a change to what a search would find."""
        self.marks: dict[str, tuple[Mark, ...]] = {}
        self.levels = Levels()
        self.message = Message()
        self.history = History(self)
        self.worker = Worker(self)
        self.worker.failed.connect(self.complain)
        self.worker.changed.connect(self._follow_search_state)
        self.state_changed.connect(self._follow_search_state)

    def close(self) -> None:
        self.worker.close()

    # The project

    @property
    def state(self) -> State:
        return self.project.state

    @property
    def unsaved(self) -> bool:
        return self.project.unsaved and (self.state is not self._untouched or self.project.path is not None)

    def replace_project(self, project: Project, recovered: bool = False) -> None:
        self.project, self._untouched = project, None if recovered else project.state
        self.search_state = self._searched = without_untaught(project.state)
        self.history.clear()
        self.select(None)
        self.project_replaced.emit()
        self.search_state_changed.emit()
        self.state_changed.emit()

    def set_state(self, state: State) -> None:
        if state is not self.state:
            self.project.state = state
            self.state_changed.emit()

    def extend_state(self, state: State) -> None:
        """Add what is none of the user's work, such as a part of the demo."""
        if self._untouched is self.state:
            self._untouched = state
        self.set_state(state)

    def _follow_search_state(self) -> None:
        if self._searched is not self.state and (ready := self.project.ready_state):
            self._searched, self.search_state = self.state, ready
            self.search_state_changed.emit()

    def change[T](
        self, title: str, edit: Callable[[Project, Progress], T], done: Callable[[T], object] | None = None
    ) -> None:
        """Edit the project on the worker, as one step that can be undone. A failed edit changes nothing."""

        def work(progress: Progress) -> tuple[State, T]:
            scratch = copy.copy(self.project)
            result = edit(scratch, progress)
            return scratch.state, result

        def adopt(outcome: tuple[State, T]) -> None:
            state, result = outcome
            with self.history.step(title):
                if state is not self.state:
                    self.history.record(title, self.set_state, self.state, state)
                    self.set_state(state)
                if done:
                    done(result)

        self.worker.submit(work, adopt, title=title, writes=True)

    def amend(
        self, title: str, edit: Callable[[State], State], done: Callable[[], object] | None = None
    ) -> None:
        """Make a change that needs no computing, and so need not wait for the worker."""

        def act() -> None:
            before, after = self.state, edit(self.state)
            if after is not before:
                with self.history.step(title):
                    self.history.record(title, self.set_state, before, after)
                    self.set_state(after)
                    if done:
                        done()

        self.worker.after_writes(act)

    def undo(self) -> None:
        self.worker.after_writes(lambda: self._travel("Undid", self.history.undo))

    def redo(self) -> None:
        self.worker.after_writes(lambda: self._travel("Redid", self.history.redo))

    def _travel(self, verb: str, go: Callable[[], str]) -> None:
        if title := go():
            self.say(f"{verb} “{title}”.")

    # Attention

    @property
    def gaze(self) -> Affine | None:
        """The map from the fovea to the photo: the selected detection's, or else the window's."""
        looking = self.detection or self.window
        return looking.gaze if looking else None

    def show_photo(self, photo: OpenPhoto | None, window: Window | None = None) -> None:
        self.photo, self.window, self.detection, self.marks = photo, window, None, {}
        if self.message.about_photo:
            self.say("")
        self.photo_changed.emit()
        self.window_changed.emit()
        self.detection_changed.emit()
        self.gaze_changed.emit()

    def set_window(self, window: Window | None, deselect: bool = True) -> None:
        self.window = window
        self.window_changed.emit()
        if deselect and self.detection:
            self.detection = None
            self.detection_changed.emit()
        self.gaze_changed.emit()

    def select(self, detection: Detection | None) -> None:
        if detection is not self.detection:
            self.detection = detection
            self.detection_changed.emit()
            self.gaze_changed.emit()

    def set_stale(self, stale: bool) -> None:
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit()

    def mark(self, key: str, marks: Iterable[Mark]) -> None:
        """Draw on the photo, in place of the last marks of that key."""
        self.marks[key] = tuple(marks)
        if not self.marks[key]:
            del self.marks[key]
        self.marks_changed.emit()

    def set_levels(self, levels: Levels) -> None:
        self.levels = levels
        self.levels_changed.emit()

    # Messages

    def say(self, text: str, *offers: Offer) -> None:
        self.message = Message(text, False, offers)
        self.said.emit(self.message)

    def remark(self, text: str) -> None:
        """Say something that holds for the open photo alone, and so goes with it."""
        self.message = Message(text, about_photo=True)
        self.said.emit(self.message)

    def complain(self, text: str, *offers: Offer, details: Sequence[str] = ()) -> None:
        self.message = Message(text, True, offers, details)
        self.said.emit(self.message)
