"""What the user photographed. The views are an object's truth: its manifolds are fitted to them."""

from pathlib import Path
from typing import NamedTuple

from cresceptron.geometry import Outline


class Angles(NamedTuple):
    """A place on a manifold, in degrees. None is a parameter that the object does not have."""

    pose: float | None = None
    light: float | None = None
    tilt: float | None = None

    def __str__(self) -> str:
        given = zip(self._fields, self)
        return ", ".join(f"{name} {round(angle, 1) + 0:g}°" for name, angle in given if angle is not None)

    @property
    def brief(self) -> str:
        return " / ".join(f"{round(angle, 1) + 0:g}°" for angle in self if angle is not None)


class Shot(NamedTuple):
    """A picture file or a video's frame, and what a table or a folder says that it shows."""

    path: Path
    file: str
    """The path as the user wrote it."""
    object: str = ""
    angles: Angles = Angles()
    frame: int | None = None
    outline: Outline | None = None
    """The object's, if the user has drawn it."""

    @property
    def name(self) -> str:
        """What a message calls it."""
        return str(self.path) if self.frame is None else self.file


class View(NamedTuple):
    """One picture of an object, kept so that it outlives its file."""

    picture: bytes
    """An image file: the original if it is small, or else the part round the object, reduced."""
    angles: Angles
    source: str
    """The name of the file that it came from."""
