"""One object through time: where it is, what the network has called it, and whether it is still there."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from cresceptron._results.detection import Detection
from cresceptron._support.arrays import Affine, Array
from cresceptron.geometry import Box, box_iou, box_overlap, magnification, scaling, transform
from cresceptron.tracking._features import Frame
from cresceptron.tracking._follower import Follower

SEEN, CLEAR, BACK = 0.27, 0.38, 0.5
"""The likenesses at which an object is still seen, is learned from, and is taken back after a gap.

Chosen: other parts of a frame reach about 0.2, and a face that turns quickly falls to about 0.3.
"""

SURE = 0.9
"""Chosen: a detection this confident needs no second one, and overrules the follower."""

_AGREED = 0.6
"""Chosen: boxes with this IoU show the same thing, so a follower need not start again."""

_AGING = 0.03
"""Chosen: each second, a detection may be this much less confident and still replace the followed outline."""

_LOOKING = 1.0
"""Chosen: for this many seconds a follower looks for its hidden object. After that, only a search can."""

_CHANGED, _MURKY = 0.45, 0.4
"""Chosen: a follower may have slid off under this fidelity, or after so many seconds of poor view."""

_INERTIA = 0.6
"""Chosen: the share of a velocity that the next frame's measure leaves as it was."""


class Track:
    def __init__(self, frame: Frame, seconds: float, found: Detection, velocity: Array) -> None:
        self.number: int | None = None
        """None until the network has found the object twice, or once surely."""
        self.velocity = velocity
        """Pixels a second."""
        self.visible, self.doubts, self.steps = True, 0, 0
        self.began = self.seen = self.vouched = seconds
        """When the object was first found, when it was last seen, and when the network last found it."""
        self.missed = False
        """Whether the network has lost it in plain view. The follower may have latched onto what hides it."""
        self._trusted, self._adopted, self._clear = True, seconds, seconds
        self.votes: dict[str, float] = defaultdict(float)
        self.examples: dict[str, str] = {}
        """The last example that matched, for each label."""
        self._frame: Box = (0, 0, frame.image.shape[1], len(frame.image))
        self._follower = Follower(frame, found.outline.box)
        self._found, self._to_grid = found, np.linalg.inv(self._follower.place)
        self.vote(found)

    @property
    def label(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)

    @property
    def walked_out(self) -> bool:
        """Whether it was last seen leaving the picture."""
        return not self.missed and self.share_in_view(self.seen) < 0.9

    @property
    def fidelity(self) -> float:
        return self._follower.fidelity

    @property
    def shaky(self) -> bool:
        """Whether the follower has learned some other look, or has had only a poor view for a while."""
        return self.fidelity < _CHANGED or self.seen - self._clear > _MURKY

    def box(self, seconds: float) -> Box:
        """Where the object is or, if it is hidden, where it would have got to."""
        return self._found.outline.transformed(self._expected(seconds) @ self._to_grid).box

    def share_in_view(self, seconds: float) -> float:
        box = self.box(seconds)
        return box_overlap(box, self._frame) / max(box[2] * box[3], 1e-9)

    def detection(self) -> Detection | None:
        """The last detection that was adopted, moved to where the object is now."""
        found, move = self._found, self._follower.place @ self._to_grid
        if np.allclose(move, np.eye(3)):
            return found
        outline = found.outline.transformed(move).clipped(*map(int, self._frame[2:]))
        x, y = transform(move, np.array(found.center)).tolist()
        angle = (found.angle + math.degrees(math.atan2(move[0, 1], move[0, 0])) + 180) % 360 - 180
        moved = replace(found, outline=outline, center=(x, y), angle=angle, gaze=move @ found.gaze)
        moved = replace(moved, scale=found.scale * magnification(move), trace=found.trace.moved(move))
        return replace(moved, pose=None, light=None, tilt=None) if outline.parts else None

    def follow(self, frame: Frame, seconds: float) -> None:
        """Go on to another frame, which may also be an earlier one."""
        elapsed, was_visible, self.visible = seconds - self.seen, self.visible, False
        if (
            not self._trusted
            or (abs(elapsed) > _LOOKING and not was_visible)
            or self.share_in_view(seconds) < 0.5
        ):
            return
        match = self._follower.find(frame, self._expected(seconds))
        if match.likeness >= (SEEN if was_visible else BACK):
            # What is partly hidden is placed badly, and must neither steer the track nor be learned.
            if clear := match.likeness >= CLEAR:
                self._measure(match.place[:2, 2] - self._follower.place[:2, 2], elapsed)
                self._clear = seconds
            self._follower.move(frame, match.place, learn=clear)
            self.visible, self.seen = True, seconds

    def give_up(self) -> None:
        """The follower has drifted. Only a search can take the track up again."""
        self.visible = self._trusted = False

    def is_at_edge(self, seconds: float) -> bool:
        return self._is_cut(self._found.outline.box) or self._is_cut(self.box(seconds))

    def vote(self, found: Detection) -> None:
        """An object that the frame's edge cuts is easily taken for another."""
        self.examples[found.label] = found.example
        self.votes[found.label] += found.confidence * (0.1 if self._is_cut(found.outline.box) else 1)

    def adopt(self, frame: Frame, seconds: float, found: Detection) -> None:
        """Take the network's outline, unless the follower's is the better one."""
        own, seen = self.box(seconds), found.outline.box
        agreed = self.visible and box_iou(own, seen) >= _AGREED
        entering, touching = self._is_cut(self._found.outline.box), box_overlap(own, seen) > 0
        better = found.confidence >= min(SURE, self._found.confidence) - _AGING * (seconds - self._adopted)
        if self.visible and touching and not (better or entering):
            return
        if self._is_cut(seen) and not entering and touching and self.share_in_view(seconds) < 0.9:
            return  # It is leaving, and its whole outline is known.
        if not self.visible and not self.steps:
            self._measure(np.subtract(found.outline.center, self._found.outline.center), seconds - self.seen)
        if not agreed or entering:
            self._follower = Follower(frame, seen)
        self._found, self._to_grid = found, np.linalg.inv(self._follower.place)
        self._follower.vouch()
        self._adopted = self._clear = seconds
        self.visible, self._trusted, self.seen = True, True, seconds

    def _expected(self, seconds: float) -> Affine:
        return scaling(1, *self.velocity * (seconds - self.seen)) @ self._follower.place

    def _measure(self, shift: Array, elapsed: float) -> None:
        if elapsed:
            kept = min(_INERTIA, self.steps / (self.steps + 1))
            self.velocity, self.steps = kept * self.velocity + (1 - kept) * shift / elapsed, self.steps + 1

    def _is_cut(self, box: Box) -> bool:
        left, top, width, height = box
        return min(left, top, self._frame[2] - left - width, self._frame[3] - top - height) < 2
