"""Writing a file so that it is whole, old or new, whatever happens meanwhile."""

import os
import re
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cresceptron._files.reading import cause
from cresceptron._support.errors import CresceptronError

LOCK_SECONDS = 120

ABANDONED_SECONDS = 600
"""A draft is written in one go, so one that is this old was left by a kill."""

_DRAFT = re.compile(r"\.[0-9a-f]{32}\.part")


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
                    if sys.platform != "win32":  # The group may be what lets others write it.
                        os.chown(draft, -1, target.stat().st_gid)
                yield file
                if flush:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def sweep_drafts(folder: Path) -> None:
    """Remove the drafts that killed programs have left in a folder."""
    for draft in folder.glob(".*.part"):
        with suppress(OSError):
            if _DRAFT.fullmatch(draft.name) and time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                draft.unlink()


def let_others_write(path: Path) -> None:
    """Open one of our hidden files to all who may write in its folder, and so could replace it anyway."""
    with suppress(OSError):
        folder, mode = path.parent.stat(), path.stat().st_mode
        shared = folder.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        if shared and not folder.st_mode & stat.S_ISVTX and not path.is_symlink():
            path.chmod(mode | shared | shared << 1)
            if sys.platform != "win32":
                os.chown(path, -1, folder.st_gid)


@contextmanager
def locked(path: Path) -> Iterator[str]:
    """Keep other programs from writing `path` during the block. Gives a name for the holder's draft."""
    from filelock import FileLock, Timeout  # Importing it takes as long as opening a project.

    with writing(path):
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = target.with_name(f".{target.name}.lock")
        _remove_if_closed_to_us(lock)
        try:
            with FileLock(lock, timeout=LOCK_SECONDS):
                let_others_write(lock)
                yield f".{target.name}.part"
        except Timeout as error:
            raise CresceptronError(f"cannot write {path}: another program is saving it") from error


def _remove_if_closed_to_us(lock: Path) -> None:
    """Another user may have left a lock file that only they can write. Their save is waited for first."""
    if sys.platform != "win32" and not os.access(lock, os.W_OK, effective_ids=True):
        import fcntl

        with suppress(OSError), lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            if os.path.samestat(os.fstat(file.fileno()), lock.stat()):
                lock.unlink()
        with suppress(OSError):
            if not os.access(lock, os.R_OK, effective_ids=True):
                lock.unlink()
