"""COCO dataset files: many photos in one JSON file, with polygons or run-length masks (RLE)."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as rle

from cresceptron._codecs.annotations import (
    Annotated,
    Shape,
    as_label,
    as_points,
    as_size,
    parsing,
)
from cresceptron._codecs.measures import measures, rounded, rounded_points
from cresceptron._codecs.photo_finder import PhotoFinder
from cresceptron._codecs.polygons import as_polygons, enclosing, rectangle
from cresceptron._codecs.result_file import result_file
from cresceptron._files.reading import check_size, is_file
from cresceptron._files.writing import writing
from cresceptron._results.reviews import Finding
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline

AddPhoto = Callable[[Photo, int, int, Sequence[Finding]], None]


_COMPANION = re.compile(r"^(captions|image_info|labels|panoptic|person_keypoints|stuff)_")


def is_companion(file: Path) -> bool:
    """Whether it only adds to the `instances_` file beside it, as `captions_val.json` does."""
    instances, found = _COMPANION.subn("instances_", file.name)
    return bool(found) and is_file(file.with_name(instances))


def read_coco(file: Path, data: Mapping[str, Any], finder: PhotoFinder) -> list[Annotated]:
    """Every photo in a file whose JSON is `data`."""
    near = _photo_folders(file, finder.photos)
    with parsing(file):
        labels = {key: as_label(record["name"]) for key, record in _by_id(data, "categories").items()}
        images = _by_id(data, "images")
        sizes = {key: as_size(record.get("width"), record.get("height")) for key, record in images.items()}
        shapes: dict[str, list[Shape]] = {key: [] for key in images}
        skipped = Counter[str]()
        for number, record in enumerate(data.get("annotations") or (), 1):
            with parsing(f"annotation {number}"):
                image, category = _id(record["image_id"]), _id(record["category_id"])
                if image not in images or category not in labels:
                    raise ValueError("its image_id or category_id is not listed in the file")
                if shape := _shape(labels[category], record, sizes[image]):
                    shapes[image].append(shape)
                else:
                    skipped[image] += 1
        # A true crowd stands beside single objects of its kind. Some tools mark every mask as one.
        single = {shape.label for found in shapes.values() for shape in found if not shape.crowd}
        return [
            Annotated(
                file,
                finder.named(record["file_name"], near),
                [shape if shape.label in single else replace(shape, crowd=False) for shape in shapes[key]],
                skipped[key],
                sizes[key],
            )
            for key, record in images.items()
        ]


def _photo_folders(file: Path, photos: Path | None) -> list[Path]:
    """`annotations/instances_val.json` describes `val` or `images/val`, whose names recur in `train`."""
    splits = dict.fromkeys([file.stem.partition("_")[2], file.stem.rpartition("_")[2]])
    if photos:
        return [photos, *(photos / split for split in splits)]
    here = file.absolute().parent
    names = ["", *(f"images/{split}" for split in splits if split), "images", "photos", *splits]
    return list(dict.fromkeys(top / name for top in (here, here.parent) for name in names))


def _id(value: object) -> str:
    return str(value).removesuffix(".0")


def _by_id(data: Mapping[str, Any], section: str) -> dict[str, Any]:
    records = {_id(record["id"]): record for record in data[section]}
    if len(records) < len(data[section]):
        raise ValueError(f"two of its {section} have one id")
    return records


def _shape(label: str, record: Mapping[str, Any], size: tuple[int, int] | None) -> Shape | None:
    corner, extent = as_points(record.get("bbox") or [0, 0, 0, 0])
    drawn, attributes = record.get("segmentation"), record.get("attributes")
    cvat = attributes if isinstance(attributes, dict) else {}
    turn = 0.0
    if isinstance(drawn, dict):
        outline = _decode(drawn, size)
    elif drawn and drawn != [[]]:
        outline = enclosing([as_points(ring) for ring in (drawn if isinstance(drawn[0], list) else [drawn])])
    else:
        drawn, turn = None, float(cvat.get("rotation") or 0)
        outline = enclosing([as_points(rectangle(np.array([corner, corner + extent]), turn))])
    if not outline.parts:
        return None
    box = (corner[0], corner[1], extent[0], extent[1]) if extent.min() > 0 and not turn else outline.box
    crowd = record.get("iscrowd") in (1, "1") and "occluded" not in cvat  # To CVAT, it means only "a mask".
    return Shape(label, outline, box, traced=bool(drawn), crowd=crowd)


def _decode(runs: Mapping[str, Any], size: tuple[int, int] | None) -> Outline:
    height, width = map(int, runs["size"])
    check_size("its mask", width, height)
    if size and size != (width, height):
        raise ValueError(f"its mask is {width} × {height} pixels, and its photo {size[0]} × {size[1]}")
    counts = runs["counts"]
    if min(height, width) < 1 or not counts:
        raise ValueError("its mask is empty")
    if isinstance(counts, str):
        # pycocotools trusts the text, and reads past its end if the last number is unfinished.
        if not "0" <= min(counts) <= max(counts) <= "o" or counts[-1] >= "P":
            raise ValueError("its mask is not RLE")
        packed = {"size": [height, width], "counts": counts}
    elif sum(counts) != height * width:
        raise ValueError("its mask does not fit its size")
    else:
        packed = rle.frPyObjects({"size": [height, width], "counts": counts}, height, width)
    mask = rle.decode(packed)
    if np.count_nonzero(mask) != rle.area(packed):
        raise ValueError("its mask does not fit its size")
    return Outline.from_mask(np.ascontiguousarray(mask))


@contextmanager
def coco_writer(path: Path, labels: Iterable[str], overwrite: bool) -> Iterator[AddPhoto]:
    """A function that adds (photo, height, width, findings). Annotations go to the disk as they come."""
    categories = {label: number for number, label in enumerate(labels, 1)}
    images: list[str] = []
    ids = count(1)
    with result_file(path, overwrite) as file:

        def add(photo: Photo, height: int, width: int, findings: Sequence[Finding]) -> None:
            image = {"id": len(images) + 1, "file_name": photo.name, "width": width, "height": height}
            when = {"frame": photo.frame, "seconds": (seconds := photo.seconds) and rounded(seconds, 4)}
            images.append(
                json.dumps(image | {key: value for key, value in when.items() if value is not None})
            )
            for finding in findings:
                number = next(ids)
                record = {
                    "id": number,
                    "image_id": len(images),
                    "category_id": categories.setdefault(finding.label, len(categories) + 1),
                    "score": rounded(finding.confidence, 6),
                    "bbox": [rounded(value) for value in finding.box],
                    "iscrowd": 0,
                    **measures(finding),
                    "segmentation": [
                        rounded_points(p).ravel().tolist() for p in as_polygons(finding.outline)
                    ],
                }
                with writing(path):
                    file.write(f"{',' * (number > 1)}\n{json.dumps(record)}".encode())

        file.write(b'{"info": {"description": "Detections by Cresceptron"}, "licenses": [], "annotations": [')
        yield add
        names = [json.dumps({"id": number, "name": label}) for label, number in categories.items()]
        for section, records in (("images", images), ("categories", names)):
            file.write((f'\n], "{section}": [\n' + ",\n".join(records)).encode())
        file.write(b"\n]}\n")
