"""The annotated photos in a user's LabelMe, COCO, Pascal VOC and YOLO files, or folders of them."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._codecs.annotations import Annotated
from cresceptron._codecs.coco import is_companion, read_coco
from cresceptron._codecs.labelme import read_labelme
from cresceptron._codecs.photo_finder import PhotoFinder
from cresceptron._codecs.voc import may_be_voc, read_voc, read_xml
from cresceptron._codecs.yolo import CLASS_LISTS, YoloReader
from cresceptron._files.folders import walk
from cresceptron._files.ledger import exports_among
from cresceptron._files.reading import is_file, is_folder, read_json
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted
from cresceptron.formats.images import IMAGE_SUFFIXES

_FORMATS = "LabelMe, COCO, Pascal VOC or YOLO"
_SUFFIXES = (".json", ".xml", ".txt")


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
    reader = _Reader(PhotoFinder(photos), dataset, progress)
    seen: set[Path] = set()
    named = list(map(Path, paths))
    for path in named:
        try:
            found = reader.folder(path) if is_folder(path) else reader.file(path)
        except CresceptronError as error:
            dataset.problems.append(str(error))
            continue
        files = {file: file.resolve() for file in {annotated.file for annotated in found}}
        dataset.photos += [annotated for annotated in found if files[annotated.file] not in seen]
        seen.update(files.values())
    _leave_out_guesses(dataset, named)
    if reader.yolo.unnamed:
        dataset.notes.append("the YOLO classes are called by their numbers: to name them, add a classes.txt")
    return dataset


def _leave_out_guesses(dataset: Dataset, named: list[Path]) -> None:
    """In a pre-labeled folder, the user's files are the truth, and our own detections are not."""
    files = {annotated.file for annotated in dataset.photos}
    guesses = exports_among(files - set(named), untouched=True)
    if guesses and guesses != files:
        dataset.photos = [annotated for annotated in dataset.photos if annotated.file not in guesses]
        dataset.notes.append(
            f"left out {counted(len(guesses), 'file')} of exported detections that nobody has edited: "
            "name a file to read it"
        )


class _Reader:
    def __init__(self, finder: PhotoFinder, dataset: Dataset, progress: Progress) -> None:
        self._finder, self._dataset, self._progress = finder, dataset, progress
        self.yolo = YoloReader(finder)
        self._labelme: dict[Path, list[Annotated]] = {}
        """Files that were read while they were sorted. They may be large, with a photo inside."""

    def file(self, file: Path) -> list[Annotated]:
        if file.suffix.lower() in IMAGE_SUFFIXES:
            if not (beside := next(filter(is_file, map(file.with_suffix, _SUFFIXES)), None)):
                raise CresceptronError(f"{file} is a photo with no LabelMe, VOC or YOLO file beside it")
            file = beside
        if file.name in CLASS_LISTS:
            raise CresceptronError(f"{file} only names the classes: give the folder of YOLO labels")
        if file.suffix.lower() == ".txt":
            return [self.yolo.read(file)]
        if file.suffix.lower() == ".xml":
            if (root := read_xml(file)).tag != "annotation":
                raise CresceptronError(f"{file} is not Pascal VOC: it starts <{root.tag}>, not <annotation>")
            return [read_voc(file, root, self._finder)]
        data = read_json(file)
        if _has(data, "shapes") or _has(data, "imagePath"):
            return [read_labelme(file, data, self._finder)]
        if _has(data, "images"):
            return read_coco(file, data, self._finder)
        raise CresceptronError(f"{file} is neither LabelMe nor COCO: it has no 'shapes' and no 'images'")

    def folder(self, folder: Path) -> list[Annotated]:
        """Its files of one format: beside those, files of another are copies."""
        problems = len(self._dataset.problems)
        kinds = self._sort([f for f in walk(folder, self._dataset.problems) if f.suffix.lower() in _SUFFIXES])
        if not kinds:
            if len(self._dataset.problems) == problems:
                raise CresceptronError(f"{folder} holds no {_FORMATS} files")
            return []
        by_people = (
            kind for kind, files in kinds.items() if set(files) != exports_among(files, untouched=True)
        )
        chosen = kinds.pop(next(by_people, next(iter(kinds))))
        for kind, files in kinds.items():
            which = f"the {kind} file {files[0]}" + f" and {len(files) - 1:,} more" * (len(files) > 1)
            self._dataset.notes.append(f"left out {which}: name a file to read it")
        found = []
        for done, file in enumerate(chosen):
            self._progress(done, len(chosen), "Reading annotations")
            try:
                found += self._labelme.get(file) or self.file(file)
            except CresceptronError as error:
                self._dataset.problems.append(str(error))
        return found

    def _sort(self, files: list[Path]) -> dict[str, list[Path]]:
        """The files by their format, the preferred first."""
        kinds = defaultdict(list)
        for done, file in enumerate(files):
            self._progress(done, len(files), "Looking for annotations")
            try:
                kinds[self._kind(file)].append(file)
            except CresceptronError as error:
                self._dataset.problems.append(str(error))
        return {kind: kinds[kind] for kind in ("LabelMe", "COCO", "Pascal VOC", "YOLO") if kind in kinds}

    def _kind(self, file: Path) -> str | None:
        if file.suffix.lower() == ".txt":
            return "YOLO" if self.yolo.claims(file) else None
        if file.suffix.lower() == ".xml":
            return "Pascal VOC" if may_be_voc(file) else None
        if is_companion(file):
            return None
        data = read_json(file)
        if _has(data, "shapes") or _has(data, "imagePath"):
            with suppress(CresceptronError):  # It is read again, and reported, if its format is chosen.
                self._labelme[file] = [read_labelme(file, data, self._finder)]
            return "LabelMe"
        if _has(data, "images"):
            return "COCO"
        self._dataset.notes.append(f"left out {file}: it is neither LabelMe nor COCO")
        return None


def _has(data: object, key: str) -> bool:
    return isinstance(data, dict) and key in data
