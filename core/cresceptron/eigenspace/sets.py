"""What a turntable set holds, whether a table lists it or its files' names tell it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._files.folders import walk
from cresceptron._files.reading import is_folder
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron._support.wording import listed
from cresceptron.eigenspace.tables import TABLE_SUFFIXES, read_table
from cresceptron.eigenspace.views import Angles, Shot
from cresceptron.formats.images import IMAGE_SUFFIXES

_COIL_NAME = re.compile(r"(.*\S)__(-?\d{1,3}(?:\.\d+)?)")


@dataclass
class TurntableSet:
    shots: list[Shot]
    notes: list[str] = field(default_factory=list)
    """How the angles were read, where there was a choice."""


def read_set(source: Path, step: float | None = None) -> TurntableSet:
    """A table, a folder of `name__85.png`, or a folder of one subfolder an object.

    `step` is the degrees between views that a folder numbers; by default they go once round.
    """
    if is_folder(source):
        return _read_folder(source, step)
    if step is not None:
        raise CresceptronError(f"a step is for a folder; {source} gives its own angles")
    if source.suffix.lower() in IMAGE_SUFFIXES:
        raise CresceptronError(f"{source} is one picture: give a table or a folder of views")
    found = TurntableSet(read_table(source))
    if count := _numbered(found.shots):
        found.notes.append(
            f"the poses were read as degrees; if they number {count} views, multiply them by {360 / count:g}"
        )
    return found


def read_queries(path: Path, problems: list[str], notes: list[str]) -> list[Shot]:
    """The pictures to estimate: a table's, with any truth that it gives, a folder's, or just the one."""
    if is_folder(path):
        files = [f for f in walk(path, problems, skip_exports=True) if f.suffix.lower() in IMAGE_SUFFIXES]
        if not files:
            problems.append(f"{path} holds no pictures")
        return [Shot(file, str(file)) for file in files]
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return [Shot(path, str(path))]
    unreadable: list[str] = []
    shots = read_table(path, unreadable)
    if unreadable:
        notes.append(f"not scored: {listed(unreadable, '; ', most=1)}")
    return shots


def _read_folder(folder: Path, step: float | None) -> TurntableSet:
    problems: list[str] = []
    files = list(walk(folder, problems, skip_exports=True))
    if problems:
        raise CresceptronError(listed(problems, "; ", most=3))
    shots = [Shot(f, f.relative_to(folder).as_posix()) for f in files if f.suffix.lower() in IMAGE_SUFFIXES]
    if not shots:
        raise CresceptronError(f"{folder} holds no pictures")
    if any(_COIL_NAME.fullmatch(shot.path.stem) for shot in shots):
        return _by_names(shots, step)
    if tables := [file.name for file in files if file.suffix.lower() in TABLE_SUFFIXES - {".txt"}]:
        raise CresceptronError(f"{folder} has a table, which may give the angles: name it ({listed(tables)})")
    return _by_subfolders(shots, folder.resolve().name, step)


def _by_names(shots: list[Shot], step: float | None) -> TurntableSet:
    named, others = [], []
    for shot in shots:
        if match := _COIL_NAME.fullmatch(shot.path.stem):
            named.append(shot._replace(object=normalize_label(match[1]), angles=Angles(float(match[2]))))
        else:
            others.append(shot.file)
    notes = [f"left out, as not named like object__85.png: {listed(others)}"] if others else []
    if step is None and (count := _numbered(named)):
        step = 360 / count
        notes.append(
            f"the names number {count} views, taken as {step:g}° apart; a step of 1 reads them as degrees"
        )
    first = 1 if step not in (None, 1) and min(_poses(named)) == 1 else 0
    turned = [(pose - first) * (step or 1) for pose in _poses(named)]
    return TurntableSet([shot._replace(angles=Angles(pose)) for shot, pose in zip(named, turned)], notes)


def _by_subfolders(shots: list[Shot], own_name: str, step: float | None) -> TurntableSet:
    """A folder with no subfolders is one object."""
    folders = defaultdict(list)
    for shot in shots:
        folders[shot.file.rpartition("/")[0]].append(shot)
    found = TurntableSet([], ["the views were taken in the order of their names, evenly spaced"])
    if len(folders) > 1 and "" in folders:
        found.notes.append(f"left out, as in no object's folder: {listed([s.file for s in folders.pop('')])}")
    for name, own in folders.items():
        found.shots += [
            shot._replace(
                object=normalize_label(name or own_name), angles=Angles(number * (step or 360 / len(own)))
            )
            for number, shot in enumerate(own)
        ]
    return found


def _poses(shots: list[Shot]) -> list[float]:
    return [shot.angles.pose for shot in shots if shot.angles.pose is not None]


def _numbered(shots: list[Shot]) -> int:
    """How many views the poses count, if they run 0, 1, 2... or 1, 2, 3... and stop short of a half turn."""
    poses = set(_poses(shots))
    if len(poses) < 3 or min(poses) not in (0, 1) or max(poses) >= 180 or any(pose % 1 for pose in poses):
        return 0
    count = int(max(poses) - min(poses)) + 1
    return count if len(poses) > 0.75 * count else 0
