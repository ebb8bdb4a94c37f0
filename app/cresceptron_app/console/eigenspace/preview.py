"""What a source of views holds, once the user's choices and corrections are applied. It has no widgets."""

from dataclasses import dataclass, field
from pathlib import Path

from cresceptron import CresceptronError, Outline, Progress
from cresceptron.eigenspace import (
    Edits,
    Shot,
    Turntable,
    TurntableSet,
    ViewReader,
    cutter_for,
    doubts,
    read_set,
)


@dataclass(frozen=True)
class Choices:
    source: Path
    step: float | None = None
    turn: float | None = None
    cropped: bool = False
    backdrop: Path | Outline | None = None
    edits: Edits = field(default_factory=Edits)


@dataclass(frozen=True)
class Preview:
    choices: Choices
    found: TurntableSet
    """As the source gives it."""
    shots: list[Shot]
    """As corrected."""
    reader: ViewReader
    turntables: list[Turntable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    """Why there are no turntables. The views are still shown, so that they can be corrected."""


class Previewer:
    """For the worker. It keeps what it has read, so that a correction reads nothing again."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, ...], TurntableSet] = {}
        self._readers: dict[tuple[object, ...], ViewReader] = {}

    def __call__(self, choices: Choices, progress: Progress) -> Preview:
        if (key := (choices.step, choices.turn)) not in self._found:
            self._found[key] = read_set(choices.source, choices.step, choices.turn, progress)
        found = self._found[key]
        if (way := (choices.cropped, choices.backdrop)) not in self._readers:
            cutter = cutter_for(choices.backdrop, found.shots, progress)
            self._readers = {way: ViewReader(choices.cropped, cutter)}
        reader, shots = self._readers[way], choices.edits.applied(found.shots)
        try:
            turntables = reader.turntables(shots, progress)
        except CresceptronError as error:
            return Preview(choices, found, shots, reader, problem=str(error))
        problem = "" if turntables else "Every view has been left out."
        return Preview(choices, found, shots, reader, turntables, found.notes + doubts(turntables), problem)
