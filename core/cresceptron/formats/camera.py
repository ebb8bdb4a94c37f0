"""A camera's newest frame. Older ones are dropped, and none is kept or written anywhere."""

import threading
import time
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

import cv2

from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError

SILENT_SECONDS = 10.0
"""Chosen: a camera that sends nothing for this long has failed. Some take several seconds to wake."""


class CameraFrame(NamedTuple):
    image: Image
    number: int
    """Dropped frames are counted too."""
    seconds: float
    """When it came, counted from the opening of the camera."""


class Camera:
    """It reads on a thread of its own from the moment it is made, until `close`.

    The `device` is a camera's number or path. A video file stands in for one, and is played at its own rate.
    """

    def __init__(self, device: int | Path = 0) -> None:
        self.device, self._name = device, f"camera {device}"
        self._newest: CameraFrame | None = None
        self._problem = ""
        self._opened = self._heard = time.monotonic()
        self._news, self._closing = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._read, name="cresceptron-camera", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def take(self, patience: float = SILENT_SECONDS) -> CameraFrame | None:
        """The newest frame that has not been taken, or None if none comes in that many seconds."""
        with self._news:
            self._news.wait_for(lambda: self._newest or self._problem, patience)
            frame, self._newest = self._newest, None
        if frame is None and self._problem:
            raise CresceptronError(self._problem)
        if frame is None and time.monotonic() - self._heard > SILENT_SECONDS:
            raise CresceptronError(f"{self._name} sends no pictures: another program may be using it")
        return frame

    def close(self, wait: bool = True) -> None:
        """The device is released as soon as the read that is under way has ended."""
        self._closing.set()
        if wait:
            self._thread.join(SILENT_SECONDS)

    def _read(self) -> None:
        capture, number = cv2.VideoCapture(), 0
        try:
            if self._open(capture):
                is_file = isinstance(self.device, Path) and self.device.is_file()
                period, start = 1 / (capture.get(cv2.CAP_PROP_FPS) or 25) * is_file, time.monotonic()
                while not self._closing.wait(max(start + number * period - time.monotonic(), 0)):
                    if (picture := capture.read()[1]) is None:
                        break
                    image, self._heard = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), time.monotonic()
                    with self._news:
                        self._newest, number = (
                            CameraFrame(image, number, self._heard - self._opened),
                            number + 1,
                        )
                        self._news.notify_all()
        finally:
            capture.release()
            with self._news:
                self._problem = (
                    f"{self._name} has stopped: it may have been unplugged"
                    if number
                    else f"{self._name} cannot be opened: there is none, another program is using it, "
                    "or this one may not"
                )
                self._news.notify_all()

    def _open(self, capture: cv2.VideoCapture) -> bool:
        if isinstance(self.device, int):
            return capture.open(self.device)
        # OpenCV would take a name that is no file for an address or a pattern.
        return self.device.exists() and capture.open(str(self.device.absolute()))
