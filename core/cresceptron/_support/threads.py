"""Spreading work over the processor's cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from queue import SimpleQueue
from threading import Lock

from threadpoolctl import ThreadpoolController

from cresceptron._support.progress import Progress, silent

THREADS = min(os.cpu_count() or 1, 4)
"""Chosen: much of the work holds the interpreter, so more threads than four gain nothing."""


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(max(THREADS - 1, 1), "cresceptron")


def in_parallel[Item, Result](
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    doing: str = "",
    chunk: int = 1,
) -> Iterator[Result]:
    """The results in order. Progress is reported, and so may cancel, from the caller's thread.

    A thread takes `chunk` items at a time. The caller is one of the threads, so the work may itself call
    this function.
    """
    count = -(-len(items) // chunk)
    untaken, finished = iter(range(count)), SimpleQueue[tuple[int, list[Result] | BaseException]]()

    def run(number: int) -> None:
        try:
            finished.put((number, [work(item) for item in items[number * chunk : (number + 1) * chunk]]))
        except BaseException as error:  # It waits for its turn, whichever thread has met it.
            finished.put((number, error))

    def assist() -> None:
        for number in untaken:
            run(number)

    for _ in range(min(THREADS, count) - 1):
        _pool(os.getpid()).submit(assist)
    ready: dict[int, list[Result] | BaseException] = {}
    try:
        for number in range(count):
            progress(number * chunk, len(items), doing)
            while number not in ready:
                if finished.empty() and (taken := next(untaken, None)) is not None:
                    run(taken)
                ready.update([finished.get()])
            if isinstance(outcome := ready.pop(number), BaseException):
                raise outcome
            yield from outcome
    finally:
        deque(untaken, 0)  # With these used up, the other threads stop.


def meanwhile[Result](work: Callable[[], Result]) -> Callable[[Progress, str], Result]:
    """Start some work on another thread. Call what is returned to wait for its result."""
    future = _pool(os.getpid()).submit(work)

    def result(progress: Progress, doing: str) -> Result:
        if future.cancel():
            return work()
        while not wait([future], 0.1).done:
            progress(0, 1, doing)
        return future.result()

    return result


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
