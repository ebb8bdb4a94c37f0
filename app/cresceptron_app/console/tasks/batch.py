"""Recognize all and Export: one background job a photo, so that the user can browse and review meanwhile."""

import copy
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cresceptron import (
    CresceptronError,
    Detection,
    Identity,
    Image,
    Progress,
    Retina,
    counted,
    passes,
    silent,
)
from cresceptron.formats.batch import Tracking, export_all
from cresceptron.formats.export import Outputs
from cresceptron.formats.photos import Photo
from cresceptron.tracking import Census
from cresceptron_app.console import wording
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.results import WHOLE_PHOTO, Result


class Run:
    """The engine's loop over the photos. Each job on the worker takes it one photo further."""

    def __init__(
        self,
        recognizing: Recognizing,
        photos: Sequence[Photo],
        outputs: Outputs,
        folder: Path | None,
        track: bool,
    ) -> None:
        self.recognizing, self.threshold = recognizing, recognizing.results.threshold
        self.photos = list(photos)
        self.folder = folder
        """Where the exports go, if there are any."""
        self.done = 0
        self.counts = Counter[str]()
        self.census = Census()
        self.problems: list[str] = []
        self.ending = False
        self._result: Result | None = None
        self._progress: Progress = silent
        project = recognizing.session.project
        self._edition, self._tracking = (
            recognizing.results.edition,
            Tracking(self._search, self.threshold) if track else None,
        )
        self._outcomes = export_all(project, self.photos, outputs, self._detect, self._report, self._tracking)

    def advance(self, progress: Progress) -> tuple[Identity, Result] | None:
        """Recognize and export the next photo. One that cannot be read has no result."""
        self._result, self._progress = None, progress
        try:
            outcome = next(self._outcomes)
        except CresceptronError as error:  # Noted here, since a job that was cancelled reports nothing.
            self.problems.insert(0, str(error))
            raise
        if self._tracking and outcome.photo.in_video:
            found = tuple(outcome.detections)
            self._result = Result((WHOLE_PHOTO,), found, found, self._edition, tracked=True)
        self.done += 1
        self.census.add(outcome.findings, outcome.photo.path)
        self.problems += outcome.problems
        self.counts.update(finding.label for finding in outcome.findings)
        return (outcome.identity, self._result) if outcome.identity and self._result else None

    def close(self) -> None:
        """Complete the exports. A run stopped before its first photo leaves older files as they were."""
        self._outcomes.close()

    def _detect(self, photo: Identity, image: Image, progress: Progress) -> list[Detection]:
        """Results that are up to date are exported as they stand, with whatever clicks added to them."""
        results = self.recognizing.results
        earlier = results.of(photo.path) if results.identities.get(photo.path) == photo else Result()
        base, queries = (earlier, []) if WHOLE_PHOTO in earlier.queries else (Result(), [WHOLE_PHOTO])
        self._result = self.recognizing.compute(Retina(image), base, queries, progress)
        live = [found for found in self._result.detections if isinstance(found, Detection)]
        return [found for found in live if passes(found.confidence, self.threshold)]

    def _search(self, _: Identity, image: Image, progress: Progress) -> list[Detection]:
        return copy.copy(self.recognizing.session.project).recognize(
            image, self.recognizing.options, progress=progress
        )

    def _report(self, done: int, total: int, _doing: str) -> None:
        self._progress(done, total, f"{done + 1:,} of {total:,}: {self.photos[done].name}")


class Batch:
    def __init__(self, session: Session, recognizing: Recognizing) -> None:
        self.session, self.recognizing = session, recognizing
        self.run: Run | None = None
        self.folder: Path | None = None
        """Where these photos were last exported to."""
        recognizing.album.listed.connect(self._forget_folder)
        session.worker.stopped.connect(self._finish)
        session.project_replaced.connect(self._finish)

    def recognize_all(self) -> None:
        self.export(self.recognizing.album.photos, Outputs(), None)

    def track(self, frames: Sequence[Photo]) -> None:
        self.export(frames, Outputs(), None)

    def is_tracked(self, photos: Sequence[Photo]) -> bool:
        """Whether every frame of a video among the photos has tracks that are up to date."""
        results = self.recognizing.results
        found = (results.of(photo.key) for photo in photos if photo.in_video)
        return all(result.tracked and result.is_live(results.edition) for result in found)

    def is_coming(self, frame: Photo) -> bool:
        """Whether a run is under way that has yet to reach the frame."""
        if (run := self.run) is None or run.done == len(run.photos):
            return False
        following = run.photos[run.done]
        return following.path == frame.path and (following.frame or 0) <= (frame.frame or 0)

    def export(self, photos: Sequence[Photo], outputs: Outputs, folder: Path | None) -> None:
        """Photos whose results are missing or out of date are searched on the way."""
        self.folder = folder or self.folder
        self.run = Run(self.recognizing, photos, outputs, folder, not self.is_tracked(photos))
        self._next(self.run)

    def close(self) -> None:
        """Complete the exports of a run that the console's closing cut short."""
        if self.run:
            self.run.close()

    def _forget_folder(self) -> None:
        self.folder = None

    def _next(self, run: Run) -> None:
        if run.done == len(run.photos):
            self._finish()
            return
        title = "Exporting" if run.folder else "Recognize all"
        submit = partial(self.session.worker.submit, key="batch", title=title, failed=self._fail)
        if self.session.project.ready_state is None:  # A lesson must not wait for turntable views.
            project = copy.copy(self.session.project)
            submit(project.prepare, lambda _: self._next(run), background=True, yields=True)
            return

        def done(found: tuple[Identity, Result] | None) -> None:
            if found:
                self.recognizing.results.keep(*found)
            self._next(run)

        submit(run.advance, done, background=True)

    def _fail(self, problem: str) -> None:
        if self.run:
            if problem not in self.run.problems:
                self.run.problems.insert(0, problem)
            self._finish()

    def _finish(self) -> None:
        if (run := self.run) is None or run.ending:
            return
        run.ending = True
        self.session.worker.cancel("batch")
        self.session.worker.submit(
            lambda _: run.close(),
            lambda _: self._report(run),
            title="Completing the exports",
            failed=lambda problem: self._report(run, problem),
            cancellable=False,
        )

    def _report(self, run: Run, *problems: str) -> None:
        self.run = None
        self.recognizing.results.changed.emit()
        photos = counted(len(run.photos), "photo")
        where = photos if run.done == len(run.photos) else f"{run.done:,} of {photos}, then stopped"
        text = f"{'Exported' if run.folder else 'Found'} {counted(run.counts.total(), 'object')} in {where}."
        if distinct := run.census.distinct.total():
            text += f" The video shows {counted(distinct, 'distinct object')}."
        if everything := [*problems, *run.problems]:
            self.session.complain(f"{text} {wording.first_of(everything)}", details=everything)
        elif run.folder:
            self.session.say(f"{text} The files are in {run.folder}." if run.done else text)
        else:
            self.session.say(f"{text} Press U to review the least certain photo, or T for the counts.")
