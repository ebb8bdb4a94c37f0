"""Moving an expected border onto the photo's own, and measuring how well it is there.

It is an active contour solved by dynamic programming (Amini, Weymouth and Jain 1990). Each point moves only
along its normal, and nearly as its neighbors do, so the result is one object and takes no sliver of the next.
"""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array, Points
from cresceptron._support.kernels import brief_kernel, float32, int64, kernel
from cresceptron.geometry import Outline, ring_area
from cresceptron.network.retina import Octaves, octave_of
from cresceptron.vision._outlines.sampling import color_at, is_inside

POINTS = 64
"""Of a border. Chosen: about one for each three pixels of the fovea."""

REACH = 8
"""The steps that a point may move, either way."""

_SAMPLES = 2 * REACH + 3
_CHROMA = 1.6
"""A change of hue counts this much more than one of brightness. Chosen: shadows change only brightness."""

_SHADES, _HUES = 8, 5


class Border(NamedTuple):
    points: Points
    """(POINTS, 2), on the photo."""
    strengths: Array
    """(POINTS,): the color gradient across it, for each step; -1 off the photo."""
    clutter: float
    """The mean gradient beside it."""
    separation: float
    """How well color parts the inside from the outside, from 0 to about 2."""


@brief_kernel
def resampled(ring: Points) -> Points:
    """`POINTS` points evenly along a ring, running clockwise as seen on a photo."""
    count, area = len(ring), 0.0
    along = np.zeros(count + 1)
    for k in range(count):
        x, y, next_x, next_y = ring[k, 0], ring[k, 1], ring[(k + 1) % count, 0], ring[(k + 1) % count, 1]
        along[k + 1], area = along[k] + math.hypot(next_x - x, next_y - y), area + x * next_y - y * next_x
    points, k = np.empty((POINTS, 2)), 0
    for n in range(POINTS):
        wanted = along[count] * n / POINTS
        while k < count - 1 and along[k + 1] <= wanted:
            k += 1
        share = (wanted - along[k]) / (along[k + 1] - along[k] + 1e-12)
        for axis in range(2):
            place = ring[k, axis] + share * (ring[(k + 1) % count, axis] - ring[k, axis])
            points[n if area > 0 else POINTS - 1 - n, axis] = place
    return points


def main_ring(outline: Outline) -> Points:
    """Its largest piece, `resampled`."""
    return resampled(max(outline.parts, key=ring_area))


@kernel
def snap(octaves: Octaves, ring: Points, step: float, stiffness: float) -> Border:
    """The border near a ring of `POINTS` points. `step` is in pixels; `stiffness` holds it to the ring."""
    image, zoom = octave_of(octaves, step)
    normals = normals_of(ring, int64(2))
    colors, seen = np.empty((POINTS, _SAMPLES, 3), np.float32), np.empty((POINTS, _SAMPLES), np.bool_)
    for n in range(POINTS):
        for k in range(_SAMPLES):
            out = (k - REACH - 1) * step
            x, y = zoom * (ring[n, 0] + out * normals[n, 0]), zoom * (ring[n, 1] + out * normals[n, 1])
            light, red, yellow = color_at(image, x, y)
            colors[n, k, 0], colors[n, k, 1], colors[n, k, 2] = light, _CHROMA * red, _CHROMA * yellow
            seen[n, k] = is_inside(image, x, y, 0.0)
    slopes, usual = np.zeros((POINTS, _SAMPLES), np.float32), float32(0)
    for n in range(POINTS):
        for k in range(1, _SAMPLES - 1):
            square = float32(0)
            for channel in range(3):
                square += (colors[n, k + 1, channel] - colors[n, k - 1, channel]) ** 2
            slopes[n, k] = math.sqrt(square) / 2
            usual += slopes[n, k] / (POINTS * _SAMPLES)
    bins, deepest = _binned(colors), _deepest(ring, normals, step)
    cuts, gains, separation = np.full(POINTS, REACH + 1), np.empty((POINTS, _SAMPLES), np.float32), 0.0
    for _ in range(2):
        odds, separation = _odds(bins, seen, cuts, deepest)
        for n in range(POINTS):
            held = float32(0)
            for k in range(_SAMPLES):
                own = odds[bins[n, k]] if seen[n, k] and k >= deepest[n] else float32(0)
                edge = slopes[n, k] / (slopes[n, k] + 3 * usual + 0.3)
                gain = 0.3 * (held + own / 2) + 3 * edge - stiffness * (k - REACH - 1) ** 2
                gains[n, k] = gain if max(deepest[n], 1) <= k < _SAMPLES - 1 else -1e6
                held += own
        cuts = _best_path(gains)
    points, strengths, beside, count = np.empty((POINTS, 2)), np.empty(POINTS), 0.0, 1e-6
    for n in range(POINTS):
        k = cuts[n]
        before, here, after = slopes[n, k - 1], slopes[n, k], slopes[n, k + 1]
        shift = (after - before) / (before + here + after + 0.3 * usual + 0.3)  # The centroid of the slope.
        for axis in range(2):
            points[n, axis] = ring[n, axis] + (k + shift - REACH - 1) * step * normals[n, axis]
        on_photo = is_inside(image, zoom * points[n, 0], zoom * points[n, 1], zoom * step)
        strengths[n] = max(here, max(before, after)) if on_photo else -1
        for other in range(max(deepest[n], 1), _SAMPLES - 1):
            if abs(other - k) > 2 and seen[n, other]:
                beside, count = beside + slopes[n, other], count + 1
    return Border(points, strengths, beside / count, separation)


