"""Undo and redo, for drawing and for the project alike."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

MOST_STEPS = 200


@dataclass
class Step:
    title: str
    swaps: list[tuple[Callable[[Any], None], Any, Any]] = field(default_factory=list)
    """For each value that changed: how to set it, what it was, and what it became."""


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.past: deque[Step] = deque(maxlen=MOST_STEPS)
        self.future: list[Step] = []
        self.open_step: Step | None = None

    @contextmanager
    def step(self, title: str) -> Iterator[Step]:
        """Make one step of all that is recorded inside."""
        if self.open_step:
            yield self.open_step
            return
        step = self.open_step = Step(title)
        try:
            yield step
        finally:
            self.open_step = None
            if step.swaps:
                self.past.append(step)
                self.future.clear()
                self.changed.emit()

    def record[T](self, title: str, put: Callable[[T], None], before: T, after: T) -> None:
        """Note that an immutable value was replaced."""
        with self.step(title) as step:
            step.swaps.append((put, before, after))

    def undo(self) -> str:
        """Gives the step's title, or none if there was no step. So does `redo`."""
        if not self.past:
            return ""
        self.future.append(step := self.past.pop())
        for put, before, _ in reversed(step.swaps):
            put(before)
        self.changed.emit()
        return step.title

    def redo(self) -> str:
        if not self.future:
            return ""
        self.past.append(step := self.future.pop())
        for put, _, after in step.swaps:
            put(after)
        self.changed.emit()
        return step.title

    def clear(self) -> None:
        self.past.clear()
        self.future.clear()
        self.changed.emit()
