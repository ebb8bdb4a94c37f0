"""Automatic attention, screened: templates slid over every size of the photo suggest the windows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cresceptron.arrays import Array
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.kernels import at, kernel
from cresceptron.network.natural import statistics
from cresceptron.progress import Progress
from cresceptron.vision.retina import Retina
from cresceptron.vision.search import Search, Suggestion, in_parallel
from cresceptron.vision.templates import CELL, SIDE, Template, cells, templates_of

OVERHANG = 3
"""The cells by which a template may hang over the photo's edge."""

TILE = 160
"""The side, in cells, of the pieces that a large size is screened in."""

P = {"least": 1.5, "same": 2, "place": 8, "iou": 0.55, "step": SIZE_RATIO}


@dataclass(frozen=True)
class _Tile:
    """A rectangle of template positions at one size. Positions count cells from the photo's corner."""

    pixel: float
    """The photo's pixels to one of this size."""
    left: int
    top: int
    columns: int
    rows: int


def suggestions(search: Search, retina: Retina, progress: Progress) -> Iterator[Suggestion]:
    """Windows worth a look, the most promising first."""
    owners, templates = zip(
        *(
            (index, template)
            for index in search.exemplars
            for template in templates_of(search.state.network.exemplars[index], search.switches(index))
        )
    )
    weights, sizes = np.array([t.weights for t in templates]), np.array([t.size for t in templates])
    finest = np.array([search.smallest(index) for index in owners]) / sizes
    coarsest = search.largest / sizes
    bias = np.einsum("tpyx,p->t", weights, statistics()["cell_mean"])

    def screen(tile: _Tile) -> Array:
        slack = math.sqrt(P["step"])
        chosen = np.flatnonzero((tile.pixel >= finest * slack) & (tile.pixel * slack <= coarsest))
        peaks = _peaks(_grid(retina, tile), weights, chosen, P["least"])
        peaks[:, 2:] += (tile.left, tile.top)
        return np.column_stack([peaks, np.full(len(peaks), tile.pixel)])

    tiles = list(_tiles(retina, finest.min(), coarsest.max(), search.point))
    peaks = np.concatenate([np.zeros((0, 5)), *in_parallel(screen, tiles, progress, "Searching")])
    return _distinct(peaks[np.argsort(-peaks[:, 0], kind="stable")], np.array(owners), templates)


def _tiles(
    retina: Retina, finest: float, coarsest: float, point: tuple[float, float] | None
) -> Iterator[_Tile]:
    """Sizes form one fixed series and cells one fixed grid, so a click meets the peaks that a full search does."""
    first, last = (round(math.log(1 / pixel, P["step"])) for pixel in (finest, coarsest))
    for step in range(first, last + 1):
        pixel = P["step"] ** -step
        extent = np.array([retina.width, retina.height]) / (pixel * CELL)
        low, high = np.full(2, -OVERHANG), np.ceil(extent).astype(int) + OVERHANG - SIDE + 1
        if point is not None:
            cell = (np.array(point) / (pixel * CELL)).astype(int)
            low, high = np.maximum(low, cell - SIDE - 1), np.minimum(high, cell + 3)
        for top in range(low[1], high[1], TILE):
            for left in range(low[0], high[0], TILE):
                yield _Tile(pixel, left, top, min(TILE, high[0] - left), min(TILE, high[1] - top))


def _grid(retina: Retina, tile: _Tile) -> Array:
    """The cells under a tile's templates, less the natural mean. Off the photo they are zero."""
    grid = np.zeros((len(statistics()["cell_mean"]), tile.rows + SIDE, tile.columns + SIDE - 1), np.float32)
    cell = tile.pixel * CELL
    left, top = max(tile.left, 0), max(tile.top, 0)
    right = min(tile.left + grid.shape[2], math.ceil(retina.width / cell))
    bottom = min(tile.top + grid.shape[1], math.ceil(retina.height / cell))
    if right > left and bottom > top:
        picture = retina.view(
            scaling(tile.pixel, left * cell, top * cell), (right - left) * CELL, (bottom - top) * CELL
        )
        inside = grid[:, top - tile.top : bottom - tile.top, left - tile.left : right - tile.left]
        np.subtract(cells(picture), statistics()["cell_mean"][:, None, None], out=inside)
    return grid


