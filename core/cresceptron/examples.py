"""What the user taught. The examples are a project's truth: the network is grown from them."""

import uuid
from dataclasses import dataclass
from typing import Literal, get_args

import cv2
import numpy as np

from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import FARTHEST, FILL, FOVEA, Outline, Window, box_overlap, scaling

CROP_WINDOWS = 2
"""A crop is this many attention windows wide, where the photo allows."""

WINDOW_PIXELS = 3 * FOVEA
"""A crop keeps up to this many pixels across the attention window."""

SMALLEST_OUTLINE = 12
MOST_VERTICES = 10_000


Match = Literal["automatic", "this very thing", "anything like it"]
MATCHES: tuple[Match, ...] = get_args(Match)


@dataclass(frozen=True)
class Switches:
    """How a class is searched for."""

    mirror: bool = True
    any_angle: bool = False
    """If not, the class is held upright: it is found within about 25° of how it was taught.

    A new class has it on.
    """
    match: Match = "automatic"
    """Whether the class is one particular thing, or a kind. Automatic leaves that to the evidence."""

    def __post_init__(self) -> None:
        if self.match not in MATCHES:
            choices = ", ".join(map(repr, MATCHES))
            raise CresceptronError(f"a class matches one of {choices}, not {self.match!r}")


@dataclass(frozen=True)
class Annotation:
    """Which file of annotations taught an example, so that a corrected file can replace it."""

    file: str
    pixels: str
    """A digest of the photo that it outlined."""
    label: str
    """As the file had it. The class may have been renamed since."""


@dataclass(frozen=True, eq=False)
class Example:
    """One outlined object, cut from its photo with a margin, so that it outlives the photo."""

    id: str
    label: str
    png: bytes
    """The crop, as a PNG file."""
    outline: Outline
    """In the crop's pixels."""
    window: Window
    """The attention window that it was taught through, in the crop's pixels."""
    scale: float
    """The photo's pixels per pixel of the crop."""
    origin: tuple[float, float]
    """Where the crop's top-left corner lay in the photo."""
    source: str = ""
    """The photo's path, if it had one."""
    counter: bool = False
    """True for something that is *not* `label`, though it was taken for it."""
    turntable: bool = False
    """True for a view that a turntable object contributed."""
    annotation: Annotation | None = None
    study: str = ""
    """If the project chose it from a done photo, the id of that photo's study."""

    @property
    def image(self) -> Image:
        image = cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR_RGB)
        if image is None:
            raise CresceptronError(f"the picture of an example of {self.label!r} is damaged")
        return image

    @property
    def content(self) -> tuple[bytes, ...]:
        """Equal for two examples of the same outline on the same pixels, whatever their labels."""
        return self.png, *(ring.tobytes() for ring in self.outline.rings)

    @property
    def size(self) -> float:
        """The object's longer side, in the pixels of the photo that it was taught from."""
        return self.outline.size * self.scale


def cut_example(
    photo: Image, outline: Outline, label: str, window: Window | None = None, source: str = ""
) -> Example:
    """Check an outline and cut its example from the photo. With no window, one is fitted to it."""
    outline = _within(photo, outline)
    window = window or Window(*outline.center, outline.size / FILL)
    if not window.size >= SMALLEST_OUTLINE or outline.size < window.size / 4:
        raise CresceptronError("the outline is too small for the attention window: fit the window to it")
    if box_overlap(outline.box, window.box) < 0.7 * outline.box[2] * outline.box[3]:
        raise CresceptronError("much of the outline is outside the attention window: fit the window to it")
    height, width = photo.shape[:2]
    middle, reach = np.array(outline.center), CROP_WINDOWS * max(window.size, outline.size) / 2
    left, top = np.maximum(np.floor(middle - reach), 0).astype(int).tolist()
    right, bottom = np.minimum(np.ceil(middle + reach), (width, height)).astype(int).tolist()
    crop = photo[top:bottom, left:right]
    zoom = min(1.0, WINDOW_PIXELS / max(window.size, outline.size))
    if zoom < 1:
        crop = cv2.resize(crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return Example(
        id=uuid.uuid4().hex,
        label=label,
        png=cv2.imencode(".png", cv2.cvtColor(crop, cv2.COLOR_RGB2BGR))[1].tobytes(),
        outline=outline.transformed(scaling(zoom, -left * zoom, -top * zoom)),
        window=Window((window.x - left) * zoom, (window.y - top) * zoom, window.size * zoom),
        scale=1 / zoom,
        origin=(left, top),
        source=source,
    )


def on_photo(photo: Image, outline: Outline) -> Outline:
    """The part of the outline that lies on the photo. There must be one."""
    vertices = sum(map(len, outline.rings))
    if vertices > MOST_VERTICES:
        raise CresceptronError(f"the outline has {vertices:,} vertices; the limit is {MOST_VERTICES:,}")
    if not outline.parts or not all((np.abs(ring) < FARTHEST).all() for ring in outline.rings):
        raise CresceptronError("the outline is empty, or has a vertex that is not a place on the photo")
    height, width = photo.shape[:2]
    outline = outline.clipped(width, height)
    if not outline.parts:
        raise CresceptronError("the outline encloses no part of the photo")
    return outline


def _within(photo: Image, outline: Outline) -> Outline:
    """The part of the outline that lies on the photo, if that is enough to learn."""
    outline = on_photo(photo, outline)
    if outline.size < SMALLEST_OUTLINE:
        raise CresceptronError(
            f"the outline is too small to learn: {outline.size:.0f} pixels across, "
            f"and at least {SMALLEST_OUTLINE} are needed"
        )
    shrunk = outline.transformed(scaling(FOVEA / outline.size) @ scaling(1, -outline.box[0], -outline.box[1]))
    if np.count_nonzero(shrunk.mask(FOVEA, FOVEA)) < FOVEA / 2:
        raise CresceptronError("the outline is too thin to learn: it encloses nothing")
    return outline
