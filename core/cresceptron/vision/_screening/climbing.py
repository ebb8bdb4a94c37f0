"""The screen's second inner loop: the climb of a fine template from each peak of a coarse one."""

import math

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import float32, kernel, uint64
from cresceptron.geometry import SIZE_RATIO
from cresceptron.vision._screening.pyramid import CELL, LEVELS, PAD, PLANES
from cresceptron.vision._screening.templates import COARSE, FINE, UPRIGHT, VIEWS
from cresceptron.vision.search import TURN

HUES = -2.5, 0.8
"""What a climb's score gains from the distance between a window's tint and the example's,
and from the correlation of their layouts.

Chosen: logistic regression on the suites' peaks gives about these.
"""

HOPELESS, THOROUGH = 1.6, 2.7
"""A climb that starts under the first score is given up, and one that reaches the second tries every view.

Chosen: they halve the time, and lose almost no object.
"""

WEAK = 2.0
"""A climb that ends under this score is dropped. Chosen: clutter has hundreds of such peaks."""

_VIEWS = len(VIEWS)

_LINE, _STEPS = 112, 28
"""A line of a fine template is padded to a multiple of 16 bytes, and its weights have so many steps to 1.

A score of up to 41 then fits in 16 bits, and the best are under half of that.
"""


def _neighbors() -> Array:
    """Between two of an exemplar's templates: 2 if they are next to each other, 1 if both are
    turned, else 0.
    """
    turns, mirrored = np.tile([turn for turn, _ in VIEWS], 2), np.arange(2 * _VIEWS) >= _VIEWS
    turned = ~np.isin(np.arange(2 * _VIEWS) % _VIEWS, UPRIGHT)
    beside = (abs((turns - turns[:, None] + 180) % 360 - 180) <= TURN) & (mirrored == mirrored[:, None])
    return np.asarray(np.where(beside, 2, turned & turned[:, None]) * (1 - np.eye(2 * _VIEWS, dtype=int)))


_NEIGHBORS = _neighbors()


def packed(fine: Array) -> Array:
    """(templates, FINE, FINE, PLANES) weights, as `fine_score` reads them."""
    lines = np.zeros((len(fine) * FINE, _LINE), np.int8)
    lines[:, : FINE * PLANES] = np.rint(fine * _STEPS).clip(-127, 127).reshape(len(lines), -1)
    return lines.ravel()


@kernel
def fine_score(cells: Array, columns: int, weights: Array, template: int, x: int, y: int) -> float:
    """One template on the window with this top-left cell.

    `cells` is a grid's edges, flattened, and `weights` are `packed`.
    """
    if min(x, y) < 0 or x + FINE >= columns or (y + FINE) * columns * PLANES > len(cells):
        return float32(0)
    run, stride, total = uint64(_LINE), uint64(columns * PLANES), np.int16(0)
    source, own = uint64((y * columns + x) * PLANES), uint64(template * FINE) * run
    for i in range(run):  # This way round, the lines share one vector of sums.
        for line in range(uint64(FINE)):
            total = np.int16(total + cells[source + line * stride + i] * weights[own + line * run + i])
    return float32(total) * float32(1 / (LEVELS * _STEPS))


