"""A source of windows: templates slid over every size of the photo.

Coarse templates are slid everywhere, and a fine one climbs from each of their best peaks. The screen reports
nothing itself, but it does shortlist: an exemplar that it does not suggest for a place is not tried there.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.vision._screening import pyramid
from cresceptron.vision._screening.bank import Bank, bank_of
from cresceptron.vision._screening.climbing import best_view, climb, outshone
from cresceptron.vision._screening.pyramid import CELL, PAD, grid_of, pixel_of
from cresceptron.vision._screening.sliding import slide
from cresceptron.vision._screening.templates import COARSE, COARSER, EXTENT, FINE, UPRIGHT, VIEWS
from cresceptron.vision.search import Search, Suggestion

LEAST_PROMISE = 1.5
"""The least score that earns a look. Chosen: clutter has many such peaks, so few objects are lost."""

_SHEET = 40
"""The windows along a sheet's side. Its arrays then fit in the cache."""

_PER_EXEMPLAR = 2 * len(VIEWS)
_IS_UPRIGHT = np.tile(np.isin(np.arange(len(VIEWS)), UPRIGHT), 2)

Sheet = tuple[int, range, range]
"""A step of the pyramid for the fine templates, and the columns and rows of some coarse windows."""


def suggestions(search: Search, progress: Progress) -> Iterator[Suggestion]:
    """Windows worth a look, the most promising first."""
    retina, bank = search.retina, bank_of(search.state, search.options.any_angle)
    smallest = np.array([min(search.smallest[lane]) for lane in bank.lanes])
    steps = range(_step(smallest.min()), _step(search.largest) + 1)
    areas = {step: search.area(EXTENT * pixel_of(step)) for step in steps}
    blocks = {
        block
        for step, area in areas.items()
        for near in (-1, 0, 1, COARSER)
        for block in pyramid.blocks(retina, max(step + near, steps[0]), area)
    }
    list(in_parallel(lambda block: pyramid.fill(retina, *block), sorted(blocks), progress, "Searching"))
    sheets = [sheet for step, area in areas.items() for sheet in _sheets(step, area)]
    work = partial(_screened, search, bank, np.array([_step(size) for size in smallest]))
    peaks = np.concatenate([np.zeros((0, 5)), *in_parallel(work, sheets, progress, "Searching")])
    return _as_suggestions(search, bank, _ranked(search, bank, peaks))


def _step(size: float) -> int:
    """The step of the pyramid at which an object of this size fills a fine template."""
    return round(math.log(EXTENT / size, SIZE_RATIO))


def _sheets(step: int, area: Array) -> list[Sheet]:
    """Cover the windows whose middles lie in an area."""
    cell = pixel_of(step + COARSER) * CELL
    left, top, right, bottom = map(round, (area / cell).tolist())

    def split(first: int, last: int) -> list[range]:
        count, start = max(last - first, 0) // _SHEET + 1, first + PAD - COARSE // 2
        cuts = (start + n * (last + 1 - first) // count for n in range(count + 1))
        return [range(*pair) for pair in pairwise(cuts) if first <= last]

    return [(step, columns, rows) for rows in split(top, bottom) for columns in split(left, right)]


def _screened(search: Search, bank: Bank, first_steps: Array, sheet: Sheet) -> Array:
    """(promise, template, x, y, step) for the peaks in one sheet. `first_steps` has each lane's finest."""
    (step, columns, rows), retina = sheet, search.retina
    wanted, extent = first_steps[bank.group_lanes] <= step, (columns[0], rows[0], len(columns), len(rows))
    starts = slide(bank.coarse, wanted, grid_of(retina, step + COARSER), extent, not retina.gray)
    near = tuple(max(each, int(first_steps.min())) for each in (step - 1, step, step + 1))
    edges, tints = zip(*(grid_of(retina, each) for each in near))
    cell = pixel_of(step + COARSER) * CELL
    return climb(
        starts, cell, edges, tints, near, bank.fine, bank.colors, bank.allowed.ravel(), not retina.gray
    )


def _ranked(search: Search, bank: Bank, peaks: Array) -> Array:
    """The distinct peaks that are worth a look, the best first."""
    exemplars, views = np.divmod(peaks[:, 1].astype(int), _PER_EXEMPLAR)
    sizes, taught = EXTENT * SIZE_RATIO ** -peaks[:, 4], np.array([e.size for e in search.state.examples])
    # A photo has many more small windows to match by chance, and objects tend to keep their size.
    peaks[:, 0] += 0.45 * np.log(np.clip(sizes / search.side, 0.1, 0.7) / 0.3)
    peaks[:, 0] += 1.0 * (0.7 - np.minimum(np.abs(np.log(sizes / taught[exemplars])), 1))
    groups = 2 * bank.lane_of[exemplars] + _IS_UPRIGHT[views]
    order = np.lexsort((peaks[:, 2], groups))
    order = order[peaks[order, 0] > LEAST_PROMISE]
    order = order[~outshone(np.column_stack([peaks[:, 0], groups, peaks[:, 2:4], sizes])[order])]
    # Some templates fit much of a photo. Each is measured against its own runners-up there.
    for own in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else ():
        peaks[own, 0] -= 0.45 * (min(np.sort(peaks[own, 0])[-min(6, len(own))], 6) - 3) * (len(own) > 2)
    return np.asarray(peaks[order[np.argsort(-peaks[order, 0], kind="stable")]])


def _as_suggestions(search: Search, bank: Bank, peaks: Array) -> Iterator[Suggestion]:
    for peak in peaks:
        promise, template, x, y, step = peak.tolist()
        exemplar = int(template) // _PER_EXEMPLAR
        aim = partial(_aimed, search, bank, int(template), x, y, int(step))
        yield Suggestion(exemplar, (x, y), EXTENT * pixel_of(int(step)), promise, aim)


def _aimed(search: Search, bank: Bank, template: int, x: float, y: float, step: int) -> tuple[int, Array]:
    """The exemplar of the template's lane that fits the place best, and its gaze."""
    lane, pixel = bank.lanes[bank.lane_of[template // _PER_EXEMPLAR]], pixel_of(step)
    if len(lane) > 1:
        alike = bank.allowed[lane[0]].ravel() & (_IS_UPRIGHT[template % _PER_EXEMPLAR] == _IS_UPRIGHT)
        rivals = np.add.outer(np.multiply(lane, _PER_EXEMPLAR), np.flatnonzero(alike)).ravel()
        column, row = (round(place / (pixel * CELL) + PAD - FINE / 2) for place in (x, y))
        template = best_view(grid_of(search.retina, step).edges, bank.fine, rivals, column, row)
    return template // _PER_EXEMPLAR, scaling(pixel, x, y) @ bank.from_fovea[template]
