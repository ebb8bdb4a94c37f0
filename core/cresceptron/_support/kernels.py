"""How the hot loops are compiled and run.

A kernel works on flat arrays, with unsigned offsets (`uint64`): numba checks a signed index for wrapping,
and that check keeps a loop from being vectorized.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

uint64 = cast(Callable[[Any], int], numba.uint64)
int64 = cast(Callable[[Any], int], numba.int64)
"""Put round a constant that one kernel passes to another, or the other is compiled anew for that value."""
float32 = cast(Callable[[Any], float], numba.float32)

_compile = partial(numba.njit, fastmath=True, error_model="numpy", no_cfunc_wrapper=True)

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^(?:from|import) (cresceptron[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return _compiled(function, nogil=True)


def brief_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that is over in microseconds. Handing the interpreter to another thread would take longer."""
    return _compiled(function, nogil=False)


def _compiled[Function: Callable[..., Any]](function: Function, nogil: bool) -> Function:
    compiled: Any = _compile(nogil=nogil)(function)
    with suppress(RuntimeError):  # With no folder to write in, each run compiles for itself.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):
    """Numba's own watches one file, though the kernels and constants of other files are compiled in too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        stamp = _stamp(Path(function.__globals__["__file__"]))
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):  # A full disk costs only another compilation.
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


@cache
def _stamp(file: Path) -> bytes:
    """A digest of a module's source, and of all the engine's sources that it imports, however indirectly."""
    files = [file]
    for each in files:
        files += [imported for imported in _source(each)[1] if imported not in files]
    return hashlib.sha256(b"".join(_source(each)[0] for each in files)).digest()


@cache
def _source(file: Path) -> tuple[bytes, list[Path]]:
    """A module's text, and the files of the engine that it imports."""
    text = file.read_bytes()
    imported = []
    for module, names in _IMPORT.findall(text.decode()):
        place = _ROOT.joinpath(*module.split("."))
        if place.is_dir():
            imported += [place / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
        else:
            imported.append(place.with_suffix(".py"))
    return text, [path for path in dict.fromkeys(imported) if path.is_file()]
