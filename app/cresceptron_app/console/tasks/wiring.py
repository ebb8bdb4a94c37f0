"""All of the tasks, wired to one session."""

from PySide6.QtWidgets import QWidget

from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.album import Album
from cresceptron_app.console.tasks.batch import Batch
from cresceptron_app.console.tasks.demo import Demo
from cresceptron_app.console.tasks.drawing import Drawing
from cresceptron_app.console.tasks.identifying import Identifying
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.recovery import Recovery
from cresceptron_app.console.tasks.results import Results
from cresceptron_app.console.tasks.reviewing import Reviewing
from cresceptron_app.console.tasks.saving import Saving
from cresceptron_app.console.tasks.teaching import Teaching


class Tasks:
    def __init__(self, session: Session, window: QWidget) -> None:
        self.session = session
        self.saving = Saving(session, window)
        self.recovery = Recovery(session, self.saving)
        self.album = Album(session)
        self.drawing = Drawing(session, self.album)
        self.results = Results(session)
        self.identifying = Identifying(session, self.album, self.results)
        self.recognizing = Recognizing(session, self.album, self.results)
        self.teaching = Teaching(session, self.drawing, self.recognizing)
        self.reviewing = Reviewing(session, self.drawing, self.results)
        self.demo = Demo(session, self.saving, self.recognizing)
        self.batch = Batch(session, self.recognizing)

    def close(self) -> None:
        self.session.close()
        self.batch.close()
        self.recovery.close()
        self.album.close()
