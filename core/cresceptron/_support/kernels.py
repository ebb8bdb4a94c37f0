"""How the hot loops are compiled and run.

A kernel works on flat arrays, with unsigned offsets (`uint64`): numba checks a signed index for wrapping,
and that check keeps a loop from being vectorized.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

uint64 = cast(Callable[[Any], int], numba.uint64)
int64 = cast(Callable[[Any], int], numba.int64)
"""Put round a constant that one kernel passes to another, or the other is compiled anew for that value."""
float32 = cast(Callable[[Any], float], numba.float32)

_compile = partial(numba.njit, cache=True, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(Function, _compile(nogil=True)(function))


def brief_kernel(function: Function) -> Function:
    """A kernel that is over in microseconds. Handing the interpreter to another thread would take longer."""
    return cast(Function, _compile(nogil=False)(function))
