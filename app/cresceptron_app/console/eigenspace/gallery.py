"""The import preview's objects and views, with the tools that correct them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from cresceptron import CresceptronError, Outline, Progress, normalize_label
from cresceptron.eigenspace import Angles, Edits, Shot, read_shot
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.corrections import AnglesDialog, NameDialog, OutlineDialog
from cresceptron_app.console.eigenspace.parts import button, column
from cresceptron_app.console.eigenspace.preview import Preview
from cresceptron_app.console.eigenspace.tiles import portrait
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.session import Session
from cresceptron_app.console.widgets import row

_ICON = 96
_MOST_SHOWN = 500


class Gallery(QWidget):
    edited = Signal(Edits)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.preview: Preview | None = None
        self.edits = Edits()
        self._shown: list[Shot] = []
        self._chosen = ""
        self.names, self.views = QListWidget(), QListWidget()
        self.views.setViewMode(QListView.ViewMode.IconMode)
        self.views.setResizeMode(QListView.ResizeMode.Adjust)
        self.views.setMovement(QListView.Movement.Static)
        self.views.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.views.setIconSize(QSize(_ICON, _ICON))
        self.views.setGridSize(QSize(_ICON + 16, _ICON + 2 * self.fontMetrics().height()))
        self.rename = button("Rename…", "mdi6.rename-outline", "Give this object another name", self._rename)
        self.drop_object = button("Drop", "mdi6.close", "Leave this object out", lambda: self._name(""))
        self.correct = button(
            "Angles…", "mdi6.angle-acute", "Correct the chosen view's angles", self._correct
        )
        self.fix = button("Cut-out…", "mdi6.vector-polygon", "Outline the chosen view yourself", self._fix)
        self.drop_views = button("Drop", "mdi6.close", "Leave the chosen views out", self._drop_views)
        objects, views, space = QWidget(), QWidget(), QWidget()
        objects.setFixedWidth(220)
        for panel, listing, tools in (
            (objects, self.names, row(self.rename, self.drop_object)),
            (views, self.views, row(self.correct, self.fix, self.drop_views, space, stretch=space)),
        ):
            layout = column(panel)
            layout.addWidget(listing, 1)
            layout.addLayout(tools)
        column(self).addLayout(row(objects, views, stretch=views))
        self.names.currentRowChanged.connect(self._show_views)
        self.names.doubleClicked.connect(self._rename)
        self.views.doubleClicked.connect(self._correct)
        self.views.itemSelectionChanged.connect(self._enable)

    def show_preview(self, preview: Preview | None, edits: Edits) -> None:
        self.preview, self.edits, chosen = preview, edits, self._chosen
        names = list(dict.fromkeys(shot.object for shot in preview.shots)) if preview else []
        self.names.clear()
        self.names.addItems(names)
        self.names.setCurrentRow(names.index(chosen) if chosen in names else 0)
        self._enable()

    def ask_outline(self, shot: Shot, title: str, use: Callable[[Outline], object]) -> None:
        def ask(picture: QImage) -> None:
            dialog = OutlineDialog(self, title, picture)
            dialog.accepted.connect(lambda: dialog.outline and use(dialog.outline))
            dialog.open()

        self.session.worker.submit(lambda _: to_qimage(read_shot(shot)[..., :3]), ask, key=self)

    @property
    def _selected(self) -> list[Shot]:
        return [self._shown[index.row()] for index in self.views.selectedIndexes()]

    def _enable(self) -> None:
        for tool in (self.rename, self.drop_object):
            tool.setEnabled(self.names.count() > 0)
        for tool in (self.correct, self.fix):
            tool.setEnabled(len(self._selected) == 1)
        self.drop_views.setEnabled(bool(self._selected))

    def _show_views(self, number: int) -> None:
        self.views.clear()
        self.session.worker.cancel(self.views)
        if number < 0 or not self.preview:
            return
        self._chosen, reader = self.names.item(number).text(), self.preview.reader
        own = [shot for shot in self.preview.shots if shot.object == self._chosen]
        own.sort(key=lambda shot: [angle or 0 for angle in shot.angles[::-1]])
        shots = own[:: 1 + (len(own) - 1) // _MOST_SHOWN]

        def picture(shot: Shot, progress: Progress) -> QImage | None:
            progress(0, 1, "")
            try:
                return portrait(reader.read(shot)[0], reader.cropped)
            except CresceptronError:  # The summary says why.
                return None

        def show(images: list[QImage | None]) -> None:
            self._shown, broken = shots, theme.icon("mdi6.image-broken-variant")
            for shot, image in zip(shots, images):
                item = QListWidgetItem(
                    QPixmap.fromImage(image) if image else broken, shot.angles.brief, self.views
                )
                item.setToolTip(theme.tip(f"{shot.file}\n{shot.angles}"))

        self.session.worker.submit(
            lambda progress: [picture(s, progress) for s in shots], show, key=self.views
        )

    def _add(self, kind: str, changes: dict[str, Any]) -> None:
        merged: Any = {**getattr(self.edits, kind), **changes}
        self.edited.emit(replace(self.edits, **{kind: merged}))

    def _name(self, name: str) -> None:
        """Several of the source's objects may have been given the chosen name."""
        assert self.preview
        sources = {shot.object for shot in self.preview.found.shots}
        chosen, self._chosen = self._chosen, name
        self._add("names", {own: name for own in sources if self.edits.names.get(own, own) == chosen})

    def _rename(self) -> None:
        dialog = NameDialog(self, self._chosen)
        dialog.accepted.connect(lambda: self._name(normalize_label(dialog.name.text()) or self._chosen))
        dialog.open()

    def _correct(self) -> None:
        for shot in self._selected[:1]:
            columns = zip(*(other.angles for other in self._shown))
            used = [any(angle is not None for angle in column) for column in columns]
            asked = Angles(*((angle or 0) if use else None for angle, use in zip(shot.angles, used)))
            dialog = AnglesDialog(self, shot.file, asked if any(used) else Angles(0))
            dialog.accepted.connect(lambda d=dialog, file=shot.file: self._add("angles", {file: d.angles}))
            dialog.open()

    def _fix(self) -> None:
        [shot] = self._selected
        self.ask_outline(shot, "Fix the cut-out", lambda outline: self._add("outlines", {shot.file: outline}))

    def _drop_views(self) -> None:
        self._add("angles", dict.fromkeys(shot.file for shot in self._selected))
