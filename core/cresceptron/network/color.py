"""The color gates: three ways in which color bears on a whole object."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import brief_kernel, int64, kernel
from cresceptron.geometry import FOVEA
from cresceptron.network.edges import opponent_colors, smooth
from cresceptron.network.growth import depth_inside
from cresceptron.network.layers import NODE
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, remembered

HUES, SHADES = 12, 4

VIVID = 600.0
"""Colors of more than this squared strength are pressed together: light changes strength more than hue."""

INSIDE, RING = 0, 1
"""The zones of nodes: in the outline, and just outside it."""


class Colors(NamedTuple):
    palette: float
    """How like the exemplar's the colors in the outline are, from 0 to 1."""
    layout: float
    """How well their hues lie where the exemplar's do: a correlation, from -1 to 1."""
    blending: float
    """How like the colors just outside the outline they are, from 0 to 1. An object stands out."""


def compare_colors(exemplar: Exemplar, picture: Image) -> Colors | None:
    """The gates for a picture of the fovea and a margin. None if the exemplar is gray."""
    learned = remembered(exemplar, "colors", lambda: _learn(exemplar))
    if learned is None:
        return None
    zones, palette, hues = learned
    palettes, seen = _measure(picture, zones)
    return Colors(_dot(palette, palettes[INSIDE]), _dot(hues, seen), _dot(palettes[INSIDE], palettes[RING]))


@brief_kernel
def _dot(first: Array, second: Array) -> float:
    """NumPy's would hand the interpreter to another thread, three times in every look."""
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


def _learn(exemplar: Exemplar) -> tuple[Array, Array, Array] | None:
    depth = depth_inside(exemplar.outline, FOVEA // NODE, NODE)
    inside = depth >= min(1, depth.max() / 2)
    fovea = exemplar.picture[PICTURE_MARGIN:-PICTURE_MARGIN:NODE, PICTURE_MARGIN:-PICTURE_MARGIN:NODE]
    if is_gray(fovea[depth > -7][None]):
        return None
    zones = np.select([inside, (depth < -1.5) & (depth > -7)], [INSIDE, RING], -1)
    palettes, hues = _measure(exemplar.picture, zones)
    return zones, palettes[INSIDE], hues


@brief_kernel
def _measure(picture: Image, zones: Array) -> tuple[Array, Array]:
    """Unit vectors: the root of each zone's color histogram, and the hues inside less their mean."""
    colors, side, margin = opponent_colors(picture), len(zones), (len(picture) - FOVEA) // 2
    counts = np.zeros((2 * SHADES, HUES, HUES), np.float32)
    blocks, filled = np.zeros((side * side // 4, 2), np.float32), np.zeros(side * side // 4, np.float32)
    for row in range(side):
        for column in range(side):
            zone, y, x = zones[row, column], margin + NODE * row, margin + NODE * column
            if zone < 0:
                continue
            light = (colors[0, y, x] + colors[0, y + 1, x + 1]) / 2
            red = (colors[1, y, x] + colors[1, y + 1, x + 1]) / 2
            yellow = (colors[2, y, x] + colors[2, y + 1, x + 1]) / 2
            length = math.sqrt(red * red + yellow * yellow + VIVID)
            shade = min(max(light * SHADES / 256 - 0.5, 0.0), SHADES - 1.001)
            i, j, k = int(HUES / 2 * (1 + red / length)), int(HUES / 2 * (1 + yellow / length)), int(shade)
            counts[zone * SHADES + k, i, j] += k + 1 - shade
            counts[zone * SHADES + k + 1, i, j] += shade - k
            if zone == INSIDE:
                block = row // 2 * (side // 2) + column // 2
                blocks[block, 0] += red
                blocks[block, 1] += yellow
                filled[block] += 1
    smooth(counts, int64(1))
    palettes = counts.reshape(2, -1)
    for zone in range(2):
        _divide(palettes[zone], _total(palettes[zone]) + 1e-9)
        for k in range(palettes.shape[1]):
            palettes[zone, k] = math.sqrt(palettes[zone, k])
    nodes, energy = _total(filled), 0.0
    for channel in range(2):
        mean = 0.0
        for block in range(len(blocks)):
            mean += blocks[block, channel] / nodes
        for block in range(len(blocks)):
            blocks[block, channel] -= mean * filled[block]
            energy += blocks[block, channel] ** 2
    hues = blocks.reshape(-1)
    _divide(hues, math.sqrt(energy + 16 * nodes))  # Hues that vary by a level or two are noise.
    return palettes, hues


@kernel
def _total(values: Array) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@kernel
def _divide(values: Array, by: float) -> None:
    for k in range(len(values)):
        values[k] /= by


def is_gray(picture: Image) -> bool:
    rows, columns = (max(side // 96, 1) for side in picture.shape[:2])
    red, green, blue = picture[::rows, ::columns].transpose(2, 0, 1).astype(np.int16)
    return bool(max(np.abs(red - green).max(), np.abs(green - blue).max()) < 6)
