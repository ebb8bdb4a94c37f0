"""Pascal VOC's XML files, one a photo, as labelImg, CVAT and Roboflow write them."""

import math
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from cresceptron._codecs.annotations import Annotated, Shape, as_label, as_points, as_size, parsing
from cresceptron._codecs.photo_finder import PhotoFinder
from cresceptron._codecs.polygons import enclosing, rectangle
from cresceptron._files.reading import read_bytes
from cresceptron._support.arrays import Points
from cresceptron._support.errors import CresceptronError


def read_xml(file: Path) -> Element:
    try:
        return ElementTree.fromstring(read_bytes(file))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise CresceptronError(f"{file} is not valid XML: {error}") from error


def may_be_voc(file: Path) -> bool:
    """One that cannot be parsed may be, so that it is reported."""
    try:
        return read_xml(file).tag == "annotation"
    except CresceptronError:
        return True


def read_voc(file: Path, root: Element, finder: PhotoFinder) -> Annotated:
    """The objects in a file whose XML is `root`. Its photo is sought beside it, and where VOC keeps them."""
    here = file.absolute().parent
    near = [top / name for top in (here, here.parent) for name in ("", "JPEGImages", "images")]
    shapes = []
    with parsing(file):
        records = root.findall("object")
        for number, record in enumerate(records, 1):
            with parsing(f"object {number}"):
                polygon = record.find("polygon")
                outline = enclosing([_box(record) if polygon is None else _polygon(polygon)])
                if outline.parts:
                    hard = record.findtext("difficult", "").strip() == "1"
                    label = as_label(record.findtext("name"))
                    shapes.append(Shape(label, outline, outline.box, traced=polygon is not None, crowd=hard))
        size = as_size(*(root.findtext(f"size/{side}", "").strip() for side in ("width", "height")))
        photo = finder.of_file(file, root.findtext("filename", "").strip(), near)
    return Annotated(file, photo, shapes, len(records) - len(shapes), size)


def _box(record: Element) -> Points:
    if (turned := record.find("robndbox")) is not None:
        middle, extent = as_points(_values(turned, "cx", "cy", "w", "h"))
        degrees = math.degrees(float(turned.findtext("angle") or 0))
        return rectangle(np.array([middle - extent / 2, middle + extent / 2]), degrees)
    corners = as_points(_values(record, *(f"bndbox/{key}" for key in ("xmin", "ymin", "xmax", "ymax"))))
    return rectangle(corners, float(record.findtext("attributes/attribute[name='rotation']/value") or 0))


def _polygon(polygon: Element) -> Points:
    """Its children are `x1`, `y1`, `x2` and so on, or `pt`s that each have an `x` and a `y`."""
    return as_points([element.text for element in polygon.iter() if element.tag[0] in "xy"])


def _values(element: Element, *keys: str) -> list[str]:
    if missing := [key for key in keys if element.find(key) is None]:
        raise KeyError(missing[0])
    return [element.findtext(key, "") for key in keys]
