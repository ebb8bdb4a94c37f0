"""A video of an object going round: where the turn starts and ends, and which frames become its views."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace.layout import FEWEST_VIEWS
from cresceptron.eigenspace.searches import squared_distances
from cresceptron.eigenspace.views import Angles, Shot
from cresceptron.formats.images import shrunk
from cresceptron.formats.photos import Photo, list_photos

STEP = 10
"""Chosen: the degrees between a video's views. Closer views cost time and hardly sharpen a pose."""

_MOST_FRAMES = 1500
"""Chosen to bound the time: of a longer video, an even selection of frames is compared."""

_SKETCH, _PIXELS = 96, 3000
"""Chosen: frames are compared at this size, by this many of the values that change the most."""

_STEADIED, _FEWEST_CORNERS = 320, 15
"""Chosen: the camera's shake is measured at this size, if the backdrop has this many corners to go by."""

_LEFT = 0.25
"""Chosen: the object has left its first pose once a frame differs by this share of the most that any does."""

_SHORTEST_REST = 3
"""Chosen: fewer frames cannot tell a rest from the first steps of a turn."""

_RETURNED, _NEARLY = 8, 25
"""Chosen: the object is back if it differs from its start as little as a turn of this many degrees makes it.

A video may also end a little before that.
"""


class Spin(NamedTuple):
    """What was found in a video. Times are in seconds."""

    start: float
    """When the object begins to turn."""
    turn: float
    """How long it takes to go round once."""
    length: float
    """Of the whole video."""
    ends: tuple[Shot, Shot]
    """The first frame, and the one that is nearest to a turn later."""

    def __str__(self) -> str:
        return (
            f"one turn takes {self.turn:.2f} s, from {self.start:.2f} s on, in a video of {self.length:.2f} s"
        )


def list_frames(path: Path, notes: list[str]) -> list[Photo]:
    listing = list_photos([path])
    if not listing.photos:
        raise CresceptronError(listing.problems[0])
    notes += listing.problems
    return listing.photos


def frame_shot(photo: Photo) -> Shot:
    return Shot(photo.path, photo.name, frame=photo.frame)


def read_spin(
    path: Path,
    notes: list[str],
    step: float | None = None,
    turn: float | None = None,
    progress: Progress = silent,
) -> tuple[list[Shot], Spin]:
    """Views `step` degrees apart over one turn, at an even speed. It takes `turn` seconds, or is measured."""
    if turn is not None and not 0 < turn < np.inf:
        raise CresceptronError(f"a turn takes a number of seconds above 0, not {turn}")
    photos = list_frames(path, notes)
    if len(photos) < 2 * FEWEST_VIEWS:
        raise CresceptronError(f"{path} has too few frames to show a turn")
    times = np.array([photo.seconds for photo in photos])
    stride = 1 + len(photos) // _MOST_FRAMES
    sketches = _sketches(photos[::stride], progress)
    rest = _last_at_rest(sketches)
    if rest is None:
        raise CresceptronError(f"nothing moves in {path}")
    start = float(times[rest * stride])
    turn = turn or _period(sketches[rest:], times[::stride][rest:] - start)
    if turn is None:
        raise CresceptronError(
            f"the object in {path} never comes back to its first pose: "
            "film a little more than one turn, or give the seconds that a turn takes"
        )
    poses = np.maximum(times - start, 0) * 360 / turn
    wanted = np.arange(0, min(360 - (step or STEP) / 2, poses[-1] + 1e-6), step or STEP)
    numbers = sorted({int(np.abs(poses - pose).argmin()) for pose in wanted})
    name = normalize_label(path.stem)
    shots = [
        frame_shot(photos[n])._replace(object=name, angles=Angles(round(float(poses[n]), 1)))
        for n in numbers
        if poses[n] < 359.9
    ]
    ends = frame_shot(photos[0]), frame_shot(photos[int(np.abs(poses - 360).argmin())])
    return shots, Spin(start, turn, float(times[-1]), ends)


def _sketches(photos: list[Photo], progress: Progress) -> Array:
    """(frames, values): the part of each frame that changes, without the camera's shake and exposure."""
    first, rows = photos[0].thumbnail(_STEADIED), []
    steady = _Steadier(first)
    for done, photo in enumerate(photos):
        progress(done, len(photos), "Looking for one turn")
        if (picture := photo.thumbnail(_STEADIED)).shape != first.shape:
            raise CresceptronError(f"the frames of {photo.path} are not all of one size")
        rows.append(shrunk(steady(picture), _SKETCH).ravel())
    values = np.array(rows, np.float32) + 8
    values /= np.median(values[:, ::7] / values[0, ::7], axis=1)[:, None]
    changing = values[:, values.var(0).argsort()[-_PIXELS:]]
    return np.asarray(changing - changing.mean(0))


