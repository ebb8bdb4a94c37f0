"""Recognize all: one background job a photo, so that the user can browse and review meanwhile."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._results.reviews import Finding, apply_reviews
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress
from cresceptron._support.wording import counted
from cresceptron.formats.export import Exporter, Outputs
from cresceptron.formats.photos import Photo
from cresceptron.network.retina import Retina
from cresceptron_app.console import wording
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.results import WHOLE_PHOTO, Result
from cresceptron_app.console.tasks.search import Answer, Search
from cresceptron_app.console.worker import Cancelled


@dataclass
class Run:
    photos: list[Photo]
    threshold: float
    folder: Path | None
    """Where the exports go, if there are any."""
    files: ExitStack = field(default_factory=ExitStack)
    exporter: Exporter | None = None
    done: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    ending: bool = False

    def close(self) -> None:
        """Complete the exports. A run stopped before its first photo leaves older files as they were."""
        if self.done:
            self.files.close()
        else:
            self.files.__exit__(Cancelled, Cancelled(), None)


class Batch:
    def __init__(self, session: Session, search: Search) -> None:
        self.session, self.search = session, search
        self.run: Run | None = None
        self.outputs = Outputs()
        """What was last written for these photos, so that a run after reviewing writes it again."""
        search.album.listed.connect(self._forget_outputs)
        session.worker.stopped.connect(self._finish)
        session.project_replaced.connect(self._finish)

    def start(self, outputs: Outputs, folder: Path | None = None) -> None:
        self.outputs = outputs
        run = self.run = Run(list(self.search.album.photos), self.search.results.threshold, folder)
        state = self.session.state
        labels = state.labels

        def prepare(_: Progress) -> None:
            run.exporter = run.files.enter_context(Exporter(outputs, labels=labels))

        self.session.worker.submit(
            prepare, lambda _: self._next(run), key="batch", title="Recognize all", failed=self._fail
        )

    def close(self) -> None:
        """Complete the exports of a run that the console's closing cut short."""
        if self.run:
            self.run.close()

    def _forget_outputs(self) -> None:
        self.outputs = Outputs()

    def _next(self, run: Run) -> None:
        if run.done == len(run.photos):
            self._finish()
            return
        photo = run.photos[run.done]
        earlier = self.search.results.of(photo.key)

        def work(progress: Progress) -> Answer | None:
            def step(*_: object) -> None:
                progress(run.done, len(run.photos), f"{run.done + 1:,} of {len(run.photos):,}: {photo.name}")

            step()
            try:
                image = photo.read()
            except CresceptronError as error:
                run.problems.append(str(error))
                return None
            # Results that are up to date are exported as they stand, with whatever clicks added to them.
            searched = WHOLE_PHOTO in earlier.queries
            base, queries = (earlier, []) if searched else (Result(), [WHOLE_PHOTO])
            answer = self.search.compute(Retina(image), base, queries, step)
            passing = [found for found in answer.result.detections if found.confidence >= run.threshold]
            findings: list[Finding] = apply_reviews(passing, answer.after.reviews.get(photo.key, ()))
            assert run.exporter
            run.problems += run.exporter.add(photo, image, findings)
            run.counts.update(finding.label for finding in findings)
            return answer

        def done(answer: Answer | None) -> None:
            run.done += 1
            if answer:
                self.search.adopt(photo.key, answer)
            self._next(run)

        self.session.worker.submit(
            work, done, key="batch", title="Recognize all", failed=self._fail, background=True
        )

    def _fail(self, problem: str) -> None:
        if self.run:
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
        photos = counted(len(run.photos), "photo")
        where = photos if run.done == len(run.photos) else f"{run.done:,} of {photos}, then stopped"
        text = f"Found {counted(run.counts.total(), 'object')} in {where}."
        if everything := [*problems, *run.problems]:
            self.session.complain(f"{text} {wording.first_of(everything)}", details=everything)
        else:
            written = f" The exports are in “{run.folder.name}”." if run.folder and run.done else ""
            self.session.say(f"{text}{written} Press U to review the least certain photo.")