@kernel
def climb(
    peaks: Array,
    coarse_cell: float,
    edges: Array,
    tints: Array,
    steps: tuple[int, ...],
    fine: Array,
    colors: Array,
    allowed: Array,
    hued: bool,
) -> Array:
    """From each of `slide`'s peaks, to the best fine view, size and place near it.

    `edges` and `tints` are those of three neighboring `steps` of the pyramid. The result has a row of
    (promise, template, x, y, step) for each peak that holds up. Tints count only if the photo is `hued`.
    """
    found, weights, shifts = np.zeros((len(peaks), 5)), fine.reshape(-1), np.zeros(2)
    flats = edges[0].reshape(-1), edges[1].reshape(-1), edges[2].reshape(-1)
    widths = edges[0].shape[1], edges[1].shape[1], edges[2].shape[1]
    pixels, count = (SIZE_RATIO ** -steps[0], SIZE_RATIO ** -steps[1], SIZE_RATIO ** -steps[2]), 0
    for n in range(len(peaks)):
        template, best, size, column, row = int(peaks[n, 0]), float32(-1), 1, 0, 0
        x, y = (peaks[n, 1] - PAD + COARSE / 2) * coarse_cell, (peaks[n, 2] - PAD + COARSE / 2) * coarse_cell
        first = template - template % (2 * _VIEWS)
        for thorough in range(3):
            for tried in (1, 0, 2):
                if tried != 1 and best < HOPELESS:
                    break
                grid, wide, cell = flats[tried], widths[tried], pixels[tried] * CELL
                left, top = int(x / cell + PAD - FINE / 2), int(y / cell + PAD - FINE / 2)
                for corner in range(4):
                    score = fine_score(grid, wide, weights, template, left + corner % 2, top + corner // 2)
                    if score > best:
                        best, size, column, row = score, tried, left + corner % 2, top + corner // 2
            grid, wide, start = flats[size], widths[size], template
            if best < HOPELESS:
                break
            # The coarse view may be a half turn off, or mirrored. A good peak is worth trying them all.
            for other in range(first, first + 2 * _VIEWS if thorough < 2 else first):
                near = _NEIGHBORS[start - first, other - first]
                if allowed[other] and (near == 2 or (near and not thorough and best > THOROUGH)):
                    score = fine_score(grid, wide, weights, other, column, row)
                    if score > best:
                        best, template = score, other
            if template == start or best < THOROUGH:
                break
            x, y = (
                (column - PAD + FINE / 2) * pixels[size] * CELL,
                (row - PAD + FINE / 2) * pixels[size] * CELL,
            )
        if best < HOPELESS:
            continue
        best, gain, column, row = _summit(grid, wide, weights, template, best, column, row, shifts)
        if best > WEAK:
            if hued:
                distance, layout = _compare_tints(tints[size], column, row, colors, template)
                gain += HUES[0] * math.sqrt(distance) + HUES[1] * layout
            cell = pixels[size] * CELL
            found[count, 0], found[count, 1], found[count, 4] = best + gain, template, steps[size]
            found[count, 2] = (column + shifts[0] - PAD + FINE / 2) * cell
            found[count, 3] = (row + shifts[1] - PAD + FINE / 2) * cell
            count += best + gain > 0
    return found[:count]


@kernel
def _summit(
    cells: Array, columns: int, weights: Array, template: int, best: float, x: int, y: int, shifts: Array
) -> tuple[float, float, int, int]:
    """One last step along each axis: the score, what it gains between the cells, and the column and row.

    The fractions of a cell by which it should move are put in `shifts`.
    """
    gain = 0.0
    for axis in range(2):
        dx, dy = 1 - axis, axis
        before = fine_score(cells, columns, weights, template, x - dx, y - dy)
        after = fine_score(cells, columns, weights, template, x + dx, y + dy)
        if max(before, after) < best:  # The vertex of a parabola through the three.
            shifts[axis] = 0.5 * (after - before) / (2 * best - before - after)
            gain += (after - before) * shifts[axis] / 4
        else:
            step = 1 if after > before else -1
            shifts[axis] = 0
            best, x, y = max(before, after), x + step * dx, y + step * dy
    return best, gain, x, y


@kernel
def best_view(edges: Array, fine: Array, templates: Array, x: int, y: int) -> int:
    """Of some fine templates, the one that scores highest on a window."""
    best, winner, cells, weights = float32(-1e9), templates[0], edges.reshape(-1), fine.reshape(-1)
    for template in templates:
        score = fine_score(cells, edges.shape[1], weights, template, x, y)
        if score > best:
            best, winner = score, template
    return int(winner)


@kernel
def _compare_tints(tints: Array, x: int, y: int, colors: Array, template: int) -> tuple[float, float]:
    """The squared distance between the mean tints of a template and of a window, and their correlation."""
    distance = covariance = float32(0)
    seen_variance = own_variance = float32(0.005)
    for channel in range(uint64(2)):
        seen_mean = own_mean = float32(0)
        for row in range(uint64(FINE)):
            for column in range(uint64(FINE)):
                share, own = (
                    colors[uint64(template), row, column, 2],
                    colors[uint64(template), row, column, channel],
                )
                seen = tints[uint64(y) + row, uint64(x) + column, channel]
                seen_mean, own_mean = seen_mean + share * seen, own_mean + share * own
                seen_variance += share * seen * seen
                own_variance += share * own * own
                covariance += share * seen * own
        seen_variance, own_variance = seen_variance - seen_mean**2, own_variance - own_mean**2
        distance, covariance = distance + (seen_mean - own_mean) ** 2, covariance - seen_mean * own_mean
    return distance, covariance / math.sqrt(seen_variance * own_variance)


@kernel
def outshone(peaks: Array) -> Array:
    """Which rows of (promise, group, x, y, size) have a better one of their group nearly in their place.

    The rows are sorted by group, then by x.
    """
    beaten = np.zeros(len(peaks), np.bool_)
    for i in range(len(peaks)):
        for j in range(i + 1, len(peaks)):
            if peaks[j, 1] != peaks[i, 1] or peaks[j, 2] - peaks[i, 2] > 0.25 * peaks[i, 4]:
                break
            small, large = min(peaks[i, 4], peaks[j, 4]), max(peaks[i, 4], peaks[j, 4])
            apart = (peaks[j, 2] - peaks[i, 2]) ** 2 + (peaks[j, 3] - peaks[i, 3]) ** 2
            if large < 1.4 * small and apart < (0.22 * small) ** 2:
                beaten[i if peaks[i, 0] < peaks[j, 0] else j] = True
    return beaten
