"""The colors of classes, the same in the console and in exported pictures."""

import colorsys
import math

_GOLDEN_TURN = 0.381966
"""Stepping round the hues by this much keeps any run of them far apart."""


def class_color(number: int) -> tuple[int, int, int]:
    """RGB bytes for the class at that place in a project."""
    hue = (0.53 + number * _GOLDEN_TURN) % 1
    blueness = max(0, math.cos(math.tau * (hue - 0.68))) ** 3  # A full blue is too dark to see on a photo.
    red, green, blue = colorsys.hsv_to_rgb(hue, 0.75 - 0.3 * blueness, 0.95)
    return round(255 * red), round(255 * green), round(255 * blue)
