"""The hidden list, in an export folder, of what we wrote there and for which photo."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from cresceptron._files.reading import MALFORMED, opened
from cresceptron._files.writing import writing

LEDGER = ".cresceptron-exports"


class Ledger:
    """Names are relative to the folder. They are compared without case, as some disks do."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER
        self.names: set[str] = set()
        self._photos: dict[str, str] = {}
        self._contents: set[str] = set()
        with suppress(OSError), self._path.open("rb") as file:
            for line in file:
                with suppress(*MALFORMED):  # A lost line only makes a file count as the user's.
                    self._note(*json.loads(line))

    def photo_of(self, name: str) -> str | None:
        return self._photos.get(name.casefold())

    def wrote(self, name: str) -> bool:
        """Whether the file is just as we wrote it. One that the user has edited since is theirs."""
        with opened(self._path.parent / name) as file:
            return _digest(name, file.read()) in self._contents

    def record(self, name: str, photo: str, content: bytes) -> None:
        """Call this before writing the file, so that a kill between the two loses nothing."""
        digest = _digest(name, content)
        if digest not in self._contents or self.photo_of(name) != photo:
            with writing(self._path), self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps([name, photo, digest]))
            self._note(name, photo, digest)

    def _note(self, name: str, photo: str, digest: str) -> None:
        self._photos[name.casefold()] = photo
        self._contents.add(digest)
        self.names.add(name)


def untouched_exports(files: Iterable[Path]) -> set[Path]:
    """Those of the files that an export wrote, and that nobody has edited since."""
    ledger_in = cache(Ledger)
    return {
        file
        for file in files
        for folder in file.absolute().parents
        if (name := file.absolute().relative_to(folder).as_posix()) in ledger_in(folder).names
        and ledger_in(folder).wrote(name)
    }


def _digest(name: str, content: bytes) -> str:
    return hashlib.sha256(json.dumps(name).encode() + content).hexdigest()[:24]
