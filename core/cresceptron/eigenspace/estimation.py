"""Asking the eigenspaces about pictures, and scoring the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.model import Estimate
from cresceptron.eigenspace.normalization import is_gray
from cresceptron.eigenspace.pictures import cut_named, each, read_picture, read_shot
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.segmentation import WORKING, Cutter, reduced
from cresceptron.eigenspace.views import Angles, Shot
from cresceptron.formats.images import shrunk

Picture = str | PathLike[str] | Shot | Array
"""A picture file, a row of a table, or gray, RGB or RGBA bytes."""

Query = dict[bool, Array]
"""A picture, normalized for each value of `cropped` that some object has."""

_BATCH = 1024
"""Chosen: enough queries for fast matrix products, and few enough that results come steadily."""


def estimate(
    spaces: Eigenspaces,
    picture: Picture,
    search: str = "exact",
    always_name: bool = False,
    method: str = "default",
    cutter: Cutter | None = None,
) -> Estimate:
    """The object in one picture, and its pose and light."""
    [found] = estimate_all(spaces, [picture], search, always_name, method=method, cutter=cutter)
    if isinstance(found, CresceptronError):
        raise found
    return found


def estimate_all(
    spaces: Eigenspaces,
    pictures: Sequence[Picture],
    search: str = "exact",
    always_name: bool = False,
    progress: Progress = silent,
    method: str = "default",
    cutter: Cutter | None = None,
) -> Iterator[Estimate | CresceptronError]:
    """An estimate for each picture in turn, or else the reason why it has none."""
    if search not in SEARCHES:
        raise CresceptronError(f"there is no search {search!r}: choose from {', '.join(SEARCHES)}")
    reads = read_all(spaces, pictures, progress, method, cutter)
    while batch := list(islice(reads, _BATCH)):
        queries = [query for query in batch if not isinstance(query, CresceptronError)]
        estimates = iter(answer(spaces, queries, search, always_name, method))
        yield from (query if isinstance(query, CresceptronError) else next(estimates) for query in batch)


def read_all(
    spaces: Eigenspaces,
    pictures: Sequence[Picture],
    progress: Progress,
    method: str,
    cutter: Cutter | None = None,
) -> Iterator[Query | CresceptronError]:
    """Each picture normalized for a method, or else the reason why it cannot be."""
    normalize, ways = spaces.method(method).normalize, {turntable.cropped for turntable in spaces.objects}

    def read(picture: Picture) -> Query:
        name, pixels = separated(spaces, picture, cutter)
        query = {cropped: normalize(reduced(pixels, cropped), cropped) for cropped in ways}
        if not any(normalized.any() for normalized in query.values()):
            raise CresceptronError(f"{name} shows only a backdrop")
        return query

    return each(read, pictures, progress, "Estimating")


def answer(
    spaces: Eigenspaces, queries: Sequence[Query], search: str, always_name: bool, method: str
) -> list[Estimate]:
    """The estimates for pictures that `read_all` has read."""
    if not queries:
        return []
    pictures = {cropped: np.stack([query[cropped] for query in queries]) for cropped in queries[0]}
    grays = np.all([is_gray(normalized) for normalized in pictures.values()], axis=0)
    estimates: dict[int, Estimate] = {}
    for gray in set(grays.tolist()):
        numbers = np.flatnonzero(grays == gray).tolist()
        chosen = {cropped: normalized[numbers] for cropped, normalized in pictures.items()}
        estimates.update(
            zip(numbers, spaces.model(gray, method=method).estimate(chosen, search, always_name))
        )
    return [estimates[number] for number in range(len(queries))]


def separated(spaces: Eigenspaces, picture: Picture, cutter: Cutter | None = None) -> tuple[str, Array]:
    """A query's name and bytes, with alpha from the `cutter` or else from a known backdrop that it shows."""
    name, pixels = _pixels(picture)
    if cutter:
        return name, cut_named(cutter, pixels, name)
    backdrops = dict.fromkeys(turntable.backdrop for turntable in spaces.objects if turntable.backdrop)
    if backdrops and pixels.shape[2] == 3:
        small = shrunk(pixels, WORKING)
        if masks := [mask for backdrop in backdrops if (mask := backdrop.find(small)) is not None]:
            return name, np.dstack([small, min(masks, key=np.count_nonzero)])
    return name, pixels


def _pixels(picture: Picture) -> tuple[str, Array]:
    """What to call the picture, and its RGB or RGBA bytes."""
    if isinstance(picture, Shot):
        return picture.name, read_shot(picture)
    if isinstance(picture, str | PathLike):
        return str(picture), read_picture(Path(picture))
    pixels = np.dstack([picture] * 3) if picture.ndim == 2 else picture
    if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((3,), (4,)) or not pixels.size:
        raise CresceptronError(f"a picture is gray, RGB or RGBA bytes, not {picture.shape} {picture.dtype}")
    return "the picture", np.ascontiguousarray(pixels)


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
