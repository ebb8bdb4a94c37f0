"""The cache of compiled kernels, tried on a small package that holds the real `kernels.py`."""

import os
import shutil
import subprocess
import sys

import pytest

from cresceptron._support import kernels

MODULES = {
    "__init__": "",
    "_support/__init__": "",
    "base": "BASE = 1",
    "sizes": "from cresceptron.base import BASE\nSIZE = 10 * BASE",
    "unrelated": "",
    "inner": """from cresceptron._support.kernels import brief_kernel
from cresceptron import (
    sizes,
)
@brief_kernel
def inner():
    return sizes.SIZE + 2""",
    "outer": """from cresceptron._support.kernels import kernel
from cresceptron.inner import inner
@kernel
def outer():
    return inner()""",
}


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "cresceptron"
    (folder / "_support").mkdir(parents=True)
    shutil.copy(kernels.__file__, folder / "_support")
    for name, text in MODULES.items():
        (folder / f"{name}.py").write_text(text)
    return folder


def run(package, **variables):
    """The kernel's answer in a new process, and whether it was loaded from the cache."""
    script = "from cresceptron.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": "", **variables}
    printed = subprocess.check_output([sys.executable, "-Bc", script], cwd=package.parent, env=environment)
    answer, hits = map(int, printed.split())
    return answer, bool(hits)


def test_a_kernel_is_compiled_anew_only_when_a_source_that_it_uses_has_changed(package):
    assert run(package) == (12, False)
    (package / "unrelated.py").write_text("CHANGED = True")
    assert run(package) == (12, True)
    (package / "inner.py").write_text(MODULES["inner"].replace("+ 2", "+ 3"))
    assert run(package) == (13, False)
    (package / "base.py").write_text("BASE = 2")
    assert run(package) == (23, False)


@pytest.mark.skipif(sys.platform == "win32", reason="the cache folder does not follow HOME there")
def test_kernels_run_where_no_cache_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.touch()  # Not even root can write inside a file.
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (12, False)
