"""Pictures as an H.264 video in an MP4 file, each shown at its own time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from cresceptron._codecs.result_file import result_file
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError

_TICKS = 90_000
"""A second's ticks, as MPEG counts them."""


@contextmanager
def film_writer(path: Path) -> Iterator[Callable[[Image, float], None]]:
    """A function that adds a picture and its seconds. No option lets it replace a video that is not ours."""
    import av  # It takes 0.1 s, which a run without videos should not pay.

    if path.suffix.lower() != ".mp4":
        raise CresceptronError(f"the video {path} needs a name that ends in .mp4")
    with result_file(path, overwrite=False, video=True) as file:
        container: Any = av.open(file, "w", "mp4")
        stream: Any = None
        start, last = 0.0, -1

        def add(picture: Image, seconds: float) -> None:
            nonlocal stream, start, last
            # The usual format halves its colors, and so needs even sides.
            picture = cv2.copyMakeBorder(
                picture, 0, len(picture) % 2, 0, picture.shape[1] % 2, cv2.BORDER_REPLICATE
            )
            if stream is None:
                start, (height, width) = seconds, picture.shape[:2]
                options = {"crf": "20", "preset": "veryfast", "bf": "0"}
                stream = container.add_stream(
                    "libx264", options=options, width=width, height=height, time_base=Fraction(1, _TICKS)
                )
            frame = av.VideoFrame.from_ndarray(np.asarray(picture, np.uint8), "rgb24")
            frame.pts = last = max(round((seconds - start) * _TICKS), last + 1)
            container.mux(stream.encode(frame))

        try:
            with container:
                yield add
                container.mux(stream.encode() if stream else [])
        except av.FFmpegError as error:
            raise CresceptronError(f"cannot write {path}: {error.strerror}") from error
