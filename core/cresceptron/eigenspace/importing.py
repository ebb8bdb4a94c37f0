"""From listed picture files to turntable objects."""

import uuid
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cresceptron._files.folders import natural_key
from cresceptron._files.reading import check_bytes, opened
from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted, listed
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.pictures import each, read_picture, read_reduced, to_png
from cresceptron.eigenspace.segmentation import cut_out, reduced
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Shot, View

MOST_VIEWS = 50_000
"""Chosen to bound memory, as is `_LARGEST_FILE`."""

_LARGEST_FILE = 2**30
_KEPT_WHOLE = 64 * 1024
"""Chosen: a file of up to this many bytes is stored as it is, since a PNG of its object is no smaller."""


def read_turntables(
    shots: Sequence[Shot], cropped: bool = False, progress: Progress = silent
) -> list[Turntable]:
    """Read and normalize every view. Duplicate, unreadable or too few views raise, with their names."""
    if len(shots) > MOST_VIEWS:
        raise CresceptronError(f"there are {len(shots):,} views; the limit is {MOST_VIEWS:,} at a time")
    if nameless := [shot.file for shot in shots if not shot.object]:
        raise CresceptronError(f"no object is named for {listed(nameless)}")
    by_object, by_path = defaultdict(list), defaultdict(list)
    for shot in shots:
        by_object[shot.object].append(shot)
        by_path[shot.path].append(shot.file)
    layouts = {
        name: Layout.of(name, [View(b"", shot.angles, shot.file) for shot in own])
        for name, own in by_object.items()
    }
    if repeated := [files[0] for files in by_path.values() if len(files) > 1]:
        raise CresceptronError(
            f"a picture is one view, but these are listed more than once: {listed(repeated)}"
        )
    read, problems = {}, []
    for shot, result in zip(
        shots, each(lambda s: _read_view(s, cropped), shots, progress, "Reading the views")
    ):
        if isinstance(result, CresceptronError):
            problems.append(result)
        else:
            read[shot] = result
    if problems:
        raise CresceptronError(listed(problems, "; ", most=3))
    turntables = []
    for name in sorted(by_object, key=natural_key):
        views, normalized = zip(*(read[shot] for shot in by_object[name]))
        turntables.append(
            Turntable(uuid.uuid4().hex, name, views, layouts[name], cropped, np.stack(normalized))
        )
    return turntables


def _read_view(shot: Shot, cropped: bool) -> tuple[View, Array]:
    with opened(shot.path) as file:
        check_bytes(shot.path, shot.path.stat().st_size, _LARGEST_FILE)
        data = file.read()
    picture = reduced(read_picture(data, str(shot.path)), cropped)
    normalized = normalize(picture, cropped)
    if not normalized.any():
        hint = "" if cropped else ": if the views have none, build them as cropped"
        raise CresceptronError(f"{shot.path} shows only a backdrop" + hint)
    return View(data if len(data) <= _KEPT_WHOLE else to_png(picture), shot.angles, shot.file), normalized


def describe(turntables: Sequence[Turntable]) -> list[str]:
    """What was understood, in a line for each set of objects that were photographed alike."""
    alike = defaultdict(list)
    for turntable in turntables:
        alike[counted(len(turntable.views), "view"), str(turntable.layout)].append(turntable.name)
    return [
        f"{listed(names)}: {views}{' each' * (len(names) > 1)}; {angles}"
        for (views, angles), names in alike.items()
    ]


def doubts(turntables: Sequence[Turntable]) -> list[str]:
    """What was tolerated, but the user should know."""
    notes = []
    if crowded := [turntable.name for turntable in turntables if _lacks_backdrop(turntable)]:
        notes.append(f"no plain backdrop shows round {listed(crowded)}; if there is none, build as cropped")
    for turntable in turntables:
        if missing := turntable.layout.missing:
            lacking = counted(len(missing), "view")
            notes.append(f"{turntable.name!r} lacks {lacking}, bridged over: {listed(missing, '; ')}")
    return notes


def _lacks_backdrop(turntable: Turntable) -> bool:
    """Whether what was taken for the object, in a middle view, covers most of the picture's edge."""
    if turntable.cropped:
        return False
    mask = cut_out(read_reduced(turntable.views[len(turntable.views) // 2].picture, False))[..., 3]
    return bool((np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]) > 0).mean() > 0.6)
