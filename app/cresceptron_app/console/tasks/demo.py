"""The demo: a taught project, its photos, and a line about each that says what to try."""

from dataclasses import replace

from cresceptron import OpenWork, Progress, Project
from cresceptron.eigenspace import Eigenspaces
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.results import WHOLE_PHOTO
from cresceptron_app.console.tasks.saving import Saving
from cresceptron_resources.demo_project import PHOTOS, teach_demo

WELCOME = "Each of these was taught from one polygon. Press I to look inside, or D for the next photo."

TOYS = "4-toys.jpg"

TIPS = {
    "2-collage.jpg": "Click an object to recognize it, or press Recognize to find them all.",
    "3-tray.jpg": "Press Recognize to count the gears.",
    TOYS: "These toys were seen on a turntable. Press Recognize to find each, and how it is turned.",
    "5-coins.jpg": "Count the coins: pick Draw, drag a box around one, press Learn, then Recognize.",
    "6-nuclei.jpg": "Count the nuclei: pick Draw, drag a box around one, press Learn, then Recognize.",
}


class Demo:
    def __init__(self, session: Session, saving: Saving, recognizing: Recognizing) -> None:
        self.session, self.saving, self.recognizing = session, saving, recognizing
        self._is_open = False
        self._toys = Eigenspaces()
        session.project_replaced.connect(self._leave)
        session.photo_changed.connect(self._guide)

    def open(self) -> None:
        self.saving.confirm(lambda: self.saving.load("Teaching the demo", self._teach, self._show))

    def _teach(self, progress: Progress) -> tuple[Project, OpenWork]:
        # The toys wait for their photo, since a first search with them takes longer than all the rest.
        project = teach_demo(progress)
        self._toys = project.state.eigenspaces
        project.state = replace(project.state, eigenspaces=Eigenspaces())
        return project, OpenWork()

    def _show(self) -> None:
        self._is_open = True
        self.recognizing.album.open([PHOTOS])
        self.recognizing.album.when_open(lambda: self.recognizing.ask(WHOLE_PHOTO, self._introduce))

    def _leave(self) -> None:
        self._is_open = False

    def _introduce(self) -> None:
        self.recognizing.results.select(next(iter(self.recognizing.results.findings), None))
        self.session.say(WELCOME)

    def _guide(self) -> None:
        session, source = self.session, self.session.photo.source if self.session.photo else None
        if not self._is_open or not source or source.path.parent != PHOTOS:
            return
        session.say(TIPS.get(source.path.name, WELCOME))
        if source.path.name == TOYS:
            session.worker.after_writes(self._bring_toys)

    def _bring_toys(self) -> None:
        state = self.session.state
        if self._is_open and not state.eigenspaces.names:
            self.session.extend_state(replace(state, eigenspaces=self._toys))
