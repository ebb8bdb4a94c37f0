#!/usr/bin/env python3
"""Put Cresceptron in a Linux desktop's menu, for this user, and have it open `.cresceptron` files."""

import argparse
import os
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def quoted(program: Path) -> str:
    """The path as one argument of a desktop entry's `Exec` key, which is unescaped twice."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", str(program))
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = HERE.parent / ".venv/bin/cresceptron"
    parser.add_argument("program", nargs="?", type=Path, default=default, help=f"default: {default}")
    program = parser.parse_args().program.absolute()
    if not program.is_file():
        parser.error(f"there is no program at {program}: install it first, or give its path")

    entry = (HERE / "cresceptron.desktop").read_bytes()
    icon = HERE.parent / "resources/cresceptron_resources/icon.png"
    files = {
        "applications/cresceptron.desktop": entry.replace(
            b"Exec=cresceptron", os.fsencode(f"Exec={quoted(program)}")
        ),
        "mime/packages/cresceptron.xml": (HERE / "cresceptron.xml").read_bytes(),
        "icons/hicolor/256x256/apps/cresceptron.png": icon.read_bytes(),
    }
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    for name, content in files.items():
        (share / name).parent.mkdir(parents=True, exist_ok=True)
        (share / name).write_bytes(content)
        print("Wrote", share / name)
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, share / folder], check=True)
        else:
            print(f"{tool} is not installed, so a double click on a project may not open it.")


if __name__ == "__main__":
    main()