@kernel
def _peaks(grid: Array, weights: Array, chosen: Array, least: float) -> Array:
    """(score, template, x, y) for each local maximum over `least` of each chosen template."""
    planes, height, width = grid.shape
    rows, columns = height - SIDE, width - SIDE + 1
    flat, count = grid.reshape(-1), at(rows * width)
    scores = np.empty((2, rows * width), np.float32)
    peaks = [(0.0, 0.0, 0.0, 0.0)][:0]
    for pair in range(0, len(chosen), 2):
        # Two templates go at once, because reading the cells costs as much as the arithmetic.
        first, second = weights[chosen[pair]], weights[chosen[min(pair + 1, len(chosen) - 1)]]
        scores[:] = 0
        one, other = scores[0], scores[1]
        for plane in range(planes):
            for y in range(SIDE):
                _add_row(
                    one,
                    other,
                    count,
                    flat,
                    at((plane * height + y) * width),
                    first[plane, y],
                    second[plane, y],
                )
        for k in range(min(2, len(chosen) - pair)):
            score = scores[k].reshape(rows, width)
            for y in range(rows):
                for x in range(columns):
                    best = score[at(y), at(x)]
                    if best > least and _is_peak(score, x, y, columns):
                        dx = _vertex(score[y, x - 1], best, score[y, x + 1]) if 0 < x < columns - 1 else 0.0
                        dy = _vertex(score[y - 1, x], best, score[y + 1, x]) if 0 < y < rows - 1 else 0.0
                        peaks.append((best * 1.0, chosen[pair + k] * 1.0, x + dx, y + dy))
    found = np.empty((len(peaks), 4))
    for k, peak in enumerate(peaks):
        found[k, 0], found[k, 1], found[k, 2], found[k, 3] = peak
    return found


@kernel
def _add_row(one: Array, other: Array, count: int, cells: Array, start: int, u: Array, v: Array) -> None:
    """Add one row of each of two templates to their scores. The weights are named to keep them in registers."""
    u0, u1, u2, u3, u4, u5, u6, u7 = u[0], u[1], u[2], u[3], u[4], u[5], u[6], u[7]
    v0, v1, v2, v3, v4, v5, v6, v7 = v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]
    if u0 == u1 == u2 == u3 == u4 == u5 == u6 == u7 == v0 == v1 == v2 == v3 == v4 == v5 == v6 == v7 == 0:
        return
    for i in range(count):
        j = start + i
        a, b, c, d = cells[j], cells[j + at(1)], cells[j + at(2)], cells[j + at(3)]
        e, f, g, h = cells[j + at(4)], cells[j + at(5)], cells[j + at(6)], cells[j + at(7)]
        one[i] += u0 * a + u1 * b + u2 * c + u3 * d + u4 * e + u5 * f + u6 * g + u7 * h
        other[i] += v0 * a + v1 * b + v2 * c + v3 * d + v4 * e + v5 * f + v6 * g + v7 * h


@kernel
def _is_peak(score: Array, x: int, y: int, columns: int) -> bool:
    for j in range(max(y - 1, 0), min(y + 2, len(score))):
        for i in range(max(x - 1, 0), min(x + 2, columns)):
            if score[j, i] > score[y, x]:
                return False
    return True


@kernel
def _vertex(before: float, peak: float, after: float) -> float:
    """Where a parabola through three scores is highest, from the middle one."""
    return 0.5 * (after - before) / max(2 * peak - before - after, 1e-6)


def _distinct(peaks: Array, owners: Array, templates: tuple[Template, ...]) -> Iterator[Suggestion]:
    """The peaks as suggestions, less those that repeat a better one."""
    numbers = peaks[:, 1].astype(int)
    halves = np.array([template.box for template in templates])[numbers] * peaks[:, 4:] / 2
    middles = (peaks[:, 2:4] + SIDE / 2) * CELL * peaks[:, 4:]
    boxes, owners = np.hstack([middles - halves, middles + halves]), owners[numbers]
    taken, index = np.empty(len(peaks), np.int64), -1
    for count in range(len(peaks)):
        index = _next_distinct(boxes, owners, taken[:count], index + 1, P["same"], P["place"], P["iou"])
        if index == len(peaks):
            return
        taken[count] = index
        score, _, x, y, pixel = peaks[index]
        gaze = scaling(pixel, x * CELL * pixel, y * CELL * pixel) @ templates[numbers[index]].from_fovea
        yield Suggestion(int(owners[index]), gaze, score)


@kernel
def _next_distinct(
    boxes: Array, owners: Array, taken: Array, start: int, same_most: int, place_most: int, iou: float
) -> int:
    """The first peak from `start` whose place has not had enough looks, for its exemplar or in all."""
    for index in range(start, len(boxes)):
        left, top, right, bottom = boxes[index, 0], boxes[index, 1], boxes[index, 2], boxes[index, 3]
        same = place = 0
        for k in taken:
            width = min(right, boxes[k, 2]) - max(left, boxes[k, 0])
            shared = max(width, 0) * max(min(bottom, boxes[k, 3]) - max(top, boxes[k, 1]), 0)
            both = (right - left) * (bottom - top) + (boxes[k, 2] - boxes[k, 0]) * (boxes[k, 3] - boxes[k, 1])
            if shared > iou * (both - shared):
                place += 1
                same += owners[k] == owners[index]
        if same < same_most and place < place_most:
            return index
    return len(boxes)
