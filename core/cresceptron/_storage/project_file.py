"""The `.cresceptron` file: a ZIP archive of JSON, PNG crops and plain arrays. See docs/formats.md."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from cresceptron._files.reading import cause, check_bytes, opened
from cresceptron._files.writing import locked, replacing
from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._storage import migration, open_work, patch_cache, study_file, view_cache
from cresceptron._storage.manifest import (
    FORMAT,
    Manifest,
    from_manifest,
    from_review_lines,
    to_manifest,
    to_review_lines,
)
from cresceptron._storage.merging import merge
from cresceptron._storage.open_work import OpenWork
from cresceptron._studying.studying import sampled
from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace import Eigenspaces
from cresceptron.network import cache

SUFFIX = ".cresceptron"
LARGEST_PROJECT = 2 * 2**30
LARGEST_MANIFEST = 128 * 2**20

_MANIFEST = "project.json"
_REVIEWS = "reviews.jsonl"
_FINGERPRINT = "cache/fingerprint.txt"
_DAMAGE = Exception
"""zipfile, its decompressors and numpy's header parser each fail in their own way."""


def load(path: str | Path, progress: Progress = silent) -> State:
    """Read a project. If its cached network is stale or damaged, the examples grow a new one.

    `progress` is called only then, or to migrate an older format: when a save would spare the next load work.
    """
    return sampled(_load(Path(path), progress), progress)


def _load(path: Path, progress: Progress) -> State:
    with _archive(path) as (archive, manifest):
        state = _read_truth(path, archive, manifest, progress)
        with suppress(_DAMAGE):
            view_cache.restore(state, _read_arrays(archive, "views/"))
        with suppress(_DAMAGE):
            state = study_file.with_samples(state, _read_arrays(archive, "samples/"))
        with suppress(_DAMAGE):
            if archive.read(_FINGERPRINT) == _fingerprint(state):
                network = cache.from_arrays(state.settings, _read_arrays(archive, "cache/"))
                if len(network.exemplars) == len(state.examples):
                    state = replace(state, network=network)
                    with suppress(_DAMAGE):
                        patch_cache.restore(state, _read_arrays(archive, "patches/"))
                    return state
    return teaching.regrow(state, state.settings, progress)


def load_work(path: Path, state: State) -> OpenWork:
    """An empty one if the file has none, or a damaged one: photos can be opened and searched again."""
    with _archive(path) as (archive, _), suppress(_DAMAGE):
        return open_work.from_arrays(_read_arrays(archive, "work/"), path, _searching(state))
    return OpenWork()


def save(path: str | Path, state: State, base: State | None = None, work: OpenWork | None = None) -> State:
    """Write a project, and return what was written.

    `base` is the state last read from or written to this path. What another program has changed in the
    file since then is merged in. With no base, a project that is already there is replaced.
    With no `work`, the file keeps the one that it has.
    """
    path = Path(path)
    work_arrays = open_work.to_arrays(work, path, _searching(state)) if work else {}
    with locked(path) as draft_name:
        if path.exists() and path.stat().st_size:
            # This also refuses a file that is damaged, newer or not a project, so it is never lost.
            with _archive(path) as (archive, manifest):
                if base and _changed(path, archive, manifest, base):
                    state = sampled(merge(base, state, _read_truth(path, archive, manifest)))
                with suppress(_DAMAGE):
                    work_arrays = work_arrays or (_read_arrays(archive, "work/") if base else {})
        with replacing(path, draft_name=draft_name) as file, ZipFile(file, "w") as archive:
            archive.writestr(_MANIFEST, json.dumps(to_manifest(state), separators=(",", ":")))
            archive.writestr(_REVIEWS, to_review_lines(state.sheets))
            for example in state.examples:
                archive.writestr(_crop_name(example.id), example.png)
            archive.writestr(study_file.LINES, study_file.to_lines(state.studies))
            for study in state.studies:
                if study.jpeg:
                    archive.writestr(study_file.copy_name(study.id), study.jpeg)
            _write_arrays(archive, "samples/", study_file.to_arrays(state))
            _write_arrays(archive, "eigenspaces/", state.eigenspaces.to_arrays())
            _write_arrays(archive, "work/", work_arrays)
            _write_arrays(archive, "views/", view_cache.to_arrays(state))
            _write_arrays(archive, "patches/", patch_cache.to_arrays(state))
            _write_arrays(archive, "cache/", cache.to_arrays(state.network))
            archive.writestr(_FINGERPRINT, _fingerprint(state))
            _check_limits(path, archive)
    return state


