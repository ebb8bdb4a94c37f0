"""LabelMe's JSON files, one a photo, as labelme and X-AnyLabeling write them."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from cresceptron._codecs.annotations import (
    Annotated,
    Shape,
    as_label,
    as_points,
    as_size,
    parsing,
)
from cresceptron._codecs.masks import LARGEST_JPEG, encoded
from cresceptron._codecs.measures import measures, rounded, rounded_points
from cresceptron._codecs.photo_finder import PhotoFinder
from cresceptron._codecs.polygons import as_polygons, ellipse, enclosing, rectangle, without
from cresceptron._files.reading import read_json
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image
from cresceptron.formats.images import is_plain, read_image
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline, scaling

_VERSION = "5.5.0"
_POLYGONS = {"polygon", "rotation", "oriented_rectangle", "quadrilateral"}


def read_labelme(file: Path, data: Mapping[str, Any], finder: PhotoFinder) -> Annotated:
    """The objects in a file whose JSON is `data`. Its photo is sought beside it."""
    objects: dict[object, Shape] = {}
    skipped = 0
    with parsing(file):
        for number, record in enumerate(data["shapes"] or (), 1):
            with parsing(f"shape {number}"):
                outline = _outline(record)
                label = as_label(record.get("label")) if outline.parts else "__ignore__"
                if label == "_background_":  # It erases what was drawn before it.
                    left = {key: without(shape.outline, outline) for key, shape in objects.items()}
                    objects = {
                        k: replace(objects[k], outline=o, box=o.box) for k, o in left.items() if o.parts
                    }
                    skipped += len(left) - len(objects)
                elif label == "__ignore__":
                    skipped += 1
                else:
                    group = record.get("group_id")
                    key = number if group in (None, "") else (label, str(group))
                    if other := objects.get(key):
                        outline = Outline(
                            other.outline.parts + outline.parts, other.outline.holes + outline.holes
                        )
                    objects[key] = Shape(label, outline, outline.box, record.get("shape_type") != "rectangle")
        size = as_size(data.get("imageWidth"), data.get("imageHeight"))
        embedded = partial(_embedded_image, file) if data.get("imageData") else None
        photo = finder.of_file(file, data.get("imagePath") or "", [file.parent])
    return Annotated(file, photo, list(objects.values()), skipped, size, embedded)


def _outline(record: Mapping[str, Any]) -> Outline:
    """With no parts if the shape encloses nothing, as a point or a line does."""
    kind, points = (
        str(record.get("shape_type") or "polygon").strip().lower(),
        as_points(record["points"] or []),
    )
    if kind in _POLYGONS:
        return enclosing([points])
    if len(points) < 2:
        return Outline(())
    if kind == "rectangle":
        return enclosing([rectangle(points)])
    if kind == "circle":
        radius = np.linalg.norm(points[1] - points[0])
        return enclosing([ellipse(rectangle(np.array([points[0] - radius, points[0] + radius])))])
    if kind == "ellipse":
        box = rectangle(points) if len(points) < 4 else points
        return enclosing([ellipse(box) if len(box) == 4 else points])
    if kind == "mask":
        pixels = read_image(base64.b64decode(record["mask"] or ""), "its mask")
        return Outline.from_mask(pixels[..., 0]).transformed(scaling(1, *points.min(0).astype(int)))
    return Outline(())


def _embedded_image(file: Path) -> Image:
    data = read_json(file)
    with parsing(file):
        return read_image(base64.b64decode(data["imageData"].rpartition(",")[2]), "its imageData")


def labelme_file(photo_path: str, photo: Photo, image: Image, findings: Sequence[Finding]) -> bytes:
    """The file for one photo, which lies at `photo_path` from it. One that labelme misreads is embedded."""
    height, width = image.shape[:2]
    embedded = None
    if photo.frame is not None or not is_plain(photo.path):
        kind = "JPEG" if max(height, width) <= LARGEST_JPEG else "PNG"
        embedded = base64.b64encode(encoded(PIL.Image.fromarray(image), kind, quality=95)).decode()
    shapes = [
        {
            "label": finding.label,
            "shape_type": "polygon",
            "points": rounded_points(polygon).tolist(),
            "mask": None,
            "group_id": number if len(polygons) > 1 else None,
            "description": "",
            "flags": {},
            "score": rounded(finding.confidence, 4),
            **{key: value for key, value in measures(finding).items() if key not in ("x", "y", "area")},
        }
        for number, (finding, polygons) in enumerate(((f, as_polygons(f.outline)) for f in findings), 1)
        for polygon in polygons
    ]
    data = {"version": _VERSION, "flags": {}, "shapes": shapes, "imagePath": photo_path}
    return json.dumps(data | {"imageData": embedded, "imageHeight": height, "imageWidth": width}).encode()
