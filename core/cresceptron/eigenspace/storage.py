"""Turntable objects as plain arrays, for the project file. docs/turntables.md describes them."""

import json
import re
from collections.abc import Mapping, Sequence

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.eigenspace.backdrops import Backdrop
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.normalization import FINGERPRINT, SIDE, normalize
from cresceptron.eigenspace.pictures import read_reduced
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Angles, View


def to_arrays(objects: Sequence[Turntable], dimensions: int | None) -> dict[str, Array]:
    if not objects and dimensions is None:
        return {}
    views = [view for turntable in objects for view in turntable.views]
    backdrops = list(dict.fromkeys(turntable.backdrop for turntable in objects if turntable.backdrop))
    records = [
        {
            "id": turntable.id,
            "name": turntable.name,
            "cropped": turntable.cropped,
            "taught": turntable.taught,
            "rig": turntable.rig,
            "backdrop": backdrops.index(turntable.backdrop) if turntable.backdrop else None,
            "sources": [view.source for view in turntable.views],
        }
        for turntable in objects
    ]
    return {
        "index": np.frombuffer(json.dumps({"dimensions": dimensions, "objects": records}).encode(), np.uint8),
        "angles": np.array([view.angles for view in views], float).reshape(-1, len(Angles._fields)),
        "pictures": np.frombuffer(b"".join(view.picture for view in views), np.uint8),
        "lengths": np.array([len(view.picture) for view in views], np.int64),
        **{f"backdrop_{n}": np.frombuffer(each.picture, np.uint8) for n, each in enumerate(backdrops)},
        "cache_fingerprint": np.frombuffer(FINGERPRINT.encode(), np.uint8),
        "cache_normalized": np.concatenate([_NO_VIEWS, *(turntable.normalized for turntable in objects)]),
    }


_NO_VIEWS = np.zeros((0, SIDE, SIDE, 4), np.uint8)


def from_arrays(arrays: Mapping[str, Array]) -> tuple[tuple[Turntable, ...], int | None]:
    """The objects and the user's number of dimensions. A stale or missing cache is rebuilt from the views."""
    if not arrays:
        return (), None
    index = json.loads(arrays["index"].tobytes())
    records, dimensions, lengths = index["objects"], index["dimensions"], arrays["lengths"]
    sources = [source for record in records for source in record["sources"]]
    texts = sources + [record["name"] for record in records]
    if not (
        arrays["angles"].shape == (len(sources), len(Angles._fields))
        and not (np.abs(arrays["angles"]) > 1e6).any()
        and lengths.shape == (len(sources),)
        and (lengths > 0).all()
        and lengths.sum() == arrays["pictures"].nbytes
        and all(isinstance(text, str) for text in texts)
        and all(re.fullmatch("[0-9a-f]{32}", record["id"]) for record in records)
        and all(len({record[key] for record in records}) == len(records) for key in ("id", "name"))
        and (dimensions is None or (isinstance(dimensions, int) and dimensions > 0))
    ):
        raise ValueError("its turntable views do not match their index")
    ends, data = np.cumsum(lengths).tolist(), arrays["pictures"].tobytes()
    views = [
        View(data[start:end], Angles(*(angle if angle == angle else None for angle in angles)), source)
        for start, end, angles, source in zip([0, *ends], ends, arrays["angles"].tolist(), sources)
    ]
    cache, objects, first = _cache(arrays, len(views)), [], 0
    numbers = {record.get("backdrop") for record in records} - {None}
    backdrops = {number: Backdrop(arrays[f"backdrop_{number}"].tobytes()) for number in numbers}
    for record in records:
        own = slice(first, first := first + len(record["sources"]))
        name, cropped = record["name"], bool(record["cropped"])
        layout = Layout.of(name, views[own])
        normalized = _normalized(views[own], cropped) if cache is None else cache[own]
        taught, rig = bool(record["taught"]), str(record.get("rig", ""))
        backdrop = backdrops.get(record.get("backdrop"))
        objects.append(
            Turntable(
                record["id"], name, tuple(views[own]), layout, cropped, normalized, taught, rig, backdrop
            )
        )
    return tuple(objects), dimensions


def _cache(arrays: Mapping[str, Array], views: int) -> Array | None:
    cache = arrays.get("cache_normalized", _NO_VIEWS)
    current = arrays.get("cache_fingerprint", _NO_VIEWS).tobytes() == FINGERPRINT.encode()
    return cache if current and cache.shape == (views, SIDE, SIDE, 4) and cache.dtype == np.uint8 else None


def _normalized(views: Sequence[View], cropped: bool) -> Array:
    return np.stack([normalize(read_reduced(view.picture, cropped, view.source), cropped) for view in views])
