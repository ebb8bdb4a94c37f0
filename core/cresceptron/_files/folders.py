"""Walking a folder as a file manager shows it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cresceptron._files.ledger import exports_among
from cresceptron._files.reading import cause

_DIGITS = re.compile(r"(\d+)")


def natural_key(name: str) -> list[tuple[str, int]]:
    """Sorts `img2` before `img10`, whatever the case."""
    pieces = _DIGITS.split(name.casefold())
    return [(text, int(digits)) for text, digits in zip(pieces[::2], [*pieces[1::2], "-1"])] + [(name, 0)]


def walk(folder: Path, problems: list[str], *, skip_exports: bool = False) -> Iterator[Path]:
    """Every file under the folder that is not hidden, in natural order, a folder's own files first."""
    files = list(_files_under(folder, problems))
    exports = exports_among(files) if skip_exports else set()
    return (file for file in files if file not in exports)


def _files_under(folder: Path, problems: list[str]) -> Iterator[Path]:
    seen = set[str]()

    def report(error: OSError) -> None:
        problems.append(f"cannot read {error.filename}: {cause(error)}")

    for place, subfolders, names in os.walk(folder, onerror=report, followlinks=True):
        if (real := os.path.realpath(place)) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = _visible(subfolders)
        yield from (Path(place, name) for name in _visible(names))


def _visible(names: list[str]) -> list[str]:
    return sorted((name for name in names if not name.startswith(".")), key=natural_key)
