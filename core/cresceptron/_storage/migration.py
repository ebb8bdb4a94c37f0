"""Bringing what an older format holds up to date. The readers in `manifest` take every format's keys."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cresceptron._knowledge.state import State
from cresceptron._results.sheets import Sheet, Sheets
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress
from cresceptron.formats.photos import Photo


def from_format_1(state: State, file: Path, progress: Progress) -> State:
    """Format 1 knew a reviewed photo by its path alone. One that is older than the file is still that photo.

    The others wait for a search to find their objects: see `Sheets.claimed`.
    """
    saved = file.stat().st_mtime_ns
    by_key: dict[str, Sheet] = {}
    for done, sheet in enumerate(state.sheets):
        progress(done, len(state.sheets), "Finding the reviewed photos")
        photo = Photo.from_key(sheet.photo.path)
        with suppress(OSError, ValueError, CresceptronError):
            status = photo.path.stat()
            # A photo that was moved into the place keeps its own time, but its status changes.
            if max(status.st_mtime_ns, status.st_ctime_ns) <= saved:
                identity = photo.identify()
                if identity.key not in by_key:
                    sheet = replace(sheet, photo=identity)
        by_key[sheet.photo.key] = sheet
    return replace(state, sheets=Sheets(by_key.values()))
