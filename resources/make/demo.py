"""Compose the demo from scikit-image's sample photos and from rendered objects.

pip install scikit-image
python resources/make/demo.py
"""

import csv
import json
import shutil
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import parts
import toys
from PIL import Image

from cresceptron._support.arrays import Array
from cresceptron.formats.datasets import read_dataset
from cresceptron.geometry import Outline, scaling
from cresceptron_resources import DEMO

SCENE = (960, 640)
VIEW_SIDE = 128
LIGHTS = (-45, 0, 45)

OUTLINES = {
    "coffee": {
        "cup": "78,220 83,181 103,141 136,104 176,73 200,46 235,26 284,18 332,24 372,44 396,70 411,67 "
        "423,76 417,110 446,141 469,181 478,225 470,273 442,320 398,356 341,379 279,387 218,379 160,356 "
        "115,316 87,269"
    },
    "astronaut": {
        "astronaut": "154,75 161,47 186,27 217,18 253,22 283,40 300,70 298,105 283,130 265,137 254,160 "
        "256,178 288,204 305,240 296,275 263,294 212,288 161,261 125,229 114,198 125,168 150,151 184,149 "
        "178,127 161,106",
        "badge": "134,386 139,366 152,352 171,348 190,353 203,367 207,386 202,405 189,418 170,423 151,418 "
        "138,405",
    },
    "cat": {
        "cat": "72,95 85,45 125,12 200,2 290,4 340,25 362,70 360,130 345,190 320,240 295,274 258,288 "
        "215,276 160,250 110,212 80,160"
    },
}
"""By photo, then label: each object's vertices."""

COINS = (
    "93,105,44 198,116,38 309,106,46 430,99,46 550,108,39 674,90,58 87,249,38 204,252,39 308,255,37 "
    "414,248,40 538,240,50 669,250,39 84,394,38 204,390,41 306,398,39 420,386,51 548,387,44 696,375,62 "
    "90,518,56 224,534,44 346,524,55 489,530,47 603,528,52 723,538,40"
)
"""The middle and the radius of each coin."""


def sample(name: str) -> Array:
    """One of scikit-image's photos, as RGB floats from 0 to 1."""
    pixels = getattr(import_module("skimage.data"), name)()
    return np.asarray(np.asarray(Image.fromarray(pixels).convert("RGB")) / 255)


def write_photo(path: Path, photo: Array, quality: int = 88) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray((photo.clip(0, 1) * 255).round().astype(np.uint8)).save(path, quality=quality)


