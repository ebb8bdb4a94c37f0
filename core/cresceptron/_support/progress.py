"""How long work reports, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[int, int, str], None]
"""Called with (steps done, steps in all, what is being done). To cancel the work, raise from it."""


def silent(done: int, total: int, doing: str) -> None:
    """The progress callback that shows nothing."""
