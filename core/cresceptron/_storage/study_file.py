"""The done photos that a project has learned from, as members of its archive."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import astuple, replace
from typing import Any

from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Accuracy, Samples, Studies, Study, check_copy
from cresceptron._storage.manifest import counting_of, counting_record, sheet_line, sheet_of
from cresceptron._support.arrays import Array
from cresceptron.network import cache
from cresceptron.vision import context, evidence
from cresceptron.vision._outlines.appearance import LENGTH
from cresceptron.vision._patches import evidence as patches

LINES = "studies.jsonl"


def copy_name(study_id: str) -> str:
    return f"studies/{study_id}.jpg"


def to_lines(studies: Studies) -> bytes:
    """A line of JSON for each: that of its sheet, with some more keys."""

    def more(study: Study) -> dict[str, object]:
        accuracy = {label: astuple(own) for label, own in study.accuracy.items()}
        counting = counting_record(study.counting)
        return {"id": study.id, "counting": counting, "accuracy": accuracy, "copy": bool(study.jpeg)}

    return "".join(sheet_line(study.sheet, more(study)) for study in studies).encode()


def from_lines(lines: bytes, read: Callable[[str], bytes]) -> Studies:
    """Raises if anything is out of place. `read` gives a member of the archive."""

    def study(record: Mapping[str, Any]) -> Study:
        accuracy = {label: Accuracy(*map(int, own)) for label, own in record["accuracy"].items()}
        jpeg, sheet = read(copy_name(record["id"])) if record["copy"] else b"", sheet_of(record)
        if jpeg:
            check_copy(jpeg, sheet.photo)
        return Study(str(record["id"]), sheet, counting_of(record["counting"]), accuracy, jpeg)

    return Studies.of(study(json.loads(line)) for line in lines.splitlines())


def to_arrays(state: State) -> dict[str, Array]:
    engine = _engine(state)
    return {
        f"{engine}/{study.id}/{name}": column
        for study in state.studies
        if study.samples
        for name, column in study.samples._asdict().items()
    }


def with_samples(state: State, arrays: Mapping[str, Array]) -> State:
    """Those that another engine made are left out."""
    engine = _engine(state)

    def restored(study: Study) -> Study:
        names = [f"{engine}/{study.id}/{name}" for name in Samples._fields]
        return replace(study, samples=Samples(*(arrays[n] for n in names))) if names[0] in arrays else study

    return replace(state, studies=Studies.of(map(restored, state.studies)))


def _engine(state: State) -> str:
    names = evidence.NAMES, patches.NAMES, context.NAMES, LENGTH, Samples._fields
    numbers = repr((cache.fingerprint(state.settings), names, state.settings.calibration))
    return hashlib.sha256(numbers.encode()).hexdigest()[:16]
