"""The strip of thumbnails under the canvas. Only those in view are ever decoded."""

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QPainter, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from cresceptron import counted
from cresceptron.formats.photos import Photo
from cresceptron_app.console import theme
from cresceptron_app.console.levels import Levels
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.tasks.wiring import Tasks

Index = QModelIndex | QPersistentModelIndex

WIDTH, HEIGHT = 92, 66
MOST_KEPT = 500


class Strip(QListView):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.tasks, self.album = tasks, tasks.album
        self.thumbnails: dict[Photo, QPixmap] = {}
        """Empty for a photo that cannot be read."""
        self.taught: set[str] = set()
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(Thumbnail(self))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(HEIGHT + self.horizontalScrollBar().sizeHint().height() + 2 * self.frameWidth())
        self.pressed.connect(lambda index: self.album.go(index.row()))
        self.album.listed.connect(self._list_photos)
        self.album.moved.connect(self._show_current)
        tasks.session.state_changed.connect(self._follow_state)
        tasks.results.changed.connect(self.viewport().update)

    def describe(self, photo: Photo) -> str:
        facts = [photo.name]
        if photo.key in self.taught:
            facts.append("Taught from")
        sheet = self.tasks.results.sheet_of(photo.key)
        if self.tasks.results.of(photo.key).queries or sheet.done:
            facts.append(counted(len(self.tasks.results.findings_in(photo.key)), "object"))
        if sheet.done or sheet.reviews:
            facts.append("Done" if sheet.done else "Has reviews")
        return "\n".join(facts)

    def fetch(self) -> None:
        """Decode the first missing thumbnail in view. Painting it asks for the next."""
        first = self.horizontalOffset() // WIDTH
        in_view = self.album.photos[first : first + self.viewport().width() // WIDTH + 2]
        photo = next((photo for photo in in_view if photo not in self.thumbnails), None)
        if photo is None or self.tasks.session.worker.has("thumbnail"):
            return
        side = round(WIDTH * self.devicePixelRatioF())

        def keep(picture: QImage) -> None:
            self.thumbnails[photo] = QPixmap.fromImage(picture)
            if len(self.thumbnails) > MOST_KEPT:
                del self.thumbnails[next(iter(self.thumbnails))]
            self.viewport().update()
            self.fetch()

        self.tasks.session.worker.submit(
            lambda _: to_qimage(Levels().applied(photo.thumbnail(side))),
            keep,
            key="thumbnail",
            failed=lambda _: keep(QImage()),
            background=True,
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - 2 * (event.angleDelta().x() + event.angleDelta().y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_current()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            QToolTip.showText(
                event.globalPos(), theme.tip(self.describe(self.album.photos[index.row()])), self
            )
            return True
        return super().viewportEvent(event)

    def _list_photos(self) -> None:
        self._names.setStringList([photo.name for photo in self.album.photos])

    def _show_current(self) -> None:
        here = self._names.index(self.album.index)
        if not self.viewport().rect().contains(self.visualRect(here)):
            self.scrollTo(here, QAbstractItemView.ScrollHint.PositionAtCenter)
        self.viewport().update()

    def _follow_state(self) -> None:
        self.taught = {example.source for example in self.tasks.session.state.examples}
        self.viewport().update()


class Thumbnail(QStyledItemDelegate):
    """A photo with its badges: taught from, done or partly reviewed, and its count of objects."""

    def __init__(self, strip: Strip) -> None:
        super().__init__(strip)
        self.strip = strip
        self._icons = {
            name: theme.icon(f"mdi6.{name}", "white") for name in ("school", "check-bold", "pencil")
        }

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(WIDTH, HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        strip, colors, area = self.strip, theme.colors(), option.rect.adjusted(3, 3, -3, -3)
        photo, results = strip.album.photos[index.row()], strip.tasks.results
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, colors.backdrop)
        if (picture := strip.thumbnails.get(photo)) is None:
            strip.fetch()
        elif picture.isNull():
            theme.icon("mdi6.image-broken-variant", colors.bad).paint(painter, area.adjusted(0, 14, 0, -14))
        else:
            place = QRect(
                area.topLeft(), picture.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            place.moveCenter(area.center())
            painter.drawPixmap(place, picture)
        if index.row() == strip.album.index:
            painter.setPen(QPen(colors.accent, 3))
            painter.drawRoundedRect(area.adjusted(-1, -1, 1, 1), 3, 3)
        left, right, top, bottom = area.left() + 2, area.right() - 19, area.top() + 2, area.bottom() - 19
        if photo.key in strip.taught:
            self._badge(painter, QRect(left, top, 18, 18), QColor("#1f6fd6"), "school")
        if (sheet := results.sheet_of(photo.key)).done:
            self._badge(painter, QRect(right, top, 18, 18), QColor("#1a7f45"), "check-bold")
        elif sheet.reviews:
            self._badge(painter, QRect(right, top, 18, 18), QColor("#9a6700"), "pencil")
        if results.of(photo.key).queries or sheet.done:
            text = str(len(results.findings_in(photo.key)))
            width = max(option.fontMetrics.horizontalAdvance(text) + 8, 18)
            self._badge(painter, place := QRect(right + 18 - width, bottom, width, 18), QColor(0, 0, 0, 190))
            painter.setPen(QColor("white"))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def _badge(self, painter: QPainter, place: QRect, color: QColor, icon: str = "") -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRoundedRect(place, 9, 9)
        if icon:
            self._icons[icon].paint(painter, place.adjusted(2, 2, -2, -2))
