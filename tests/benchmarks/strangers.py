"""How often a project that knows one thing, from one example, names it and names anything else.

    python tests/benchmarks/strangers.py SHARED [SUITE ...] [--preset pretrained] [--lessons N]

Each of a suite's first lessons is taught alone, once with its outline and once with its box.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "resources/make"))

from suites import corners, shared_suites

from cresceptron import Project

OTHERS = 16
"""About so many of the photos without the thing are searched for each lesson."""


def named(suite, example, outline, preset):
    """For the photos that hold the thing, and for some that hold another: whether each gave a result."""
    labels = {category["id"]: category["name"] for category in suite.truth["categories"]}
    held = defaultdict(set)
    for each in suite.truth["annotations"]:
        held[each["image_id"]].add(labels[each["category_id"]])
    own = [image for image in suite.truth["images"] if example.label in held[image["id"]]]
    others = [image for image in suite.truth["images"] if held[image["id"]] and image not in own]
    (project := Project(preset)).learn(example.image, outline, example.label)
    return [
        [bool(project.recognize(suite.photos[image["file_name"]]())) for image in images]
        for images in (own, others[:: len(others) // OTHERS or 1])
    ]


def boxed(example):
    return corners(example.outline.box)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "suites", nargs="*", default=["faces", "portraits", "reporter", "clutter", "everyday"]
    )
    parser.add_argument("--preset", default="default")
    parser.add_argument("--lessons", type=int, default=20)
    options = parser.parse_args()
    print("| suite | taught with | its own photos named | other photos named |")
    for suite in (each for each in shared_suites(options.shared) if each.name in options.suites):
        examples = suite.taught("default").state.examples[: options.lessons]
        for how, outline in ("outline", lambda example: example.outline), ("box", boxed):
            sides = zip(*(named(suite, each, outline(each), options.preset) for each in examples))
            cells = (f"{sum(map(sum, side))} of {sum(map(len, side))}" for side in sides)
            print(f"| {suite.name} | {how} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