@kernel
def normals_of(ring: Points, span: int) -> Points:
    """The outward unit normals, each across the chord between the points `span` before and after."""
    area, normals = 0.0, np.empty((POINTS, 2))
    for n in range(POINTS):
        area += ring[n - 1, 0] * ring[n, 1] - ring[n - 1, 1] * ring[n, 0]
    for n in range(POINTS):
        dx, dy = (
            ring[(n + span) % POINTS, 0] - ring[n - span, 0],
            ring[(n + span) % POINTS, 1] - ring[n - span, 1],
        )
        length = math.copysign(math.sqrt(dx * dx + dy * dy) + 1e-9, area)
        normals[n, 0], normals[n, 1] = dy / length, -dx / length
    return normals


@kernel
def _deepest(ring: Points, normals: Points, step: float) -> Array:
    """For each point, the innermost sample that is still on its own side of a thin part."""
    deepest = np.zeros(POINTS, np.int64)
    for n in range(POINTS):
        bend = 1e-9  # Of the largest disk inside the ring that touches it here.
        for other in range(POINTS):
            dx, dy = ring[n, 0] - ring[other, 0], ring[n, 1] - ring[other, 1]
            bend = max(
                bend, 2 * (dx * normals[n, 0] + dy * normals[n, 1]) / (dx * dx + dy * dy + 36 * step * step)
            )
        deepest[n] = max(REACH + 1 - int(0.7 / (bend * step)), 0)
    return deepest


@kernel
def _binned(colors: Array) -> Array:
    """Each sample's bin, in a histogram that is fitted to the spread of these colors, however dim."""
    flat, mean, spread = colors.reshape(-1, 3), np.zeros(3, np.float32), float32(4)
    for k in range(len(flat)):
        for channel in range(3):
            mean[channel] += flat[k, channel] / len(flat)
    for k in range(len(flat)):
        for channel in range(3):
            spread += (flat[k, channel] - mean[channel]) ** 2 / len(flat)
    bins, zoom = np.empty(len(flat), np.int64), 2 / math.sqrt(spread)
    for k in range(len(flat)):
        shade = min(max((flat[k, 0] - mean[0]) * zoom + _SHADES / 2, 0), _SHADES - 1)
        red = min(max((flat[k, 1] - mean[1]) * 1.5 * zoom + _HUES / 2, 0), _HUES - 1)
        yellow = min(max((flat[k, 2] - mean[2]) * 1.5 * zoom + _HUES / 2, 0), _HUES - 1)
        bins[k] = (int(shade) * _HUES + int(red)) * _HUES + int(yellow)
    return bins.reshape(POINTS, _SAMPLES)


@kernel
def _odds(bins: Array, seen: Array, cuts: Array, deepest: Array) -> tuple[Array, float]:
    """For each bin, from -1 for a color that is only outside the cuts to 1; and how far the two
    sides differ.
    """
    counts, inside, outside = np.zeros((2, _SHADES * _HUES * _HUES), np.float32), 1.0, 1.0
    for n in range(POINTS):
        for k in range(deepest[n], _SAMPLES):
            if seen[n, k]:
                weight = min(abs(k - cuts[n]), 3)
                counts[int(k > cuts[n]), bins[n, k]] += weight
                inside, outside = inside + weight * (k < cuts[n]), outside + weight * (k > cuts[n])
    odds, separation = np.empty(counts.shape[1], np.float32), 0.0
    for k in range(len(odds)):
        own, other = counts[0, k] / inside, counts[1, k] / outside
        odds[k] = (own - other) / (own + other + 0.006)
        separation += odds[k] * (own - other)
    return odds, separation


@kernel
def _best_path(gains: Array) -> Array:
    """The Viterbi path round the ring. It runs on for a half turn, so that its two ends agree."""
    length = POINTS + POINTS // 2
    totals = np.full((length + 1, _SAMPLES + 4), -1e9, np.float32)
    totals[0, 2:-2] = 0
    one, two = float32(0.22), float32(0.8)
    for n in range(length):
        last, gain, now = totals[n], gains[n % POINTS], totals[n + 1]
        for k in range(_SAMPLES):
            moved = max(max(last[k + 1], last[k + 3]) - one, max(last[k], last[k + 4]) - two)
            now[k + 2] = gain[k] + max(last[k + 2], moved)
    cuts, k = np.empty(POINTS, np.int64), REACH + 1
    for other in range(_SAMPLES):
        k = other if totals[length, other + 2] > totals[length, k + 2] else k
    for n in range(length - 1, POINTS // 4 - 1, -1):
        cuts[n % POINTS], best, came = k, totals[n, k + 2], k
        for move in (-1, 1, -2, 2):
            total = totals[n, k + 2 + move] - (one if abs(move) == 1 else two)
            if total > best:
                best, came = total, k + move
        k = came
    return cuts


@brief_kernel
def support(border: Border) -> tuple[float, float, float, float]:
    """Four figures: how far its edges stand out, from 0 to 1; the share of gaps in them; the logarithm of
    their strength over the clutter's; and the share of the border that is off the photo."""
    strengths, clutter = border.strengths, border.clutter
    count, standing, mean, gaps = 1e-6, 0.0, 0.0, 0.0
    for strength in strengths:
        if strength >= 0:
            count, mean = count + 1, mean + strength
            standing += strength / (strength + 3 * clutter + 0.3)
    for strength in strengths:
        gaps += 0 <= strength < max(0.3 * mean / count, 1.2 * clutter)
    return (
        standing / count,
        gaps / count,
        math.log((mean / count + 0.3) / (clutter + 0.3)),
        1 - count / POINTS,
    )
