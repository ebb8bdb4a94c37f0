"""A video file as its frames, numbered from 0."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any, BinaryIO

import av
import numpy as np

from cresceptron._files.reading import check_size
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError

_CONTAINERS = "mov,avi,matroska,mpeg,mpegts,asf,ogg,flv,mpegvideo,h264,hevc,m4v"
"""FFmpeg knows more, such as playlists, which would have it open other files and addresses."""

_NEAR = 30
"""Decoding this many frames takes about as long as a seek."""

_USUAL_RATE = 25
"""FFmpeg's own frames a second, for a stream that tells none."""

_SLACK = 0.25
"""A whole file may end this many seconds before its header says."""

_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MATROSKA_SEGMENT = bytes.fromhex("1853806701")
"""The marks that come before a file's own record of its length."""


class Video:
    """An open video. Any thread may read any frame; reading them in order is fastest."""

    _stream: Any
    _decoded: Iterator[Any]
    _frame: Any
    """The last frame that was decoded."""
    _number: int
    """Its number: -1 before the first, and the video's length after the last."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name, self._lock = file, name, threading.Lock()
        self._rewind()
        check_size(name, self._stream.codec_context.width, self._stream.codec_context.height)
        self._times, ends_early = self._survey()
        self.cut_short = ends_early or _lacks_bytes(file, self._container.format.name)
        self._rewind()
        opening = [frame.pts for frame in islice(self._decoded, _NEAR)]
        # A packet is usually a frame, and counting packets needs no decoding. VP8 hides some at any time.
        if not opening or opening != self._times[:_NEAR] or self._stream.codec_context.name == "vp8":
            self._times = opening + [frame.pts for frame in self._decoded]
        if not self._times:
            raise ValueError("none of its frames can be decoded")
        timed = None not in self._times and all(a < b for a, b in pairwise(self._times))
        self._number_at = {time: number for number, time in enumerate(self._times)} if timed else {}
        self._rewind()
        self._advance()
        self._time_base, self._rate = self._stream.time_base, float(self._stream.guessed_rate or _USUAL_RATE)
        self._matrix = _display_matrix(self._frame)

    def __len__(self) -> int:
        return len(self._times)

    def seconds(self, number: int) -> float:
        """When a frame is shown, counted from the first."""
        if self._number_at:
            return float((self._times[number] - self._times[0]) * self._time_base)
        return number / self._rate

    def read(self, number: int) -> Image:
        if not 0 <= number < len(self):
            raise CresceptronError(f"{self._name} has no frame {number}")
        with self._lock:
            if number < self._number or (self._number_at and number > self._number + _NEAR):
                self._seek_before(number)
            while self._number < number:
                self._advance()
            if self._number != number:
                raise CresceptronError(f"frame {number} of {self._name} is damaged")
            image = self._frame.to_ndarray(format="rgb24")
        (a, b), (c, d) = self._matrix
        if abs(b) > abs(a):
            image, a, d = image.swapaxes(0, 1), c, b
        return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])

    def _survey(self) -> tuple[list[Any], bool]:
        """The sorted times of the packets that are shown, and whether the file ends too soon."""
        times, end, broken = [], 0.0, False
        for packet in _packets(self._container):
            broken = packet.is_corrupt
            if (time := packet.dts if packet.pts is None else packet.pts) is not None:
                end = max(end, float((time + (packet.duration or 0)) * packet.time_base))
            if packet.stream is self._stream and not (packet.is_discard or broken):
                times.append(packet.pts)
        stream = self._stream
        promised = (self._container.duration or 0) / av.time_base
        if self._container.format.name == "avi":  # FFmpeg shortens its duration to fit what is there.
            promised = float(stream.frames * stream.time_base)
        slack = _SLACK + end / max(len(times), 1)
        return [] if None in times else sorted(times), broken or end < promised - slack

    def _seek_before(self, number: int) -> None:
        """Some containers seek only roughly, so the frame's time says where a seek landed."""
        margin = 0
        while self._number_at and margin < number:
            with suppress(av.FFmpegError):
                self._container.seek(self._times[number - margin], stream=self._stream)
                self._decoded = _frames(self._container, self._stream)
                self._advance()
                if self._number <= number:
                    return
            margin = 4 * margin + _NEAR
        self._rewind()

    def _advance(self) -> None:
        """Decode the next frame, and note its number."""
        for frame in self._decoded:
            number = self._number_at.get(frame.pts) if self._number_at else self._number + 1
            if number is not None:
                self._frame, self._number = frame, number
                return
        self._number = len(self)

    def _rewind(self) -> None:
        self._file.seek(0)
        self._container: Any = av.open(self._file, "r", container_options={"format_whitelist": _CONTAINERS})
        self._stream = self._container.streams.best("video")
        if self._stream is None or self._stream.codec_context is None:
            raise ValueError("it has no pictures that can be decoded")
        self._stream.codec_context.thread_type = "AUTO"
        self._decoded, self._number = _frames(self._container, self._stream), -1


def _lacks_bytes(file: BinaryIO, container: str) -> bool:
    """Whether the file's length shows a cut, in the containers where FFmpeg passes over one in silence."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(4096)
    if container == "mpegts":
        return bool(size % 188 and size % 192 and size % 204)
    if container == "asf" and (place := head.find(_ASF_PROPERTIES)) >= 0:
        return size < int.from_bytes(head[place + 40 : place + 48], "little")
    if container.startswith("matroska") and (place := head.find(_MATROSKA_SEGMENT)) >= 0:
        length = int.from_bytes(head[place + 5 : place + 12])
        return length < 2**56 - 1 and size < place + 12 + length  # A live recording sets every bit.
    return False


def _packets(container: Any, *streams: Any) -> Iterator[Any]:
    """Those that hold something, as far as the file can be read."""
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(*streams) if packet.size)


def _frames(container: Any, stream: Any) -> Iterator[Any]:
    """Those that can be decoded, in the order shown. The `None` at the end drains the decoder."""
    for packet in chain(_packets(container, stream), [None]):
        with suppress(av.FFmpegError):
            yield from stream.decode(packet)


def _display_matrix(frame: Any) -> list[list[int]]:
    """How the frames are turned or mirrored for show: a point (x, y) goes to (x, y) @ matrix."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return (
        list(np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2].tolist()) if matrix else [[1, 0], [0, 1]]
    )