def _changed(path: Path, archive: ZipFile, manifest: Manifest, base: State) -> bool:
    with _reporting_damage(path):
        found = manifest, archive.read(_REVIEWS), _study_lines(archive)
        return found != (to_manifest(base), to_review_lines(base.sheets), study_file.to_lines(base.studies))


def _study_lines(archive: ZipFile) -> bytes:
    return archive.read(study_file.LINES) if study_file.LINES in archive.namelist() else b""


def _crop_name(example_id: str) -> str:
    return f"examples/{example_id}.png"


def _fingerprint(state: State) -> bytes:
    """Names the engine, statistics, settings and lessons that the network was grown from."""
    lessons = json.dumps([(example.id, example.label) for example in state.examples])
    return f"{cache.fingerprint(state.settings)} {hashlib.sha256(lessons.encode()).hexdigest()}".encode()


def _searching(state: State) -> str:
    """Changes with anything that could change what a search finds."""
    ids = [turntable.id for turntable in state.eigenspaces.objects] + [study.id for study in state.studies]
    return hashlib.sha256(_fingerprint(state) + ascii((state.classes, ids)).encode()).hexdigest()


def _check_limits(path: Path, archive: ZipFile) -> None:
    check_bytes(f"{path}, unpacked,", sum(entry.file_size for entry in archive.filelist), LARGEST_PROJECT)
    check_bytes(f"{_MANIFEST} in {path}", archive.getinfo(_MANIFEST).file_size, LARGEST_MANIFEST)


@contextmanager
def _archive(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    with opened(path) as file:
        try:
            archive = ZipFile(file)
        except _DAMAGE as error:
            file.seek(0)
            if file.read(2) == b"PK":
                raise CresceptronError(f"{path} is cut short or damaged; it was left as it is") from error
            raise CresceptronError(f"{path} is not a Cresceptron project") from error
        if _MANIFEST not in archive.namelist():
            raise CresceptronError(f"{path} is not a Cresceptron project")
        _check_limits(path, archive)
        with _reporting_damage(path):
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] not in range(1, 1000):
                raise ValueError("it has no format version")
        if manifest["format"] > FORMAT:
            raise CresceptronError(
                f"{path} was saved by a newer Cresceptron (format {manifest['format']}, and this one "
                f"reads up to {FORMAT}): upgrade to open it"
            )
        yield archive, manifest


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise CresceptronError(f"{path} is damaged: {cause(error)}") from error


def _read_truth(path: Path, archive: ZipFile, manifest: Manifest, progress: Progress = silent) -> State:
    """Everything but the network."""
    with _reporting_damage(path):
        state = from_manifest(manifest, lambda example_id: archive.read(_crop_name(example_id)))
        eigenspaces = Eigenspaces.from_arrays(_read_arrays(archive, "eigenspaces/"))
        if len(eigenspaces.objects) != len(manifest["turntables"]):
            raise ValueError("turntable objects are missing")
        state = replace(state, eigenspaces=eigenspaces, sheets=from_review_lines(archive.read(_REVIEWS)))
        state = replace(state, studies=study_file.from_lines(_study_lines(archive), archive.read))
    return migration.from_format_1(state, path, progress) if manifest["format"] == 1 else state


def _read_arrays(archive: ZipFile, folder: str) -> dict[str, Array]:
    """The arrays in a folder of the archive. One whose name starts `cache_` is left out if damaged."""
    arrays = {}
    for member in archive.namelist():
        if member.startswith(folder) and member.endswith(".npy"):
            name = member[len(folder) : -len(".npy")]
            forgiven = [_DAMAGE] if name.startswith("cache_") else []
            with suppress(*forgiven), archive.open(member) as file:
                array = np.lib.format.read_array(file, allow_pickle=False)
                if file.read(1):  # Reading to the end is also what checks the CRC.
                    raise ValueError(f"{member} is longer than its header says")
                arrays[name] = array
    return arrays


def _write_arrays(archive: ZipFile, folder: str, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        with archive.open(f"{folder}{name}.npy", "w", force_zip64=array.nbytes > 2**30) as file:
            np.lib.format.write_array(file, np.asarray(array), allow_pickle=False)
