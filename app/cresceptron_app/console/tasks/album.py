"""The photos being browsed, and which of them is open."""

import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from cresceptron import CresceptronError, Progress, counted
from cresceptron.formats.photos import Listing, Photo, list_photos
from cresceptron_app.console import wording
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.session import Message, Session


class Album(QObject):
    listed = Signal()
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.photos: list[Photo] = []
        self.index = -1
        """The photo that is open, or on its way."""
        self._places: dict[str, int] = {}
        self._waiting = 0
        self._complaint: Message | None = None
        self._pasted: tempfile.TemporaryDirectory[str] | None = None

    def open(self, paths: Sequence[Path]) -> None:
        """Show the first of these photos. Files join the album; a folder takes its place."""

        def work(_: Progress) -> tuple[Listing, dict[str, Photo]]:
            listing = list_photos(paths)
            kept = [] if any(path.is_dir() for path in paths) else self.photos
            return listing, {photo.key: photo for photo in (*kept, *listing.photos)}

        def show(found: tuple[Listing, dict[str, Photo]]) -> None:
            listing, photos = found
            if listing.problems:
                self.session.complain(wording.first_of(listing.problems), details=listing.problems)
            elif listing.notes:
                self.session.say(wording.first_of(listing.notes))
            if listing.photos:
                self._list(list(photos.values()))
                self.go_to(listing.photos[0].key)

        self.session.worker.submit(work, show, key="listing", title="Listing photos")

    def show(self, photos: Sequence[Photo], place: int = 0) -> None:
        """Make these the album, and open one of them."""
        self._list(photos)
        self.go(min(max(place, 0), len(photos) - 1))
        if not photos:
            self.index = -1
            self.session.worker.cancel("photo")
            self.session.show_photo(None)

    def take_out(self, photos: Collection[Photo]) -> None:
        """The files and their reviews stay."""
        unwanted = set(photos)
        place = sum(photo not in unwanted for photo in self.photos[: self.index])
        before, after = (self.photos, self.index), ([p for p in self.photos if p not in unwanted], place)
        self.session.history.record("Take out photos", lambda album: self.show(*album), before, after)
        self.show(*after)
        taken = f"Took {counted(len(unwanted), 'photo')} out of the strip. No file was deleted."
        self.session.say(taken, ("Undo", self.session.undo))

    def is_pasted(self, photo: Photo) -> bool:
        return self._pasted is not None and photo.path.is_relative_to(self._pasted.name)

    def _list(self, photos: Sequence[Photo]) -> None:
        self.photos, self._places = list(photos), {photo.key: n for n, photo in enumerate(photos)}
        self.listed.emit()

    def paste(self, picture: QImage) -> None:
        """Open a picture from the clipboard. It is a file like any other until the console closes."""
        self._pasted = self._pasted or tempfile.TemporaryDirectory(prefix="cresceptron-")
        folder = Path(self._pasted.name)

        def write() -> Path:
            path = folder / f"pasted {len(list(folder.iterdir())) + 1}.png"
            if not picture.save(str(path), quality=90):
                raise CresceptronError(f"cannot keep the pasted picture in {folder}")
            return path

        self.session.worker.submit(lambda _: write(), lambda path: self.open([path]), title="Pasting")

    def go(self, index: int) -> None:
        if not 0 <= index < len(self.photos):
            return
        self.index, photo = index, self.photos[index]

        def show(opened: OpenPhoto) -> None:
            if self.session.message is self._complaint:
                self.session.say("")
            self.session.show_photo(opened, opened.first_window)

        def fail(problem: str) -> None:
            self.session.show_photo(None)
            self.session.complain(problem)
            self._complaint = self.session.message

        self.session.worker.submit(
            lambda _: OpenPhoto.of(photo.read(), photo.name, photo),
            show,
            key="photo",
            title=f"Opening {photo.name}",
            failed=fail,
            cancellable=False,
        )
        self.moved.emit()

    def go_to(self, key: str) -> None:
        self.go(self._places.get(key, -1))

    def return_to(self, key: str) -> None:
        """Open a photo unless it is open already, as undo does to show what it changed."""
        if self._places.get(key) != self.index:
            self.go_to(key)

    def when_open(self, act: Callable[[], object]) -> None:
        """Act on the photo that was last asked for, not on the one that it is about to replace."""
        worker = self.session.worker
        if worker.has("listing") or worker.has("photo"):
            self._waiting += 1
            worker.submit(lambda _: None, lambda _: self._resume(act))
        elif self.session.photo:
            act()

    def _resume(self, act: Callable[[], object]) -> None:
        self._waiting -= 1
        self.when_open(act)

    @property
    def busy(self) -> bool:
        """Whether a photo is on its way, or something that was asked of it has yet to start."""
        return bool(self._waiting) or self.session.worker.has("photo")

    def close(self) -> None:
        if self._pasted:
            self._pasted.cleanup()
