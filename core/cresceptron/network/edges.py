"""Graded directional edges, from which the default primitive and the attention screen both start."""

import math

import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.kernels import float32, int64, kernel, uint64

VIVID = 600.0
"""Colors of more than this squared strength are pressed together. Chosen: light alters strength, not hue."""


@kernel
def smooth(planes: Array, times: int) -> None:
    """Blur (planes, rows, columns) in place by 1-2-1 both ways. Each time adds a variance of 1/2."""
    count, rows, columns = planes.shape
    flat, across = planes.reshape(-1), np.empty((rows + 2) * columns, np.float32)
    size, width, one, two = uint64(rows * columns), uint64(columns), uint64(1), float32(2)
    for turn in range(count * times):
        start = uint64(turn // times) * size
        for i in range(size - uint64(2)):
            across[width + i + one] = (
                flat[start + i] + two * flat[start + i + one] + flat[start + i + uint64(2)]
            )
        for row in range(uint64(rows)):
            first, last = row * width, row * width + width - one
            across[width + first] = float32(3) * flat[start + first] + flat[start + first + one]
            across[width + last] = float32(3) * flat[start + last] + flat[start + last - one]
        for i in range(width):
            across[i], across[size + width + i] = across[width + i], across[size + i]
        for i in range(size):
            flat[start + i] = (across[i] + two * across[i + width] + across[i + width + width]) * float32(
                1 / 16
            )


@kernel
def opponent(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """Brightness, red less green, and yellow less blue."""
    light = float32(0.3) * red + float32(0.59) * green + float32(0.11) * blue
    return light, float32(0.6) * (red - green), float32(0.3) * (red + green) - float32(0.6) * blue


@kernel
def opponent_colors(image: Image) -> Array:
    """(3, rows, columns): the `opponent` colors of each pixel."""
    size = uint64(image.shape[0] * image.shape[1])
    pixels, colors = image.reshape(-1), np.empty(3 * image.shape[0] * image.shape[1], np.float32)
    for i in range(size):
        red, green, blue = (
            pixels[uint64(3) * i],
            pixels[uint64(3) * i + uint64(1)],
            pixels[uint64(3) * i + uint64(2)],
        )
        colors[i], colors[size + i], colors[size + size + i] = opponent(
            float32(red), float32(green), float32(blue)
        )
    return colors.reshape(3, image.shape[0], image.shape[1])


@kernel
def directional_edges(image: Image, orientations: int, cell: int) -> Array:
    """(2 × orientations, rows // cell, columns // cell) planes of edges, by the root of their contrast.

    Plane k answers to a change of color along the direction k × 180° / orientations, clockwise from
    the x axis. The first half of the planes ignore which side is brighter; the second half carry the sign.
    """
    colors = opponent_colors(image)
    smooth(colors, int64(1))
    flat = colors.reshape(-1)
    height, width = image.shape[0], image.shape[1]
    rows, columns = height // cell, width // cell
    planes = np.zeros((2 * orientations, rows, columns), np.float32)
    size, span, one = uint64(height * width), uint64(width), uint64(1)
    run = uint64(cell) * span
    xs, ys, strength = np.zeros(run, np.float32), np.zeros(run, np.float32), np.zeros(run, np.float32)
    either, signed = np.empty(span, np.float32), np.empty(span, np.float32)
    for row in range(rows):
        # The picture's first and last lines, and its first and last columns, have no gradient.
        skip = span if row == 0 else uint64(0)
        stop = run - span if (row + 1) * cell == height else run
        strength[:] = 0
        above = uint64(row) * run + skip - span
        for i in range(stop - skip):
            x, y, best = float32(0), float32(0), float32(1e-6)
            for channel in range(3):
                j = uint64(channel) * size + above + i
                dx, dy = flat[j + span + one] - flat[j + span - one], flat[j + span + span] - flat[j]
                square = dx * dx + dy * dy
                x, y, best = (dx, dy, square) if square > best else (x, y, best)
            length = math.sqrt(best)
            xs[skip + i], ys[skip + i], strength[skip + i] = x / length, y / length, math.sqrt(length)
        for line in range(cell):
            strength[line * width] = strength[line * width + width - 1] = 0
        for k in range(orientations):
            cos, sin = (
                float32(math.cos(k * math.pi / orientations)),
                float32(math.sin(k * math.pi / orientations)),
            )
            either[:], signed[:] = 0, 0
            for line in range(uint64(cell)):
                for i in range(span):
                    j = line * span + i
                    along = xs[j] * cos + ys[j] * sin
                    square = along * along
                    edge = (
                        strength[j] * along * square * (square * square if orientations > 4 else float32(1))
                    )
                    either[i] += abs(edge)
                    signed[i] += edge
            _pool(either, planes[k, row], cell)
            _pool(signed, planes[orientations + k, row], cell)
    return planes


@kernel
def _pool(line: Array, cells: Array, cell: int) -> None:
    """Average runs of 2 or 4. Each is spelled out, since a constant stride vectorizes."""
    if cell == 2:
        for i in range(uint64(len(cells))):
            cells[i] = (line[uint64(2) * i] + line[uint64(2) * i + uint64(1)]) * float32(1 / 4)
    else:
        for i in range(uint64(len(cells))):
            j = uint64(4) * i
            cells[i] = (line[j] + line[j + uint64(1)] + line[j + uint64(2)] + line[j + uint64(3)]) * float32(
                1 / 16
            )


@kernel
def normalize(planes: Array, counted: int, floor: float, spread: int) -> None:
    """Divide each node by the length of its first `counted` planes, blurred `spread` times."""
    flat, size = planes.reshape(-1), uint64(planes.shape[1] * planes.shape[2])
    energy = np.full((1, planes.shape[1], planes.shape[2]), floor, np.float32)
    total = energy.reshape(-1)
    for plane in range(uint64(counted)):
        for i in range(size):
            total[i] += flat[plane * size + i] * flat[plane * size + i]
    smooth(energy, spread)
    for i in range(size):
        total[i] = float32(1) / math.sqrt(total[i])
    for plane in range(uint64(len(planes))):
        for i in range(size):
            flat[plane * size + i] *= total[i]
