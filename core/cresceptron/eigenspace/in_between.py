"""Views made up between the taught ones, where those are too far apart for a spline to follow the object.

A spline can only fade one view into the next. Here the object is taken for an ellipsoid, fitted to its
silhouettes, and each view is painted on it and turned toward its neighbor before the two are mixed.
What the silhouettes do not tell is the `Guess` under which the neighbors agree best when they meet halfway.

Places in a picture are measured from its center, in radii of gyration.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.normalization import REACH, SIDE
from cresceptron.eigenspace.splines import spline
from cresceptron.eigenspace.vectors import Vectorizer

WIDE_GAP = 25
"""Chosen: between views that are at most this many degrees apart, the spline alone does as well."""

_WIDEST_GAP = 100
"""Chosen: views that are farther apart than this show different sides, and neither helps with the other."""

_SHARES = np.array([0.25, 0.5, 0.75])
"""Chosen: where in each gap a view is made. More of them changed nothing."""

_ELEVATIONS = (14, 0, 28)
"""Chosen: the degrees by which a camera may look down on the turntable, the most usual first."""

_BULGES = (0.0, 0.4, 0.8)
"""Chosen: how far the object's middle may stand out, from a flat card's 0 to a ball's 1."""

_UNUSUAL = 0.2
"""Chosen: across a quarter turn, another elevation than the usual must agree this much better to be believed.

A box that is seen only square on looks the same from any elevation. A narrower gap needs less of this.
"""

_PLAIN_SHARE = 0.2
"""Chosen: a made-up view holds this share of the plain spline, since an object is no ellipsoid."""

_FELLOWS = 4
"""Chosen: in the way that they turn, the objects of one build together outweigh one's own views so much."""

_ROUNDNESS = 0.05
"""Chosen: a weak pull toward a ball settles whatever the silhouettes leave open."""

_SCALE = SIDE / (2 * REACH)
_PIXELS = ((np.indices((SIDE, SIDE)).T - (SIDE - 1) / 2) / _SCALE).reshape(-1, 2).astype("f4")


class Guess(NamedTuple):
    direction: int
    """1 if the near side moves to the right as the pose rises, and -1 if it moves to the left."""
    elevation: float
    bulge: float


class DenseViews(NamedTuple):
    """The taught views, and after them any that were made up."""

    pictures: Array
    """(n, SIDE, SIDE, 4) bytes."""
    places: Array
    """(n, axes) unwrapped angles."""


class Gaps:
    """The wide gaps between one object's poses. What is worked out about them is kept."""

    def __init__(self, normalized: Array, layout: Layout, cropped: bool) -> None:
        self._taught, axis = DenseViews(normalized, layout.places), layout.axes[0]
        wide = axis.name == "pose" and WIDE_GAP < axis.step <= _WIDEST_GAP and not cropped
        # A guessed elevation would blur the tilts, which are elevations too.
        tilted = any(other.name == "tilt" and other.step for other in layout.axes)
        rows = layout.rows if wide and not tilted else []
        self._rings = [_Ring(normalized[row], layout.places[row], axis.closed, axis.step) for row in rows]
        self._filled: dict[int, DenseViews] = {}

    @cached_property
    def leaning(self) -> float:
        """Above 0 if the views agree better when the object turns to the right."""
        return sum(ring.usual(-1)[0] - ring.usual(1)[0] for ring in self._rings) / max(len(self._rings), 1)

    def filled(self, fellows: Sequence[Gaps] = ()) -> DenseViews:
        """`fellows` stood on the same turntable. A plain object alone hardly shows which way that turns."""
        if not self._rings:
            return self._taught
        shared = np.mean([fellow.leaning for fellow in fellows or [self]])
        direction = 1 if self.leaning + _FELLOWS * shared > 0 else -1
        if direction not in self._filled:
            parts = [self._taught, *(ring.made_up(direction) for ring in self._rings)]
            self._filled[direction] = DenseViews(*map(np.concatenate, zip(*parts)))
        return self._filled[direction]


