"""How the hot loops are compiled and run.

A kernel works on flat arrays, with unsigned offsets (`at`): numba checks a signed index for wrapping,
and that check keeps a loop from being vectorized.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])

at = cast(Callable[[Any], int], numba.uint64)
whole = cast(Callable[[Any], int], numba.int64)
"""Put round a constant that one kernel passes to another, or the other is compiled anew for that value."""
real = cast(Callable[[Any], float], numba.float32)

_compile = partial(numba.njit, cache=True, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, _compile(nogil=True)(function))


def brief_kernel(function: Function) -> Function:
    """A kernel that is over in microseconds. Handing the interpreter to another thread would take longer."""
    return cast(Function, _compile(nogil=False)(function))


@contextmanager
def own_threads() -> Iterator[None]:
    """Keep matrix products on the calling thread. They are small, and BLAS's idle threads spin on a core."""
    with _blas().limit(limits=1, user_api="blas"):
        yield


_blas = cache(ThreadpoolController)
