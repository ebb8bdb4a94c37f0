"""Whole folders through the engine: decode, recognize, apply the reviews, export."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple, Unpack

from cresceptron._knowledge.boxing import boxing_of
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
from cresceptron.tracking import WEAKEST, Tracker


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


@dataclass(frozen=True)
class Tracking:
    """How the frames of videos are searched, if their objects are to be tracked."""

    search: Detector
    """It should give weak detections too, down to `tracking.WEAKEST`."""
    min_confidence: float
    every: int | None = None
    """If given, at least one in that many frames is searched."""


class _Read(NamedTuple):
    photo: Photo
    image: Image
    identity: Identity


def recognize_all(
    project: Project,
    photos: Sequence[Photo],
    outputs: Outputs = Outputs(),  # noqa: B008 (it is immutable)
    options: SearchOptions = AUTOMATIC,
    *,
    track: bool = True,
    search_every: int | None = None,
    progress: Progress = silent,
    **keywords: Unpack[SearchKeywords],
) -> Generator[Outcome]:
    """Yield each photo's outcome once it is exported. A cancel or `close()` keeps what is finished.

    The objects in a video are tracked, unless `track` is false or attention is not automatic.
    Any other keyword takes the place of that field of the `options`.
    """
    options = replace(options, **keywords)

    def detect(
        _: Identity, image: Image, step: Progress, options: SearchOptions = options
    ) -> list[Detection]:
        return project.recognize(image, options, progress=step)

    tracking = None
    if track and not (options.window or options.point or options.nearest_miss):
        weakly = replace(options, min_confidence=min(options.min_confidence, WEAKEST))
        tracking = Tracking(partial(detect, options=weakly), options.min_confidence, search_every)
    return export_all(project, photos, outputs, detect, progress, tracking)


def export_all(
    project: Project,
    photos: Sequence[Photo],
    outputs: Outputs,
    detect: Detector,
    progress: Progress = silent,
    tracking: Tracking | None = None,
) -> Generator[Outcome]:
    """The loop of `recognize_all`, for a caller that has some photos' detections already."""
    state = project.state
    videos = {photo.in_video and photo.path for photo in photos}
    if (outputs.mot or outputs.video) and (len(videos) > 1 or False in videos):
        raise CresceptronError("MOTChallenge text and a video with overlays are for the frames of one video")
    with Exporter(outputs, state.counted_labels, state.colors, state.counting.scale) as exporter:
        for read, detections in _searched(photos, detect, tracking, progress):
            if isinstance(read, Outcome):
                yield read
                continue
            photo, image, identity = read
            sheet = state.sheets.claimed(identity, detections).of(identity)
            findings = state.counting.counted(sheet.findings(detections), sheet)
            findings = boxing_of(state.studies).boxed(findings, image.shape[1], image.shape[0])
            errors = exporter.add(photo, image, findings)
            problems, kept = list(map(str, errors)), sum(isinstance(error, FileKept) for error in errors)
            yield Outcome(photo, image.shape[:2], detections, findings, problems, identity, kept)


def _searched(
    photos: Sequence[Photo], detect: Detector, tracking: Tracking | None, progress: Progress
) -> Iterator[tuple[_Read | Outcome, list[Detection]]]:
    """Each photo with its detections, in order. One that cannot be read has its outcome already."""
    step: Progress = silent

    def search(read: _Read, image: Image) -> list[Detection]:
        assert tracking
        return tracking.search(read.identity, image, step)

    decodings = enumerate(decoded_ahead([partial(_read, photo) for photo in photos]))
    for video, run in groupby(decodings, lambda each: photos[each[0]].in_video and photos[each[0]].path):
        tracker = (
            Tracker(search, tracking.min_confidence, every=tracking.every) if video and tracking else None
        )
        for done, decoding in run:
            progress(done, len(photos), "Tracking" if tracker else "Recognizing")
            step = within_step(progress, done, len(photos))
            try:
                read, seconds = decoding.result()
            except CresceptronError as error:
                yield from tracker.finish() if tracker else ()
                yield Outcome(photos[done], problems=[str(error)]), []
                continue
            if tracker:
                yield from tracker.add(read, read.image, seconds or 0)
            else:
                yield read, detect(read.identity, read.image, step)
        yield from tracker.finish() if tracker else ()


def _read(photo: Photo) -> tuple[_Read, float | None]:
    image = photo.read()
    return _Read(photo, image, photo.identify(image)), photo.seconds


def decoded_ahead[T](readers: Sequence[Callable[[], T]]) -> Iterator[Future[T]]:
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
