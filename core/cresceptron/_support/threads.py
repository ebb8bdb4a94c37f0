"""Spreading work over the processor's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from cresceptron._support.progress import Progress, silent

THREADS = min(os.cpu_count() or 1, 4)
"""Chosen: much of the work holds the interpreter, so more threads than four gain nothing."""

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS, "cresceptron")


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    doing: str = "",
    chunk: int = 1,
) -> Iterator[Result]:
    """The results in order. Progress is reported, and so may cancel, from the caller's thread.

    A thread takes `chunk` items at a time. The work must not itself call this function.
    """

    def run(start: int) -> list[Result]:
        return [work(item) for item in items[start : start + chunk]]

    futures = [_pool(os.getpid()).submit(run, start) for start in range(0, len(items), chunk)]
    futures.reverse()
    try:
        for start in range(0, len(items), chunk):
            progress(start, len(items), doing)
            yield from futures.pop().result()
    finally:
        for future in futures:
            future.cancel()


class _BlasLimit:
    """The limit is the whole process's, so the first thread to come sets it and the last to go lifts it."""

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._limiter: Any = None

    def enter(self) -> None:
        with self._lock:
            if not self._users:
                self._limiter = _controller().limit(limits=1, user_api="blas")
            self._users += 1

    def leave(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limiter.restore_original_limits()


_controller, _limit = cache(ThreadpoolController), _BlasLimit()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep matrix products on the calling thread. They are small, and BLAS's idle threads spin on a core."""
    _limit.enter()
    try:
        yield
    finally:
        _limit.leave()
