"""PyInstaller's recipe for the standalone bundle: `pyinstaller packaging/cresceptron.spec`."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from cresceptron_resources import ICON

HERE = Path(CONF["specpath"])
PACKAGES = ("cresceptron", "cresceptron_app", "cresceptron_resources")

analysis = Analysis(
    [str(HERE / "bundle_main.py")],
    # Commands are imported by name when they run, so the analysis cannot find them.
    hiddenimports=[module for package in PACKAGES for module in collect_submodules(package)],
    datas=[
        *(file for package in PACKAGES for file in collect_data_files(package, excludes=["**/__pycache__"])),
        *copy_metadata("cresceptron", recursive=True),  # The version, and most libraries' licenses.
        (str(HERE / "licenses"), "licenses"),
    ],
    excludes=["hypothesis", "matplotlib", "mypy", "pytest", "tkinter", "huggingface_hub", "torch", "transformers"],
    # Numba files a compiled kernel under the path of its source, so the source must be on disk.
    module_collection_mode={"cresceptron": "py"},
)
modules = PYZ(analysis.pure)


def program(name, **options):
    icon = None if sys.platform == "linux" else str(ICON)  # On Linux the desktop entry carries it.
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=icon, **options)


programs = [program("cresceptron")]
if sys.platform != "linux":
    # There a program either has a terminal or has none, so a double click needs a second one.
    programs.append(program("Cresceptron Console", console=False, argv_emulation=True))

folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="cresceptron")

if sys.platform == "darwin":
    project_files = {
        "CFBundleTypeName": "Cresceptron project",
        "CFBundleTypeExtensions": ["cresceptron"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="Cresceptron.app",
        icon=str(ICON),
        version=version("cresceptron"),
        info_plist={"CFBundleExecutable": "Cresceptron Console", "CFBundleDocumentTypes": [project_files]},
    )
