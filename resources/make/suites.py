"""A benchmark as one value: what is taught, the photos, and what is truly in them."""

import importlib
import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from cresceptron import Project, SearchOptions
from cresceptron._support.arrays import Image
from cresceptron.examples import Example
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import Outline, scaling
from cresceptron.network.retina import is_gray
from cresceptron_resources import DEMO

Found = dict[str, Any]
"""A detection as the scorer wants it: photo, label, score, bbox, and perhaps segmentation."""


LENIENT = SearchOptions(min_confidence=0.05)
"""Average precision needs the near misses too."""


class Suite(NamedTuple):
    name: str
    group: str
    """`jobs`, `suites`, `variants`, `retaught`, `own photo` or `drawn`."""
    teach: Callable[[Project], object]
    photos: dict[str, Callable[[], Image]]
    truth: dict[str, Any]
    """As COCO has it."""

    def taught(self, preset: str) -> Project:
        self.teach(project := Project(preset))
        return project


def shared_suites(shared: Path) -> list[Suite]:
    """Those in the folders `jobs/` and `suites/`, each with `teach/`, `photos/` and `truth.json`."""
    suites = []
    for file in sorted([*shared.glob("jobs/*/truth.json"), *shared.glob("suites/*/truth.json")]):
        folder, truth = file.parent, json.loads(file.read_text(encoding="utf-8"))
        names = [image["file_name"] for image in truth["images"]]
        photos: dict[str, Callable[[], Image]] = {
            n: partial(read_image, folder / "photos" / n) for n in names
        }
        teach = partial(import_lessons, paths=[folder / "teach"])
        suites.append(Suite(folder.name, folder.parent.name, teach, photos, truth))
    return suites


def composed(
    name: str,
    lessons: Iterable[tuple[Image, Outline, str]],
    scenes: Iterable[tuple[Image, list[tuple[str, Outline]]]],
) -> Suite:
    """A suite of pictures that are in memory."""
    taught, shown = list(lessons), list(scenes)
    labels = list(dict.fromkeys(label for _, _, label in taught))
    objects = [
        (n, label, outline) for n, (_, some) in enumerate(shown) for label, outline in some if label in labels
    ]
    truth = {
        "images": [
            {"id": n, "file_name": str(n), "height": len(photo), "width": photo.shape[1]}
            for n, (photo, _) in enumerate(shown)
        ],
        "categories": [{"id": label, "name": label} for label in labels],
        "annotations": [
            {
                "id": k,
                "image_id": n,
                "category_id": label,
                "bbox": outline.box,
                "segmentation": polygons(outline),
            }
            for k, (n, label, outline) in enumerate(objects)
        ],
    }
    photos: dict[str, Callable[[], Image]] = {str(n): photo.copy for n, (photo, _) in enumerate(shown)}
    return Suite(name, "drawn", lambda project: [project.learn(*lesson) for lesson in taught], photos, truth)


