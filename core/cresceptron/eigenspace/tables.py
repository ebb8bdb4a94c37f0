"""Turntable tables, as spreadsheets save them: `file`, `object`, and any of `pose`, `light`, `tilt`."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cresceptron._files.reading import check_bytes, opened
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron.eigenspace.views import Angles, Shot

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
LARGEST_TABLE = 64 * 2**20
"""Chosen to bound memory. It is over a thousand bytes a row at the limit on views."""

_COLUMNS = ("file", "object", *Angles._fields)
_HEADER = re.compile(r"(file|object|pose|light|tilt)[ _]*(name|path|angle)?[ _]*[(\[]?(°|deg|degrees)?[)\]]?")
_ANGLE = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(?:°|º|deg|degrees)?")
_NOTHING = frozenset({"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"})
_UNITS = frozenset({"°", "deg", "degrees", "-"})
_ASIDE = re.compile(r"# |```|(grand )?total:?$")
_LARGEST_ANGLE = 720
"""Chosen: a number past two turns is a slip, such as a frame number."""

_TITLE_ROWS = 50
"""Chosen: the header is looked for in this many rows, which is more than any title takes."""

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


def read_table(path: Path, unreadable_truth: list[str] | None = None) -> list[Shot]:
    """The table's rows. Given a list, an angle that cannot be read is noted there and left out."""
    header, rows = _find_header(path)
    columns = [_column(cell) for cell in header]
    for name in _COLUMNS:
        if columns.count(name) > 1:
            raise CresceptronError(f"{path} has {columns.count(name)} columns for {name}: keep one")
    shots, folder = [], path.absolute().parent
    for line, cells in rows:
        where, row = f"{path}, line {line}", dict(zip(columns, cells))
        if cells == header or _is_aside(cells):
            continue
        if any("\n" in row.get(name, "") for name in _COLUMNS):
            raise CresceptronError(
                f"{path} has a cell that runs over several lines, to line {line}: close its quote"
            )
        if any(cells[len(header) :]):
            raise CresceptronError(
                f"{where} has more cells than the header: put quotes round a cell with a comma in it"
            )
        if not (file := row.get("file", "")) or "\0" in file:
            raise CresceptronError(f"{where} names no file")
        try:
            angles = Angles(*(_angle(row.get(name, ""), f"{where}: the {name}") for name in Angles._fields))
        except CresceptronError as error:
            if unreadable_truth is None:
                raise
            unreadable_truth.append(str(error))
            angles = Angles()
        shots.append(
            Shot(folder / file.replace("\\", "/"), file, normalize_label(row.get("object", "")), angles)
        )
    if not shots:
        raise CresceptronError(f"{path} has no rows under its header")
    return shots


def _is_aside(cells: list[str]) -> bool:
    """A blank row, a comment, a total, or a row of units."""
    filled = [cell.casefold() for cell in cells if cell]
    return all(cell.strip("()[]") in _UNITS for cell in filled) or bool(_ASIDE.match(filled[0]))


def _find_header(path: Path) -> tuple[list[str], Iterator[Row]]:
    """The header is the row that names the most columns, under any delimiter. A title may stand above it."""
    with opened(path) as file:
        check_bytes(path, path.stat().st_size, LARGEST_TABLE)
        try:
            text = file.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise CresceptronError(f"{path} is not text in UTF-8: save it as CSV UTF-8") from error
    candidates = [
        (len(named), -line, -preference, delimiter)
        for preference, delimiter in enumerate(",;\t|")
        for line, cells in islice(_rows(path, text, delimiter), _TITLE_ROWS)
        if "file" in (named := set(map(_column, cells)) - {""})
    ]
    if not candidates:
        raise CresceptronError(f"{path} has no column called file: its header should be {','.join(_COLUMNS)}")
    _, minus_line, _, delimiter = max(candidates)
    rows = _rows(path, text, delimiter)
    return next(cells for line, cells in rows if line == -minus_line), rows


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise CresceptronError(f"{path}, line {reader.line_num}, is not CSV: {error}") from error


def _column(title: str) -> str:
    """`pose` for `Pose (°)`, and nothing for a column of the user's own."""
    match = _HEADER.fullmatch(title.casefold().lstrip("# ")[:40])
    return match[1] if match else ""


def _angle(cell: str, what: str) -> float | None:
    text = cell.casefold().replace("−", "-").lstrip("'")
    if text in _NOTHING:
        return None
    match = _ANGLE.fullmatch(text) if len(text) < 40 else None
    # No angle is in the thousands, so a comma in one can only be a decimal comma.
    if match and abs(angle := float(match[1].replace(",", "."))) <= _LARGEST_ANGLE:
        return angle
    raise CresceptronError(f"{what} {cell[:40]!r} is not a number of degrees within ±{_LARGEST_ANGLE}")
