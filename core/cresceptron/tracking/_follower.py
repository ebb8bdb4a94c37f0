"""Following one object from a frame to the next, far more cheaply than a search could find it.

It is a discriminative correlation filter (Bolme et al. 2010) on several channels (Danelljan et al. 2014). It
keeps learning the object's look, so it stays with one that turns. Only the network says what the object is.
"""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Affine, Array
from cresceptron.geometry import Box, scaling, turning
from cresceptron.tracking._features import CELLS, Frame

_ROOM = 1.2
"""Chosen: the grid is this many of the object's sizes wider than the object, to hold its next move."""

_RATE = 0.04
"""Chosen: each frame replaces this share of what has been learned, so it lasts about a second."""

_ZOOM, _TURN = 0.06, 5.0
"""Chosen: other sizes and angles are tried this far off, as a logarithm and in degrees."""

_DAMPING = 0.75
"""Chosen: this share of a measured change of size or angle is taken, since the measure is noisy."""

_AWAY = np.fft.fftfreq(CELLS, 1 / CELLS)
_SQUARED = np.add.outer(_AWAY**2, _AWAY**2)
_WANTED = np.fft.rfft2(np.exp(-_SQUARED / 2)).astype(np.complex64)
"""The response that is learned: a peak one cell wide, at no shift."""

_PRIOR = np.exp(-_SQUARED / (2 * (CELLS / 3) ** 2))
"""Chosen: a near peak is preferred, for a neighbor on a belt looks just the same."""

_TAPER = np.outer(*[np.hanning(CELLS + 2)[1:-1]] * 2).astype(np.float32)


class Placing(NamedTuple):
    place: Affine
    """The map from the grid to the frame."""
    likeness: float
    """The cosine between what is there and the object's recent look."""


class Follower:
    def __init__(self, frame: Frame, box: Box) -> None:
        left, top, width, height = box
        size = np.maximum((width, height), 4.0)
        across, down = (size + _ROOM * math.sqrt(size.prod())) / CELLS
        self.place: Affine = np.array([[across, 0, left + width / 2], [0, down, top + height / 2], [0, 0, 1]])
        from_middle = np.abs(np.arange(CELLS) - (CELLS - 1) / 2)
        columns, rows = (np.clip(half + 1 - from_middle, 0, 1) for half in size / (across, down) / 2)
        self._inside = np.outer(rows, columns).astype(np.float32)
        self._look = self._first = frame.features(self.place)
        self._spectrum = np.fft.rfft2(self._look * _TAPER)
        self._energy = (np.abs(self._spectrum) ** 2).sum(0)

    def find(self, frame: Frame, expected: Affine) -> Placing:
        """The best match near an `expected` place. Nothing is learned from it yet."""
        seen = np.fft.rfft2(frame.features(expected) * _TAPER)
        correlation = (self._spectrum.conj() * seen).sum(0) / (
            self._energy + 1e-3 * self._energy.mean() + 1e-9
        )
        response = np.fft.irfft2(correlation * _WANTED)
        row, column = np.unravel_index((response * _PRIOR).argmax(), response.shape)
        x = float(_AWAY[column]) + _summit(*response[row].take(range(column - 1, column + 2), mode="wrap"))
        y = float(_AWAY[row]) + _summit(*response[:, column].take(range(row - 1, row + 2), mode="wrap"))
        place = expected @ scaling(1, x, y)
        likeness = self._cosine(frame.features(place), self._look)
        for step in ((0, _ZOOM), (_TURN, 0)):
            less, more = (
                self._cosine(frame.features(_varied(place, step, by)), self._look) for by in (-1, 1)
            )
            # A walker's legs mislead about the angle, which unlike the size is seldom pulled back.
            damping = _DAMPING / (3 if step[0] and max(less, more) < likeness else 1)
            place = _varied(place, step, damping * _summit(less, likeness, more))
        return Placing(place, likeness)

    def move(self, frame: Frame, place: Affine, learn: bool) -> None:
        self.place = place
        if not learn:
            return
        features = frame.features(place)
        spectrum = np.fft.rfft2(features * _TAPER)
        self._look = self._look + _RATE * (features - self._look)
        self._spectrum = self._spectrum + _RATE * (spectrum - self._spectrum)
        self._energy = self._energy + _RATE * ((np.abs(spectrum) ** 2).sum(0) - self._energy)

    @property
    def fidelity(self) -> float:
        """The cosine between the recent look and the one that was last vouched for."""
        return self._cosine(self._look, self._first)

    def vouch(self) -> None:
        self._first = self._look

    def _cosine(self, a: Array, b: Array) -> float:
        a, b = a * self._inside, b * self._inside
        return float(np.vdot(a, b) / math.sqrt(np.vdot(a, a) * np.vdot(b, b) + 1e-12))


def _varied(place: Affine, step: tuple[float, float], by: float) -> Affine:
    """The place turned and zoomed about its middle, by that many of a step's degrees and logarithm."""
    varied = turning(by * step[0], math.exp(by * step[1])) @ place
    varied[:2, 2] = place[:2, 2]
    return varied


def _summit(before: float, at: float, after: float) -> float:
    """Where a parabola through three evenly spaced values is highest, from -1 to 1."""
    return float(np.clip((after - before) / (2 * max(2 * at - before - after, 1e-6)), -1, 1))
