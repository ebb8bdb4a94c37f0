"""MOTChallenge text: a line for each object of each frame."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cresceptron._codecs.measures import rounded
from cresceptron._codecs.result_file import result_file
from cresceptron._files.writing import writing
from cresceptron._results.reviews import Finding


@contextmanager
def mot_writer(path: Path, overwrite: bool) -> Iterator[Callable[[int, Sequence[Finding]], None]]:
    """A function that adds a frame's number and objects. The format counts frames and pixels from 1.

    It has no place for an object without a track, nor for a label.
    """
    with result_file(path, overwrite) as file:

        def add(frame: int, findings: Sequence[Finding]) -> None:
            for found in sorted((found for found in findings if found.track), key=lambda f: f.track or 0):
                left, top, width, height = found.box
                box = map(rounded, (left + 1, top + 1, width, height))
                cells = frame + 1, found.track, *box, rounded(found.confidence, 4), -1, -1, -1
                with writing(path):
                    file.write(f"{','.join(map(str, cells))}\n".encode())

        yield add
