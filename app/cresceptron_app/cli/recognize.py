"""`cresceptron recognize`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import fields, replace
from functools import partial

from cresceptron import CresceptronError, Project, counted, measures
from cresceptron.formats.batch import Outcome, recognize_all
from cresceptron.formats.export import Outputs
from cresceptron.formats.photos import Photo, list_photos
from cresceptron.tracking import Census, Line
from cresceptron_app.cli.projects import search_options, searching
from cresceptron_app.cli.terminal import OVERWRITE, Table, discard_output, progress_bar, say, warn

_FORMATS = {
    "x": ".0f",
    "y": ".0f",
    "angle": "z.0f",
    "scale": ".2f",
    "area": ".0f",
    "pose": "z.1f",
    "track": "d",
}


def recognize(arguments: Namespace) -> int:
    if arguments.line and len(arguments.line) != 2:
        raise CresceptronError("--line takes two points")
    if arguments.no_track and (arguments.line or arguments.mot):
        raise CresceptronError("--line and --mot need tracks: leave out --no-track")
    arguments.line = arguments.line and Line(*arguments.line)
    outputs = Outputs(**{option.name: getattr(arguments, option.name) for option in fields(Outputs)})
    if outputs.yolo_boxes and not outputs.yolo:
        raise CresceptronError("--yolo-boxes needs --yolo DIR")
    with progress_bar() as progress, searching(arguments.project, progress) as project:
        start, stop = arguments.frames
        listing = list_photos(arguments.paths, slice(start, stop, arguments.stride))
        for line in listing.notes + listing.problems:
            warn(line)
        if not listing.photos:
            return 1
        if outputs.line and not any(photo.in_video for photo in listing.photos):
            raise CresceptronError("--line counts the objects that cross it in a video, and there is none")
        if project.state.counting.region or project.state.counting.edge == "inside":
            warn("counting by the project's region and its rule for edges, which the console sets")
        report = Report(project, listing.photos, arguments)
        outcomes = recognize_all(
            project,
            listing.photos,
            outputs,
            search_options(arguments),
            track=not arguments.no_track,
            search_every=arguments.search_every,
            progress=progress,
        )
        try:
            with closing(outcomes):
                for outcome in outcomes:
                    _claim_reviews(project, outcome)
                    try:
                        report.add(outcome)
                    except BrokenPipeError:  # `| head` ends the table, but must not cut the files short.
                        if not outputs:
                            raise
                        discard_output()
        except KeyboardInterrupt:
            report.sum_up()
            raise
    report.sum_up()
    return 1 if listing.problems or report.skipped or report.unwritten else 0


def _claim_reviews(project: Project, outcome: Outcome) -> None:
    """Reviews of format 1 that have found their photo stay with it from now on."""
    sheets = project.state.sheets
    if outcome.identity and (claimed := sheets.claimed(outcome.identity, outcome.detections)) is not sheets:
        project.state = replace(project.state, sheets=claimed)


class Report:
    """Prints each photo's objects, or its counts, as they come, and the totals at the end."""

    def __init__(self, project: Project, photos: Sequence[Photo], arguments: Namespace) -> None:
        state, counts_only, line = project.state, arguments.count, arguments.line
        self._sizes = partial(project.search_range, options=search_options(arguments))
        self._shapes: set[tuple[int, int]] = set()
        labels = state.labels
        shown = {"pose": bool(state.eigenspaces.names), "track": any(photo.in_video for photo in photos)}
        self._measures = [name for name in _FORMATS if shown.get(name, True)]
        self._census = Census(line)
        self._counts_only = counts_only
        header = ["photo", "label", *(["count"] if counts_only else ["confidence", *self._measures])]
        samples = [[photo.name for photo in photos], [*labels, "-"], *[["000000"]] * (len(header) - 2)]
        self._table = Table(header, samples, text=(0, 1))
        self._totals = Counter[str]()
        self._listed = len(photos)
        self._done = self.skipped = self.unwritten = self._kept = 0

    def add(self, outcome: Outcome) -> None:
        for problem in outcome.problems:
            warn(problem)
        if outcome.size is None:
            self.skipped += 1
            return
        self._done += 1
        self._shapes.add(outcome.size)
        self.unwritten += len(outcome.problems)
        self._kept += outcome.kept
        counts = Counter(finding.label for finding in outcome.findings)
        self._totals += counts
        self._census.add(outcome.findings, outcome.photo.path)
        if self._counts_only:
            for label, number in sorted(counts.items()) or [("-", 0)]:
                self._table.print([outcome.photo.name, label, str(number)])
            return
        for finding in outcome.findings:
            known = measures(finding)
            cells = [format(known[name], _FORMATS[name]) if name in known else "" for name in self._measures]
            self._table.print([outcome.photo.name, finding.label, f"{finding.confidence:.2f}", *cells])

    def sum_up(self) -> None:
        photos = counted(self._listed, "photo")
        photos = photos if self._done == self._listed else f"{self._done:,} of {photos}"
        classes = _by_class(self._totals)
        found = f"{counted(self._totals.total(), 'object')}: {classes}" if classes else "nothing"
        say(f"Searched {photos} and found {found}.")
        if self._shapes and not classes:
            smallest, largest = zip(*(self._sizes(*shape) for shape in self._shapes))
            say(
                f"It looked for objects of {min(smallest):.0f} to {max(largest):.0f} pixels; "
                f"--min-size sets the least."
            )
        if self._census.distinct or self._census.line:
            for name, counts in self._census.counts.items():
                say(f"{name.capitalize()}: {counts.total():,}{f' ({_by_class(counts)})' if counts else ''}")
        if self.unwritten:
            warn(f"{counted(self.unwritten, 'file')} not written" + OVERWRITE * bool(self._kept))


def _by_class(counts: Counter[str]) -> str:
    return ", ".join(f"{label} {number:,}" for label, number in counts.most_common())
