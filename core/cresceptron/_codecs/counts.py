"""The table of counts: a row for each photo, a column for each class, and their totals."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cresceptron._codecs.spreadsheet import csv_writer
from cresceptron._results.reviews import Finding

TOTAL = "total"


@contextmanager
def counts_writer(
    path: Path, labels: Sequence[str], overwrite: bool
) -> Iterator[Callable[[str, Sequence[Finding]], None]]:
    """A function that adds a photo's name and objects. `labels` must hold all that they can have."""
    totals = Counter[str]()
    with csv_writer(path, ["photo", *labels], overwrite) as write_row:

        def add(name: str, findings: Sequence[Finding]) -> None:
            counts = Counter(finding.label for finding in findings)
            totals.update(counts)
            write_row([name, *(counts[label] for label in labels)])

        yield add
        write_row([TOTAL, *(totals[label] for label in labels)])
