"""Writing a file so that it is whole, old or new, whatever happens meanwhile."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cresceptron._files.reading import cause
from cresceptron._support.errors import CresceptronError

LOCK_SECONDS = 120


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's failures inside the block as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise CresceptronError(f"cannot write {path}: {cause(error)}") from error


@contextmanager
def replacing(path: Path, *, draft_name: str | None = None, flush: bool = True) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block ends well.

    A caller that holds a lock can give a fixed `draft_name`, so that kills leave at most one draft.
    Without `flush`, the file outlives a kill but perhaps not a power cut.
    """
    with writing(path):
        if path.exists() and not path.is_file():  # A pipe or device is written to, never replaced.
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise CresceptronError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(draft_name or f".{uuid.uuid4().hex}.part")
        try:
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                with suppress(OSError):  # There may be no old file, or no modes on this disk.
                    shutil.copymode(target, draft)
                yield file
                if flush:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[str]:
    """Keep other programs from writing `path` during the block. Gives a name for the holder's draft."""
    from filelock import FileLock, Timeout  # Importing it takes as long as opening a project.

    with writing(path):
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=LOCK_SECONDS):
                yield f".{target.name}.part"
        except Timeout as error:
            raise CresceptronError(f"cannot write {path}: another program is saving it") from error