def thinned(suite: Suite, most: int) -> Suite:
    """With at most so many of its photos, evenly spaced."""
    return of_photos(suite, suite.truth["images"][:: -(-len(suite.photos) // most)])


def of_photos(suite: Suite, images: list[dict[str, Any]]) -> Suite:
    """With only these of its truth's images."""
    ids = {image["id"] for image in images}
    objects = [each for each in suite.truth["annotations"] if each["image_id"] in ids]
    photos = {image["file_name"]: suite.photos[image["file_name"]] for image in images}
    return suite._replace(photos=photos, truth=suite.truth | {"images": images, "annotations": objects})


def variants(suite: Suite, strangers: Sequence[Callable[[], Image]]) -> list[Suite]:
    """The same work made harder: in gray, with one class, with one example of each, and with fewer classes.

    Without them a fit would take grayness, or a lack of rivals, for a sign of one suite. Each also has a
    few photos of `strangers`.
    """
    examples = suite.taught("default").state.examples
    labels = list(dict.fromkeys(example.label for example in examples))
    sets = {
        "gray": list(examples) if not is_gray(examples[0].image) else [],
        "one class": [example for example in examples if example.label == labels[len(labels) // 2]],
        "one example": list({example.label: example for example in examples}.values()),
        "half the classes": [each for each in examples if len(labels) > 3 and each.label in labels[::2]],
    }
    made = []
    for number, (name, taught) in enumerate(sets.items()):
        if not taught or (name != "gray" and len(taught) == len(examples)):
            continue
        change = _grayed if name == "gray" or is_gray(examples[0].image) else np.asarray
        kept = {c["id"] for c in suite.truth["categories"] if c["name"] in {each.label for each in taught}}
        objects = [each for each in suite.truth["annotations"] if each["category_id"] in kept]
        holding, images = {each["image_id"] for each in objects}, suite.truth["images"]
        some = [[image for image in images if (image["id"] in holding) == side] for side in (True, False)]
        few = 12 if len(objects) < 4 * len(images) else 5
        images = [
            image
            for side, n in zip(some, (few, 14 if name == "half the classes" else 6))
            for image in side[number % 2 :: -(-len(side) // n) or 1]
        ]
        readers = {image["file_name"]: suite.photos[image["file_name"]] for image in images}
        picks = np.random.default_rng([len(suite.photos), len(examples), number]).permutation(len(strangers))
        others = {f"stranger {n}": strangers[n] for n in picks[:7]}
        readers |= others
        truth = suite.truth | {
            "images": images + [{"id": n, "file_name": n, "height": 0, "width": 0} for n in others],
            "annotations": [
                each for each in objects if each["image_id"] in {image["id"] for image in images}
            ],
        }
        photos: dict[str, Callable[[], Image]] = {
            n: partial(_changed, change, read) for n, read in readers.items()
        }
        made.append(Suite(f"{suite.name} {name}", "variants", partial(_teach, taught, change), photos, truth))
    return made


def from_own_photos(suite: Suite, most: int) -> list[Suite]:
    """Counting as people first try it: one object of a photo is taught, and that photo is searched.

    The lesson's own perfect match must not make the others look poor.
    """
    made, objects = [], defaultdict(list)
    for each in suite.truth["annotations"]:
        objects[each["image_id"], each["category_id"]].append(each)
    images, crowds = (
        {image["id"]: image for image in suite.truth["images"]},
        [some for some in objects.values() if len(some) > 2],
    )
    for number in range(most if crowds else 0):
        crowd = crowds[number * len(crowds) // most]
        image = images[crowd[0]["image_id"]]
        whole = [
            each
            for each in crowd
            if min(
                *each["bbox"][:2],
                *(image["width"], image["height"]) - np.add(each["bbox"][:2], each["bbox"][2:]),
            )
            > 2
        ]
        if len(whole) > 1:
            whole.sort(key=lambda each: each["bbox"][2] * each["bbox"][3])
            box = whole[len(whole) // 4 + 5 * number % (len(whole) - len(whole) // 4)]["bbox"]
            label, name = (
                next(c["name"] for c in suite.truth["categories"] if c["id"] == crowd[0]["category_id"]),
                image["file_name"],
            )
            teach = partial(Project.learn, photo=suite.photos[name](), outline=corners(box), label=label)
            truth = suite.truth | {"images": [image], "annotations": crowd}
            made.append(
                Suite(f"{suite.name} own {number}", "own photo", teach, {name: suite.photos[name]}, truth)
            )
    return made


def demo_coins() -> Suite:
    """The demo's photo of 24 coins, with no lesson."""
    truth = json.loads((DEMO / "truth.json").read_text(encoding="utf-8"))
    (image,) = (image for image in truth["images"] if "coins" in image["file_name"])
    truth |= {
        "images": [image],
        "annotations": [a for a in truth["annotations"] if a["image_id"] == image["id"]],
    }
    return Suite(
        "coins",
        "drawn",
        id,
        {image["file_name"]: partial(read_image, DEMO / "photos" / image["file_name"])},
        truth,
    )


def _grayed(photo: Image) -> Image:
    return cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _changed(change: Callable[[Image], Image], read: Callable[[], Image]) -> Image:
    return change(read())


def _teach(examples: Sequence[Example], change: Callable[[Image], Image], project: Project) -> None:
    for example in examples:
        size = np.round(np.multiply(example.image.shape[1::-1], example.scale)).astype(int).tolist()
        outline = example.outline.transformed(scaling(example.scale))
        project.learn(cv2.resize(change(example.image), size), outline, example.label)


def corners(box: Sequence[float]) -> list[tuple[float, float]]:
    x, y, across, down = box
    return [(x, y), (x + across, y), (x + across, y + down), (x, y + down)]


def polygons(outline: Outline) -> list[list[float]]:
    return [part.ravel().tolist() for part in outline.parts]


def bench_script(shared: Path, name: str) -> Any:
    """The scorer or the peers, from `bench/`."""
    if str(shared / "bench") not in sys.path:
        sys.path.insert(0, str(shared / "bench"))
    return importlib.import_module(name)


def scored(
    shared: Path, suite: Suite, project: Project, options: SearchOptions = LENIENT
) -> dict[str, float]:
    """The scorer's figures, and the milliseconds that a photo takes to read and search."""
    found: list[Found] = []
    project.prepare()
    project.recognize(next(iter(suite.photos.values()))()[:96, :96], options)
    start = time.perf_counter()
    results = {name: project.recognize(read(), options) for name, read in suite.photos.items()}
    seconds = (time.perf_counter() - start) / len(results)
    for name, detections in results.items():
        found += [
            {
                "photo": name,
                "label": d.label,
                "score": d.confidence,
                "bbox": d.box,
                "segmentation": polygons(d.outline),
            }
            for d in detections
        ]
    figures = bench_script(shared, "score").score(suite.truth, found) | {"ms": 1000 * seconds}
    return {name: np.nan if value is None else value for name, value in figures.items() if name != "top1"}


def print_table(rows: dict[str, dict[str, float]]) -> None:
    """As Markdown, with a row of means."""
    columns = list(next(iter(rows.values())))
    means = np.ma.masked_invalid([list(row.values()) for row in rows.values()]).mean(0).filled(np.nan)
    print("| suite |", " | ".join(columns), "|")
    for name, row in (rows | {"mean": dict(zip(columns, means))}).items():
        cells = ("" if np.isnan(v) else f"{v:.3f}" if v < 3 else f"{v:.0f}" for v in row.values())
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
