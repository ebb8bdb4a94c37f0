#!/usr/bin/env python3
"""Install Cresceptron in a fresh environment outside the checkout, and use every command and the demo."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent

COMMANDS = (
    "learn demo.cresceptron {demo}/lessons",
    "recognize demo.cresceptron {demo}/photos/1-collage.jpg --coco found.json --overlays drawn",
    "evaluate demo.cresceptron {demo}/lessons",
    "build demo.cresceptron {demo}/turntable/train.csv",
    "pose demo.cresceptron {demo}/turntable/test.csv --csv poses.csv",
    "recognize demo.cresceptron {demo}/photos/4-toys.jpg --csv toys.csv",
    "rename demo.cresceptron gear cog",
    "forget demo.cresceptron cog",
    "info demo.cresceptron",
)


def run(scratch: Path, *command: str | Path) -> None:
    """Run a program in `scratch`, with no screen and none of the user's settings."""
    print("$", *command, flush=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {f"XDG_{kind}_HOME": str(scratch) for kind in ("CONFIG", "STATE")}
    if subprocess.run(command, cwd=scratch, env=environment | {"QT_QPA_PLATFORM": "offscreen"}).returncode:
        sys.exit("That failed.")


def try_commands(program: Path, installed_in: Path, scratch: Path) -> None:
    demo = next(installed_in.rglob("cresceptron_resources")) / "demo"
    for command in COMMANDS:
        run(scratch, program, *(word.format(demo=demo) for word in command.split()))
    with (scratch / "toys.csv").open(encoding="utf-8-sig") as table:
        if not any(row["pose"] for row in csv.DictReader(table)):
            sys.exit("No toy was found with its pose.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "target", help="a wheel, a git+file:// address, or a bundle's program (commands only)"
    )
    target = parser.parse_args().target
    path = Path(target).resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if path.is_file() and path.suffix != ".whl":
            try_commands(path, path.parent, scratch)
        else:
            venv.create(scratch / "venv", with_pip=True)
            scripts = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
            run(
                scratch,
                scripts / "python",
                "-m",
                "pip",
                "install",
                "--quiet",
                path if path.exists() else target,
            )
            try_commands(scripts / "cresceptron", scratch / "venv", scratch)
            run(scratch, scripts / "python", HERE / "try_console.py")
    print("The install works.")


if __name__ == "__main__":
    main()
