"""The command line. This imports only the standard library, so that `--help` is instant."""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

_USAGE = """cresceptron [PROJECT] [PHOTO|FOLDER ...]
       cresceptron COMMAND ..."""

_DESCRIPTION = """Teach an object with one polygon, then find, name and outline it in other photos.
With no command, this opens the console."""

_ANNOTATIONS = "LabelMe, COCO, Pascal VOC or YOLO files, or folders of them"
_MODELS = "say which pretrained models are on this computer, or download them"
_OVERWRITE = "also replace files that Cresceptron did not write, or that were edited since"
_BACKDROP = "a picture of the backdrop alone, from the same place, if it is not plain"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"cresceptron: {message} (see `{self.prog} --help`)\n")


def parse(argv: Sequence[str]) -> Namespace:
    """`command` is None for the console. Otherwise `run` names the function, as `module:name`."""
    parser = _Parser(
        prog="cresceptron",
        usage=_USAGE,
        description=_DESCRIPTION,
        epilog="`cresceptron COMMAND --help` lists a command's options.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND ...", prog="cresceptron"
    )
    for name, summary, add_arguments in (
        ("learn", "teach a project the objects outlined in annotation files", _learn),
        ("recognize", "find a project's objects in photos, folders and videos", _recognize),
        ("evaluate", "score a project against your own annotations, class by class", _evaluate),
        ("info", "list a project's classes, examples and planes", _info),
        ("forget", "take classes or single examples out of a project", _forget),
        ("rename", "give a class another name, or merge it into another class", _rename),
        ("build", "add turntable objects to a project, as eigenspace manifolds", _build),
        ("pose", "name the turntable object in each picture, and tell its pose and light", _pose),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.add_argument("project", type=Path, metavar="PROJECT", help="a .cresceptron file")
        command.set_defaults(run=f"cresceptron_app.cli.{name}:{name}")
        add_arguments(command)
    command = commands.add_parser("models", help=_MODELS, description=f"{_MODELS.capitalize()}.")
    command.add_argument("--download", action="store_true", help="fetch the missing ones from the model hub")
    command.set_defaults(run="cresceptron_app.cli.models:models")

    if not argv or not (argv[0] in commands.choices or argv[0].startswith("-")):
        if argv and (argv[0] == "help" or {"-h", "--help"} & set(argv)):
            parser.parse_args(["--help"])
        if argv and not os.path.lexists(argv[0]) and not argv[0].endswith(".cresceptron"):
            parser.error(f"{argv[0]!r} is neither a file nor a command")
        if options := [word for word in argv if word.startswith("-")]:
            parser.error(f"the console has no option {options[0]}; a command's name comes first")
        return Namespace(command=None, paths=[Path(word) for word in argv])
    if argv[0] in commands.choices:  # This way, options may stand between the paths.
        return commands.choices[argv[0]].parse_intermixed_args(argv[1:], Namespace(command=argv[0]))
    if parser.parse_args(argv).version:
        from importlib.metadata import version

        print(f"cresceptron {version('cresceptron')}")
        parser.exit()
    parser.error("a command's name comes first")


def _learn(parser: ArgumentParser) -> None:
    _add_paths(parser, _ANNOTATIONS)
    parser.add_argument(
        "--preset",
        metavar="NAME",
        help="for a new project: `default`, tuned for real photos; `pretrained`, which adds two models; "
        "or `paper`, which follows the 1993 text",
    )
    _add_photos(parser)
    parser.add_argument(
        "--complete",
        action="store_true",
        help="every object in these photos is labeled: learn from them as from photos marked done",
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="learn the rest when a file or an outline cannot be learned"
    )


def _recognize(parser: ArgumentParser) -> None:
    _add_paths(parser, "photos, videos, or folders of them")
    _add_search(parser, "report objects above this confidence")
    parser.add_argument("--count", action="store_true", help="print counts for each photo, not every object")
    videos = parser.add_argument_group("videos")
    videos.add_argument(
        "--frames", type=_frames, default=(0, None), metavar="FIRST-LAST", help="only these, counted from 0"
    )
    videos.add_argument("--stride", type=_count, default=1, metavar="N", help="only every Nth frame")
    videos.add_argument(
        "--line", type=_points, metavar='"X,Y X,Y"', help="also count the objects that cross this line"
    )
    ways = videos.add_mutually_exclusive_group()
    ways.add_argument(
        "--search-every",
        type=_count,
        metavar="N",
        help="search at least every Nth frame, and follow the objects between (default: as needed)",
    )
    ways.add_argument("--no-track", action="store_true", help="take the frames as separate photos")
    outputs = parser.add_argument_group("outputs")
    for option, kind, text in (
        ("--coco", "FILE", "write a COCO dataset file"),
        ("--csv", "FILE", "write a table with a row for each object"),
        ("--counts", "FILE", "write a table of photos by classes, with totals"),
        ("--yolo", "DIR", "write a YOLO dataset: images, labels and data.yaml"),
        ("--labelme", "DIR", "write a LabelMe file for each photo"),
        ("--masks", "DIR", "write a PNG for each photo, with its objects numbered from 1"),
        ("--sheet", "FILE", "write a contact sheet of the objects, as a PNG"),
        ("--overlays", "DIR", "write each photo with its objects drawn on it"),
        ("--mot", "FILE", "write a video's tracks as MOTChallenge text"),
        ("--video", "FILE.mp4", "write a video with its objects drawn on it"),
    ):
        outputs.add_argument(option, type=Path, metavar=kind, help=text)
    outputs.add_argument("--yolo-boxes", action="store_true", help="give YOLO boxes, and not outlines")
    outputs.add_argument("--overwrite", action="store_true", help=_OVERWRITE)


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument("truth", type=Path, nargs="+", metavar="TRUTH", help=_ANNOTATIONS)
    _add_photos(parser)
    _add_search(parser, "count objects above this confidence as found")


def _info(parser: ArgumentParser) -> None:
    """It takes only the project."""


def _forget(parser: ArgumentParser) -> None:
    parser.add_argument("labels", nargs="*", metavar="LABEL", help="classes, each with all its examples")
    parser.add_argument(
        "--example",
        action="append",
        default=[],
        metavar="ID",
        help="one example, by the id that `info` shows",
    )


def _rename(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the class's label")
    parser.add_argument("new", metavar="NEW", help="its new label; that of another class merges the two")


def _build(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="TABLE.csv|FOLDER|VIDEO",
        help="a table of file, object and any of pose, light, tilt; a folder of names like obj12__85.png; "
        "a folder with a subfolder for each object; or a video of one object going round",
    )
    backdrops = parser.add_mutually_exclusive_group()
    backdrops.add_argument(
        "--cropped", action="store_true", help="take the pictures as they are: no backdrop"
    )
    backdrops.add_argument("--backdrop", type=Path, metavar="FILE", help=_BACKDROP)
    backdrops.add_argument(
        "--outline",
        type=_points,
        metavar='"X,Y X,Y ..."',
        help="with no such picture: a polygon round the object in the first view, or two corners of a box",
    )
    parser.add_argument(
        "--turn",
        type=_number("a number of seconds above 0", 0.001, 1e6),
        metavar="SECONDS",
        help="how long one turn takes in a video (default: until the object is back)",
    )
    parser.add_argument(
        "--step",
        type=_number("a number of degrees between 0 and 180", 0.001, 179.999),
        metavar="DEGREES",
        help="the turn between a folder's views (default: they go once round) or a video's (default: 10)",
    )
    parser.add_argument(
        "--dimensions",
        type=_dimensions,
        metavar="N|auto",
        help="how many eigenvectors each space uses, from 1 to 64 (default: chosen from the data)",
    )


def _pose(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", type=Path, nargs="+", metavar="TABLE.csv|PATH", help="tables, pictures, videos or folders"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the estimates as a table")
    parser.add_argument("--overwrite", action="store_true", help=_OVERWRITE)
    parser.add_argument("--backdrop", type=Path, metavar="FILE", help=_BACKDROP)
    parser.add_argument(
        "--search",
        choices=("exact", "binary", "rbf"),
        default="exact",
        help="how the nearest point of a manifold is found (default: exact)",
    )
    parser.add_argument(
        "--method",
        choices=("default", "paper"),
        default="default",
        help="`paper` is Murase and Nayar's method as published, with none of this program's departures",
    )
    parser.add_argument(
        "--dimensions",
        type=_dimensions,
        metavar="N|auto",
        help="how many eigenvectors each space uses in this run (default: as the project was built)",
    )
    parser.add_argument("--always-name", action="store_true", help="never answer unknown")


def _add_paths(parser: ArgumentParser, text: str) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help=text)


def _add_photos(parser: ArgumentParser) -> None:
    parser.add_argument("--photos", type=Path, metavar="DIR", help="where the annotated photos are")


def _add_search(parser: ArgumentParser, confidence_text: str) -> None:
    parser.add_argument(
        "--min-confidence",
        type=_number("a number from 0 to 1", 0, 1),
        default=0.5,
        metavar="C",
        help=f"{confidence_text} (default: 0.5)",
    )
    parser.add_argument("--any-angle", action="store_true", help="search for every class at every angle")
    parser.add_argument(
        "--min-size",
        type=_number("a number of pixels, 1 or more", 1, 1e7),
        metavar="PIXELS",
        help="the longer side of the smallest object to search for (default: set by the examples and photo)",
    )


def _number(wanted: str, least: float, most: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise ArgumentTypeError(f"{text!r} is not {wanted}")
        return value

    return convert


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def _frames(text: str) -> tuple[int, int | None]:
    """The start and the stop of a slice. Either end of `100-250` may be left out."""
    match = re.fullmatch(r"\s*(\d{0,9})\s*[-–]\s*(\d{0,9})\s*", text)
    if not match or (match[2] and int(match[1] or 0) > int(match[2])):
        raise ArgumentTypeError(f"{text!r} is not a range of frames, such as 100-250")
    return int(match[1] or 0), int(match[2]) + 1 if match[2] else None


def _points(text: str) -> list[tuple[float, float]]:
    numbers = [_number("a number of pixels", -1e7, 1e7)(word) for word in text.replace(",", " ").split()]
    if len(numbers) < 4 or len(numbers) % 2:
        raise ArgumentTypeError(f'{text!r} is not two or more points, such as "40,30 200,180"')
    return list(zip(numbers[::2], numbers[1::2]))


def _dimensions(text: str) -> int:
    """0 stands for `auto`."""
    if text == "auto" or (text.isdecimal() and 1 <= int(text) <= 64):
        return 0 if text == "auto" else int(text)
    raise ArgumentTypeError(f"{text!r} is not auto, or a number from 1 to 64")
