"""The gallery: one class's results from every photo, the least sure first, to judge many at once."""

import heapq
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QListView,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from cresceptron import Finding, Identity, counted
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline
from cresceptron_app.console import theme
from cresceptron_app.console.actions import DIGITS
from cresceptron_app.console.panels.miniatures import in_context
from cresceptron_app.console.tasks.reviewing import Judgment, judged
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import row

Index = QModelIndex | QPersistentModelIndex

SIDE = 104

MOST_TILES = 1000
"""More come up as these are judged."""


@dataclass(frozen=True)
class Tile:
    photo: Photo
    finding: Finding


class GalleryPanel(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.tasks, self.session = tasks, tasks.session
        self.classes = QComboBox()
        self.classes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.classes.activated.connect(lambda: tasks.teaching.select(self.classes.currentText()))
        self.classes.activated.connect(lambda: self.view.setFocus())
        self.judged_too = QCheckBox("Reviewed too")
        self.judged_too.toggled.connect(self._reload)
        self.view: Tiles = Tiles(self)
        self.view.doubleClicked.connect(self._open)
        self.view.selectionModel().selectionChanged.connect(self._enable)
        self.note = theme.label(muted=True, wrap=True)
        self.accept, self.reject = QPushButton("Accept (Y)"), QPushButton("Reject (X)")
        self.accept.clicked.connect(lambda: self.keep())
        self.reject.clicked.connect(self.drop)
        for widget in (self.classes, self.judged_too, self.accept, self.reject):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 2)
        layout.setSpacing(5)
        layout.addLayout(row(self.classes, self.judged_too, stretch=self.classes))
        layout.addWidget(self.view, 1)
        layout.addWidget(self.note)
        layout.addLayout(row(self.accept, self.reject))
        tasks.survey.changed.connect(self._reload)
        tasks.teaching.changed.connect(self._reload)

    def keep(self, label: str | None = None) -> None:
        """Accept the selected results, under their own label or another."""
        judgments = [Judgment.keeping(photo, finding, label) for photo, finding in self._chosen()]
        self._judge(
            "Relabel" if label else "Accept", f"Kept as “{label}”:" if label else "Accepted", judgments
        )

    def drop(self) -> None:
        self._judge(
            "Reject", "Rejected", [Judgment(photo, found, "rejected") for photo, found in self._chosen()]
        )

    def _chosen(self) -> list[tuple[Identity, Finding]]:
        """As the results stand now: the tiles may be one verdict behind."""
        results = self.tasks.results
        return [
            (results.identities[tile.photo.key], finding)
            for tile in self.view.selected
            for finding in results.findings_in(tile.photo.key)
            if finding.outline is tile.finding.outline
        ]

    def _judge(self, title: str, verb: str, judgments: list[Judgment]) -> None:
        if judgments:
            said = f"{verb} {counted(len(judgments), 'result')}."
            self.session.amend(
                title,
                lambda state: judged(state, judgments),
                lambda: self.session.say(said, ("Undo", self.session.undo)),
            )

    def _open(self, index: QModelIndex) -> None:
        tile, results = self.view.tiles[index.row()], self.tasks.results
        self.tasks.album.return_to(tile.photo.key)
        self.tasks.album.when_open(lambda: results.select(results.finding_over(tile.finding.outline)))

    def _reload(self) -> None:
        if self not in self.tasks.survey.viewers:
            return
        label, labels = self.tasks.repairing.label, self.session.state.labels
        if labels != [self.classes.itemText(n) for n in range(self.classes.count())]:
            self.classes.clear()
            self.classes.addItems(labels)
        self.classes.setCurrentIndex(labels.index(label) if label in labels else -1)
        tallies, everything = self.tasks.survey.tallies, self.judged_too.isChecked()

        def work(_: object) -> tuple[list[Tile], int]:
            of_class = ((tally.photo, f) for tally in tallies for f in tally.findings if f.label == label)
            wanted = [
                Tile(photo, finding) for photo, finding in of_class if everything or not finding.verdict
            ]
            return heapq.nsmallest(MOST_TILES, wanted, key=lambda tile: tile.finding.confidence), len(wanted)

        self.session.worker.submit(work, lambda found: self._show(*found), key="tiles")

    def _show(self, tiles: list[Tile], number: int) -> None:
        self.view.show_tiles(tiles)
        searched = any(tally.counted for tally in self.tasks.survey.tallies)
        nothing = (
            "Nothing of this class is left to review." if searched else "Press Recognize all (Ctrl+R) first."
        )
        part = f"{len(tiles):,} of " * (number > len(tiles))
        some = (
            f"{part}{counted(number, 'result')}, the least sure first. Digits relabel; a double click opens."
        )
        self.note.setText(some if tiles else nothing)
        self._enable()

    def _enable(self) -> None:
        for button in (self.accept, self.reject):
            button.setEnabled(self.view.selectionModel().hasSelection())


