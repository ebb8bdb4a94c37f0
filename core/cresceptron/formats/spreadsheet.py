"""CSV files that a spreadsheet opens as they were meant."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cresceptron.formats.writing import replacing, writing


@contextmanager
def csv_writer(path: Path, header: Iterable[str]) -> Iterator[Callable[[Iterable[object]], None]]:
    """A function that writes one row. The file replaces `path` when the block ends well."""
    with replacing(path) as file:

        def write_row(cells: Iterable[object]) -> None:
            line = io.StringIO()
            csv.writer(line).writerow(map(_as_text, cells))
            with writing(path):
                file.write(line.getvalue().encode(errors="backslashreplace"))

        write_row(header)
        yield write_row


def _as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
