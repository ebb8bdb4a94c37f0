"""LabelMe's JSON files, one a photo, as labelme and X-AnyLabeling write them."""

import base64
import json
from collections.abc import Mapping, Sequence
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
    enclosing,
    find_photo,
    parsing,
    rectangle,
)
from cresceptron._codecs.masks import encoded, patch
from cresceptron._codecs.measures import measures, rounded, rounded_points
from cresceptron._files.reading import is_file, read_json
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image
from cresceptron.formats.images import IMAGE_SUFFIXES, read_image
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline, scaling

_VERSION = "5.5.0"
_OPENS_IN_LABELME = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif", ".pgm", ".ppm"}
_POLYGONS = {"polygon", "rotation", "oriented_rectangle", "quadrilateral"}
_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 64, endpoint=False)).view(float).reshape(-1, 2)


def read_labelme(file: Path, data: Mapping[str, Any], photos: Path | None = None) -> Annotated:
    """The objects in a file whose JSON is `data`. Its photo is sought in `photos`, then beside it."""
    objects: dict[object, Shape] = {}
    skipped = 0
    with parsing(file):
        for number, record in enumerate(data["shapes"] or (), 1):
            with parsing(f"shape {number}"):
                outline = _outline(record)
                label = as_label(record.get("label")) if outline.parts else "__ignore__"
                if label == "_background_":
                    objects = {key: _with_hole(shape, outline) for key, shape in objects.items()}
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
        photo = _photo(file, data.get("imagePath") or file.with_suffix(".jpg").name, photos, bool(embedded))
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
        return enclosing([points[0] + _CIRCLE * np.linalg.norm(points[1] - points[0])])
    if kind == "mask":
        pixels = read_image(base64.b64decode(record["mask"] or ""), "its mask")
        return Outline.from_mask(pixels[..., 0]).transformed(scaling(1, *points.min(0).astype(int)))
    return Outline(())


def _with_hole(shape: Shape, background: Outline) -> Shape:
    """labelme's users cut a hole by drawing `_background_` over an object."""
    left, top, width, height = shape.box
    corners = np.concatenate(background.parts)
    if not ((corners >= (left, top)) & (corners <= (left + width, top + height))).all():
        return shape
    outline = Outline(shape.outline.parts, shape.outline.holes + background.parts)
    return Shape(shape.label, outline, shape.box)


def _photo(file: Path, written: str, photos: Path | None, embedded: bool) -> Photo:
    photo = find_photo(written, [photos, file.parent] if photos else [file.parent])
    if embedded or is_file(photo.path):
        return photo
    # Renaming or converting a photo and its file together leaves the old name inside the file.
    folder = photos or file.parent
    spellings = {spelling for suffix in IMAGE_SUFFIXES for spelling in (suffix, suffix.upper())}
    namesakes = [path for suffix in sorted(spellings) if is_file(path := folder / (file.stem + suffix))]
    return Photo(namesakes[0]) if len({path.suffix.lower() for path in namesakes}) == 1 else photo


def _embedded_image(file: Path) -> Image:
    data = read_json(file)
    with parsing(file):
        return read_image(base64.b64decode(data["imageData"].rpartition(",")[2]), "its imageData")


def labelme_file(photo_path: str, photo: Photo, image: Image, findings: Sequence[Finding]) -> bytes:
    """The file for one photo, which lies at `photo_path` from it. A frame or a HEIC photo is embedded."""
    height, width = image.shape[:2]
    embedded = None
    if photo.path.suffix.lower() not in _OPENS_IN_LABELME:
        embedded = base64.b64encode(encoded(PIL.Image.fromarray(image), "JPEG", quality=95)).decode()
    shapes = [
        {
            "label": finding.label,
            **geometry,
            "group_id": number if len(finding.outline.parts) > 1 else None,
            "description": "",
            "flags": {},
            "score": rounded(finding.confidence, 4),
            **{key: value for key, value in measures(finding).items() if key not in ("x", "y", "area")},
        }
        for number, finding in enumerate(findings, 1)
        for geometry in _geometries(finding.outline, height, width)
    ]
    data = {"version": _VERSION, "flags": {}, "shapes": shapes, "imagePath": photo_path}
    return json.dumps(data | {"imageData": embedded, "imageHeight": height, "imageWidth": width}).encode()


def _geometries(outline: Outline, height: int, width: int) -> list[dict[str, Any]]:
    """A polygon for each part or, since polygons hold no holes, one mask."""
    if not outline.holes:
        rings = map(rounded_points, outline.parts)
        return [{"shape_type": "polygon", "points": ring.tolist(), "mask": None} for ring in rings]
    left, top, mask = patch(outline, height, width)
    png = encoded(PIL.Image.fromarray(mask.view(np.uint8)), "PNG")
    corners = [[left, top], [left + mask.shape[1] - 1, top + mask.shape[0] - 1]]
    return [{"shape_type": "mask", "points": corners, "mask": base64.b64encode(png).decode()}]
