"""What recognition returns."""

from dataclasses import dataclass

from cresceptron._support.arrays import Affine, Array
from cresceptron.geometry import Box, Outline
from cresceptron.network.backtracking import Trace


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
    pose: float | None = None
    """Degrees on the turntable, for an object that has a manifold; likewise `light` and `tilt`."""
    light: float | None = None
    tilt: float | None = None
    track: int | None = None
    """In a video, the number that the object keeps from frame to frame. They count from 1."""

    @property
    def box(self) -> Box:
        return self.outline.box

    def mask(self, height: int, width: int) -> Array:
        """The filled mask, as booleans, on a photo of that size."""
        return self.outline.mask(height, width)
