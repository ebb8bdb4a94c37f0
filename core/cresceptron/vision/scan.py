"""Automatic attention as the paper has it: every legal window size, at every step of 1/5 of the window.

A plane's nodes share their weights, so one pass of the network over a large piece of the photo gives
the response of every window in that piece.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain

import cv2
import numpy as np

from cresceptron._support.arrays import Affine
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.geometry import FILL, FOVEA, SIZE_RATIO, legal_size, magnification, scaling, transform
from cresceptron.network import top
from cresceptron.network.growth import only
from cresceptron.network.layers import NODE
from cresceptron.network.response import last_layer
from cresceptron.vision.search import Search, Suggestion, oriented

PIECE = 192
"""The side, in the fovea's pixels, of the square of window positions that one pass covers."""

GROUP = 4
"""The exemplars whose planes one pass runs. It bounds the memory."""

DOUBT = 2.0
"""A window this much drive short of being reported is still looked at: a counter-example may need it."""

MISSES = 8
"""The best windows are looked through however weak they are, for the nearest miss."""

Piece = tuple[tuple[int, bool], Affine, int, int]
"""An orientation, the gaze of the first window, and how far the windows range along each axis."""


def suggestions(search: Search, progress: Progress, step: float = FOVEA / 5) -> Iterator[Suggestion]:
    """The windows at which an exemplar responds more than in their neighbors, the strongest first."""
    network, retina, inset = search.state.network, search.retina, NODE * search.state.settings.slack
    numbers = list(range(len(network.exemplars)))
    some = [numbers[n : n + GROUP] for n in numbers[::GROUP]]
    groups = [(indices, *only(network, [network.exemplars[n].plane for n in indices])) for indices in some]

    def scan(piece: Piece) -> list[Suggestion]:
        way, gaze, width, height = piece
        picture = retina.view(
            gaze @ scaling(1, -inset, -inset), *(n + FOVEA + 2 * inset for n in (width, height))
        )
        inputs, found = network.settings.design.primitive.planes(picture), []
        xs, ys = (np.round(np.arange(0, n, step) / NODE).astype(int) for n in (width, height))
        for indices, group, planes in groups:
            maps = last_layer(group, inputs)
            for index, plane in zip(indices, planes):
                outline = network.exemplars[index].imprint.outline
                size = magnification(gaze) * outline.size
                if way in search.orientations(index) and size >= SIZE_RATIO * search.floor[index]:
                    responses = maps[plane][np.ix_(ys, xs)]
                    peaks = (responses == cv2.dilate(responses, np.ones((3, 3)))) & (responses > 0)
                    for y, x in np.argwhere(peaks):
                        window = gaze @ scaling(1, NODE * xs[x], NODE * ys[y])
                        center = transform(window, np.array(outline.center)).tolist()
                        aim = partial(_aimed, index, window)
                        found.append(Suggestion(index, tuple(center), size, float(responses[y, x]), aim))
        return found

    found = chain.from_iterable(in_parallel(scan, list(_pieces(search)), progress, "Scanning"))
    return _worth_a_look(search, sorted(found, key=lambda suggestion: -suggestion.promise))


def _worth_a_look(search: Search, found: list[Suggestion]) -> Iterator[Suggestion]:
    """The responses already give the confidences, so only those that may be reported are backtracked."""
    state, least = search.state, search.options.min_confidence
    responses = np.array([each.promise / state.network.exemplars[each.exemplar].own for each in found])
    plane, strict = state.settings.calibration.verdict, np.ones(len(found), bool)
    if state.settings.design.calibration is not None:  # Its top planes weigh more than the response.
        return iter(found)
    drives = top.drive(plane, ("response",), responses[:, None], strict)[0] + DOUBT
    return (each for n, each in enumerate(found) if n < MISSES or top.confidence(drives[n]) >= least)


def _aimed(index: int, gaze: Affine) -> tuple[int, Affine]:
    return index, gaze


def _pieces(search: Search) -> Iterator[Piece]:
    """Cover the photo at every legal size, from large windows to small."""
    retina, point, exemplars = search.retina, search.options.point, range(len(search.state.examples))
    smallest, size = search.floor.min() / FILL, legal_size(search.largest)
    ways = sorted({way for index in exemplars for way in search.orientations(index)})
    while size >= smallest * math.sqrt(SIZE_RATIO):
        # The middle of a window lies on the photo or, for a click, within half a window of it.
        middles = np.array([(0, 0), (retina.width, 0), (0, retina.height), (retina.width, retina.height)])
        if point is not None:
            middles = point + (np.sign(middles) - 0.5) * size
        for way in ways:
            to_photo = scaling(size / FOVEA) @ oriented(*way)
            corners = transform(np.linalg.inv(to_photo), middles) - FOVEA / 2
            (left, upper), (across, down) = (
                corners.min(0),
                NODE * np.ceil(np.ptp(corners, axis=0) / NODE).astype(int),
            )
            for y in range(0, down, PIECE):
                for x in range(0, across, PIECE):
                    gaze = to_photo @ scaling(1, left + x, upper + y)
                    yield way, gaze, int(min(PIECE, across - x)), int(min(PIECE, down - y))
        size = legal_size(size, -1)
