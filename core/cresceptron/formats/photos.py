"""The photos that a user's files, folders and videos stand for."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

import numpy as np

from cresceptron._files.folders import walk
from cresceptron._files.ledger import exports_among
from cresceptron._files.reading import is_file, is_folder, opened
from cresceptron._results.counting import Scale
from cresceptron._results.sheets import Identity
from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.wording import counted
from cresceptron.formats._sequences import count_frames, frame_seconds, is_video, may_hold_frames, open_frames
from cresceptron.formats.images import (
    IMAGE_SUFFIXES,
    Stack,
    read_deep_samples,
    read_image,
    read_scale,
    read_thumbnail,
    shrunk,
)

_ALL = slice(None)


@dataclass(frozen=True, slots=True)
class Photo:
    """A picture file, or one frame of a video or a stack. It holds no pixels."""

    path: Path
    frame: int | None = None
    name: str = field(default="", compare=False)
    """Short, and unique in its listing: `monday/a.jpg`, or `clip.mp4#000012` for a frame."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", absolute(self.path))
        object.__setattr__(self, "name", self.name or self.path.name + _frame_mark(self.frame))

    @property
    def key(self) -> str:
        """Its path, with any frame's number: what a project records as the source of an example."""
        return f"{self.path}{_frame_mark(self.frame)}"

    @classmethod
    def from_key(cls, key: str) -> Photo:
        path, _, frame = key.rpartition("#")
        return (
            cls(Path(path), int(frame))
            if frame.isdecimal() and may_hold_frames(Path(path))
            else cls(Path(key))
        )

    @property
    def in_video(self) -> bool:
        return self.frame is not None and is_video(self.path)

    @property
    def seconds(self) -> float | None:
        """For a frame of a video, when it is shown."""
        return frame_seconds(self.path, self.frame or 0) if self.in_video else None

    def read(self) -> Image:
        return read_image(self.path) if self.frame is None else open_frames(self.path).read(self.frame)

    def identify(self, image: Image | None = None) -> Identity:
        """Which photo this is now, whatever its name. Give the `image` if it has been read."""
        if image is None:
            return Identity(self.key, self._content())
        pixels, (height, width) = pixel_digest(image), image.shape[:2]
        return Identity(self.key, self._content() if is_file(self.path) else pixels, pixels, (width, height))

    def _content(self) -> str:
        if self.frame is None:
            return _file_digest(self.path)
        with opened(self.path):
            status = self.path.stat()
        version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _sequence_digest(self.path, version) + _frame_mark(self.frame)

    def samples(self, image: Image) -> Array:
        """What intensities are measured on: the photo's `image` or, if it is deep, the file's own values."""
        if self.frame is not None:
            frames = open_frames(self.path)
            deep = frames.deep_samples(self.frame) if isinstance(frames, Stack) else None
        else:
            deep = read_deep_samples(self.path) if is_file(self.path) else None
        return image if deep is None else deep

    def scale(self, by_inches: bool = False) -> Scale | None:
        """What the file says of the size of its pixels. `by_inches` also takes a plain resolution in dpi."""
        if self.frame is None:
            return read_scale(self.path, by_inches) if is_file(self.path) else None
        frames = open_frames(self.path)
        return frames.scale(by_inches) if isinstance(frames, Stack) else None

    def thumbnail(self, size: int) -> Image:
        return read_thumbnail(self.path, size) if self.frame is None else shrunk(self.read(), size)


@dataclass
class Listing:
    photos: list[Photo] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One line for each path that gave no photo, or only some of its frames."""
    notes: list[str] = field(default_factory=list)
    """What was left out on purpose."""


def list_photos(paths: Iterable[str | Path], frames: slice = _ALL) -> Listing:
    """The photos in these files, videos and folders, each once, named from the folder that they share.

    `frames` chooses among the frames of each video or stack.
    """
    listing = Listing()
    files: list[Path] = []
    named, places = [], []
    for path in paths:
        place = absolute(path)
        if is_folder(place):
            files += _in_folder(place, listing)
            places.append(place.parts)
        elif os.path.lexists(place):
            files.append(place)
            named.append(place)
        else:
            listing.problems.append(f"cannot read {path}: no such file or directory")
    # A pattern such as `*.jpg` also names the overlays of an earlier run.
    if (exports := exports_among(named)) and exports != set(files):
        files = [file for file in files if file not in exports]
        listing.notes.append(f"left out {counted(len(exports), 'file')} that an export wrote")
    places += [file.parent.parts for file in set(named).intersection(files)]
    shared = max(1, len(list(takewhile(lambda names: len(set(names)) == 1, zip(*places)))))
    for file in dict.fromkeys(files):
        name = "/".join(file.parts[shared:])
        held = _frames(file, listing.problems) if may_hold_frames(file) else [None]
        chosen = held[frames] if isinstance(held, range) else held
        if held and not chosen:
            listing.problems.append(f"{file} has none of those frames: its last is {len(held) - 1}")
        listing.photos += [Photo(file, frame, name + _frame_mark(frame)) for frame in chosen]
    return listing


def pixel_digest(image: Image) -> str:
    digest = hashlib.sha256(repr(image.shape).encode())
    digest.update(np.ascontiguousarray(image).data)
    return digest.hexdigest()[:32]


def _file_digest(path: Path) -> str:
    with opened(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@lru_cache(maxsize=64)
def _sequence_digest(path: Path, version: tuple[int, ...]) -> str:
    """A video is read once for all of its frames."""
    return _file_digest(path)


def absolute(path: str | Path) -> Path:
    """Without `..`, but otherwise with its links, so that a photo keeps the name that the user knows."""
    path = (path if isinstance(path, Path) else Path(path)).absolute()
    return Path(os.path.realpath(path)) if ".." in path.parts else path


def _in_folder(folder: Path, listing: Listing) -> list[Path]:
    """Its pictures or, if it has none, its videos: a phone's clips would bury its photos in frames."""
    problems = len(listing.problems)
    files = list(walk(folder, listing.problems, skip_exports=True))
    pictures = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
    videos = list(filter(is_video, files))
    if pictures and videos:
        listing.notes.append(f"left out {counted(len(videos), 'video')} in {folder}: name one to open it")
    elif not pictures and not videos and len(listing.problems) == problems:
        listing.problems.append(f"{folder} holds no photos")
    return pictures or videos


def _frames(path: Path, problems: list[str]) -> Sequence[int | None]:
    """A TIFF of one page is a plain photo, and so is a bad one: reading it will say what is wrong."""
    try:
        count, cut_short = count_frames(path)
    except CresceptronError as error:
        if not is_video(path):
            return [None]
        problems.append(str(error))
        return []
    if cut_short:
        problems.append(f"{path} seems cut short: it ends after {counted(count, 'frame')}")
    return range(count) if count > 1 or is_video(path) else [None]


def _frame_mark(frame: int | None) -> str:
    return "" if frame is None else f"#{frame:06d}"
