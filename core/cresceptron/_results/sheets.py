"""What a person has said about each photo. It follows the photo's content, wherever the file goes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os.path import realpath
from pathlib import PureWindowsPath

from cresceptron._results.detection import Detection
from cresceptron._results.reviews import SAME_OBJECT, Finding, Review, Sighting, apply_reviews
from cresceptron.geometry import Box, Outline, box_iou


@dataclass(frozen=True)
class Identity:
    """Which photo a file holds. Either digest tells: one outlives a new decoder, and one an edited tag."""

    path: str
    """Where it was seen, as a `Photo.key`."""
    content: str = ""
    """A digest of the file, with a frame's number. Format 1 recorded none."""
    pixels: str = ""
    """A digest of the picture, if that has been decoded."""
    size: tuple[int, int] | None = None
    """Its width and height, likewise."""

    @property
    def key(self) -> str:
        return self.content or self.path


@dataclass(frozen=True)
class Sheet:
    """One photo's reviews."""

    photo: Identity
    reviews: tuple[Review, ...] = ()
    done: bool = False
    """Whether the reviews hold every object in the photo, so that no search adds to them."""
    region: Outline | None = None
    """Where objects count in this photo, in place of the project's region."""

    def __bool__(self) -> bool:
        return bool(self.reviews or self.done or self.region)

    @cached_property
    def places(self) -> list[tuple[str, Box]]:
        """The label and the box of each object that a person has kept."""
        return [(review.label, review.outline.box) for review in self.reviews if review.verdict != "rejected"]

    def findings(self, detections: Sequence[Detection | Sighting]) -> list[Finding]:
        """The photo's objects, best first, given what a search finds there now."""
        return [found for found in apply_reviews(detections, self.reviews) if found.review or not self.done]


class Sheets:
    """The sheets of a project. It never changes in place."""

    def __init__(self, sheets: Iterable[Sheet] = ()) -> None:
        self.by_key = {sheet.photo.key: sheet for sheet in sheets if sheet}

    def __iter__(self) -> Iterator[Sheet]:
        return iter(self.by_key.values())

    def __len__(self) -> int:
        return len(self.by_key)

    def of(self, photo: Identity) -> Sheet:
        """A photo's sheet, which is blank if nothing has been said about it."""
        if sheet := self.by_key.get(photo.key):
            return replace(sheet, photo=photo) if photo.pixels else sheet
        return self._by_pixels.get(photo.pixels) or Sheet(photo)

    def put(self, *changed: Sheet) -> Sheets:
        """These sheets, with changed ones that `of` gave."""
        return Sheets((self.by_key | {sheet.photo.key: sheet for sheet in changed}).values())

    def renamed(self, old: str, new: str) -> Sheets:
        return Sheets(
            replace(
                sheet, reviews=tuple(replace(r, label=new) if r.label == old else r for r in sheet.reviews)
            )
            for sheet in self
        )

    def claimed(self, photo: Identity, detections: Sequence[Detection | Sighting]) -> Sheets:
        """These sheets, with a photo given any reviews that format 1 knew only by a path, if they fit it."""
        for old in self._unclaimed.get(_name(photo.path), ()) if photo.content else ():
            if _fits(old, photo, detections):
                sheet = self.of(photo)
                others = Sheets(other for other in self if other is not old)
                return others.put(replace(sheet, reviews=old.reviews + sheet.reviews))
        return self

    @cached_property
    def _by_pixels(self) -> dict[str, Sheet]:
        return {sheet.photo.pixels: sheet for sheet in self if sheet.photo.pixels}

    @cached_property
    def _unclaimed(self) -> dict[str, list[Sheet]]:
        by_name: dict[str, list[Sheet]] = {}
        for sheet in self:
            if not sheet.photo.content:
                by_name.setdefault(_name(sheet.photo.path), []).append(sheet)
        return by_name


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # It takes either kind of slash.


def _fits(sheet: Sheet, photo: Identity, detections: Sequence[Detection | Sighting]) -> bool:
    """Cameras reuse names, so the reviewed objects must be found again. In the same place, fewer will do."""

    def found(reviews: Sequence[Review]) -> int:
        boxes = [each.outline.box for each in detections]
        return sum(any(box_iou(r.outline.box, box) >= SAME_OBJECT for box in boxes) for r in reviews)

    if realpath(sheet.photo.path) == realpath(photo.path):
        accepted = [review for review in sheet.reviews if review.verdict == "accepted"]
        return 2 * found(accepted) >= len(accepted)
    kept = [review for review in sheet.reviews if review.verdict != "rejected"] or sheet.reviews
    return 2 * found(kept) > len(kept)