@dataclass
class Scene:
    """A picture being composed, and the truth about what has been put in it."""

    photo: Array
    objects: list[tuple[str, Outline, dict[str, float]]] = field(default_factory=list)

    @classmethod
    def on(cls, backdrop: Array) -> Scene:
        rows = backdrop.shape[1] * SCENE[1] // SCENE[0]
        return cls(cv2.resize(backdrop[:rows], SCENE, interpolation=cv2.INTER_CUBIC))

    def put(
        self, label: str | None, cutout: Array, x: int, y: int, size: int, turn: float = 0, **truth: float
    ) -> None:
        """Lay an RGBA cutout, `size` pixels on its longer side, centered on (x, y), over a soft shadow."""
        zoom = size / max(cutout.shape[:2])
        cutout = cv2.resize(cutout, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        middle = np.array(cutout.shape[1::-1]) / 2
        matrix = cv2.getRotationMatrix2D(middle.tolist(), turn, 1)
        matrix[:, 2] += (x, y) - middle
        layer = cv2.warpAffine(cutout, matrix, self.photo.shape[1::-1])
        cover = layer[..., 3]
        shadow = cv2.GaussianBlur(np.roll(cover, (4, 3), (0, 1)), (0, 0), 3)
        self.photo = self.photo * ((1 - 0.4 * shadow) * (1 - cover))[..., None] + layer[..., :3]
        if label:
            self.objects.append((label, Outline.from_mask(cover > 0.5), truth))


def cut_out(photo: Array, outline: Outline) -> Array:
    cover = cv2.GaussianBlur(outline.mask(*photo.shape[:2]).astype(float), (0, 0), 0.8)
    left, top, width, height = map(int, outline.box)
    return np.dstack([photo * cover[..., None], cover])[top : top + height, left : left + width]


def write_lesson(name: str, scene: Scene) -> None:
    """A photo and its LabelMe file."""
    write_photo(DEMO / f"lessons/{name}.jpg", scene.photo, 92)
    shapes: list[dict[str, Any]] = [
        {"label": label, "points": polygon(outline), "group_id": None, "shape_type": "polygon", "flags": {}}
        for label, outline, _ in scene.objects
    ]
    height, width = scene.photo.shape[:2]
    about = {"imagePath": f"{name}.jpg", "imageData": None, "imageHeight": height, "imageWidth": width}
    (DEMO / f"lessons/{name}.json").write_text(json.dumps({"flags": {}, "shapes": shapes, **about}) + "\n")


def polygon(outline: Outline) -> list[list[float]]:
    """One ring of vertices, which goes out to each hole and back along the same line."""
    ring = outline.parts[0].tolist()
    for hole in outline.holes:
        ring += [ring[0], *hole.tolist(), hole[0].tolist()]
    return list(ring)


def make_lessons() -> dict[str, Array]:
    """Write the lessons, and return the cutouts of the photographed objects."""
    cutouts = {}
    for name, objects in OUTLINES.items():
        scene = Scene(sample(name))
        for label, vertices in objects.items():
            outline = Outline.of([[int(n) for n in vertex.split(",")] for vertex in vertices.split()])
            scene.objects.append((label, outline, {}))
            cutouts[label] = cut_out(scene.photo, outline)
        write_lesson(name, scene)
    scene = Scene(empty_tray().photo[200:440, 320:640])
    scene.put("gear", parts.gear(0), 160, 120, 130)
    write_lesson("gear", scene)
    return cutouts


def make_collages(cutouts: dict[str, Array]) -> tuple[Scene, Scene]:
    first, second = Scene.on(sample("rocket")), Scene.on(sample("camera")[40:])
    first.put("cup", cutouts["cup"], 300, 440, 250, turn=6)
    first.put("astronaut", cutouts["astronaut"], 770, 300, 250, turn=-5)
    first.put("cat", cutouts["cat"] * (1.1, 1.1, 1.1, 1), 270, 150, 180, turn=-8)
    first.put("badge", cutouts["badge"], 590, 130, 100, turn=9)
    first.put("cup", cutouts["cup"] * (0.85, 0.85, 0.9, 1), 620, 520, 140, turn=-7)
    second.put("cat", cutouts["cat"][:, ::-1], 790, 130, 200, turn=5)
    second.put("astronaut", cutouts["astronaut"] * (0.8, 0.8, 0.8, 1), 170, 440, 200, turn=8)
    second.put("cup", cutouts["cup"][:, ::-1], 740, 480, 240)
    second.put("gear", parts.gear(10), 850, 560, 110)
    second.put("badge", cutouts["badge"], 370, 520, 80, turn=-10)
    return first, second


def empty_tray() -> Scene:
    grain = cv2.resize(sample("gravel"), SCENE)
    falloff = np.linspace(1.1, 0.85, SCENE[0])[:, None]
    photo = (0.9 + 0.2 * grain) * falloff * (0.2, 0.33, 0.42)
    cv2.rectangle(photo, (8, 8), (SCENE[0] - 9, SCENE[1] - 9), (0.13, 0.22, 0.3), 18)
    return Scene(photo)


def make_tray(gears: int = 23, nuts: int = 7) -> Scene:
    scene, random = empty_tray(), np.random.default_rng(1)
    places: list[Array] = []
    while len(places) < gears + nuts:
        place = random.integers(75, np.subtract(SCENE, 75))
        if all(np.hypot(*(place - other)) > 100 for other in places):
            places.append(place)
    for number, (x, y) in enumerate(places):
        label, draw = ("gear", parts.gear) if number < gears else (None, parts.nut)
        scene.put(label, draw(random.uniform(0, 60)), x, y, 100)
    return scene


def make_coins() -> Scene:
    scene, turns = (
        Scene(cv2.resize(sample("coins"), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)),
        np.radians(range(0, 360, 15)),
    )
    for coin in COINS.split():
        x, y, radius = map(int, coin.split(","))
        scene.objects.append(
            (
                "coin",
                Outline.of(np.round(radius * np.column_stack([np.cos(turns), np.sin(turns)]) + (x, y), 1)),
                {},
            )
        )
    return scene


def make_nuclei() -> Scene:
    """One of the tests' dim micrographs, made brighter and twice as large."""
    folder = Path(__file__).parents[2] / "tests/vision/samples/nuclei"
    annotated = read_dataset([folder / "truth.json"], folder / "photos").photos[1]
    photo = cv2.resize(annotated.read().astype(float), None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    objects = [
        (shape.label, shape.outline.transformed(scaling(2)), dict[str, float]()) for shape in annotated.shapes
    ]
    return Scene(photo / np.percentile(photo, 99.9), objects)


def make_toy_scene() -> Scene:
    scene = Scene.on(sample("rocket")[:, ::-1])
    scene.photo[400:] = cv2.resize(sample("grass")[:128], (SCENE[0], 240)) * (0.62, 0.85, 0.45)
    for name, pose, light, x, y, size in (
        ("house", 327, 20, 330, 340, 300),
        ("truck", 33, -20, 740, 420, 270),
        ("duck", 148, 10, 130, 520, 190),
        ("duck", 351, -30, 520, 540, 170),
    ):
        scene.put(name, toys.render(name, pose, light, size), x, y, size, pose=pose, light=light)
    return scene


def make_turntable() -> None:
    tables = {
        "train": [(pose, light) for pose in range(0, 360, 20) for light in LIGHTS],
        "test": [(pose, (-30, 10, 25)[pose % 3]) for pose in range(7, 360, 31)],
    }
    for table, angles in tables.items():
        rows = []
        for name in toys.TOYS:
            for pose, light in angles:
                file = f"views/{name}_p{pose:03}_l{light:+03}.jpg"
                view = toys.render(name, pose, light, VIEW_SIDE)
                write_photo(DEMO / "turntable" / file, view[..., :3] + 0.03 * (1 - view[..., 3:]), 92)
                rows.append((file, name, pose, light))
        with (DEMO / f"turntable/{table}.csv").open("w", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows([("file", "object", "pose", "light"), *rows])


def write_scenes(scenes: dict[str, Scene]) -> None:
    """The photos, and their truth in COCO's format."""
    labels = sorted({label for scene in scenes.values() for label, _, _ in scene.objects})
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, (name, scene) in enumerate(scenes.items(), 1):
        write_photo(DEMO / "photos" / name, scene.photo)
        height, width = scene.photo.shape[:2]
        images.append({"id": number, "file_name": name, "width": width, "height": height})
        for label, outline, truth in scene.objects:
            ids = {"id": len(annotations) + 1, "image_id": number, "category_id": labels.index(label) + 1}
            shape = {"bbox": outline.box, "area": outline.area, "iscrowd": 0}
            annotations.append(ids | shape | truth | {"segmentation": [np.ravel(polygon(outline)).tolist()]})
    categories = [{"id": number, "name": label} for number, label in enumerate(labels, 1)]
    dataset = {"images": images, "categories": categories, "annotations": annotations}
    (DEMO / "truth.json").write_text(json.dumps(dataset, separators=(",", ":")) + "\n")


def main() -> None:
    shutil.rmtree(DEMO, ignore_errors=True)
    first, second = make_collages(make_lessons())
    write_scenes(
        {
            "1-collage.jpg": first,
            "2-collage.jpg": second,
            "3-tray.jpg": make_tray(),
            "4-toys.jpg": make_toy_scene(),
            "5-coins.jpg": make_coins(),
            "6-nuclei.jpg": make_nuclei(),
        }
    )
    make_turntable()


if __name__ == "__main__":
    main()
