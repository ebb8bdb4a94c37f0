"""A video file as its frames, numbered from 0."""

import os
import threading
import weakref
from functools import lru_cache
from pathlib import Path

import cv2

from cresceptron._files.reading import opened
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.images import check_size

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".wmv", ".ogv"}
)

_NEAR = 30
"""Decoding this many frames takes about as long as a seek."""

_NEARLY_ALL = 0.95
"""A whole video may hold only this share of the frames that it lists, if its sound runs on."""

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # Failures are reported below, in one line.


class Video:
    """An open video. Any thread may read any frame; reading them in order is fastest."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("rb")  # Given a name, OpenCV crashes if it is not UTF-8.
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        # The header's frame count is an estimate, so count the packets, which needs no decoding.
        packets = self._open(cv2.CAP_PROP_FORMAT, -1)
        check_size(
            path, *(int(packets.get(p)) for p in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        )
        times = []
        while packets.grab():
            times.append(packets.get(cv2.CAP_PROP_POS_MSEC))
        self._times = sorted(time for time in times if time >= 0)  # A trimmed clip keeps hidden frames.
        if not self._times or not self._rewind():
            raise CresceptronError(f"{path} is not a video, or is damaged")
        self._frame_at = {time: frame for frame, time in enumerate(self._times)}
        self.cut_short = self._shortfall(len(times))
        """A line for the user if the file ends well before its header says, and otherwise nothing."""
        self._can_seek = len(self._frame_at) == len(self) and self._clock() == self._times[0]

    def __len__(self) -> int:
        return len(self._times)

    def read(self, frame: int) -> Image:
        if not 0 <= frame < len(self):
            raise CresceptronError(f"{self._path} has no frame {frame}")
        with self._lock:
            if frame < self._frame or (self._can_seek and frame > self._frame + _NEAR):
                self._seek_before(frame)
            while self._frame < frame and self._capture.grab():
                self._frame += 1
            found, image = self._capture.retrieve()
            if self._frame != frame or not found:
                raise CresceptronError(f"frame {frame} of {self._path} is damaged")
        return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)

    def _shortfall(self, packets: int) -> str:
        """Where the frame rate varies, the count or the clock may fall short, but not both."""
        promised, rate = (self._capture.get(p) for p in (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS))
        if max(packets, self._times[-1] / 1000 * rate + 1) >= _NEARLY_ALL * promised - 1:
            return ""
        return f"{self._path} seems cut short: it holds {len(self):,} of the {promised:,.0f} frames it lists"

    def _seek_before(self, frame: int) -> None:
        """OpenCV's seek can overshoot where the frame rate varies, so the clock says where it landed."""
        margin = 0
        while self._can_seek and margin < frame:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, self._times[frame - margin])
            self._frame = self._frame_at.get(self._clock(), len(self)) if self._capture.grab() else len(self)
            if self._frame <= frame:
                return
            margin = 4 * margin + _NEAR
        self._rewind()

    def _rewind(self) -> bool:
        self._capture = self._open()
        self._frame = 0
        return self._capture.grab()

    def _open(self, *settings: int) -> cv2.VideoCapture:
        self._file.seek(0)
        return cv2.VideoCapture(self._file, cv2.CAP_FFMPEG, settings)  # type: ignore[call-overload, no-any-return]

    def _clock(self) -> float:
        return self._capture.get(cv2.CAP_PROP_POS_MSEC)


def open_video(path: Path) -> Video:
    """The video at an absolute path. The last few stay open, until their files change."""
    with opened(path) as file:
        status = os.fstat(file.fileno())
        return _open_video(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=3)
def _open_video(path: Path, *version: int) -> Video:
    return Video(path)
