"""Files that hold many frames: videos, and stacks of TIFF pages. Their libraries load on first use."""

import os
import weakref
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol, cast

from cresceptron._files.reading import cause, opened
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.images import Stack

if TYPE_CHECKING:
    from cresceptron.formats._video import Video

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv", ".ogv"}
)
STACK_SUFFIXES = frozenset({".tif", ".tiff"})


class Frames(Protocol):
    cut_short: bool
    """Whether the file ends before it says that it will."""

    def __len__(self) -> int: ...

    def read(self, number: int, /) -> Image: ...


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def may_hold_frames(path: Path) -> bool:
    return is_video(path) or path.suffix.lower() in STACK_SUFFIXES


def count_frames(path: Path) -> tuple[int, bool]:
    """How many frames a file holds, and whether it is cut short. Only a video stays open."""
    with opened(path) as file:
        frames = open_frames(path) if is_video(path) else Stack(file, str(path))
        return len(frames), frames.cut_short


def frame_seconds(path: Path, number: int) -> float:
    """When a video's frame is shown, counted from the first."""
    return cast("Video", open_frames(path)).seconds(number)


def open_frames(path: Path) -> Frames:
    """The frames at an absolute path. The last few files stay open, until they change."""
    with opened(path) as file:
        status = os.fstat(file.fileno())
        return _open(path, status.st_ino, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=3)
def _open(path: Path, *version: int) -> Frames:
    file = path.open("rb")
    try:
        frames = _video(file, str(path)) if is_video(path) else Stack(file, str(path))
    except BaseException:
        file.close()
        raise
    weakref.finalize(frames, file.close)
    return frames


def _video(file: BinaryIO, name: str) -> Frames:
    from av import FFmpegError

    from cresceptron.formats._video import Video

    try:
        return Video(file, name)
    except (FFmpegError, OSError, ValueError) as error:
        raise CresceptronError(f"{name} is not a video, or is damaged: {cause(error)}") from error
