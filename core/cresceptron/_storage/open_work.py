"""The console's open work: its photos, its place among them, and what searches found in each."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from cresceptron._files.reading import is_file
from cresceptron._results.detection import Detection
from cresceptron._results.options import REPORT_ABOVE
from cresceptron._results.reviews import Sighting
from cresceptron._results.sheets import Identity
from cresceptron._storage.manifest import identity_of, identity_record
from cresceptron._support.arrays import Array
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline


@dataclass(frozen=True)
class PhotoResults:
    """What was found in one photo, near misses included."""

    photo: Identity
    found: tuple[Detection | Sighting, ...] = ()
    whole: bool = False
    """Whether all of the photo was searched."""
    points: tuple[tuple[float, float], ...] = ()
    """The places that were clicked."""
    current: bool = True
    """False if the project has learned more since."""


@dataclass(frozen=True)
class OpenWork:
    photos: tuple[Photo, ...] = ()
    searches: Mapping[Photo, PhotoResults] = field(default_factory=dict)
    place: int = 0
    threshold: float = REPORT_ABOVE
    min_size: float | None = None

    def moved(self, places: Mapping[Path, Path]) -> OpenWork:
        """The work, with those of its files at new places."""
        new = {old: replace(old, path=places.get(old.path, old.path)) for old in self.photos}
        searches = {
            new[old]: replace(search, photo=replace(search.photo, path=new[old].key))
            for old, search in self.searches.items()
        }
        return replace(self, photos=tuple(dict.fromkeys(new.values())), searches=searches)


def to_arrays(work: OpenWork, file: Path, lessons: str) -> dict[str, Array]:
    """Outlines are kept as arrays, since a folder's may have millions of vertices."""
    searches = [work.searches.get(photo) for photo in work.photos]
    rings = [ring for search in searches if search for found in search.found for ring in found.outline.rings]
    index = {
        "folder": str(file.absolute().parent),
        "lessons": lessons,
        "place": work.place,
        "threshold": work.threshold,
        "min_size": work.min_size,
        "photos": [
            {"path": str(photo.path), "frame": photo.frame, "name": photo.name, "search": _record(search)}
            for photo, search in zip(work.photos, searches)
        ],
    }
    return {
        "index": np.frombuffer(json.dumps(index).encode(), np.uint8),
        "vertices": np.array([len(ring) for ring in rings], np.int32),
        "points": np.concatenate([np.zeros((0, 2)), *rings], dtype=np.float32),
    }


def _record(search: PhotoResults | None) -> dict[str, Any] | None:
    if search is None:
        return None
    found = [
        (f.label, float(f.confidence), f.example, len(f.outline.parts), len(f.outline.holes), f.track)
        for f in search.found
    ]
    asked = {"whole": search.whole, "points": search.points, "current": search.current}
    return identity_record(search.photo) | asked | {"found": found}


def from_arrays(arrays: Mapping[str, Array], file: Path, lessons: str) -> OpenWork:
    """Raises if the arrays are damaged. Photos that have moved together with the `file` are followed."""
    index, points = json.loads(arrays["index"].tobytes()), arrays["points"].astype(float).reshape(-1, 2)
    if arrays["vertices"].sum() != len(points) or not np.isfinite(points).all():
        raise ValueError("its outlines do not add up")
    rings = (points[a:b] for a, b in pairwise(accumulate(arrays["vertices"].tolist(), initial=0)))

    def sighting(
        label: str, confidence: float, example: str, parts: int, holes: int, track: int | None = None
    ) -> Sighting:
        outline = Outline(*(tuple([next(rings) for _ in range(count)]) for count in (parts, holes)))
        return Sighting(str(label), float(confidence), outline, str(example), track and int(track))

    photos = [Photo(Path(entry["path"]), entry["frame"], str(entry["name"])) for entry in index["photos"]]
    searches = {
        photo: PhotoResults(
            identity_of(record),
            tuple([sighting(*found) for found in record["found"]]),
            bool(record["whole"]),
            tuple((float(x), float(y)) for x, y in record["points"]),
            bool(record["current"]) and index["lessons"] == lessons,
        )
        for photo, record in zip(photos, (entry["search"] for entry in index["photos"]))
        if record
    }
    min_size = float(index["min_size"]) if index["min_size"] else None
    work = OpenWork(tuple(photos), searches, int(index["place"]), float(index["threshold"]), min_size)
    return work.moved(
        _carried({photo.path for photo in photos}, Path(index["folder"]), file.absolute().parent)
    )


def _carried(paths: set[Path], old: Path, new: Path) -> dict[Path, Path]:
    """Where each file would be, had it kept its way from the project's folder, if a file is there."""
    places = {
        path: Path(os.path.normpath(new / os.path.relpath(path, old)))
        for path in paths
        if old != new and path.anchor == old.anchor
    }
    return {path: place for path, place in places.items() if is_file(place)}
