"""What the console has open besides the project. It is saved with it, and comes back with it."""

import os
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from cresceptron import OpenWork, PhotoResults, counted, relocated
from cresceptron.formats.photos import Photo
from cresceptron_app.console import dialogs
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.results import WHOLE_PHOTO, Query, Result

FIND, DROP = "Find them…", "Take them out"


class Workbench:
    def __init__(self, session: Session, recognizing: Recognizing, parent: QWidget) -> None:
        self.session, self.recognizing, self.parent_widget = session, recognizing, parent
        self.album, self.results = recognizing.album, recognizing.results
        self._saved = self.version

    @property
    def version(self) -> object:
        return self.album.photos, self.album.index, self.results.kept, self.results.threshold, self._min_size

    @property
    def unsaved(self) -> bool:
        return self.version != self._saved

    def note_saved(self, version: object) -> None:
        self._saved = version

    def snapshot(self, with_results: bool = True) -> OpenWork:
        """Pasted pictures are left out, since they go when the console closes."""
        photos = [photo for photo in self.album.photos if not self.album.is_pasted(photo)]
        searches = {photo: search for photo in photos if with_results and (search := self._search(photo))}
        return OpenWork(tuple(photos), searches, self.album.index, self.results.threshold, self._min_size)

    def restore(self, work: OpenWork, with_photos: bool = True) -> None:
        self.recognizing.set_options(min_size=work.min_size)
        self.results.set_threshold(work.threshold)
        self.results.restore({search.photo: self._result(search) for search in work.searches.values()})
        if with_photos:
            self.album.show(work.photos, work.place)
            self.note_saved(self.version)
            self._check(work)

    @property
    def _min_size(self) -> float | None:
        return self.recognizing.options.min_size

    def _search(self, photo: Photo) -> PhotoResults | None:
        if (identity := self.results.identities.get(photo.key)) is None:
            return None
        result = self.results.of(photo.key)
        points = tuple(query.point for query in result.queries if query.point)
        found = tuple(self.results.detections_in(photo.key))
        return PhotoResults(identity, found, result.whole, points, result.edition == self.results.edition)

    def _result(self, search: PhotoResults) -> Result:
        queries = (*[WHOLE_PHOTO] * search.whole, *(Query(point=point) for point in search.points))
        result = Result(queries, search.found if queries else (), tracked=any(f.track for f in search.found))
        return replace(result, edition=self.results.edition) if search.current else result

    def _check(self, work: OpenWork) -> None:
        def missing(_: object) -> list[Photo]:
            gone = {path for path in {photo.path for photo in work.photos} if not os.path.isfile(path)}  # noqa: PTH113
            return [photo for photo in work.photos if photo.path in gone]

        self.session.worker.submit(missing, self._report, key="missing")

    def _report(self, missing: list[Photo]) -> None:
        """Not at once, since the worker stands still while a result is being delivered."""
        if missing:
            QTimer.singleShot(0, self.parent_widget, lambda: self._ask(missing))

    def _ask(self, missing: list[Photo]) -> None:
        problem = f"{counted(len(missing), 'photo')} cannot be found, such as {missing[0].path}."
        answer = dialogs.ask(self.parent_widget, f"{problem}\n\nWhere did they go?", FIND, DROP)
        if answer == DROP:
            self.album.take_out(missing)
        elif answer != FIND or not self._find():
            self.session.complain(problem, (FIND, self._find))

    def _find(self) -> bool:
        if folder := dialogs.open_folder(self.parent_widget, "The folder that the photos are in now"):
            work = self.snapshot()
            self.session.worker.submit(
                lambda progress: relocated(work, folder, progress), self._found, title="Finding the photos"
            )
        return folder is not None

    def _found(self, work: OpenWork) -> None:
        self.session.say("")
        self.restore(work)
        self.note_saved(None)
