"""The arguments of `build` and `pose`. This imports only the standard library, for a quick `--help`."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from pathlib import Path
from typing import Any


def add_commands(commands: "_SubParsersAction[Any]") -> None:
    build = _command(commands, "build", "add turntable objects to a project, as eigenspace manifolds")
    build.add_argument(
        "source",
        type=Path,
        metavar="TABLE.csv|FOLDER",
        help="a table of file, object and any of pose, light, tilt; a folder of names like obj12__85.png; "
        "or a folder with a subfolder for each object",
    )
    build.add_argument("--cropped", action="store_true", help="take the pictures as they are: no backdrop")
    build.add_argument(
        "--step",
        type=_step,
        metavar="DEGREES",
        help="the turn between a folder's numbered views (default: they go once round)",
    )
    build.add_argument(
        "--dimensions",
        type=_dimensions,
        metavar="N|auto",
        help="how many eigenvectors each space uses, from 1 to 64 (default: chosen from the data)",
    )

    pose = _command(
        commands, "pose", "name the turntable object in each picture, and tell its pose and light"
    )
    pose.add_argument(
        "paths", type=Path, nargs="+", metavar="TABLE.csv|PATH", help="tables, pictures, or folders of them"
    )
    pose.add_argument("--csv", type=Path, metavar="FILE", help="write the estimates as a table")
    pose.add_argument(
        "--search",
        choices=("exact", "binary", "rbf"),
        default="exact",
        help="how the nearest point of a manifold is found (default: exact)",
    )
    pose.add_argument("--always-name", action="store_true", help="never answer unknown")


def _command(commands: "_SubParsersAction[Any]", name: str, summary: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .cresceptron file")
    parser.set_defaults(run=f"cresceptron_app.cli.turntable:{name}")
    return parser


def _step(text: str) -> float:
    if text.replace(".", "", 1).isdecimal() and 0 < float(text) < 180:
        return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number of degrees between 0 and 180")


def _dimensions(text: str) -> int:
    """0 stands for `auto`."""
    if text == "auto" or (text.isdecimal() and 1 <= int(text) <= 64):
        return 0 if text == "auto" else int(text)
    raise ArgumentTypeError(f"{text!r} is not auto, or a number from 1 to 64")
