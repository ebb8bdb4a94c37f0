"""Whole folders through the engine: decode, recognize, apply the reviews, export."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar, Unpack

from cresceptron._results.detection import Detection
from cresceptron._results.options import AUTOMATIC, SearchKeywords, SearchOptions
from cresceptron._results.reviews import Finding
from cresceptron._results.sheets import Identity
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError, FileKept
from cresceptron._support.progress import Progress, silent
from cresceptron.formats.export import Exporter, Outputs
from cresceptron.formats.photos import Photo
from cresceptron.project import Project

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    """What became of one photo."""

    photo: Photo
    size: tuple[int, int] | None = None
    """Its rows and columns, or None if it could not be read."""
    detections: list[Detection] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """The detections with the project's reviews and region applied: what was exported."""
    problems: list[str] = field(default_factory=list)
    identity: Identity | None = None
    kept: int = 0
    """How many of the problems are a person's files, which `Outputs.overwrite` would replace."""


Detector = Callable[[Identity, Image, Progress], list[Detection]]
"""Gives the detections in one photo, which has been decoded."""


def recognize_all(
    project: Project,
    photos: Sequence[Photo],
    outputs: Outputs = Outputs(),  # noqa: B008 (it is immutable)
    options: SearchOptions = AUTOMATIC,
    *,
    progress: Progress = silent,
    **keywords: Unpack[SearchKeywords],
) -> Generator[Outcome, None, None]:
    """Yield each photo's outcome once it is exported. A cancel or `close()` keeps what is finished.

    A keyword takes the place of that field of the `options`.
    """
    options = replace(options, **keywords)

    def detect(_: Identity, image: Image, step: Progress) -> list[Detection]:
        return project.recognize(image, options, progress=step)

    return export_all(project, photos, outputs, detect, progress)


def export_all(
    project: Project, photos: Sequence[Photo], outputs: Outputs, detect: Detector, progress: Progress = silent
) -> Generator[Outcome, None, None]:
    """The loop of `recognize_all`, for a caller that has some photos' detections already."""
    state = project.state
    with Exporter(outputs, state.counted_labels, state.colors, state.counting.scale) as exporter:
        for done, decoding in enumerate(decoded_ahead([partial(_read, photo) for photo in photos])):
            photo = photos[done]
            progress(done, len(photos), "Recognizing")
            try:
                image, identity = decoding.result()
            except CresceptronError as error:
                yield Outcome(photo, problems=[str(error)])
                continue
            detections = detect(identity, image, within_step(progress, done, len(photos)))
            sheet = state.sheets.claimed(identity, detections).of(identity)
            findings = state.counting.counted(sheet.findings(detections), sheet)
            errors = exporter.add(photo, image, findings)
            problems, kept = list(map(str, errors)), sum(isinstance(error, FileKept) for error in errors)
            yield Outcome(photo, image.shape[:2], detections, findings, problems, identity, kept)


def _read(photo: Photo) -> tuple[Image, Identity]:
    image = photo.read()
    return image, photo.identify(image)


def decoded_ahead(readers: Sequence[Callable[[], T]]) -> Iterator[Future[T]]:
    """Each picture in turn, with the next one being decoded while the caller works."""
    with ThreadPoolExecutor(1, "decoder") as decoder:
        coming = [decoder.submit(read) for read in readers[:1]]
        for read in readers[1:]:
            coming.append(decoder.submit(read))
            yield coming.pop(0)
        yield from coming


def within_step(progress: Progress, done: int, total: int) -> Progress:
    """For the work on one photo: it can be cancelled, and it says what it does, but the bar stays put."""
    return lambda _done, _total, doing: progress(done, total, doing)
