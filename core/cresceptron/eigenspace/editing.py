"""A user's corrections to what a table, a folder or a video was understood to hold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cresceptron.eigenspace.views import Angles, Shot
from cresceptron.geometry import Outline


@dataclass(frozen=True)
class Edits:
    """They name objects and files as the source does, so they still hold when it is read again."""

    every: int = 1
    """Keep every so many of an object's poses, or of its lights if it has no poses."""
    axis: str = "pose"
    """What the source's poses really are. They change places with that parameter."""
    names: Mapping[str, str] = field(default_factory=dict)
    """An object's new name, or "" to leave it out."""
    angles: Mapping[str, Angles | None] = field(default_factory=dict)
    """A file's right angles, or None to leave it out."""
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    """A file's cut-out, drawn by hand."""

    def applied(self, shots: Sequence[Shot]) -> list[Shot]:
        leading = defaultdict(set)
        for shot in shots:
            leading[shot.object].add(_leading(shot.angles))
        kept = {name: set(sorted(angles)[:: self.every]) for name, angles in leading.items()}
        return [
            shot._replace(object=name, angles=angles, outline=self.outlines.get(shot.file))
            for shot in shots
            if _leading(shot.angles) in kept[shot.object]
            and (angles := self.angles.get(shot.file, self._swapped(shot.angles))) is not None
            and ((name := self.names.get(shot.object, shot.object)) or not shot.object)
        ]

    def _swapped(self, angles: Angles) -> Angles:
        return angles._replace(**{"pose": getattr(angles, self.axis), self.axis: angles.pose})


def _leading(angles: Angles) -> float:
    return next((angle for angle in angles if angle is not None), 0)
