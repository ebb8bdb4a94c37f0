"""Where objects count, and in what unit they are measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from cresceptron._results.reviews import Finding
from cresceptron._results.sheets import Sheet
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import Outline
from cresceptron.shapes import as_shape

Edge = Literal["center", "inside", "touching"]

_BORDER = 1.0
"""An outline that comes within this many pixels of the photo's edge is taken to be cut by it."""


@dataclass(frozen=True)
class Scale:
    """How large a pixel is."""

    across: float
    down: float
    unit: str

    def __post_init__(self) -> None:
        if not (0 < self.across < math.inf and 0 < self.down < math.inf and self.unit.strip()):
            raise CresceptronError(f"a scale needs a unit, and a pixel's size above 0, not {self}")


PIXELS = Scale(1, 1, "px")


@dataclass(frozen=True)
class Counting:
    region: Outline | None = None
    """For the photos that have none of their own. None is the whole photo."""
    edge: Edge = "center"
    """What counts: an object whose center is in the region, one that is wholly inside the region and the
    photo, or any that touches the region."""
    scale: Scale | None = None
    """With none, a TIFF file that is calibrated gives its own, and other photos are measured in pixels."""

    def __post_init__(self) -> None:
        if self.edge not in get_args(Edge):
            raise CresceptronError(f"the edge rule is one of {get_args(Edge)}, not {self.edge!r}")

    def counted(self, findings: Sequence[Finding], sheet: Sheet) -> list[Finding]:
        """Those of a photo's objects that count."""
        kept = list(findings)
        if self.edge == "inside" and sheet.photo.size:
            kept = [found for found in kept if _is_whole(found.outline, *sheet.photo.size)]
        if (outline := sheet.region or self.region) is None:
            return kept
        region = as_shape(outline)
        if self.edge == "center":
            return [found for found in kept if region.intersects(as_shape(found.outline).centroid)]
        counts = region.covers if self.edge == "inside" else region.intersects
        return [found for found in kept if counts(as_shape(found.outline))]


def _is_whole(outline: Outline, width: int, height: int) -> bool:
    left, top, across, down = outline.box
    return min(left, top, width - left - across, height - top - down) > _BORDER
