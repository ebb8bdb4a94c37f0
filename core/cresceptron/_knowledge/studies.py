"""What a project keeps of the done photos that it has learned from."""

import io
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from cresceptron._files.reading import check_size
from cresceptron._results.counting import Counting
from cresceptron._results.reviews import Finding
from cresceptron._results.sheets import Identity, Sheet
from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError

RECENT = 24
"""The top planes adapt to this many done photos, the latest. Chosen: it bounds the file, and a fit's time."""

SIDES, OBJECT = (1024, 4096), 64
"""A photo's copy is reduced to the first side, but keeps this many pixels of an object, up to the second."""


@dataclass(frozen=True)
class Accuracy:
    """How a class fared on done photos, each searched before it was learned from."""

    objects: int = 0
    found: int = 0
    """Objects that were reported with the right label, and a box IoU of 0.5."""
    false_alarms: int = 0
    miscount: int = 0
    """The difference between the reported count and the true one, summed over the photos."""

    def __add__(self, other: Accuracy) -> Accuracy:
        return Accuracy(*(a + b for a, b in zip(astuple(self), astuple(other))))

    @property
    def precision(self) -> float | None:
        return self.found / (self.found + self.false_alarms) if self.found + self.false_alarms else None

    @property
    def recall(self) -> float | None:
        return self.found / self.objects if self.objects else None

    @property
    def cells(self) -> tuple[str, ...]:
        """The precision, the recall and the miscount, as a table shows them."""
        shares = ("–" if share is None else f"{share:.0%}" for share in (self.precision, self.recall))
        return *shares, f"{self.miscount:,} of {self.objects:,}"


class Samples(NamedTuple):
    """A done photo's candidates, one to a row, as a network that had no exemplar from it saw them."""

    labels: Array
    drives: Array
    """Under the shipped calibration."""
    evidence: Array
    vectors: Array
    sizes: Array
    """These three are as a `Field` has them, but the evidence includes the context."""
    right: Array
    """Booleans: whether each is one of the photo's objects."""
    slack: Array
    """How far its object's box lies outside its outline, as a share of the photo's longer side.

    It is 0 if the object was outlined, and NaN if there is none.
    """

    def take(self, rows: Array) -> Samples:
        return Samples(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Study:
    """One done photo, as it was learned. The examples that it gave have its id as their `study`."""

    id: str
    sheet: Sheet
    """Its objects."""
    counting: Counting
    """Where they were counted. Nobody has looked at the rest of the photo, so that teaches nothing."""
    accuracy: Mapping[str, Accuracy]
    """For each class that there was. The photo says nothing of a class that is taught later."""
    jpeg: bytes = b""
    """A reduced copy of the photo, while it is among the `RECENT`."""
    samples: Samples | None = None
    """A cache, like the network: a search of the copy makes them again."""

    @property
    def photo(self) -> Identity:
        return self.sheet.photo

    @property
    def image(self) -> Image:
        """The copy, at the photo's own size."""
        image = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
        if image is None:
            raise CresceptronError(f"the project's copy of {self.photo.path} is damaged")
        return cv2.resize(image, self.photo.size, interpolation=cv2.INTER_CUBIC)

    def counted(self, findings: list[Finding]) -> list[Finding]:
        return self.counting.counted(findings, self.sheet)

    def relabeled(self, old: str, new: str | None) -> Study:
        """With a class renamed, merged into another or, if there is no `new` name, forgotten."""
        if old not in self.accuracy:
            return self
        accuracy, samples = dict(self.accuracy), self.samples
        own = accuracy.pop(old)
        if new is None:
            reviews = tuple(review for review in self.sheet.reviews if review.label != old)
            samples = samples and samples.take(samples.labels != old)
        else:
            reviews = tuple(replace(r, label=new) if r.label == old else r for r in self.sheet.reviews)
            samples = samples and samples._replace(
                labels=np.where(samples.labels == old, new, samples.labels)
            )
            # What was wrong for one of two merged classes may be right now.
            samples, accuracy[new] = None if new in accuracy else samples, accuracy.get(new, Accuracy()) + own
        return replace(self, sheet=replace(self.sheet, reviews=reviews), accuracy=accuracy, samples=samples)


@dataclass(frozen=True, eq=False)
class Studies:
    """A project's studies, the oldest first."""

    all: tuple[Study, ...] = ()
    memo: dict[Hashable, object] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, studies: Iterable[Study]) -> Studies:
        given = tuple(studies)
        older = (replace(s, jpeg=b"", samples=None) if s.jpeg else s for s in given[:-RECENT])
        return cls((*older, *given[-RECENT:]))

    def __iter__(self) -> Iterator[Study]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Studies, (self.all,)

    def relabeled(self, old: str, new: str | None) -> Studies:
        return Studies(tuple(study.relabeled(old, new) for study in self)) if self else self

    def unsampled(self) -> Studies:
        return Studies(tuple(replace(study, samples=None) for study in self)) if self else self

    def accuracy(self, last: int | None = None) -> dict[str, Accuracy]:
        """By label, over all of the done photos or the `last` few."""
        sums: dict[str, Accuracy] = {}
        for study in self.all[-last:] if last else self.all:
            for label, own in study.accuracy.items():
                sums[label] = sums.get(label, Accuracy()) + own
        return sums


def check_copy(jpeg: bytes, photo: Identity) -> None:
    """Raise unless a copy that was read from a file can be brought back to its photo's size."""
    with JpegImageFile(io.BytesIO(jpeg)) as copy:
        if max(copy.size) > SIDES[1] or not photo.size or min(photo.size) < 1:
            raise ValueError("the copy of a done photo has a wrong size")
    check_size(photo.path, *photo.size)


def reduced(image: Image, sheet: Sheet) -> bytes:
    """The copy that a study keeps."""
    side, sizes = max(image.shape[:2]), [review.outline.size for review in sheet.reviews]
    wanted = OBJECT * side / max(float(np.median(sizes)), 1) if sizes else 0
    if (zoom := float(np.clip(wanted, *SIDES)) / side) < 1:
        size = [max(round(zoom * length), 1) for length in image.shape[1::-1]]
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    quality = cv2.IMWRITE_JPEG_QUALITY, 96
    full_color = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), (*quality, *full_color))[1].tobytes()
