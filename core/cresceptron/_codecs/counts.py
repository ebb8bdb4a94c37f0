"""The table of counts: a row for each photo, a column for each class, and their totals."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cresceptron._codecs.spreadsheet import csv_writer
from cresceptron._results.reviews import Finding
from cresceptron.formats.photos import Photo
from cresceptron.tracking import Census, Line

TOTAL = "total"


@contextmanager
def counts_writer(
    path: Path, labels: Sequence[str], overwrite: bool, line: Line | None = None
) -> Iterator[Callable[[Photo, Sequence[Finding]], None]]:
    """A function that adds a photo and its objects. `labels` must hold all that they can have."""
    totals, census = Counter[str](), Census(line)
    with csv_writer(path, ["photo", *labels], overwrite) as write_row:

        def add(photo: Photo, findings: Sequence[Finding]) -> None:
            counts = Counter(finding.label for finding in findings)
            totals.update(counts)
            census.add(findings, photo.path)
            write_row([photo.name, *(counts[label] for label in labels)])

        yield add
        for name, counts in {TOTAL: totals, **(census.counts if census.distinct else {})}.items():
            write_row([name, *(counts[label] for label in labels)])
