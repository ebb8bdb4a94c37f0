"""One file for the results of a whole run. It renews our own, and never takes the place of another."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from cresceptron._files.ledger import Ledger, exports_among
from cresceptron._files.reading import is_file, is_folder
from cresceptron._files.writing import replacing, sweep_drafts, writing
from cresceptron._support.errors import CresceptronError
from cresceptron.formats._sequences import VIDEO_SUFFIXES
from cresceptron.formats.images import IMAGE_SUFFIXES


@contextmanager
def result_file(path: Path, overwrite: bool, video: bool = False) -> Iterator[BinaryIO]:
    """A file that goes to `path` if the block ends well. Until then it has no name, so a kill leaves none.

    With `video`, it is itself a video or a picture, and replaces only one that we wrote.
    """
    with writing(path):
        _check(path, overwrite, video)
        if path.exists() and not is_file(path):  # A pipe or a device.
            with replacing(path) as file:
                yield file
            return
        folder = Path(os.path.realpath(path)).parent
        folder.mkdir(parents=True, exist_ok=True)
        sweep_drafts(folder)
        with TemporaryFile(dir=folder) as results:
            yield results
            try:
                _check(path, overwrite, video)
                _publish(results, path)
            except CresceptronError as error:  # As when Excel has the old file open. The run is not lost.
                names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
                spare = next(name for name in names if not os.path.lexists(name))
                try:
                    _publish(results, spare)
                except CresceptronError:
                    raise error from None
                raise CresceptronError(f"{error}; the results are in {spare}") from error


def _check(path: Path, overwrite: bool, video: bool) -> None:
    """A project or a photo is never meant, even with `overwrite`: that is a slip of the hand."""
    target = Path(os.path.realpath(path))
    suffixes = {path.suffix.lower(), target.suffix.lower()}
    if ".cresceptron" in suffixes or _holds_project(target):
        raise CresceptronError(f"will not write results over {path}, which names a project")
    if video and is_file(path) and target not in exports_among([target], untouched=True):
        kind = "video" if suffixes & VIDEO_SUFFIXES else "picture"
        raise CresceptronError(f"will not write a {kind} over {path}, which Cresceptron did not write")
    if suffixes & (IMAGE_SUFFIXES | VIDEO_SUFFIXES) and not video:
        raise CresceptronError(f"will not write results over {path}, which names a photo or a video")
    if is_folder(path):
        raise CresceptronError(f"cannot write {path}: it is a folder")
    if is_file(path) and not overwrite:
        Ledger(target.parent).check(target.name, shown=path)
    if is_file(path) and not os.access(path, os.W_OK):
        raise CresceptronError(f"cannot write {path}: it is read-only")


def _holds_project(path: Path) -> bool:
    if is_file(path):
        with suppress(OSError, BadZipFile), ZipFile(path) as archive:
            return "project.json" in archive.namelist()
    return False


def _publish(results: BinaryIO, path: Path) -> None:
    target = Path(os.path.realpath(path))
    # In a shared folder the list may be another user's. The file then counts as a person's.
    with suppress(CresceptronError):
        results.seek(0)
        Ledger(target.parent).record(target.name, "", results)
    with replacing(path) as file:
        results.seek(0)
        shutil.copyfileobj(results, file)
