"""Finding the photo that an annotation names, which may have been on another machine when it was written."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from cresceptron._files.reading import is_file, is_folder
from cresceptron.formats.images import IMAGE_SUFFIXES
from cresceptron.formats.photos import Photo


class PhotoFinder:
    """It lists a folder only once, so make one for each dataset that is read."""

    def __init__(self, photos: Path | None = None) -> None:
        self.photos = photos
        """The folder that the user says the photos are in."""
        self._pictures_in = cache(_pictures_in)
        self._is_folder = cache(is_folder)

    def named(self, written: str, folders: Sequence[Path]) -> Photo:
        """The photo with that path or name in the first folder that has one, or else where it should be.

        The name may be quoted as in a web address, lack its extension, or be in another case.
        """
        relative = Path(PureWindowsPath(written).as_posix())
        if not relative.name or len(relative.name) > 255 or min(written) < " ":
            raise ValueError(f"{written[:60]!r} is not the name of a photo")
        spellings = dict.fromkeys([relative, Path(PureWindowsPath(unquote(written)).as_posix())])
        names = [*spellings, *(Path(spelling.name) for spelling in spellings)]
        places = [folder / name for name in names for folder in folders if self._is_folder(folder)]
        return next(self._at(places), Photo(folders[0] / relative))

    def of_file(self, file: Path, written: str, near: Sequence[Path]) -> Photo:
        """The photo of an annotation file that describes only one.

        Renaming or converting a photo and its file together leaves the old name inside the file.
        """
        folders = [self.photos, *near] if self.photos else near
        photo = self.named(written or file.stem, folders)
        return photo if is_file(photo.path) else self.namesake(file, folders) or photo

    def namesake(self, file: Path, folders: Sequence[Path]) -> Photo | None:
        """The photo that is named like an annotation file, in the first folder that has one."""
        return next(filter(None, (self._like(folder / file.stem) for folder in folders)), None)

    def _at(self, places: Sequence[Path]) -> Iterator[Photo]:
        photos = (Photo.from_key(str(place)) for place in places)
        yield from (photo for photo in photos if is_file(photo.path))
        yield from filter(None, map(self._like, places))

    def _like(self, place: Path) -> Photo | None:
        names = self._pictures_in(place.parent).get(_plain(place.name), [])
        if len(names) > 1:
            raise ValueError(f"its photo could be {' or '.join(sorted(names))}: rename one of them")
        return Photo(place.parent / names[0]) if names else None


def _pictures_in(folder: Path) -> dict[str, list[str]]:
    """Their names, by their plain names with the extension and without."""
    pictures = defaultdict(list)
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for path in (Path(entry.name) for entry in entries):
            if path.suffix.lower() in IMAGE_SUFFIXES:
                pictures[_plain(path.name)].append(path.name)
                pictures[_plain(path.stem)].append(path.name)
    return pictures


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
