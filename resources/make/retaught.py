"""A suite as another person might have taught it: from other objects, and perhaps with other classes.

A suite's own lessons are one draw. A fit that saw no others would learn their accidents.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from suites import Suite, corners, of_photos

from cresceptron import Project
from cresceptron.geometry import Outline, box_overlap

MOST_CLASSES, HOLDING, EMPTY = 8, 40, 3
"""Its photos hold about so many objects, in at most a third as many photos. So many more hold none."""


def retaught(suite: Suite, number: int) -> Suite:
    """With one to three examples of each class. The photos that they come from are not searched."""
    random, truth = np.random.default_rng([number, len(suite.photos)]), suite.truth
    names = {category["id"]: category["name"] for category in truth["categories"]}
    files, fit = {image["id"]: image["file_name"] for image in truth["images"]}, _fit_to_teach(truth)
    classes = [list(fit)[n] for n in random.permutation(len(fit))][: 1 if number % 4 == 3 else MOST_CLASSES]
    lessons = [
        fit[own][n]
        for own in classes
        for n in random.permutation(len(fit[own]))[: min(1 + number % 3, len(fit[own]) // 3 or 1)]
    ]

    def teach(project: Project) -> None:
        for each in lessons:
            project.learn(
                suite.photos[files[each["image_id"]]](), outline_of(each), names[each["category_id"]]
            )

    objects = [each for each in truth["annotations"] if each["category_id"] in classes]
    used, shown = {each["image_id"] for each in lessons}, [each["image_id"] for each in objects]
    others = [
        truth["images"][n] for n in random.permutation(len(files)) if truth["images"][n]["id"] not in used
    ]
    holding = [image for image in others if image["id"] in shown][: HOLDING // 3]
    enough = np.searchsorted(np.cumsum([shown.count(image["id"]) for image in holding]), HOLDING) + 2
    images = holding[:enough] + [image for image in others if image["id"] not in shown][:EMPTY]
    whole = Suite(
        f"{suite.name} retaught {number}", "retaught", teach, suite.photos, truth | {"annotations": objects}
    )
    return of_photos(whole, images)


def _fit_to_teach(truth: dict[str, Any]) -> dict[int, list[dict[str, Any]]]:
    """Each class's objects that a person might choose: whole, clear of the others, and not small."""
    sizes, fit = (
        {image["id"]: (image["width"], image["height"]) for image in truth["images"]},
        defaultdict(list),
    )
    areas = defaultdict(list)
    for each in truth["annotations"]:
        areas[each["category_id"]].append(each["bbox"][2] * each["bbox"][3])
    medians = {category: np.median(own) for category, own in areas.items()}
    for each in truth["annotations"]:
        box = each["bbox"]
        near = [
            a["bbox"] for a in truth["annotations"] if a["image_id"] == each["image_id"] and a is not each
        ]
        area, usual = box[2] * box[3], medians[each["category_id"]]
        whole = min(*box[:2], *(sizes[each["image_id"]] - np.add(box[:2], box[2:]))) > 1
        if whole and area > 0.7 * usual and sum(box_overlap(box, other) for other in near) < 0.15 * area:
            fit[each["category_id"]].append(each)
    return fit


def outline_of(annotation: dict[str, Any]) -> Outline:
    rings = annotation.get("segmentation") or [corners(annotation["bbox"])]
    return Outline(tuple(np.reshape(ring, (-1, 2)).astype(float) for ring in rings))
