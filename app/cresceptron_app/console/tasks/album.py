"""The photos being browsed, and which of them is open."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from cresceptron import CresceptronError, Progress
from cresceptron.formats.photos import Listing, Photo, list_photos
from cresceptron.geometry import Window, legal_size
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
                self.photos, self._places = list(photos.values()), {key: n for n, key in enumerate(photos)}
                self.listed.emit()
                self.go_to(listing.photos[0].key)

        self.session.worker.submit(work, show, key="listing", title="Listing photos")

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
            size = legal_size(max(min(opened.width, opened.height) / 2.5, 16))
            if self.session.message is self._complaint:
                self.session.say("")
            self.session.show_photo(opened, Window(opened.width / 2, opened.height / 2, size))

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

    def when_open(self, act: Callable[[], object]) -> None:
        """Act on the photo that was last asked for, not on the one that it is about to replace."""
        worker = self.session.worker
        if worker.has("listing") or worker.has("photo"):
            worker.submit(lambda _: None, lambda _: self.when_open(act))
        elif self.session.photo:
            act()

    def close(self) -> None:
        if self._pasted:
            self._pasted.cleanup()
