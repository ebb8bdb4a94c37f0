"""What a turntable set holds, whether a table lists it or its files' names tell it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cresceptron._files.folders import walk
from cresceptron._files.reading import is_folder
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import normalize_label
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import listed
from cresceptron.eigenspace.layout import FEWEST_VIEWS
from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.pictures import read_shot
from cresceptron.eigenspace.segmentation import reduced
from cresceptron.eigenspace.spins import Spin, frame_shot, list_frames, read_spin
from cresceptron.eigenspace.tables import TABLE_SUFFIXES, read_table
from cresceptron.eigenspace.vectors import Vectorizer
from cresceptron.eigenspace.views import Angles, Shot
from cresceptron.formats._sequences import is_video
from cresceptron.formats.images import IMAGE_SUFFIXES

_COIL_NAME = re.compile(r"(.*\S)__(-?\d{1,3}(?:\.\d+)?)")

_JUDGED = 5
"""Chosen for speed: so many objects' pictures are read to tell whether a folder's numbers go once round."""


@dataclass
class TurntableSet:
    shots: list[Shot]
    notes: list[str] = field(default_factory=list)
    """How the angles were read, where there was a choice."""
    spin: Spin | None = None


def read_set(
    source: Path, step: float | None = None, turn: float | None = None, progress: Progress = silent
) -> TurntableSet:
    """A table, a video, a folder of `name__85.png`, or a folder of one subfolder an object.

    `step` is the degrees between a video's views, or a folder's, which by default go once round.
    `turn` is the seconds that one turn takes in a video, which by default is measured.
    """
    if step is not None and not 0 < step < 180:
        raise CresceptronError(f"a step is a number of degrees between 0 and 180, not {step}")
    if is_video(source) and not is_folder(source):
        notes: list[str] = []
        shots, spin = read_spin(source, notes, step, turn, progress)
        return TurntableSet(shots, [*notes, str(spin)], spin)
    if turn is not None:
        raise CresceptronError(f"the time of a turn is for a video, and {source} is none")
    if is_folder(source):
        return _read_folder(source, step)
    if step is not None:
        raise CresceptronError(f"a step is for a folder or a video; {source} gives its own angles")
    if source.suffix.lower() in IMAGE_SUFFIXES:
        raise CresceptronError(f"{source} is one picture: give a table, a video or a folder of views")
    found = TurntableSet(read_table(source))
    if count := _numbered(found.shots):
        found.notes.append(
            f"the poses were read as degrees; if they number {count} views, multiply them by {360 / count:g}"
        )
    return found


def read_queries(path: Path, problems: list[str], notes: list[str]) -> list[Shot]:
    """The pictures to estimate: a table's, with any truth that it gives, a folder's, a video's or one."""
    if is_folder(path):
        files = [f for f in walk(path, problems, skip_exports=True) if f.suffix.lower() in IMAGE_SUFFIXES]
        if not files:
            problems.append(f"{path} holds no pictures")
        return [Shot(file, str(file)) for file in files]
    if is_video(path):
        return [frame_shot(photo) for photo in list_frames(path, problems)]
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
    numbers = np.unique(_poses(named))
    stride = float(np.diff(numbers).min()) if len(numbers) > 1 else 1
    if step and np.ptp(numbers) * step >= 360 > np.ptp(numbers) * step / stride:
        notes.append(f"the names count in {stride:g}s, and the step was taken from one picture to the next")
        step /= stride
    elif step is None and (count := _numbered(named) or _skipping(named, stride)):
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


def _skipping(shots: list[Shot], stride: float) -> int:
    """How many views the poses count, if they run like 0, 4, 8... 68 and the last picture leads to the first.

    The same numbers could be degrees along an arc, and only the pictures tell the two apart.
    """
    poses = np.unique(_poses(shots))
    even = len(poses) > FEWEST_VIEWS and stride % 1 == 0 and np.ptp(np.diff(poses)) == 0
    span = int(np.ptp(poses))
    # Half a turn in degrees also leads back to the start, if the object has two like sides.
    if not even or poses[0] not in (0, 1) or span + stride >= 180:
        return 0
    closing = []
    for name in list(dict.fromkeys(shot.object for shot in shots))[:_JUDGED]:
        own = sorted((shot for shot in shots if shot.object == name), key=lambda shot: shot.angles)
        views = Vectorizer(False, 360 / len(poses))(np.stack([normalize(reduced(read_shot(s))) for s in own]))
        steps, away = np.linalg.norm(np.diff(views, axis=0), axis=1), np.linalg.norm(views - views[0], axis=1)
        closing.append(len(own) > FEWEST_VIEWS and away[-1] < min(1.3 * steps.max(), 0.85 * away.max()))
    if np.mean(closing) < 0.5:
        return 0
    counts = range(span + int(stride), span, -1)
    return next((count for count in counts if 360 % count == 0), counts[0])


def _poses(shots: list[Shot]) -> list[float]:
    return [shot.angles.pose for shot in shots if shot.angles.pose is not None]


def _numbered(shots: list[Shot]) -> int:
    """How many views the poses count, if they run 0, 1, 2... or 1, 2, 3... and stop short of a half turn."""
    poses = set(_poses(shots))
    if len(poses) < 3 or min(poses) not in (0, 1) or max(poses) >= 180 or any(pose % 1 for pose in poses):
        return 0
    count = int(max(poses) - min(poses)) + 1
    return count if len(poses) > 0.75 * count else 0
