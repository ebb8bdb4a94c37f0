"""Opening files, with failures as one line that names the file and the cause."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from cresceptron._support.errors import CresceptronError

LARGEST_ANNOTATIONS = 2**30
MOST_PIXELS = 200_000_000

MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What using a JSON value raises when it has the wrong shape."""


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise CresceptronError(f"cannot read {path}: {cause(error)}") from error


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, this does not raise for a name that is too long or a locked folder."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def read_bytes(path: Path) -> bytes:
    """The whole of a file of annotations."""
    with opened(path) as file:
        check_bytes(path, path.stat().st_size, LARGEST_ANNOTATIONS)
        return file.read()


def read_text(path: Path, kind: str = "text") -> str:
    """UTF-8 or UTF-16, with a byte-order mark or without."""
    content = read_bytes(path)
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise CresceptronError(f"{path} is not {kind} in UTF-8: save it with that encoding") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path, "JSON"))
    except (ValueError, RecursionError) as error:
        raise CresceptronError(f"{path} is not valid JSON: {error}") from error


def check_bytes(name: object, size: int, limit: int) -> None:
    """Sizes are rounded up here and below, so that one just past a limit does not read as the limit."""
    if size > limit:
        raise CresceptronError(
            f"{name} is {math.ceil(size / 2**20):,} MB; the limit is {limit / 2**20:,g} MB"
        )


def check_size(name: object, width: int, height: int) -> None:
    """Refuse a picture past the limit, before its pixels take any memory."""
    if width * height > MOST_PIXELS:
        raise CresceptronError(
            f"{name} is {width:,} × {height:,} pixels ({math.ceil(width * height / 1e5) / 10:,} megapixels); "
            f"the limit is {MOST_PIXELS // 10**6} megapixels"
        )


def cause(error: BaseException) -> str:
    """What went wrong, in a few words."""
    if isinstance(error, KeyError) and " " not in str(error):
        return f"{error.args[0]!r} is missing"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return " ".join(str(error).strip('"').split()) or type(error).__name__
