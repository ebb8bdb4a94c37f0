"""A folder that gets one file for each photo, and never loses a file that is not ours."""

import io
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

from cresceptron._files.ledger import Ledger
from cresceptron._files.reading import is_file
from cresceptron._files.writing import replacing, sweep_drafts, writing
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.photos import Photo


class ExportFolder:
    def __init__(self, root: Path, overwrite: bool) -> None:
        if is_file(root):
            raise CresceptronError(f"cannot write into {root}: it is a file, not a folder")
        with writing(root):
            root.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=root).close()
        self.root = root
        self._overwrite = overwrite
        self._ledger = Ledger(root)
        self._swept: set[Path] = set()

    def name_for(self, photo: Photo, ending: str, start: str = "") -> str:
        """`a.jpg` gets `a` and the ending, unless that belongs to another photo, from any run."""
        owners = (None, route(self.root, photo))
        names = (start + stem + ending for stem in _stems(photo))
        return next(name for name in names if self._ledger.photo_of(name) in owners)

    def write(self, name: str, photo: Photo | None, content: bytes) -> None:
        path = self.root / name
        with writing(path):
            if not self._overwrite:
                self._ledger.check(name, shown=path)
            if path.parent not in self._swept:
                self._swept.add(path.parent)
                sweep_drafts(path.parent)
        self._ledger.record(name, route(self.root, photo) if photo else "", io.BytesIO(content))
        with replacing(path, flush=False) as file:
            file.write(content)


def route(folder: Path, photo: Photo) -> str:
    """The way from a folder to a photo, which holds if the two are moved together."""
    start, end = folder.resolve(), photo.path.parent.resolve() / Path(photo.key).name
    return Path(os.path.relpath(end, start) if start.anchor == end.anchor else end).as_posix()


def _stems(photo: Photo) -> Iterator[str]:
    whole = PurePosixPath(photo.name).with_name(photo.path.name)
    frame = "" if photo.frame is None else f"_{photo.frame:06d}"
    yield f"{whole.with_suffix('')}{frame}"
    yield f"{whole}{frame}"
    yield from (f"{whole}{frame}-{number}" for number in count(2))
