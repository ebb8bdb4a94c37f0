"""The colors of classes, the same in the console and in exported pictures."""

import colorsys
import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count

from cresceptron._support.errors import CresceptronError

_GOLDEN_TURN = 0.381966
"""Stepping round the hues by this much keeps any run of them far apart."""


def class_color(number: int) -> tuple[int, int, int]:
    """RGB bytes for the class at that place in a project."""
    hue = (0.53 + number * _GOLDEN_TURN) % 1
    blueness = max(0, math.cos(math.tau * (hue - 0.68))) ** 3  # A full blue is too dark to see on a photo.
    red, green, blue = colorsys.hsv_to_rgb(hue, 0.75 - 0.3 * blueness, 0.95)
    return round(255 * red), round(255 * green), round(255 * blue)


def palette(labels: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Each label's color as `#rrggbb`: the chosen one, or else the first that no class has."""
    taken = set(chosen.values())  # Past some hundreds of classes, the hues repeat.
    free = (_numbered(n) for n in count() if n > len(taken) + 100 or _numbered(n) not in taken)
    return {label: chosen.get(label) or next(free) for label in labels}


def checked_color(color: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", color):
        raise CresceptronError(f"a color is written as #rrggbb, not {color!r}")
    return color.lower()


@cache
def _numbered(number: int) -> str:
    return "#" + bytes(class_color(number)).hex()
