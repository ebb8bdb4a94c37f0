#!/usr/bin/env python3
"""Install Cresceptron into `.venv` in this checkout, if that is not done yet, and start it.

python3 packaging/launch.py [ARGUMENTS]        open the console, or run a command
python3 packaging/launch.py test [ARGUMENTS]   run the tests; the arguments go to pytest
python3 packaging/launch.py pretrained [...]   add PyTorch and the pretrained models, then do either
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 15)
NEW_ENOUGH = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
TORCH = "torch==2.16.0"

QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libwayland-client.so.0": ("libwayland-client0", "wayland"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libz.so.1": ("zlib1g", "zlib"),
    "libzstd.so.1": ("libzstd1", "zstd"),
}
"""What Qt's Linux wheels link to and do not hold, with the package in Debian and in Arch."""


def missing_libraries() -> list[str]:
    missing = []
    for library in QT_LIBRARIES:
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(library)
    return missing


def install_commands(libraries: list[str]) -> list[list[str]]:
    """The commands that install the libraries here; none if the package manager is not a known one."""
    debian, arch = (sorted({QT_LIBRARIES[library][system] for library in libraries}) for system in (0, 1))
    provides = [f"{library}()(64bit)" for library in libraries]
    commands = {
        "apt-get": [["update"], ["install", "-y", "--no-install-recommends", *debian]],
        "dnf": [["install", "-y", *provides]],
        "zypper": [["install", "-y", *provides]],
        "pacman": [["-S", "--needed", "--noconfirm", *arch]],
    }
    for manager, steps in commands.items():
        if shutil.which(manager):
            return [[manager, *step] for step in steps]
    return []


def provide_qt_libraries() -> None:
    """Install what Qt lacks if run as root. Otherwise stop, and say how to."""
    missing = missing_libraries()
    if not missing:
        return
    lack = f"Qt needs system libraries that are missing: {', '.join(missing)}."
    commands = install_commands(missing)
    if not commands:
        sys.exit(f"{lack}\nInstall them with your system's package manager, then run this again.")
    if os.geteuid() != 0:
        line = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
        sys.exit(f"{lack}\nInstall them, then run this again:\n\n    {line}\n")
    print(lack, "Installing them.", flush=True)
    for command in commands:
        # One unreachable source fails an update, and the install may still go through.
        subprocess.run(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    if missing := missing_libraries():
        sys.exit(f"These libraries could not be installed: {', '.join(missing)}.")


def provide_environment(testing: bool) -> None:
    """Make the environment and install into it, unless that was done for this `pyproject.toml`."""
    # The install is editable, so it points into this folder, and is stale once the folder has moved.
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed.txt"
    done = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if wanted in done and ("test" in done or not testing):
        return
    if not PYTHON.exists() or not succeeds([str(PYTHON), "-c", NEW_ENOUGH]):
        if importlib.util.find_spec("ensurepip") is None:
            sys.exit("This Python cannot make environments. On Debian: sudo apt-get install python3-venv")
        run("make the environment", [sys.executable, "-m", "venv", "--clear", str(VENV)])
    elif not any(PYTHON.parent.glob("pip*")):
        run("add pip to the environment", [str(PYTHON), "-m", "ensurepip", "--default-pip"])
    print(f"Installing Cresceptron into {VENV}. The first time takes a few minutes.", flush=True)
    target = ".[test]" if testing else "."
    run("install Cresceptron", [str(PYTHON), "-m", "pip", "install", "--prefer-binary", "--editable", target])
    print("Compiling the network's loops.", flush=True)
    run("compile them", [str(PYTHON), "-c", "from cresceptron._workflows.warm_up import warm_up; warm_up()"])
    stamp.write_text(f"{wanted} test" if testing else wanted)


def provide_models() -> None:
    """Add the extra `pretrained` to the environment, and download the models that are missing."""
    pip, stamp = [str(PYTHON), "-m", "pip", "install", "--prefer-binary"], VENV / "installed.txt"
    if "pretrained" not in stamp.read_text().split():
        # On Linux the usual PyTorch brings gigabytes of CUDA. pip may have been told where the CPU build is,
        # and otherwise uv knows.
        has_torch = [str(PYTHON), "-m", "pip", "show", "torch"]
        if sys.platform == "linux" and not succeeds(has_torch):
            print("Installing PyTorch's CPU build.", flush=True)
            if not succeeds([*pip, f"{TORCH}+cpu"]):
                run("install uv", [*pip, "uv"])
                uv = [str(PYTHON), "-m", "uv", "pip", "install", "--python", str(PYTHON)]
                if not succeeds([*uv, "--torch-backend", "cpu", TORCH]):
                    sys.exit(
                        "PyTorch's CPU build could not be fetched. To take the usual one, which needs "
                        f"about 5 GB, run this and try again:\n\n    {shlex.join([*pip, 'torch'])}\n"
                    )
        run("install the extra", [*pip, "--editable", ".[pretrained]"])
        stamp.write_text(f"{stamp.read_text()} pretrained")
    run("get the models", [str(PYTHON), "-m", "cresceptron_app", "models", "--download"])


def succeeds(command: list[str]) -> bool:
    return not subprocess.run(command, capture_output=True).returncode


def run(purpose: str, command: list[str]) -> None:
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"Could not {purpose}: see the messages above.")


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "Cresceptron needs Python {}.{} or later; this is {}.{}.".format(
                *OLDEST_PYTHON, *sys.version_info
            )
        )
    pretrained = arguments[:1] == ["pretrained"]
    arguments = arguments[pretrained:]
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux":
        provide_qt_libraries()
    provide_environment(testing)
    if pretrained:
        provide_models()
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        command = [str(PYTHON), "-m", "cresceptron_app", *arguments]
    if os.name == "nt":  # There, `execv` would give the prompt back while the program still runs.
        sys.exit(subprocess.run(command).returncode)
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
