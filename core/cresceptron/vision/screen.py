"""Automatic attention, screened: templates slid over every size of the photo suggest the windows."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import SIZE_RATIO, scaling
from cresceptron.network.retina import Retina
from cresceptron.network.top import change_of_size, prominence
from cresceptron.vision.correlation import correlate, template_spectra, tile_spectra
from cresceptron.vision.peaks import find_peaks, next_distinct
from cresceptron.vision.pyramid import Sheet, sheets, tiles_of
from cresceptron.vision.search import Search, Suggestion
from cresceptron.vision.templates import CELL, PLANES, SIDE, Template, templates_of

SLANTED_FROM = 1.5
"""Slanted views are screened for from this multiple of the least size. The finest sizes cost the most."""

_BLOCK, _BATCH = 12, 24
"""The templates and the tiles that are correlated at once. Their scores then fit in the processor's cache."""


class _Bank:
    """The templates of a search as arrays, each with the number of its exemplar."""

    def __init__(self, views: tuple[tuple[int, Template], ...]) -> None:
        owners, self.templates = zip(*views)
        self.owners = np.array(owners)
        self.sizes, self.boxes, self.slanted, self.colors, weights, maps = (
            np.array([getattr(template, name) for template in self.templates])
            for name in ("size", "box", "slanted", "colors", "weights", "from_fovea")
        )
        turns = maps[:, :2, :2].reshape(-1, 4)
        self.kinds = np.column_stack([owners, turns / np.linalg.norm(turns, axis=1, keepdims=True)])
        """The exemplar, then a unit vector whose product with another is near 1 if they lie alike."""
        self.blocks = [slice(n, n + _BLOCK) for n in range(0, len(views), _BLOCK)]
        self.spectra = [template_spectra(weights[block]) for block in self.blocks]


_bank = lru_cache(maxsize=2)(_Bank)


def suggestions(search: Search, retina: Retina, progress: Progress) -> Iterator[Suggestion]:
    """Windows worth a look, the most promising first."""
    taught = np.array([example.size for example in search.state.examples])
    smallest = np.array([search.smallest(index) for index in range(len(taught))])
    views = [
        (index, view)
        for index, exemplar in enumerate(search.state.network.exemplars)
        for view in templates_of(exemplar, search.switches(index))
    ]
    # Templates that are wanted at like sizes go together, so that a size can skip whole blocks.
    bank = _bank(tuple(sorted(views, key=lambda view: (view[1].slanted, taught[view[0]]))))
    taught, smallest = taught[bank.owners], smallest[bank.owners]
    smallest = np.where(bank.slanted, np.clip(0.6 * taught, smallest, SLANTED_FROM * smallest), smallest)
    colors, half_step = bank.colors * np.float32(not retina.gray), math.sqrt(SIZE_RATIO)

    def screen(batch: list[Sheet]) -> Array:
        """The promise, template, x, y and pixel of each peak."""
        tiles, places = map(np.concatenate, zip(*(tiles_of(retina, sheet) for sheet in batch)))
        spectra, sizes = tile_spectra(tiles[:, :PLANES]), bank.sizes[:, None] * places[:, 2]
        wanted = (sizes >= smallest[:, None] * half_step) & (sizes * half_step <= search.largest)
        # Sizes are favored as the top planes will favor them.
        favor = 0.15 * prominence(sizes / search.side) + 0.6 * (0.7 - change_of_size(sizes / taught[:, None]))
        bonus, found = np.where(wanted, favor, -1e9).astype(np.float32), [np.zeros((0, 5))]
        for block, weights in zip(bank.blocks, bank.spectra):
            if wanted[block].any():
                peaks = find_peaks(correlate(weights, spectra), bonus[block], tiles, colors[block])
                found.append(np.add(peaks, (0, block.start, 0, 0, 0)))
        peaks = np.concatenate(found)
        place = places[peaks[:, 4].astype(int)]
        return np.column_stack([peaks[:, :2], peaks[:, 2:4] + place[:, :2], place[:, 2]])

    pieces = sheets(retina, (smallest / bank.sizes).min(), search.largest / bank.sizes.min(), search.point)
    peaks = np.concatenate([np.zeros((0, 5)), *in_parallel(screen, _batches(pieces), progress, "Searching")])
    return _distinct(peaks[np.argsort(-peaks[:, 0])], bank, search.point)


def _batches(pieces: Iterator[Sheet]) -> list[list[Sheet]]:
    """Small sheets go together, because correlating a few tiles costs almost as much as many."""
    batches: list[list[Sheet]] = []
    for sheet in pieces:
        if not batches or sum(map(len, batches[-1])) + len(sheet) > _BATCH:
            batches.append([])
        batches[-1].append(sheet)
    return batches


def _distinct(peaks: Array, bank: _Bank, point: tuple[float, float] | None) -> Iterator[Suggestion]:
    """The peaks as suggestions, less those that repeat a better one or miss the `point`."""
    numbers, pixels = peaks[:, 1].astype(int), peaks[:, 4:]
    halves, middles = bank.boxes[numbers] * pixels / 2, (peaks[:, 2:4] + SIDE / 2) * CELL * pixels
    boxes = np.column_stack([middles - halves, middles + halves, 4 * halves[:, 0] * halves[:, 1]])
    if point is not None:
        near = (np.abs(middles - point) < halves + 1.5 * CELL * pixels).all(1)
        peaks, numbers, boxes = peaks[near], numbers[near], boxes[near]
    taken, index = np.empty(len(peaks), int), -1
    for count in range(len(peaks)):
        taken[count] = index = next_distinct(boxes, numbers, bank.kinds, taken, count, index + 1)
        if index == len(peaks):
            return
        (promise, _, x, y, pixel), number = peaks[index].tolist(), numbers[index]
        gaze = scaling(pixel, x * CELL * pixel, y * CELL * pixel) @ bank.templates[number].from_fovea
        yield Suggestion(int(bank.owners[number]), gaze, promise)
