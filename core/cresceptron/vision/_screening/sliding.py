"""The screen's first inner loop: every coarse template on every window of a sheet, and the best peaks."""

from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import float32, int64, kernel, uint64
from cresceptron.vision._screening.pyramid import PLANES, Grid
from cresceptron.vision._screening.templates import COARSE

LEAST = 1.5
"""The least score that earns a climb. Chosen: clutter has many such peaks, so few objects are lost."""

TINT = 1.5
"""How fast a score falls with the squared distance between a window's tint and the example's."""

CLIMBS = 0.08, 100, 70
"""The climbs for each window of a sheet, for the sheet, and the most for each group.

Chosen: they cost about as much as the sliding.
"""

AFFORDED, FEWEST = 600, 0.12
"""More templates than the first are slid over a share of the windows, of at least the second.

Chosen: those are the windows that the scouts like best, and nearly every object is in one of them.
"""

_GROUPS = 16
"""So many are slid at once. Their scores then fit in the cache."""


class Coarse(NamedTuple):
    """The templates that are slid, group after group. Each is nearly the product of the first three."""

    across: Array
    """(numbers in a line of a window, n): what is kept of each line."""
    down: Array
    """(COARSE × n, rank): what is kept of the lines together."""
    weights: Array
    """(slid, rank)."""
    scouts: Array
    """(n, rank): some rows of `weights` that are far apart."""
    numbers: Array
    """(slid,): theirs among all the templates."""
    starts: Array
    """(groups + 1,): where each group starts."""
    tints: Array
    """(groups, 3): the mean tint, then 1, or 0 for a gray example."""


@kernel
def slide(coarse: Coarse, wanted: Array, grid: Grid, sheet: tuple[int, int, int, int], hued: bool) -> Array:
    """(template, column, row) for the best peaks of the `wanted` groups.

    `sheet` has the first window's column and row, and how many there are of each.
    """
    left, top, columns, rows = sheet
    seen = _projected(coarse, grid.edges, left, top, columns, rows)
    kept, seen = _scouted(coarse, seen)
    tints, places = np.zeros((2, len(kept)), np.float32), np.empty(len(kept), np.int64)
    for n, window in enumerate(kept):
        y, x = divmod(window, columns)
        places[n] = (y + 1) * (columns + 1) + x + 1  # In a map with an empty rim.
        for cell in range(4):
            row, column = top + y + COARSE // 2 - cell // 2, left + x + COARSE // 2 - cell % 2
            tints[0, n] += grid.tints[row, column, 0] / 4
            tints[1, n] += grid.tints[row, column, 1] / 4
    scores, groups, windows = _peaks(coarse, wanted, seen, tints, hued, places, columns + 1, rows + 3)
    most = min(round(CLIMBS[0] * rows * columns) + CLIMBS[1], CLIMBS[2] * int(np.count_nonzero(wanted)))
    best = _highest(scores, most)
    found = np.empty((len(best), 3), np.int64)
    for n, peak in enumerate(best):
        y, x = divmod(kept[windows[peak]], columns)
        found[n, 0], found[n, 1], found[n, 2] = (
            _winner(coarse, groups[peak], seen[windows[peak]]),
            left + x,
            top + y,
        )
    return found


@kernel
def _projected(coarse: Coarse, edges: Array, left: int, top: int, columns: int, rows: int) -> Array:
    """(windows, rank), row after row. A line is reduced once for all the windows that share it."""
    run, flat, lines = COARSE * PLANES, edges.reshape(-1), rows + COARSE - 1
    cells = np.empty(lines * columns * run, np.float32)
    for line in range(lines):
        for column in range(columns):
            source = uint64(((top + line) * edges.shape[1] + left + column) * PLANES)
            target = uint64((column * lines + line) * run)
            for i in range(uint64(run)):
                cells[target + i] = flat[source + i]
    reduced, kept = np.dot(cells.reshape(-1, run), coarse.across).reshape(-1), coarse.across.shape[1]
    stacked = np.empty(rows * columns * COARSE * kept, np.float32)
    for row in range(rows):
        for column in range(columns):
            source, target = (
                uint64((column * lines + row) * kept),
                uint64((row * columns + column) * COARSE * kept),
            )
            for i in range(uint64(COARSE * kept)):
                stacked[target + i] = reduced[source + i]
    projected: Array = np.dot(stacked.reshape(rows * columns, -1), coarse.down)
    return projected


