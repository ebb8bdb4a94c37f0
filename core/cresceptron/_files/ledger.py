"""The hidden list, in a folder that got exports, of what we wrote there and for which photo."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from cresceptron._files.reading import MALFORMED, opened
from cresceptron._files.writing import let_others_write, writing
from cresceptron._support.errors import FileKept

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
            return _digest(name, file) in self._contents

    def check(self, name: str, shown: Path) -> None:
        """Raise if a person's file has that name. An empty one holds nothing to lose."""
        path = self._path.parent / name
        if path.exists() and path.stat().st_size and not self.wrote(name):
            reason = "has been edited" if name in self.names else "was not written by Cresceptron"
            raise FileKept(f"kept {shown}, which {reason}")

    def record(self, name: str, photo: str, content: BinaryIO) -> None:
        """Call this before writing the file, so that a kill between the two loses nothing."""
        digest = _digest(name, content)
        if digest not in self._contents or self.photo_of(name) != photo:
            with writing(self._path), self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps([name, photo, digest]))
            let_others_write(self._path)
            self._note(name, photo, digest)

    def _note(self, name: str, photo: str, digest: str) -> None:
        self._photos[name.casefold()] = photo
        self._contents.add(digest)
        self.names.add(name)


def exports_among(files: Iterable[Path], untouched: bool = False) -> set[Path]:
    """Those of the files that an export wrote; with `untouched`, only if nobody has edited them since."""
    ledger_in = cache(Ledger)

    @cache
    def ledgers_over(folder: str) -> list[tuple[str, Ledger]]:
        """Each with the way from its own folder to this one."""
        here = Path(folder).absolute()
        places = (place for place in (here, *here.parents) if ledger_in(place).names)
        return [("".join(f"{part}/" for part in here.relative_to(p).parts), ledger_in(p)) for p in places]

    return {
        file
        for file in files
        for way, ledger in ledgers_over(os.path.dirname(file))  # noqa: PTH120 (a Path for each is slow)
        if (name := way + file.name) in ledger.names and (not untouched or ledger.wrote(name))
    }


def _digest(name: str, content: BinaryIO) -> str:
    digest = hashlib.sha256(json.dumps(name).encode())
    while block := content.read(2**20):
        digest.update(block)
    return digest.hexdigest()[:24]