class _Ring:
    """The views at one light and tilt, in the order of their poses."""

    def __init__(self, normalized: Array, places: Array, closed: bool, gap: float) -> None:
        self.pictures, self.places, self.closed = normalized, places, closed
        self.poses = places[:, 0]
        self.gaps = np.diff(self.poses, append=self.poses[0] + 360)[: len(places) - (not closed)]
        self._vectorize, self._penalty = Vectorizer(False, gap), _UNUSUAL * (gap / 90) ** 2
        self._costs: dict[Guess, float] = {}

    def usual(self, direction: int) -> tuple[float, Guess]:
        """The best guess at the usual elevation, after its cost."""
        return self._best(direction, _ELEVATIONS[:1], _BULGES)

    def made_up(self, direction: int) -> DenseViews:
        _, guess = self._best(direction, _ELEVATIONS, [self.usual(direction)[1].bulge])
        forward, backward = self._turned(self._body(guess), guess.bulge, _SHARES)
        shares = _SHARES[:, None, None, None]
        mixed = ((1 - shares) * forward + shares * backward).reshape(-1, SIDE, SIDE, 4)
        places = self.places[: len(self.gaps)].repeat(len(_SHARES), 0)
        places[:, 0] += np.outer(self.gaps, _SHARES).ravel()
        plain = spline(self.poses, self.pictures.astype(np.float32), self.closed, places[:, 0])
        pictures = np.rint((1 - _PLAIN_SHARE) * mixed + _PLAIN_SHARE * plain).clip(0, 255).astype(np.uint8)
        bridged = self.gaps.repeat(len(_SHARES)) <= _WIDEST_GAP
        return DenseViews(pictures[bridged], places[bridged])

    def _best(
        self, direction: int, elevations: Sequence[float], bulges: Sequence[float]
    ) -> tuple[float, Guess]:
        """The cost of a guess is the logarithm of how far apart the neighbors are when they meet."""
        guesses = [Guess(direction, *each) for each in product(elevations, bulges)]
        bodies: dict[float, _Body] = {}
        for guess in (guess for guess in guesses if guess not in self._costs):
            if guess.elevation not in bodies:
                bodies[guess.elevation] = self._body(guess)
            halves = self._turned(bodies[guess.elevation], guess.bulge, np.array([0.5]))
            forward, backward = (self._vectorize(half[:, 0]) for half in halves)
            apart = np.log(np.linalg.norm(forward - backward, axis=1).mean() + 1e-6)
            self._costs[guess] = float(apart) + self._penalty * (guess.elevation != _ELEVATIONS[0])
        return min((self._costs[guess], guess) for guess in guesses)

    def _body(self, guess: Guess) -> _Body:
        return _Body(self.pictures, self.poses, guess.direction, guess.elevation)

    def _turned(self, body: _Body, bulge: float, shares: Array) -> tuple[Array, Array]:
        """Each gap's two views, turned to those shares of the way: twice (gaps, shares, SIDE, SIDE, 4)."""
        before = np.arange(len(self.gaps))
        poses = self.poses[before, None] + np.outer(self.gaps, shares)
        return body.turned(before, poses, bulge), body.turned((before + 1) % len(self.poses), poses, bulge)


