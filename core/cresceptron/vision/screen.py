"""Automatic attention, screened: templates slid over every size of the photo suggest the windows."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import scipy.fft

from cresceptron.arrays import Array
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.kernels import at, kernel, whole
from cresceptron.network.top import prominence
from cresceptron.progress import Progress
from cresceptron.vision.pyramid import STEP, TILE, Sheet, sheets, tiles_of
from cresceptron.vision.retina import Retina
from cresceptron.vision.search import Search, Suggestion, in_parallel
from cresceptron.vision.templates import CELL, PLANES, SIDE, Template, templates_of

LEAST = 2.0
"""The least promise that is worth a look."""

_BLOCK, _BATCH = 12, 32
"""The templates and the tiles that are correlated at once. Their scores then fit in the processor's cache."""


class _Bank:
    """Templates as arrays, with their weights as spectra."""

    def __init__(self, templates: tuple[Template, ...]) -> None:
        self.templates = templates
        self.sizes, self.boxes = np.array([t.size for t in templates]), np.array([t.box for t in templates])
        self.insides = np.array([t.inside for t in templates], np.float32)
        self.tints = np.array([t.tint for t in templates], np.float32)
        turns = np.array([t.from_fovea[:2, :2].ravel() for t in templates])
        self.turns = turns / np.linalg.norm(turns, axis=1, keepdims=True)
        """Unit vectors, whose products are near 1 for views that lie alike."""
        self.blocks = [slice(n, n + _BLOCK) for n in range(0, len(templates), _BLOCK)]
        self.spectra = [
            _spectra(np.array([t.weights for t in templates[block]])).conj() for block in self.blocks
        ]


_bank = lru_cache(maxsize=2)(_Bank)


def _spectra(grids: Array) -> Array:
    """(TILE, frequencies, n, PLANES), from (n, PLANES, rows, columns)."""
    return np.ascontiguousarray(scipy.fft.rfft2(grids, (TILE, TILE)).transpose(2, 3, 0, 1))


def suggestions(search: Search, retina: Retina, progress: Progress) -> Iterator[Suggestion]:
    """Windows worth a look, the most promising first."""
    exemplars = search.state.network.exemplars
    # Exemplars that are looked for at like sizes go together, so that a size can skip whole blocks.
    order = sorted(range(len(exemplars)), key=lambda index: search.state.examples[index].size)
    views = [templates_of(exemplars[index], search.switches(index)) for index in order]
    bank, counts = _bank(tuple(view for own in views for view in own)), list(map(len, views))
    finest = np.repeat([search.smallest(index) for index in order], counts) / bank.sizes
    coarsest, slack = search.largest / bank.sizes, math.sqrt(SIZE_RATIO)

    def screen(batch: list[Sheet]) -> Array:
        """The promise, template, x, y and pixel of each peak. A product of spectra is a correlation."""
        tiles, places = map(np.concatenate, zip(*(tiles_of(retina, sheet) for sheet in batch)))
        pixels, spectra = places[:, 2], _spectra(tiles[:, :PLANES]).swapaxes(2, 3)
        wanted = (pixels >= finest[:, None] * slack) & (pixels * slack <= coarsest[:, None])
        bonus = np.where(wanted, 0.4 * prominence(bank.sizes[:, None] * pixels / search.side), -1e9)
        found = [np.zeros((0, 5))]
        for block, weights in zip(bank.blocks, bank.spectra):
            if wanted[block].any():
                rows = scipy.fft.ifft(weights @ spectra, axis=0, overwrite_x=True)[:STEP]
                scores = scipy.fft.irfft(rows, TILE, axis=1)
                insides = bank.insides[block] * (not retina.gray)
                peaks = _peaks(scores, bonus[block], tiles, insides, bank.tints[block])
                tile = peaks[:, 4].astype(int)
                peaks[:, 1] += block.start
                peaks[:, 2:4] += places[tile, :2]
                peaks[:, 4] = pixels[tile]
                found.append(peaks)
        return np.concatenate(found)

    batches = _batches(sheets(retina, finest.min(), coarsest.max(), search.point))
    peaks = np.concatenate([np.zeros((0, 5)), *in_parallel(screen, batches, progress, "Searching")])
    return _distinct(peaks[np.argsort(-peaks[:, 0])], np.repeat(order, counts), bank, search.point)


def _batches(pieces: Iterator[Sheet]) -> list[list[Sheet]]:
    """Small sheets go together, because a transform of a few tiles costs almost as much as one of many."""
    batches: list[list[Sheet]] = []
    for sheet in pieces:
        if not batches or sum(map(len, batches[-1])) + len(sheet) > _BATCH:
            batches.append([])
        batches[-1].append(sheet)
    return batches


