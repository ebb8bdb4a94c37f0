"""COCO dataset files: many photos in one JSON file, with polygons or run-length masks (RLE)."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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
    enclosing,
    find_photo,
    parsing,
    rectangle,
)
from cresceptron._codecs.masks import patch
from cresceptron._codecs.measures import measures, rounded, rounded_points
from cresceptron._files.reading import check_size, is_folder
from cresceptron._files.writing import replacing, writing
from cresceptron._results.reviews import Finding
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline

AddPhoto = Callable[[Photo, int, int, Sequence[Finding]], None]


def read_coco(file: Path, data: Mapping[str, Any], photos: Path | None = None) -> list[Annotated]:
    """Every photo in a file whose JSON is `data`. They are sought in `photos`, or else near the file."""
    here = file.absolute().parent
    split = file.stem.rpartition("_")[2]  # annotations/instances_val2017.json describes val2017/.
    near = [top / name for top in (here, here.parent) for name in ("", "images", "photos", split)]
    near = [photos] if photos else [folder for folder in near if is_folder(folder)]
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
        return [
            Annotated(
                file,
                find_photo(record["file_name"], near),
                shapes[key],
                skipped[key],
                sizes[key],
            )
            for key, record in images.items()
        ]


def _id(value: object) -> str:
    return str(value).removesuffix(".0")


def _by_id(data: Mapping[str, Any], section: str) -> dict[str, Any]:
    records = {_id(record["id"]): record for record in data[section]}
    if len(records) < len(data[section]):
        raise ValueError(f"two of its {section} have one id")
    return records


def _shape(label: str, record: Mapping[str, Any], size: tuple[int, int] | None) -> Shape | None:
    corner, extent = as_points(record.get("bbox") or [0, 0, 0, 0])
    drawn = record.get("segmentation")
    if isinstance(drawn, dict):
        outline = _decode(drawn, size)
    elif drawn and drawn != [[]]:
        outline = enclosing([as_points(ring) for ring in (drawn if isinstance(drawn[0], list) else [drawn])])
    else:
        drawn, outline = None, enclosing([rectangle(np.array([corner, corner + extent]))])
    if not outline.parts:
        return None
    box = (corner[0], corner[1], extent[0], extent[1]) if extent.min() > 0 else outline.box
    return Shape(label, outline, box, traced=bool(drawn), crowd=record.get("iscrowd") in (1, "1"))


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
def coco_writer(path: Path, labels: Iterable[str]) -> Iterator[AddPhoto]:
    """A function that adds (photo, height, width, findings). Annotations go to the disk as they come."""
    categories = {label: number for number, label in enumerate(labels, 1)}
    images: list[str] = []
    ids = count(1)
    with replacing(path) as file:

        def add(photo: Photo, height: int, width: int, findings: Sequence[Finding]) -> None:
            image = {"id": len(images) + 1, "file_name": photo.name, "width": width, "height": height}
            images.append(json.dumps(image if photo.frame is None else image | {"frame": photo.frame}))
            for finding in findings:
                number = next(ids)
                record = {
                    "id": number,
                    "image_id": len(images),
                    "category_id": categories.setdefault(finding.label, len(categories) + 1),
                    "score": rounded(finding.confidence, 6),
                    "bbox": [rounded(value) for value in finding.outline.box],
                    "iscrowd": 0,
                    **measures(finding),
                    "segmentation": _segmentation(finding.outline, height, width),
                }
                with writing(path):
                    file.write(f"{',' * (number > 1)}\n{json.dumps(record)}".encode())

        file.write(b'{"info": {"description": "Detections by Cresceptron"}, "licenses": [], "annotations": [')
        yield add
        names = [json.dumps({"id": number, "name": label}) for label, number in categories.items()]
        for section, records in (("images", images), ("categories", names)):
            file.write((f'\n], "{section}": [\n' + ",\n".join(records)).encode())
        file.write(b"\n]}\n")


def _segmentation(outline: Outline, height: int, width: int) -> object:
    """Polygons or, since they hold no holes, RLE."""
    if not outline.holes:
        return [rounded_points(ring).ravel().tolist() for ring in outline.parts]
    # Runs go down the photo's columns. Only the columns that the object spans need be drawn.
    left, top, mask = patch(outline, height, width)
    columns = np.pad(mask.T, ((0, 0), (top, height - top - len(mask))))
    changes = np.flatnonzero(np.diff(columns.ravel(), prepend=False, append=False)) + left * height
    counts = np.trim_zeros(np.diff(changes, prepend=0, append=height * width), "b")
    packed = rle.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
    return {"size": [height, width], "counts": packed["counts"].decode()}
