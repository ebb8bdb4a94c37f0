"""When to search, and which detection belongs to which track."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, takewhile

import cv2
import numpy as np

from cresceptron._results.detection import Detection
from cresceptron._results.options import REPORT_ABOVE, passes
from cresceptron._support.arrays import Array, Image
from cresceptron.geometry import box_iou, box_overlap
from cresceptron.network.top import confidence
from cresceptron.tracking import _matching
from cresceptron.tracking._features import Frame
from cresceptron.tracking._track import SURE, Track

WEAKEST = 0.1
"""A search should report down to this confidence. A weak detection starts no track, but keeps one going."""

_SOON, _CALM = 0.12, 1.0
"""Chosen: the seconds between searches. They double from the first to the second while nothing is new."""

_HELD_BYTES = 2**28
"""Chosen to bound memory: a search is also due once the frames since the last one hold half of this."""

_WAITED = 2.5
"""Chosen: a frame waits at most this many seconds of the video for a doubt to be settled."""

_DOUBTS = 2
"""Chosen: an object that this many searches cannot find a second time was a false detection."""

_NEARLY = 0.8
"""Chosen: a detection with this share of the least confidence is no reason for doubt."""

_REMEMBERED = 10.0
"""Chosen: the seconds for which a hidden object can get its identity back, or go on without the network."""

_DRIFTING = 1.5
"""Chosen: a shaky track has drifted if the network has missed it for this many seconds."""

_SKETCH, _SUDDEN = (64, 48), 30
"""Chosen: frames are compared at this size, and a pixel has changed if it moves by this many gray levels."""


def _if_familiar(found: Detection) -> float:
    """Its confidence without the doubt that it is a stranger. A track that it continues answers that."""
    doubt = sum(term.contribution for term in found.decision.terms if term.name == "unrivaled")
    return confidence(found.decision.drive - doubt) if doubt else found.confidence


@dataclass(eq=False)
class _Held[T]:
    """A frame whose objects may still change."""

    key: T
    frame: Frame
    seconds: float
    objects: dict[Track, Detection] = field(default_factory=dict)


class Tracker[T]:
    """Takes a video's frames in order, each with any key of the caller's, and gives back each one's objects.

    A frame comes back a little later, because an object that a search finds is also followed back through
    the frames since the search before. A `live` tracker cannot wait, and gives each frame back at once.
    """

    def __init__(
        self,
        search: Callable[[T, Image], Sequence[Detection]],
        min_confidence: float = REPORT_ABOVE,
        *,
        every: int | None = None,
        live: bool = False,
    ) -> None:
        """With `every`, at least one in that many frames is searched."""
        self._search, self.min_confidence, self._every, self._live = search, min_confidence, every, live
        self._tracks: list[Track] = []
        self._held: deque[_Held[T]] = deque()
        self._numbered, self._crowded = 0, set[str]()
        self._wait, self._pause, self._searched, self._unsearched = _SOON, 0.0, 0.0, 0
        self._sketch: Array | None = None
        self._usual_change = 0.0
        self._shape: tuple[int, ...] = ()

    def add(self, key: T, image: Image, seconds: float) -> list[tuple[T, list[Detection]]]:
        """The frames that are now settled, in order. Their detections have a `track`."""
        held = _Held(key, Frame(image), seconds)
        if image.shape != self._shape:
            self._shape, self._tracks = image.shape, []
        lost = self._follow(held)
        self._held.append(held)
        self._unsearched += 1
        most = min(self._every or math.inf, _HELD_BYTES / 2 / image.nbytes)
        due = abs(seconds - self._searched) >= self._pause or self._unsearched >= most
        if self._is_sudden(held) or lost or due:
            self._search_in(held)
        return list(self._settled(self._live))

    def finish(self) -> list[tuple[T, list[Detection]]]:
        """The frames that are left. The last one is searched, so that nothing at the end is missed."""
        if self._held and self._unsearched:
            self._search_in(self._held[-1])
        return list(self._settled(True))

    def _follow(self, held: _Held[T]) -> bool:
        """Move every track on. Returns whether an object has just vanished from plain view."""
        before = [track for track in self._tracks if track.visible]
        for track in self._tracks:
            track.follow(held.frame, held.seconds)
        boxes = {track: track.box(held.seconds) for track in self._tracks if track.visible}
        for one, other in combinations(boxes, 2):
            if box_iou(boxes[one], boxes[other]) > _matching.SAME and one.label == other.label:
                min(one, other, key=lambda track: track.fidelity).visible = False
        for track in boxes:
            self._note(held, track)
        self._tracks = [track for track in self._tracks if not self._is_over(track, held.seconds)]
        return any(not track.visible and track.share_in_view(held.seconds) > 0.9 for track in before)

    def _is_over(self, track: Track, seconds: float) -> bool:
        if track.visible:
            return False
        # One of a kind may turn round while it is hidden. In a crowd, the next to come is another.
        gone = not track.share_in_view(seconds)
        left = gone and (track.label in self._crowded or track.walked_out)
        return left or seconds - track.seen > _REMEMBERED

    def _is_sudden(self, held: _Held[T]) -> bool:
        """Whether far more of the picture has changed than usual, as at a cut or when an object pops up."""
        image = held.frame.image
        step = max(len(image) // (4 * _SKETCH[1]), 1)
        last, self._sketch = (
            self._sketch,
            cv2.resize(image[::step, ::step], _SKETCH, interpolation=cv2.INTER_AREA),
        )
        if last is None:
            return True
        change = float((cv2.absdiff(last, self._sketch).max(2) > _SUDDEN).mean())
        usual, self._usual_change = self._usual_change, 0.8 * self._usual_change + 0.2 * change
        return change > min(3 * usual + 0.002, 0.5)

    def _search_in(self, held: _Held[T]) -> None:
        detections, news = self._search(held.key, held.frame.image), False
        strong = [found for found in detections if passes(_if_familiar(found), self.min_confidence)]
        weak = [found for found in detections if found not in strong and found.confidence > WEAKEST]
        pairs = _matching.paired(self._tracks, strong, weak, held.seconds, self._crowded)
        for track in self._tracks.copy():
            if (found := pairs.get(track)) is None or found in weak:
                self._doubt(track, held.seconds, found)
                self._note(held, track)
            else:
                self._renew(track, held, found)
        for found in strong:
            if found not in pairs.values() and passes(found.confidence, self.min_confidence):
                self._start(held, found)
                news = True
        labels = [track.label for track in self._tracks if track.vouched == held.seconds and track.number]
        self._crowded |= {label for label in labels if labels.count(label) > 1}
        pending = any(
            not t.number or (t.shaky if t.visible else t.share_in_view(held.seconds) > 0.9)
            for t in self._tracks
        )
        self._wait = _SOON if news else min(2 * self._wait, 2 * _SOON if pending else _CALM)
        # A pose cannot be carried along, so an object that has one is searched for in every frame.
        posed = any(found.pose is not None or found.light is not None for found in strong)
        self._pause, self._searched, self._unsearched = 0 if posed else self._wait, held.seconds, 0

    def _start(self, held: _Held[T], found: Detection) -> None:
        moving = [track.velocity for track in self._tracks if track.visible and track.steps]
        track = Track(held.frame, held.seconds, found, np.median(moving, axis=0) if moving else np.zeros(2))
        self._tracks.append(track)
        self._note(held, track)
        if found.confidence >= SURE:
            self._confirm(track)
        self._look_back(track, found)

    def _confirm(self, track: Track) -> None:
        if track.number is None:
            track.number = self._numbered = self._numbered + 1

    def _renew(self, track: Track, held: _Held[T], found: Detection) -> None:
        """For a track that a search has found."""
        if track.visible and not box_overlap(track.box(held.seconds), found.outline.box):
            self._retract(track)
        was_hidden, track.vouched, track.missed = not track.visible, held.seconds, False
        track.vote(found)
        track.adopt(held.frame, held.seconds, found)
        self._confirm(track)
        if was_hidden and track.visible:
            self._look_back(track, found)
        # An object that is nearly out of the picture is no longer followed, but it has been seen.
        held.objects[track] = (track.visible and track.detection()) or found

    def _doubt(self, track: Track, seconds: float, found: Detection | None) -> None:
        """For a track that a search has not found, or only weakly."""
        track.vouched = seconds if found else track.vouched
        track.missed = not found and (track.missed or (track.visible and track.share_in_view(seconds) > 0.9))
        track.doubts += not found or found.confidence < _NEARLY * self.min_confidence
        if track.number is None and track.doubts >= _DOUBTS:
            self._tracks.remove(track)
            track.give_up()
        elif track.visible and seconds - track.vouched > (_DRIFTING if track.shaky else _REMEMBERED):
            self._retract(track)

    def _retract(self, track: Track) -> None:
        """The follower has drifted, so what it has done since the network last agreed is taken back."""
        track.give_up()
        for held in self._held:
            if held.seconds > track.vouched:
                held.objects.pop(track, None)

    def _look_back(self, track: Track, found: Detection) -> None:
        """Follow an object that has just been found back through the frames that are held."""
        *earlier, now = self._held
        earlier = [held for held in earlier if held.frame.image.shape == self._shape]
        scout = Track(now.frame, now.seconds, found, track.velocity)
        for held in takewhile(lambda held: track not in held.objects, reversed(earlier)):
            scout.follow(held.frame, held.seconds)
            there = scout.detection() if scout.visible else None
            if not there or any(
                box_iou(there.outline.box, other.outline.box) > _matching.SAME
                for other in held.objects.values()
            ):
                break
            held.objects[track] = there
            if not track.steps:
                track.velocity = scout.velocity

    def _note(self, held: _Held[T], track: Track) -> None:
        if found := track.detection() if track.visible else None:
            held.objects[track] = found
        else:
            held.objects.pop(track, None)

    def _may_change(self, held: _Held[T]) -> bool:
        """Whether the oldest frame comes after the last search, or holds a track that is still in doubt."""
        if len(self._held) <= self._unsearched:
            return True
        if (
            len(self._held) * held.frame.image.nbytes > _HELD_BYTES
            or self._held[-1].seconds - held.seconds > _WAITED
        ):
            return False
        tracks = (track for track in self._tracks if track in held.objects)
        return any(not track.number or (track.visible and track.vouched < held.seconds) for track in tracks)

    def _settled(self, all_of_them: bool) -> Iterator[tuple[T, list[Detection]]]:
        while self._held and (all_of_them or not self._may_change(self._held[0])):
            held = self._held.popleft()
            objects = [
                replace(found, label=track.label, example=track.examples[track.label], track=track.number)
                for track, found in held.objects.items()
                if track.number or (self._live and track.visible) or held.seconds == track.began
            ]
            yield held.key, sorted(objects, key=lambda found: -found.confidence)