@kernel
def _scouted(coarse: Coarse, seen: Array) -> tuple[Array, Array]:
    """The numbers of the windows that all the templates are tried on, and those rows of `seen`."""
    if len(coarse.weights) <= AFFORDED:
        return np.arange(len(seen)), seen
    scores, high = np.dot(coarse.scouts, seen.T), np.empty(len(seen), np.float32)
    _greatest(scores, int64(0), len(scores), high)
    kept = _highest(high, int(max(AFFORDED / len(coarse.weights), FEWEST) * len(seen)) + 16)
    some = np.empty((len(kept), seen.shape[1]), np.float32)
    for n, window in enumerate(kept):
        for k in range(seen.shape[1]):
            some[n, k] = seen[window, k]
    return kept, some


@kernel
def _peaks(
    coarse: Coarse,
    wanted: Array,
    seen: Array,
    tints: Array,
    hued: bool,
    places: Array,
    width: int,
    height: int,
) -> tuple[Array, Array, Array]:
    """The score, group and window wherever a group scores over `LEAST`, and over its neighbors."""
    room, count, starts = len(wanted) * len(seen), 0, coarse.starts
    found, groups, windows = np.empty(room, np.float32), np.empty(room, np.int32), np.empty(room, np.int32)
    high, best = np.empty(len(seen), np.float32), np.zeros(width * height, np.float32)
    one, wide = uint64(1), uint64(width)
    for first in range(0, len(wanted), _GROUPS):
        last = min(first + _GROUPS, len(wanted))
        if not wanted[first:last].any():
            continue
        scores = np.dot(coarse.weights[starts[first] : starts[last]], seen.T)
        for group in range(first, last):
            if not wanted[group]:
                continue
            _greatest(scores, starts[group] - starts[first], starts[group + 1] - starts[first], high)
            red, yellow = coarse.tints[group, 0], coarse.tints[group, 1]
            weight = float32(TINT * hued) * coarse.tints[group, 2]
            for i in range(uint64(len(high))):
                high[i] /= float32(1) + weight * ((tints[0, i] - red) ** 2 + (tints[1, i] - yellow) ** 2)
            for i in range(uint64(len(high))):
                best[uint64(places[i])] = high[i]
            for i in range(uint64(len(high))):
                if high[i] > LEAST:
                    here = uint64(places[i])
                    above, below = here - wide, here + wide
                    before = max(
                        max(best[above - one], best[above]), max(best[above + one], best[here - one])
                    )
                    after = max(max(best[here + one], best[below - one]), max(best[below], best[below + one]))
                    found[count], groups[count], windows[count] = high[i], group, i
                    count += (high[i] > before) & (high[i] >= after)
    return found[:count], groups[:count], windows[:count]


@kernel
def _greatest(scores: Array, first: int, last: int, high: Array) -> None:
    """Put in `high` each column's greatest score among some rows, or 0."""
    high[:] = 0
    for row in range(first, last):
        for i in range(uint64(len(high))):
            high[i] = max(high[i], scores[uint64(row), i])


@kernel
def _highest(scores: Array, most: int) -> Array:
    """The numbers of about the `most` highest, in their order. They are ranked to a hundredth."""
    counts, level = np.zeros(1000, np.int64), 999
    for score in scores:
        counts[min(int(100 * score), 999)] += 1
    total = counts[level]
    while total < most and level:
        level, total = level - 1, total + counts[level - 1]
    chosen, count = np.empty(len(scores), np.int64), 0
    for n, score in enumerate(scores):
        chosen[count] = n
        count += int(100 * score) >= level
    return chosen[:count]


@kernel
def _winner(coarse: Coarse, group: int, seen: Array) -> int:
    """The number of a group's best template for one window."""
    best, winner = float32(-1e9), 0
    for template in range(coarse.starts[group], coarse.starts[group + 1]):
        score = float32(0)
        for k in range(len(seen)):
            score += coarse.weights[template, k] * seen[k]
        if score > best:
            best, winner = score, coarse.numbers[template]
    return winner
