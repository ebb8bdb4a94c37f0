"""Asking the eigenspaces about pictures, and scoring the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.model import Estimate
from cresceptron.eigenspace.normalization import is_gray, normalize
from cresceptron.eigenspace.pictures import each, read_picture
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.segmentation import reduced
from cresceptron.eigenspace.views import Angles, Shot

Picture = str | PathLike[str] | Array
"""A picture file, or gray, RGB or RGBA bytes."""

_BATCH = 1024
"""Chosen: enough queries for fast matrix products, and few enough that results come steadily."""


def estimate(
    spaces: Eigenspaces, picture: Picture, search: str = "exact", always_name: bool = False
) -> Estimate:
    """The object in one picture with a plain backdrop, and its pose and light."""
    _check(spaces, search)
    return _estimate(spaces, [_normalized(picture, _ways(spaces))], search, always_name)[0]


def estimate_all(
    spaces: Eigenspaces,
    pictures: Sequence[Picture],
    search: str = "exact",
    always_name: bool = False,
    progress: Progress = silent,
) -> Iterator[Estimate | CresceptronError]:
    """An estimate for each picture in turn, or else the reason why it has none."""
    _check(spaces, search)
    ways, batch = _ways(spaces), []
    for done, read in enumerate(each(lambda p: _normalized(p, ways), pictures, progress, "Estimating"), 1):
        batch.append(read)
        if len(batch) == _BATCH or done == len(pictures):
            queries = [query for query in batch if not isinstance(query, CresceptronError)]
            estimates = iter(_estimate(spaces, queries, search, always_name))
            yield from (query if isinstance(query, CresceptronError) else next(estimates) for query in batch)
            batch = []


def _check(spaces: Eigenspaces, search: str) -> None:
    if not spaces.objects:
        raise CresceptronError("the project has no turntable objects: build some first")
    if search not in SEARCHES:
        raise CresceptronError(f"there is no search {search!r}: choose from {', '.join(SEARCHES)}")


def _ways(spaces: Eigenspaces) -> set[bool]:
    return {turntable.cropped for turntable in spaces.objects}


def _normalized(picture: Picture, ways: set[bool]) -> dict[bool, Array]:
    if isinstance(picture, str | PathLike):
        name, pixels = str(picture), read_picture(Path(picture))
    else:
        name, pixels = "the picture", np.dstack([picture] * 3) if picture.ndim == 2 else picture
        if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((3,), (4,)) or not pixels.size:
            raise CresceptronError(
                f"a picture is gray, RGB or RGBA bytes, not {picture.shape} {picture.dtype}"
            )
        pixels = np.ascontiguousarray(pixels)
    query = {cropped: normalize(reduced(pixels, cropped), cropped) for cropped in ways}
    if not any(normalized.any() for normalized in query.values()):
        raise CresceptronError(f"{name} shows only a backdrop")
    return query


def _estimate(
    spaces: Eigenspaces, queries: list[dict[bool, Array]], search: str, always_name: bool
) -> list[Estimate]:
    if not queries:
        return []
    pictures = {cropped: np.stack([query[cropped] for query in queries]) for cropped in queries[0]}
    grays = np.all([is_gray(normalized) for normalized in pictures.values()], axis=0)
    estimates: dict[int, Estimate] = {}
    for gray in set(grays.tolist()):
        numbers = np.flatnonzero(grays == gray).tolist()
        chosen = {cropped: normalized[numbers] for cropped, normalized in pictures.items()}
        estimates.update(zip(numbers, spaces.model(gray).estimate(chosen, search, always_name)))
    return [estimates[number] for number in range(len(queries))]


@dataclass
class PoseScore:
    """Estimates against the truth, where a table gives it."""

    names: Sequence[str]
    """The objects that were taught."""
    known: int = 0
    right: int = 0
    refused: int = 0
    strangers: int = 0
    strangers_refused: int = 0

    def __post_init__(self) -> None:
        self.errors: dict[str, list[float]] = {name: [] for name in Angles._fields}
        """Signed degrees, over the pictures that were named right."""

    def add(self, truth: Shot, found: Estimate) -> None:
        if truth.object in self.names:
            self.known += 1
            self.right += found.object == truth.object
            self.refused += found.object is None
        elif truth.object:
            self.strangers += 1
            self.strangers_refused += found.object is None
        if found.object and truth.object in ("", found.object):
            for name, true, estimated in zip(Angles._fields, truth.angles, found.angles):
                if true is not None and estimated is not None:
                    self.errors[name].append(turn(estimated, true))

    def lines(self, parameters: Sequence[str] = Angles._fields) -> list[str]:
        lines = []
        if self.known:
            counts = f"{self.right:,} of {self.known:,} named right, {self.refused:,} called unknown"
            lines.append(f"Accuracy {self.right / self.known:.4f}: {counts}")
        if self.strangers:
            lines.append(f"Untaught objects: {self.strangers_refused:,} of {self.strangers:,} called unknown")
        for name in parameters:
            if errors := self.errors[name]:
                sizes = np.abs(errors)
                lines.append(
                    f"{name.capitalize()} error: mean {sizes.mean():.2f}°, median {np.median(sizes):.2f}°"
                )
        return lines