@kernel
def _peaks(scores: Array, bonus: Array, tiles: Array, insides: Array, tints: Array) -> Array:
    """(promise, template, x, y, tile) for each local maximum of `scores` (y, x, template, tile)."""
    count, flat, extra = at(bonus.size), scores.reshape(-1), bonus.reshape(-1)
    across, down = count, count * at(TILE)
    found, n = np.empty((bonus.size * (STEP + 1) ** 2 // 4, 5)), 0
    high = np.empty(bonus.size, np.float32)
    for y in range(STEP):
        for x in range(STEP):
            here = at(y) * down + at(x) * across
            # At a tile's border, a node stands in for the neighbor that it lacks.
            west, east = across if x > 0 else at(0), across if x < STEP - 1 else at(0)
            north, south = here - down if y > 0 else here, here + down if y < STEP - 1 else here
            for i in range(count):
                above = max(max(flat[north - west + i], flat[north + i]), flat[north + east + i])
                below = max(max(flat[south - west + i], flat[south + i]), flat[south + east + i])
                beside = max(flat[here - west + i], flat[here + east + i])
                high[i] = flat[here + i] if flat[here + i] >= max(max(above, below), beside) else -1e9
            for i in range(count):
                score = high[i]
                if score + extra[i] > LEAST and n < len(found):
                    template, tile = divmod(whole(i), bonus.shape[1])
                    off = _tint_error(tiles, tile, x, y, insides, template, tints)
                    found[n, 0], found[n, 1], found[n, 4] = (
                        score * math.exp(-1.5 * off) + extra[i],
                        template,
                        tile,
                    )
                    found[n, 2] = x + _vertex(flat[here - west + i], score, flat[here + east + i])
                    found[n, 3] = y + _vertex(flat[north + i], score, flat[south + i])
                    n += found[n, 0] > LEAST
    return found[:n]


@kernel
def _tint_error(
    tiles: Array, tile: int, x: int, y: int, insides: Array, template: int, tints: Array
) -> float:
    """The squared distance from a template's mean tint to that of the cells under it."""
    red = yellow = 0.0
    for row in range(at(SIDE)):
        for column in range(at(SIDE)):
            share, j, i = insides[template, row, column], at(y) + row, at(x) + column
            red += share * (tiles[tile, PLANES, j, i] - tints[template, 0])
            yellow += share * (tiles[tile, PLANES + 1, j, i] - tints[template, 1])
    return red * red + yellow * yellow


@kernel
def _vertex(before: float, peak: float, after: float) -> float:
    """Where a parabola through three scores is highest, from the middle one. At a border, 0."""
    return 0.5 * (after - before) / (2 * peak - before - after) if max(before, after) < peak else 0.0


def _distinct(
    peaks: Array, owners: Array, bank: _Bank, point: tuple[float, float] | None
) -> Iterator[Suggestion]:
    """The peaks as suggestions, less those that repeat a better one of their exemplar or miss the `point`."""
    numbers, pixels = peaks[:, 1].astype(int), peaks[:, 4:]
    halves, middles = bank.boxes[numbers] * pixels / 2, (peaks[:, 2:4] + SIDE / 2) * CELL * pixels
    boxes = np.hstack([middles - halves, middles + halves])
    alive = np.ones(len(peaks), bool)
    if point is not None:
        alive = (np.abs(middles - point) < halves + 1.5 * CELL * pixels).all(1)
    index = int(alive.argmax()) if alive.any() else len(peaks)
    while index < len(peaks):
        (promise, _, x, y, pixel), number = peaks[index].tolist(), numbers[index]
        gaze = scaling(pixel, x * CELL * pixel, y * CELL * pixel) @ bank.templates[number].from_fovea
        yield Suggestion(int(owners[number]), gaze, promise)
        repeats = (owners == owners[number]) & (bank.turns @ bank.turns[number] > 0.6)
        index = _pass_over(boxes, numbers, repeats, alive, index)


@kernel
def _pass_over(boxes: Array, templates: Array, repeats: Array, alive: Array, taken: int) -> int:
    """Strike out the peaks that repeat the one `taken`, and return the next that is left."""
    left, top, right, bottom = boxes[taken, 0], boxes[taken, 1], boxes[taken, 2], boxes[taken, 3]
    following = len(boxes)
    for k in range(len(boxes) - 1, taken, -1):
        if repeats[templates[k]]:
            width = min(right, boxes[k, 2]) - max(left, boxes[k, 0])
            shared = max(width, 0) * max(min(bottom, boxes[k, 3]) - max(top, boxes[k, 1]), 0)
            both = (right - left) * (bottom - top) + (boxes[k, 2] - boxes[k, 0]) * (boxes[k, 3] - boxes[k, 1])
            alive[k] &= shared <= 0.55 * (both - shared)
        if alive[k]:
            following = k
    return following
