"""Spreading work over the processor's cores."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from threading import Lock
from typing import TypeVar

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


_limiting = Lock()


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the libraries is slow, so it is done again only after an import."""
    return ThreadpoolController()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep matrix products on the calling thread. They are small, and BLAS's idle threads spin on a core.

    The limit is the whole process's, and only the thread that set it can lift it, so threads take turns.
    """
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_controller(len(sys.modules)).limit(limits=1, user_api="blas"))
        yield
