"""The color gate: how like an exemplar's colors those inside its outline are now."""

import math

import numpy as np

from cresceptron.arrays import Array, Image
from cresceptron.geometry import FOVEA
from cresceptron.kernels import kernel
from cresceptron.network.edges import opponent_colors, smooth

HUES, SHADES = 12, 4


@kernel
def palette(picture: Image, inside: Array) -> Array:
    """A unit vector: the root of a histogram of the colors at the fovea's nodes that are `inside`."""
    colors, margin = opponent_colors(picture), (len(picture) - FOVEA) // 2
    counts = np.zeros((SHADES, HUES, HUES), np.float32)
    for row in range(len(inside)):
        for column in range(len(inside)):
            if inside[row, column]:
                y, x = margin + 2 * row, margin + 2 * column
                light = (colors[0, y, x] + colors[0, y + 1, x + 1]) / 2
                red = (colors[1, y, x] + colors[1, y + 1, x + 1]) / 2
                yellow = (colors[2, y, x] + colors[2, y + 1, x + 1]) / 2
                # Strong colors are pressed together, since light changes their strength more than their hue.
                squash = HUES / 2 / math.sqrt(red * red + yellow * yellow + 600)
                shade = min(max(light * SHADES / 256 - 0.5, 0.0), SHADES - 1.001)
                i, j, k = int(HUES / 2 + squash * red), int(HUES / 2 + squash * yellow), int(shade)
                counts[k, i, j] += k + 1 - shade
                counts[k + 1, i, j] += shade - k
    smooth(counts)
    flat = counts.reshape(-1)
    total = flat.sum() + 1e-9
    for k in range(len(flat)):
        flat[k] = math.sqrt(flat[k] / total)
    return flat


def is_gray(picture: Image) -> bool:
    step = max(max(picture.shape[:2]) // 48, 1)
    red, green, blue = picture[::step, ::step].transpose(2, 0, 1).astype(np.int16)
    return bool(max(np.abs(red - green).max(), np.abs(green - blue).max()) < 6)