class _Steadier:
    """Lays a frame over the first one, by corners near the frame's edge, where the object is not."""

    def __init__(self, first: Image) -> None:
        self._first, (height, width) = cv2.cvtColor(first, cv2.COLOR_RGB2GRAY), first.shape[:2]
        edge = np.ones_like(self._first)
        edge[height // 6 : -height // 6, width // 6 : -width // 6] = 0
        self._corners = cv2.goodFeaturesToTrack(self._first, 4 * _FEWEST_CORNERS, 0.02, 8, mask=edge)

    def __call__(self, picture: Image) -> Image:
        if self._corners is None or len(self._corners) < _FEWEST_CORNERS:
            return picture
        gray = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(self._first, gray, self._corners, self._corners.copy())
        back, agreeing = cv2.estimateAffinePartial2D(moved, self._corners, ransacReprojThreshold=0.7)
        if back is None or agreeing.sum() < max(_FEWEST_CORNERS, len(moved) / 2):
            return picture
        return cv2.warpAffine(picture, back, gray.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _last_at_rest(sketches: Array) -> int | None:
    """The last frame before the object begins to turn, or None if it never does."""
    away = np.linalg.norm(sketches - sketches[0], axis=1)[1:]
    if not len(away) or away.max() < 2 * np.sqrt(sketches.shape[1]):  # Two gray levels are noise.
        return None
    opening = away[: int((away > _LEFT * away.max()).argmax()) + 1]
    frames = np.arange(1, len(opening) + 1)

    def misfit(rest: int) -> float:
        """If the frames differ from the first by noise alone until then, and evenly more and more after."""
        noise = np.mean(opening[:rest] ** 2) if rest else 0
        growth = (np.maximum(frames - rest, 0) / (frames[-1] - rest)) ** 2
        return float(np.sum((np.sqrt(noise + growth * (opening[-1] ** 2 - noise)) - opening) ** 2))

    rest = min([0, *range(_SHORTEST_REST, len(opening))], key=misfit)
    # An object may change slowly from its first side, so a rest must explain the frames far better.
    return rest if misfit(rest) < misfit(0) / 4 else 0


def _period(sketches: Array, times: Array) -> float | None:
    """The seconds after which the frames first repeat. A half turn that only looks alike is passed over."""
    squared = np.maximum(squared_distances(sketches, sketches), 0)
    lags, opening = np.arange(len(times)), max(len(times) // 20, 3)
    # How far the opening frames are from those that come each number of frames later.
    apart = np.sqrt([squared.diagonal(lag)[:opening].mean() for lag in lags])
    left = int((apart > 0.6 * apart.max()).argmax())
    padded = np.r_[np.inf, apart, np.inf]
    dips = np.flatnonzero((apart <= padded[:-2]) & (apart <= padded[2:]) & (lags > max(left, FEWEST_VIEWS)))
    returns = []
    for lag in dips:
        last = lag == lags[-1]
        reach = max(lag * (_NEARLY if last else _RETURNED) / 360, 1.5 if last else 0.7)
        if apart[lag] > min(np.interp(reach, lags, apart), 0.7 * apart.max()):
            continue
        if last:  # The rest of the turn is as long as it first took to move this far.
            rising = np.maximum.accumulate(np.sqrt(squared[0, : left + 1]))
            returns.append((np.inf, times[lag] + np.interp(apart[lag], rising, times[: left + 1])))
        else:  # A parabola through the dip gives its time, and its depth between two frames.
            before, at, after = apart[lag - 1 : lag + 2] ** 2
            shift = (before - after) / (2 * max(before - 2 * at + after, 1e-9))
            depth = np.sqrt(max(at - (before - after) * shift / 4, 0))
            spans = [
                np.mean((times[n:] - times[: len(times) - n])[:opening]) for n in range(lag - 1, lag + 2)
            ]
            returns.append((depth, np.interp(shift, (-1, 0, 1), spans)))
    if not returns:
        return None
    deepest = min(depth for depth, _ in returns)
    return next(float(time) for depth, time in returns if depth <= 1.5 * deepest + apart[1] / 2)
