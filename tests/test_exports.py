import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import cresceptron


def test_every_name_that_is_imported_lazily_is_there():
    tree = ast.parse(Path(cresceptron.__file__).read_text(encoding="utf-8"))
    homes = {
        name.name: line.module
        for line in tree.body
        if isinstance(line, ast.ImportFrom)
        for name in line.names
    }
    assert sorted(homes) == cresceptron.__all__
    for name, module in homes.items():
        assert getattr(cresceptron, name) is getattr(import_module(module), name)


def test_importing_the_package_loads_none_of_the_engine():
    code = "import sys, cresceptron, cresceptron_app.main; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
