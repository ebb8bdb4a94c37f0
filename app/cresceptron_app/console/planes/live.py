"""Views that follow the session: what they show is computed on the worker, and only while they are seen."""

from collections.abc import Callable, Iterable
from weakref import ReferenceType, ref

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from cresceptron import State
from cresceptron_app.console import pictures, theme
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache


class LiveView[T](QWidget):
    """A subclass fills `body`, and says what to compute (`job`) and how to show it (`present`)."""

    plane_chosen = Signal(int, int)
    """The layer and the plane."""
    updated = Signal()

    def __init__(self, snapshots: SnapshotCache, name: str) -> None:
        super().__init__()
        self.snapshots, self.session, self.name = snapshots, snapshots.session, name
        self.body, self.hint = QWidget(), theme.hint("")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.hint)
        self._pages.addWidget(self.body)
        self.notice = theme.label(bold=True)
        self.notice.setParent(self)
        self.notice.setMargin(4)
        self.notice.setStyleSheet(f"background: {theme.STALE}; color: black")
        self._drawn_from: ReferenceType[State] | None = None
        self.session.stale_changed.connect(self._note_staleness)
        self.setAutoFillBackground(True)
        pictures.offer_saving(self, self.session, name)
        self.session.search_state_changed.connect(self.refresh)
        self.session.gaze_changed.connect(self.refresh)

    def job(self, snapshot: Snapshot) -> Callable[[], T] | str:
        """The work for the worker or, if there is nothing to show, what the user should do next."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if not self.isVisible():
            return
        snapshot = self.snapshots.current()
        job = self.job(snapshot)
        self._note_staleness()
        if isinstance(job, str):
            self._rest()
            self.hint.setText(job)
            self._pages.setCurrentWidget(self.hint)
            self.notice.hide()
            return

        def done(result: T) -> None:
            # An older gaze is still shown, so that a drag never starves the view.
            if snapshot.state is self.session.search_state and snapshot.photo is self.session.photo:
                self.present(result)
                self._pages.setCurrentWidget(self.body)
                self._drawn_from = ref(snapshot.state)
                self._note_staleness()
                self.updated.emit()

        self.session.worker.submit(lambda _: job(), done, key=self, finish=True)

    def mark(self, marks: Iterable[Mark]) -> None:
        """Draw on the photo, for as long as this view is seen."""
        self.session.mark(self.name, marks)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest()

    def _note_staleness(self) -> None:
        """The notice lies over the view, so that nothing moves when it comes and goes."""
        old_planes = self._drawn_from is not None and self._drawn_from() is not self.session.search_state
        old_result = self.session.stale and self.session.detection is not None
        self.notice.setText(
            f"Stale: {'these planes are' if old_planes else 'this result is'} from before a change"
        )
        self.notice.adjustSize()
        self.notice.move(self.width() - self.notice.width(), self.height() - self.notice.height())
        self.notice.setVisible((old_planes or old_result) and self._pages.currentWidget() is self.body)
        self.notice.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._note_staleness()

    def _rest(self) -> None:
        self.session.worker.cancel(self)
        self.mark(())