class Tiles(QListView):
    """While it has the keyboard, the review keys act on its selection and not on the open photo's."""

    def __init__(self, panel: GalleryPanel) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.panel, self.session = panel, panel.session
        self.tiles: list[Tile] = []
        self.pictures = WeakKeyDictionary[Outline, QImage]()
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_Picture(self))
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)

    @property
    def selected(self) -> list[Tile]:
        return [self.tiles[index.row()] for index in self.selectedIndexes()]

    def show_tiles(self, tiles: list[Tile]) -> None:
        """The selection stays or, if it has been judged away, goes to the tile that takes its place."""
        same = [tile.finding.outline for tile in tiles] == [tile.finding.outline for tile in self.tiles]
        same_class = len({tile.finding.label for tile in tiles[:1] + self.tiles[:1]}) == 1
        places = [index.row() for index in self.selectedIndexes()]
        chosen, top = {tile.finding.outline for tile in self.selected}, self.verticalScrollBar().value()
        self.tiles = tiles
        if not same:
            self._names.setStringList([tile.photo.name for tile in tiles])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(top)
            kept = [n for n, tile in enumerate(tiles) if tile.finding.outline in chosen]
            for n in kept:
                self.selectionModel().select(self._names.index(n), self.selectionModel().SelectionFlag.Select)
            if places and not kept and tiles and same_class:
                self.setCurrentIndex(self._names.index(min(*places, len(tiles) - 1)))
        self.viewport().update()

    def fetch(self, photo: Photo) -> None:
        """Cut every tile of one photo, which is then read only once. Painting asks for the next."""
        if self.session.worker.has("gallery"):
            return
        outlines = [t.finding.outline for t in self.tiles if t.photo == photo]
        side = round(SIDE * self.devicePixelRatioF())

        def keep(pictures: list[QImage]) -> None:
            self.pictures.update(zip(outlines, pictures))
            self.viewport().update()

        self.session.worker.submit(
            lambda _: in_context(photo.read(), outlines, side),
            keep,
            key="gallery",
            failed=lambda _: keep([QImage()] * len(outlines)),
            background=True,
        )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_ours(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, labels = _name(event), self.session.state.labels
        if key == "Y":
            self.panel.keep()
        elif key in ("X", "Del", "Backspace"):
            self.panel.drop()
        elif key in list(DIGITS[: len(labels)]):
            self.panel.keep(labels[DIGITS.index(key)])
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""


def _name(event: QKeyEvent) -> str:
    return QKeySequence(event.keyCombination()).toString().replace("Num+", "")


def _is_ours(event: QKeyEvent) -> bool:
    return _name(event) in ("Y", "X", "Del", "Backspace", "Ctrl+A", *DIGITS)


class _Picture(QStyledItemDelegate):
    def __init__(self, view: Tiles) -> None:
        super().__init__(view)
        self.view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(SIDE, SIDE + option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, colors, area = self.view.tiles[index.row()], theme.colors(), option.rect.adjusted(3, 3, -3, -1)
        place = QRect(area.left(), area.top(), area.width(), area.width())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(place, colors.backdrop)
        if (picture := self.view.pictures.get(tile.finding.outline)) is None:
            self.view.fetch(tile.photo)
        else:
            painter.drawImage(place, picture)
        words = "✓ " * bool(tile.finding.verdict) + f"{tile.finding.confidence:.2f}  {tile.photo.name}"
        painter.setPen(colors.muted)
        painter.drawText(
            area,
            Qt.AlignmentFlag.AlignBottom,
            option.fontMetrics.elidedText(words, Qt.TextElideMode.ElideRight, area.width()),
        )
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(place, theme.faded(colors.accent, 0.25))
            painter.setPen(QPen(colors.accent, 3))
            painter.drawRect(place.adjusted(0, 0, -1, -1))
        painter.restore()
