"""The JSON inside a project file: everything that was taught, other than pictures and arrays."""

import io
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, get_args
from weakref import WeakKeyDictionary

import numpy as np
from PIL.PngImagePlugin import PngImageFile

from cresceptron._codecs.palette import checked_color
from cresceptron._knowledge.state import State
from cresceptron._results.counting import Counting, Scale
from cresceptron._results.reviews import Review, Verdict
from cresceptron._results.sheets import Identity, Sheet, Sheets
from cresceptron._support.arrays import Points
from cresceptron.examples import Annotation, Example, Switches
from cresceptron.geometry import FARTHEST, Outline, Window
from cresceptron.network.planes import Network
from cresceptron.network.settings import Settings

Manifest = dict[str, Any]

FORMAT = 2
LARGEST_CROP = 2048

_review_texts = WeakKeyDictionary[Review, str]()


def to_manifest(state: State) -> Manifest:
    return {
        "format": FORMAT,
        "settings": {"preset": state.settings.preset, "vigilance": state.settings.vigilance},
        "classes": [{"label": label, **asdict(switches)} for label, switches in state.classes.items()],
        "examples": [_example_record(example) for example in state.examples],
        "turntables": [{"id": o.id, "name": o.name, "taught": o.taught} for o in state.eigenspaces.objects],
        "dimensions": state.eigenspaces.dimensions,
        "colors": dict(state.colors),
        "counting": counting_record(state.counting),
    }


def from_manifest(manifest: Manifest, crop_of: Callable[[str], bytes]) -> State:
    """A state with an empty network, and no eigenspaces or reviews. Raises if anything is out of place."""
    settings = Settings(manifest["settings"]["preset"], manifest["settings"]["vigilance"])
    classes = {
        _typed(record["label"], str): Switches(
            _typed(record["mirror"], bool),
            _typed(record["any_angle"], bool),
            record.get("match", "automatic"),
        )
        for record in manifest["classes"]
    }
    examples = tuple(_example(record, crop_of(record["id"])) for record in manifest["examples"])
    if len({example.id for example in examples}) < len(examples):
        raise ValueError("two examples have one id")
    if not {example.label for example in examples} <= classes.keys():
        raise ValueError("an example belongs to no class")
    colors = {label: checked_color(color) for label, color in manifest.get("colors", {}).items()}
    counting = counting_of(manifest["counting"]) if "counting" in manifest else Counting()
    return State(Network(settings), examples, classes, counting=counting, colors=colors)


def counting_record(counting: Counting) -> Manifest:
    scale = counting.scale and asdict(counting.scale)
    return {"region": outline_record(counting.region), "edge": counting.edge, "scale": scale}


def counting_of(record: Mapping[str, Any]) -> Counting:
    region = _outline(record["region"]) if record["region"] else None
    return Counting(region, record["edge"], Scale(**record["scale"]) if record["scale"] else None)


def _example_record(example: Example) -> Manifest:
    return {
        "id": example.id,
        "label": example.label,
        "outline": outline_record(example.outline),
        "window": [float(example.window.x), float(example.window.y), float(example.window.size)],
        "scale": float(example.scale),
        "origin": [float(place) for place in example.origin],
        "source": example.source,
        "counter": example.counter,
        "turntable": example.turntable,
        "annotation": example.annotation and asdict(example.annotation),
        "study": example.study,
    }


def _example(record: Mapping[str, Any], png: bytes) -> Example:
    with PngImageFile(io.BytesIO(png)) as crop:
        crop.verify()
        side = max(crop.size)
    if side > LARGEST_CROP:
        raise ValueError(f"the crop of an example is {side:,} pixels across; the limit is {LARGEST_CROP:,}")
    outline, window = _outline(record["outline"]), Window(*map(_number, record["window"]))
    scale, (left, top) = _number(record["scale"]), map(_number, record["origin"])
    if not (1 <= outline.size <= 2 * side and 1 <= window.size <= 8 * side and scale >= 1e-3):
        raise ValueError("the sizes of an example do not fit its crop")
    return Example(
        id=_typed(record["id"], str),
        label=_typed(record["label"], str),
        png=png,
        outline=outline,
        window=window,
        scale=scale,
        origin=(left, top),
        source=_typed(record["source"], str),
        counter=_typed(record["counter"], bool),
        turntable=_typed(record["turntable"], bool),
        annotation=_annotation(record["annotation"]) if record.get("annotation") else None,
        study=_typed(record.get("study", ""), str),
    )


def _annotation(record: Mapping[str, Any]) -> Annotation:
    return Annotation(*(_typed(record[key], str) for key in ("file", "pixels", "label")))


def to_review_lines(sheets: Sheets) -> bytes:
    """A line of JSON for each photo."""
    return "".join(map(sheet_line, sheets)).encode()


def from_review_lines(lines: bytes) -> Sheets:
    return Sheets(sheet_of(json.loads(line)) for line in lines.splitlines())


def sheet_line(sheet: Sheet, more: Manifest | None = None) -> str:
    head = json.dumps(
        identity_record(sheet.photo)
        | {"done": sheet.done, "region": outline_record(sheet.region)}
        | (more or {})
    )
    return f'{head[:-1]}, "reviews": [{", ".join(map(review_json, sheet.reviews))}]}}\n'


def sheet_of(record: Mapping[str, Any]) -> Sheet:
    region = _outline(record["region"]) if record.get("region") else None
    reviews = tuple(map(_review, record["reviews"]))
    return Sheet(identity_of(record), reviews, _typed(record.get("done", False), bool), region)


def identity_record(photo: Identity) -> Manifest:
    return {"photo": photo.path, "content": photo.content, "pixels": photo.pixels, "size": photo.size}


def identity_of(record: Mapping[str, Any]) -> Identity:
    content, pixels = (_typed(record.get(key, ""), str) for key in ("content", "pixels"))
    width, height = (int(_number(side)) for side in record.get("size") or (0, 0))
    return Identity(_typed(record["photo"], str), content, pixels, (width, height) if width else None)


def review_json(review: Review) -> str:
    """Remembered, since there may be thousands, and the console saves after each new one."""
    if review not in _review_texts:
        record = {"verdict": review.verdict, "label": review.label, "confidence": float(review.confidence)}
        _review_texts[review] = json.dumps(record | {"outline": outline_record(review.outline)})
    return _review_texts[review]


def _review(record: Mapping[str, Any]) -> Review:
    if record["verdict"] not in get_args(Verdict):
        raise ValueError("a review has an unknown verdict")
    label, confidence = _typed(record["label"], str), _number(record["confidence"])
    return Review(record["verdict"], label, _outline(record["outline"]), confidence)


def outline_record(outline: Outline | None) -> Manifest | None:
    if outline is None:
        return None
    return {"parts": [r.tolist() for r in outline.parts], "holes": [r.tolist() for r in outline.holes]}


def _outline(record: Mapping[str, Any]) -> Outline:
    if not record["parts"]:
        raise ValueError("an outline is empty")
    return Outline(tuple(map(_ring, record["parts"])), tuple(map(_ring, record["holes"])))


def _ring(points: object) -> Points:
    ring = np.array(points, float)
    if ring.ndim != 2 or ring.shape[1] != 2 or not (np.abs(ring) < FARTHEST).all():
        raise ValueError("an outline is not a list of points")
    return ring


def _number(value: float) -> float:
    if not abs(value) < FARTHEST:
        raise ValueError("a number is out of range")
    return float(value)


def _typed[T](value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"a {type(value).__name__} stands where a {kind.__name__} belongs")
    return value
