"""People draw a box a few pixels wide of its object. A result's box can do the same, and its outline not."""

from typing import NamedTuple

from cresceptron.geometry import Box, Outline


class Margin(NamedTuple):
    pixels: float
    width: int
    height: int
    """These two are the photo's, which no box leaves."""


def box_of(outline: Outline, margin: Margin | None) -> Box:
    if margin is None:
        return outline.box
    (x, y, across, down), (pixels, width, height) = outline.box, margin
    left, top = max(x - pixels, 0), max(y - pixels, 0)
    return left, top, min(x + across + pixels, width) - left, min(y + down + pixels, height) - top
