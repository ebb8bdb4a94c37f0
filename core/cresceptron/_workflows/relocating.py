"""Finding the open photos again, in the folder that a person says they went to."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path

from cresceptron._files.folders import walk
from cresceptron._files.reading import is_file
from cresceptron._storage.open_work import OpenWork
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.formats.photos import Photo


def relocated(work: OpenWork, folder: Path, progress: Progress = silent) -> OpenWork:
    """Each missing photo becomes the file of its name whose path ends most alike, or else of its content."""
    files = list(walk(folder.absolute(), [], skip_exports=True))
    by_name = defaultdict(list)
    for file in files:
        by_name[file.name].append(file)

    @cache
    def by_content(suffix: str) -> dict[str, Path]:
        alike, found = [file for file in files if file.suffix.lower() == suffix], {}
        for done, file in enumerate(alike):
            progress(done, len(alike), "Looking for renamed photos")
            with suppress(CresceptronError):
                found[Photo(file).identify().content] = file
        return found

    places = {}
    for photo in work.photos:
        if photo.path in places or is_file(photo.path):
            continue
        if namesakes := by_name.get(photo.path.name):
            places[photo.path] = max(namesakes, key=lambda file: _shared_ending(file, photo.path))
        elif search := work.searches.get(photo):
            content = search.photo.content.partition("#")[0]
            if renamed := by_content(photo.path.suffix.lower()).get(content):
                places[photo.path] = renamed
    return work.moved(places)


def _shared_ending(a: Path, b: Path) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(a.parts[::-1], b.parts[::-1]))))
