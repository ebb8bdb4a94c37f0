"""What the commands show: lines, tables and a progress bar. Users' text never acts on the terminal."""

import os
import signal
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

OVERWRITE = "; to replace your own, add --overwrite"

_bars: list[Any] = []
"""The progress bar that is showing, if any."""


def say(text: str = "") -> None:
    _write(text, sys.stdout)


def warn(text: str) -> None:
    with suppress(OSError):  # The terminal may have closed.
        _write(f"cresceptron: {text}", sys.stderr)


def discard_output() -> None:
    """For when standard output has failed: it would fail again at each line, and at exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def _write(text: str, stream: TextIO) -> None:
    for bar in _bars:
        if stream.isatty():
            bar.clear()
    print(_printable(text), file=stream, flush=True)


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def _width(text: str) -> int:
    """How many columns the text takes: two for each Chinese character, none for an accent."""
    if text.isascii():
        return len(_printable(text))
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(_printable(text)) + wide - sum(unicodedata.category(c) == "Mn" for c in text)


class Table:
    """Prints rows as they come. Columns of text go to the left, and the others to the right."""

    def __init__(self, header: Sequence[str], samples: Sequence[Iterable[str]], text: Iterable[int]) -> None:
        """`samples` holds, for each column, cells that it must be wide enough for."""
        self._header: Sequence[str] | None = header
        self._widths = [max(map(_width, [title, *cells])) for title, cells in zip(header, samples)]
        self._text = set(text)

    def print(self, row: Sequence[str]) -> None:
        if header := self._header:
            self._header = None
            self.print(header)
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, self._widths)]
        cells = (
            cell + gap if n in self._text else gap + cell for n, (cell, gap) in enumerate(zip(row, gaps))
        )
        say("  ".join(cells).rstrip())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    columns = list(zip(*cells))
    text = [n for n, column in enumerate(columns) if n == 0 or any(map(str.isalpha, "".join(column)))]
    table = Table(header, columns, text)
    for row in cells:
        table.print(row)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None]]:
    """A progress callback, shown on a terminal. Ctrl+C stops the work at its next call, between steps."""
    with _deferring_interrupts() as interrupted, _bar() as show:

        def progress(done: int, total: int, doing: str) -> None:
            if interrupted.is_set():
                raise KeyboardInterrupt
            show(done, total, doing)

        yield progress


@contextmanager
def _bar() -> Iterator[Callable[[int, int, str], None]]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total, doing: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {n}/{total} [{remaining} left]"
    with tqdm(total=1, leave=False, delay=0.3, miniters=0, dynamic_ncols=True, bar_format=layout) as bar:

        def show(done: int, total: int, doing: str) -> None:
            bar.total = max(total, 1)
            bar.set_description_str(_printable(doing), refresh=False)
            bar.update(done - bar.n)

        _bars.append(bar)
        try:
            yield show
        finally:
            _bars.remove(bar)


def stopping_signals() -> list[signal.Signals]:
    """Those by which this system asks a program to end, but not the hang-up under `nohup`."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    known = (number for number in signal.Signals if number.name in names)
    return [
        number for number in known if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN
    ]


@contextmanager
def _deferring_interrupts() -> Iterator[threading.Event]:
    """Ctrl+C, SIGTERM and the closing of the terminal only set the event. A second Ctrl+C stops at once."""
    interrupted = threading.Event()

    def note(number: int, _: object) -> None:
        if interrupted.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        interrupted.set()

    signals = stopping_signals() if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, note) for number in signals}
    try:
        yield interrupted
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
