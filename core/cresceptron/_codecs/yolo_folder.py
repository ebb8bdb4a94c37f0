"""A YOLO dataset that is ready to train on: `images/`, `labels/` and `data.yaml`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import PIL.Image

from cresceptron._codecs.export_folder import ExportFolder
from cresceptron._codecs.masks import encoded
from cresceptron._codecs.polygons import as_polygon
from cresceptron._codecs.yolo import read_classes
from cresceptron._files.reading import is_file, read_bytes
from cresceptron._results.margins import box_of
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image
from cresceptron._support.labels import normalize_label
from cresceptron.formats.images import is_plain
from cresceptron.formats.photos import Photo

_LIST = "data.yaml"
_COPIED = (".jpg", ".jpeg", ".png", ".bmp", ".webp")
"""The kinds of file that trainers open. Any other photo is written as a PNG."""


class YoloFolder:
    """The classes of a `data.yaml` that is there keep their numbers, since older label files use them."""

    def __init__(self, root: Path, labels: Sequence[str], boxes: bool, overwrite: bool) -> None:
        self._folder, self._boxes = ExportFolder(root, overwrite), boxes
        self._names = dict(read_classes(root / _LIST).names) if is_file(root / _LIST) else {}
        self._numbers: dict[str, int] = {}
        self._list_classes(labels)

    def add(self, photo: Photo, image: Image, findings: Sequence[Finding]) -> None:
        self._list_classes([finding.label for finding in findings])
        name = self._folder.name_for(photo, ".txt", "labels/")
        stem = "images/" + name.removeprefix("labels/").removesuffix(".txt")
        height, width = image.shape[:2]
        lines = "".join(self._line(finding, width, height) for finding in findings)
        self._folder.write(name, photo, lines.encode())
        place = self._folder.root / (stem + photo.path.suffix)
        if is_file(place) and place.samefile(photo.path):
            return
        if photo.frame is None and photo.path.suffix.lower() in _COPIED and is_plain(photo.path):
            self._folder.write(stem + photo.path.suffix, photo, read_bytes(photo.path))
        else:
            picture = encoded(PIL.Image.fromarray(image), "PNG", compress_level=3)
            self._folder.write(f"{stem}.png", photo, picture)

    def _line(self, finding: Finding, width: int, height: int) -> str:
        outline = finding.outline.clipped(width, height)
        if not outline.parts:
            return ""
        corner, sides = np.reshape(box_of(outline, finding.margin), (2, 2))
        points = np.array([corner + sides / 2, sides]) if self._boxes else as_polygon(outline)
        shares = (points / (width, height)).clip(0, 1).ravel()
        return f"{self._numbers[finding.label]} {' '.join(f'{share:.6f}' for share in shares)}\n"

    def _list_classes(self, labels: Sequence[str]) -> None:
        import yaml

        names = dict(self._names)
        numbers = {normalize_label(str(name)): number for number, name in names.items()}
        for label in labels:
            number = numbers.setdefault(normalize_label(label), max(names, default=-1) + 1)
            names.setdefault(number, label)
            self._numbers[label] = number
        if names != self._names:
            data = {"train": "images", "val": "images", "names": names}
            self._folder.write(
                _LIST, None, yaml.safe_dump(data, allow_unicode=True, sort_keys=False).encode()
            )
            self._names = names
