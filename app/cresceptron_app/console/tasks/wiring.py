"""All of the tasks, wired to one session."""

from PySide6.QtWidgets import QWidget

from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.album import Album
from cresceptron_app.console.tasks.batch import Batch
from cresceptron_app.console.tasks.bounding import Bounding
from cresceptron_app.console.tasks.demo import Demo
from cresceptron_app.console.tasks.doubts import Doubts
from cresceptron_app.console.tasks.drawing import Drawing
from cresceptron_app.console.tasks.identifying import Identifying
from cresceptron_app.console.tasks.learning import Learning
from cresceptron_app.console.tasks.outlining import Outlining
from cresceptron_app.console.tasks.playing import Playing
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.recovery import Recovery
from cresceptron_app.console.tasks.repairing import Repairing
from cresceptron_app.console.tasks.results import Results
from cresceptron_app.console.tasks.reviewing import Reviewing
from cresceptron_app.console.tasks.saving import Saving
from cresceptron_app.console.tasks.survey import Measuring, Survey
from cresceptron_app.console.tasks.teaching import Teaching
from cresceptron_app.console.tasks.tracks import Tracks
from cresceptron_app.console.tasks.watching import Watching
from cresceptron_app.console.tasks.workbench import Workbench


class Tasks:
    def __init__(self, session: Session, window: QWidget) -> None:
        self.session = session
        self.album = Album(session)
        self.drawing = Drawing(session, self.album)
        self.outlining = Outlining(self.drawing)
        self.results = Results(session)
        self.identifying = Identifying(session, self.album, self.results)
        self.recognizing = Recognizing(session, self.album, self.results)
        self.saving = Saving(session, Workbench(session, self.recognizing, window), window)
        self.recovery = Recovery(session, self.saving)
        self.teaching = Teaching(session, self.drawing, self.recognizing)
        self.reviewing = Reviewing(session, self.drawing, self.recognizing)
        self.doubts = Doubts(self.reviewing)
        self.repairing = Repairing(self.reviewing, self.teaching)
        self.bounding = Bounding(self.reviewing, window)
        self.demo = Demo(session, self.saving, self.recognizing)
        self.batch = Batch(session, self.recognizing)
        self.learning = Learning(session, self.batch)
        self.tracks = Tracks(session, self.drawing, self.results)
        self.playing = Playing(session, self.tracks, self.batch)
        self.watching = Watching(session, self.recognizing, self.tracks)
        self.survey = Survey(session, self.batch)
        self.measuring = Measuring(session)

    def close(self) -> None:
        self.playing.pause()
        self.watching.close(wait=True)
        self.session.close()
        self.outlining.close()
        self.batch.close()
        self.recovery.close()
        self.album.close()
