"""Suites that are composed from the turntable views of COIL-100 (Nene, Nayar and Murase 1996)."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from suites import Suite, composed

from cresceptron._support.arrays import Image
from cresceptron.formats.images import read_image
from cresceptron.geometry import Outline, ring_area, scaling, turning, warp

Scene = tuple[Image, list[tuple[str, Outline]]]

WIDTH, HEIGHT = 480, 360


def _views(shared: Path) -> dict[str, list[Path]]:
    """Each object's 36 views, in order."""
    folder, views = shared / "turntables/coil-100", defaultdict(list)
    with (folder / "train-36.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            views[row["object"]].append(folder / row["file"])
    return views


def _shot(file: Path) -> tuple[Image, Outline]:
    photo = cv2.copyMakeBorder(read_image(file), 24, 24, 24, 24, cv2.BORDER_CONSTANT, value=(26, 26, 26))
    mask = cv2.morphologyEx((photo.max(2) > 55).view(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9)))
    return photo, Outline((max(Outline.from_mask(mask).parts, key=ring_area),))


def on_one_backdrop(shared: Path, count: int) -> list[Suite]:
    """One view of one object is taught. The others stand on the same black, and must not be named."""
    views, random, made = _views(shared), np.random.default_rng(0), []
    for number in range(count):
        own, *others = random.choice(list(views), 11, replace=False).tolist()
        shown = [*((own, view) for view in (2, 3, 5, 6)), *((other, 4) for other in others)]
        scenes = [
            (photo, [(name, edge)]) for name, view in shown for photo, edge in [_shot(views[name][view])]
        ]
        made.append(composed(f"backdrop {number}", [(*_shot(views[own][4]), own)], scenes))
    return made


def on_shelves(shared: Path, grounds: Sequence[Callable[[], Image]], count: int) -> list[Suite]:
    """A few objects are taught from two sides. They are then seen from any, slanted and half hidden."""
    views, made = _views(shared), []
    for number in range(count):
        random = np.random.default_rng([number, 2])
        names = random.choice(list(views), 14, replace=False).tolist()
        taught, others = names[: 2 + number % 3], names[4:]

        def scene(shown: list[str], random: Generator = random) -> Scene:
            files = [(name, views[name][random.integers(36)]) for name in shown]
            return _pasted(random, grounds[int(random.integers(len(grounds)))](), files)

        lessons = [(photo, edge, name) for own in 2 * taught for photo, [(name, edge)] in [scene([own])]]
        shelves = (
            [*random.choice(taught, 2 * (n < 10), replace=False), *random.choice(others, 2, replace=False)]
            for n in range(12)
        )
        scenes = [scene(random.permutation(shelf).tolist()) for shelf in shelves]
        made.append(composed(f"shelves {number}", lessons, scenes))
    return made


def _pasted(random: Generator, ground: Image, files: list[tuple[str, Path]]) -> Scene:
    """The objects in a row, each over the last, under a light of some strength and hue."""
    photo, owners = cv2.resize(ground, (WIDTH, HEIGHT)).astype(np.float32), np.full((HEIGHT, WIDTH), -1)
    places = WIDTH / 2 + (random.permutation(len(files)) - (len(files) - 1) / 2) * random.uniform(55, 105)
    for number, ((_, file), x) in enumerate(zip(files, places)):
        picture, outline = _shot(file)
        tilt = random.uniform(0, 360) if random.random() < 0.25 else random.normal(0, 10)
        move = scaling(random.uniform(0.8, 1.7), x, HEIGHT / 2 + random.normal(0, 45)) @ turning(tilt)
        move[:2, :2] @= np.eye(2) + random.normal(0, 0.17, (2, 2))
        back = np.linalg.inv(move @ scaling(1, *-np.array(outline.center)))
        mask = cv2.erode(outline.mask(*picture.shape[:2]).astype(np.float32), np.ones((3, 3)))
        cover = warp(cv2.blur(mask, (2, 2)), back, WIDTH, HEIGHT)
        photo += cover[..., None] * (random.uniform(0.85, 1.15) * warp(picture, back, WIDTH, HEIGHT) - photo)
        owners[cover > 0.5] = number
    gray = photo.mean(2, keepdims=True)
    photo = (gray + random.uniform(0.7, 1.3) * (photo - gray)) * random.uniform(0.55, 1.35)
    photo *= random.normal(1, 0.07, 3)
    seen = [(name, Outline.from_mask(owners == number)) for number, (name, _) in enumerate(files)]
    return photo.clip(0, 255).astype(np.uint8), [(name, edge) for name, edge in seen if edge.parts]