class _Body:
    """An ellipsoid with the views painted on it. It is a ball, stretched by the (3, 3) matrix `_stretch`."""

    def __init__(self, pictures: Array, poses: Array, direction: int, elevation: float) -> None:
        self._direction, self._elevation = direction, elevation
        self._stretch = _fit_ellipsoid(pictures[..., 3], self._cameras(poses))
        self._ellipses, self._turns = self._seen_from(poses)
        # What all the views have in common is mostly shading, which stays put while the paint turns.
        pictures = pictures.astype(np.float32)
        discs = self._ellipses * np.sqrt(2)
        common = np.mean([_sampled(p, _PIXELS @ disc.T) for p, disc in zip(pictures, discs)], axis=0)[0]
        self._shading = _sampled(common, _PIXELS @ np.linalg.inv(discs).mT)
        self._paint = pictures - self._shading

    def turned(self, views: Array, poses: Array, bulge: float) -> Array:
        """Each of the (n,) views as it would look at its row of the (n, k) poses: (n, k, SIDE, SIDE, 4)."""
        ellipses, turns = self._seen_from(poses)
        back, source = self._turns[views, None] @ turns.mT, self._ellipses[views, None]
        # Each pixel's place on the ball's disc, (n, k, pixels, 2), and how far it stands out from that disc.
        on_disc = _PIXELS @ np.linalg.inv(ellipses).mT.astype(np.float32)
        height = REACH * np.maximum(1 - np.einsum("...i,...i", on_disc, on_disc) / REACH**2, 0)
        roll = np.arctan2(back[..., 1, 0] - back[..., 0, 1], back[..., 0, 0] + back[..., 1, 1])
        flat = on_disc @ (source @ _rotations(roll, 0, 1)[..., :2, :2]).mT.astype(np.float32)
        slid = flat + height[..., None] * (bulge * source @ back[..., :2, 2:]).mT.astype(np.float32)
        return np.stack(
            [
                _sampled(self._shading[view], still) + _sampled(self._paint[view], moved)
                for view, still, moved in zip(views, flat, slid)
            ]
        )

    def _cameras(self, poses: Array) -> Array:
        """(..., 2, 3): from the object's axes to the picture's x and y."""
        looking_down = _rotations(np.radians(self._elevation), 2, 1)
        return np.asarray(looking_down @ _rotations(np.radians(self._direction * poses), 2, 0))[..., :2, :]

    def _seen_from(self, poses: Array) -> tuple[Array, Array]:
        """The (..., 2, 2) maps from the ball's disc to the picture, and the ball's (..., 3, 3) rotations."""
        projections = self._cameras(poses) @ self._stretch
        left, lengths, axes = np.linalg.svd(projections, full_matrices=False)
        lengths /= np.linalg.norm(lengths, axis=-1, keepdims=True)
        plane = left @ axes
        toward = np.cross(plane[..., 0, :], plane[..., 1, :])
        return left * lengths[..., None, :] @ left.mT, np.concatenate([plane, toward[..., None, :]], -2)


def _fit_ellipsoid(masks: Array, cameras: Array) -> Array:
    """The square root of the (3, 3) second moments that project most nearly to those of the masks.

    Normalization has taken each view's size away, so only the proportions of its moments are compared.
    """
    weights = masks.reshape(len(masks), -1, 1).astype(np.float32)
    seen = (weights * _PIXELS).mT @ _PIXELS
    seen /= np.trace(seen, axis1=1, axis2=2)[:, None, None]
    # What each of the nine entries adds to each view's moments: (entries, views, 2, 2).
    parts = cameras @ np.eye(9).reshape(9, 1, 3, 3) @ cameras.mT
    misfits = (parts - np.trace(parts, axis1=2, axis2=3)[..., None, None] * seen).reshape(9, -1)
    moments = np.linalg.solve(misfits @ misfits.T + _ROUNDNESS**2 * np.eye(9), np.eye(3).ravel())
    variances, axes = np.linalg.eigh(moments.reshape(3, 3) + moments.reshape(3, 3).T)
    return np.asarray(axes * np.sqrt(np.maximum(variances / variances.sum(), 0.01)) @ axes.T)


def _rotations(radians: Array, first: int, second: int) -> Array:
    """(..., 3, 3) rotations that carry the `first` axis toward the `second`."""
    matrices = np.tile(np.eye(3), (*np.shape(radians), 1, 1))
    matrices[..., first, first] = matrices[..., second, second] = np.cos(radians)
    matrices[..., second, first], matrices[..., first, second] = np.sin(radians), -np.sin(radians)
    return matrices


def _sampled(picture: Array, places: Array) -> Array:
    """A picture at (..., pixels, 2) places, as (n, SIDE, SIDE, 4) pictures."""
    pixels = (places.reshape(-1, SIDE, 2) * _SCALE + (SIDE - 1) / 2).astype(np.float32, copy=False)
    return cv2.remap(picture, pixels, None, cv2.INTER_CUBIC).reshape(-1, SIDE, SIDE, 4)
