"""Cubic splines through rows of values. scipy has both kinds, but importing it takes longer than a query."""

import numpy as np

from cresceptron._support.arrays import Array


def spline(knots: Array, values: Array, closed: bool, angles: Array) -> Array:
    """The values at `angles`: by the periodic spline round a circle, and by Akima's along an arc."""
    if len(knots) == 1:
        return values.repeat(len(angles), 0)
    rows = values.reshape(len(knots), -1)
    if closed:
        knots, rows = np.append(knots, knots[0] + 360), np.concatenate([rows, rows[:1]])
        angles = (angles - knots[0]) % 360 + knots[0]
    gaps = np.diff(knots)[:, None]
    chords = np.diff(rows, axis=0) / gaps
    slopes = _periodic_slopes(gaps, chords) if closed else _akima_slopes(chords)
    at = np.clip(np.searchsorted(knots, angles) - 1, 0, len(gaps) - 1)
    t = np.clip((angles - knots[at])[:, None] / gaps[at], 0, 1)
    bulge = (1 - t) * (slopes[at] - chords[at]) - t * (slopes[at + 1] - chords[at])
    return np.asarray(rows[at] + gaps[at] * t * (chords[at] + (1 - t) * bulge)).reshape(-1, *values.shape[1:])


def _periodic_slopes(gaps: Array, chords: Array) -> Array:
    """The slopes at the knots that make the curvature continuous all the way round."""
    before, same = np.roll(gaps, 1, 0), np.eye(len(gaps))
    system = gaps * np.roll(same, -1, 1) + 2 * (gaps + before) * same + before * np.roll(same, 1, 1)
    slopes = np.linalg.solve(system, 3 * (gaps * np.roll(chords, 1, 0) + before * chords))
    return np.concatenate([slopes, slopes[:1]])


def _akima_slopes(chords: Array) -> Array:
    """Each slope follows the calmer side, so a shadow that starts at one knot does not ripple to the rest."""
    padded = np.pad(chords, ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    padded = np.pad(padded, ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    change = np.abs(np.diff(padded, axis=0)) + np.abs(padded[1:] + padded[:-1]) / 2 + 1e-12
    return np.asarray((change[2:] * padded[1:-2] + change[:-2] * padded[2:-1]) / (change[2:] + change[:-2]))
