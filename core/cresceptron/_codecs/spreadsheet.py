"""CSV files that a spreadsheet opens as they were meant."""

import codecs
import csv
import io
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile

from cresceptron._codecs.result_file import result_file
from cresceptron._files.writing import writing


@contextmanager
def csv_writer(
    path: Path, header: Iterable[str], overwrite: bool = False
) -> Iterator[Callable[[Iterable[object]], None]]:
    """A function that writes one row. The file goes to `path` when the block ends well.

    Excel reads UTF-8 only after a byte-order mark, which a plain script takes for part of the first
    column's name. So a file gets one only if it is not all ASCII.
    """
    all_ascii = True
    with result_file(path, overwrite) as file, SpooledTemporaryFile(2**20) as rows:

        def write_row(cells: Iterable[object]) -> None:
            nonlocal all_ascii
            line = io.StringIO()
            csv.writer(line).writerow(map(_as_text, cells))
            all_ascii &= line.getvalue().isascii()
            with writing(path):
                rows.write(line.getvalue().encode(errors="backslashreplace"))

        write_row(header)
        yield write_row
        file.write(b"" if all_ascii else codecs.BOM_UTF8)
        rows.seek(0)
        shutil.copyfileobj(rows, file)


def _as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
