"""What a caller asks of one recognition."""

import math
from dataclasses import dataclass
from typing import TypedDict

from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import FARTHEST, Window

REPORT_ABOVE = 0.5
"""The paper reports every top response above this."""


@dataclass(frozen=True)
class SearchOptions:
    """Attention is automatic, unless it is given a `window` or a `point`."""

    window: Window | None = None
    """Manual attention: the one window to look through."""
    point: tuple[float, float] | None = None
    """Pointed attention: a place that the object must hold."""
    min_confidence: float = REPORT_ABOVE
    any_angle: bool = False
    """Search at any angle even for the classes that are held upright."""
    min_size: float | None = None
    """The longer side of the least object to look for, in pixels."""
    nearest_miss: bool = False
    """If nothing passes `min_confidence`, return the best candidate anyway."""

    def __post_init__(self) -> None:
        if self.min_size is not None and not 0 < self.min_size < math.inf:
            raise CresceptronError(f"the least size must be a number of pixels above 0, not {self.min_size}")
        if not 0 <= self.min_confidence <= 1:
            raise CresceptronError(f"the least confidence must be from 0 to 1, not {self.min_confidence}")
        if self.point is not None and not all(abs(value) < FARTHEST for value in self.point):
            raise CresceptronError(f"{self.point} is not a place on the photo")


class SearchKeywords(TypedDict, total=False):
    """The fields of `SearchOptions`, for the functions that also take them one by one."""

    window: Window | None
    point: tuple[float, float] | None
    min_confidence: float
    any_angle: bool
    min_size: float | None
    nearest_miss: bool


AUTOMATIC = SearchOptions()
"""The whole photo, at the paper's threshold."""


def passes(confidence: float, threshold: float = REPORT_ABOVE) -> bool:
    """Whether a detection is reported. One that is exactly at the threshold is not."""
    return confidence > threshold
