"""The annotated photos in a user's LabelMe and COCO files, or folders of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._codecs.annotations import Annotated
from cresceptron._codecs.coco import read_coco
from cresceptron._codecs.labelme import read_labelme
from cresceptron._files.folders import walk
from cresceptron._files.ledger import untouched_exports
from cresceptron._files.reading import is_file, is_folder, read_json
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted
from cresceptron.formats.images import IMAGE_SUFFIXES


@dataclass
class Dataset:
    photos: list[Annotated] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """One line for each file that could not be read."""
    notes: list[str] = field(default_factory=list)
    """What was left out on purpose."""


def read_dataset(
    paths: Iterable[str | Path], photos: Path | None = None, progress: Progress = silent
) -> Dataset:
    """Read the files, but not their photos. `photos` is the folder that those are in, if they have moved."""
    dataset = Dataset()
    seen: set[Path] = set()
    named = list(map(Path, paths))
    for path in named:
        try:
            found = (
                _read_folder(path, photos, dataset, progress) if is_folder(path) else _read_file(path, photos)
            )
        except CresceptronError as error:
            dataset.problems.append(str(error))
            continue
        files = {file: file.resolve() for file in {annotated.file for annotated in found}}
        dataset.photos += [annotated for annotated in found if files[annotated.file] not in seen]
        seen.update(files.values())
    _leave_out_guesses(dataset, named)
    return dataset


def _leave_out_guesses(dataset: Dataset, named: list[Path]) -> None:
    """In a pre-labeled folder, the user's files are the truth, and our own detections are not."""
    files = {annotated.file for annotated in dataset.photos}
    guesses = untouched_exports(files - set(named))
    if guesses and guesses != files:
        dataset.photos = [annotated for annotated in dataset.photos if annotated.file not in guesses]
        dataset.notes.append(
            f"left out {counted(len(guesses), 'file')} of exported detections that nobody has edited: "
            "name a file to read it"
        )


def _read_file(file: Path, photos: Path | None) -> list[Annotated]:
    if file.suffix.lower() in IMAGE_SUFFIXES:
        if not is_file(file.with_suffix(".json")):
            raise CresceptronError(f"{file} is a photo with no LabelMe file beside it")
        file = file.with_suffix(".json")
    data = read_json(file)
    if _has(data, "shapes"):
        return [read_labelme(file, data, photos)]
    if _has(data, "images"):
        return read_coco(file, data, photos)
    raise CresceptronError(f"{file} is neither LabelMe nor COCO: it has no 'shapes' and no 'images'")


def _read_folder(folder: Path, photos: Path | None, dataset: Dataset, progress: Progress) -> list[Annotated]:
    """Its LabelMe files or, if it has none, its COCO files: beside LabelMe files, those are copies."""
    problems = len(dataset.problems)
    files = [file for file in walk(folder, dataset.problems) if file.suffix.lower() == ".json"]
    found, coco_files = [], []
    for done, file in enumerate(files):
        progress(done, len(files), "Reading annotations")
        try:
            data = read_json(file)
            if _has(data, "shapes") or _has(data, "imagePath"):
                found.append(read_labelme(file, data, photos))
            elif _has(data, "images"):
                coco_files.append(file)
            else:
                dataset.notes.append(f"left out {file}: it is neither LabelMe nor COCO")
        except CresceptronError as error:
            dataset.problems.append(str(error))
    if found:
        dataset.notes += [f"left out the COCO file {file}: name it to read it" for file in coco_files]
    elif not coco_files and len(dataset.problems) == problems:
        raise CresceptronError(f"{folder} holds no LabelMe or COCO files")
    return found or [annotated for file in coco_files for annotated in _read_file(file, photos)]


def _has(data: object, key: str) -> bool:
    return isinstance(data, dict) and key in data
