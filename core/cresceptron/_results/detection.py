"""What recognition returns."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

from cresceptron._results.margins import Margin, box_of
from cresceptron._support.arrays import Affine, Array
from cresceptron.geometry import Box, Outline
from cresceptron.network import top
from cresceptron.network.backtracking import Trace

_BY_GAZE: WeakValueDictionary[int, Detection] = WeakValueDictionary()


class Term(NamedTuple):
    """One part of the sum that decided a detection."""

    name: str
    value: float | None
    """What was measured; None if it could not be, as hue cannot in a gray photo."""
    contribution: float


@dataclass(frozen=True, eq=False)
class Decision:
    """Why a detection has its confidence: that is the sigmoid of the contributions' sum, less the
    threshold.
    """

    match: str
    """The node of the top plane that decided: "this very thing" or "anything like it"."""
    names: tuple[str, ...]
    values: Array
    contributions: Array
    threshold: float
    example: str
    """The id of the exemplar that won."""
    rival: str | None
    """The id of the strongest example of another class, or counter-example, that claimed the same place."""

    @property
    def terms(self) -> list[Term]:
        """The largest first."""
        values = [None if value < top.MISSING / 2 else value for value in self.values.tolist()]
        terms = map(Term, self.names, values, self.contributions.tolist())
        return sorted(terms, key=lambda term: -abs(term.contribution))

    @property
    def drive(self) -> float:
        return float(self.contributions.sum()) - self.threshold

    @property
    def confidence(self) -> float:
        return top.confidence(self.drive)


@dataclass(frozen=True, eq=False)
class Detection:
    """One object found in a photo. Places and lengths are in the photo's pixels."""

    label: str
    confidence: float
    """The response of the class's top plane, from 0 to 1."""
    outline: Outline
    """The simplified border of the object, with its holes."""
    example: str
    """The id of the example that matched."""
    center: tuple[float, float]
    """Where the middle of the example's box landed."""
    angle: float
    """Degrees anticlockwise from the example (after any mirroring), from -180 to 180."""
    scale: float
    """Size, as a multiple of the size that the example was taught at."""
    mirrored: bool
    gaze: Affine
    """The map from the fovea to the photo, for the fixation that decided."""
    trace: Trace
    """The backtracked response: the parts at each level, and the marked edges."""
    decision: Decision
    """The terms that add up to the confidence."""
    pose: float | None = None
    """Degrees on the turntable, for an object that has a manifold; likewise `light` and `tilt`."""
    light: float | None = None
    tilt: float | None = None
    track: int | None = None
    """In a video, the number that the object keeps from frame to frame. They count from 1."""
    margin: Margin | None = None
    """What `box` leaves round the outline, if the done photos were boxed loosely."""

    def __post_init__(self) -> None:
        _BY_GAZE[id(self.gaze)] = self

    @staticmethod
    def with_gaze(gaze: Affine) -> Detection | None:
        """The detection, if any, whose `gaze` is this very array."""
        return _BY_GAZE.get(id(gaze))

    @property
    def box(self) -> Box:
        return box_of(self.outline, self.margin)

    def mask(self, height: int, width: int) -> Array:
        """The filled mask, as booleans, on a photo of that size."""
        return self.outline.mask(height, width)
