"""The message bar, which says what happened, and the status bar, which says what is happening."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QStatusBar, QWidget

from cresceptron_app.console import theme, wording
from cresceptron_app.console.panels.help import show_text
from cresceptron_app.console.session import Message, Offer, Session
from cresceptron_app.console.shell.workspace import Workspace
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import ElidedLabel, tool_button, with_tip

PATIENCE = 200
"""Milliseconds of work before its progress is shown."""

STALE = "This photo's results are from before a change to the network. Recognize (R) searches it again."


class MessageBar(QWidget):
    """Always of one height, so that a message never moves the photo under the mouse."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.text = ElidedLabel()
        self.buttons: list[QPushButton] = []
        self._dismiss = tool_button("Dismiss", "mdi6.close")
        self._dismiss.setAutoRaise(True)
        self._dismiss.clicked.connect(lambda: session.say(""))
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(32, 1, 2, 1)
        self._row.addWidget(self.text, 1)
        self._row.addWidget(self._dismiss)
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self._icons = {False: "mdi6.information-outline", True: "mdi6.alert-circle-outline"}
        session.said.connect(self._show)
        session.history.changed.connect(self._withdraw_offers)
        self._show(session.message)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (message := self.session.message).text:
            color = theme.colors().bad if message.error else theme.colors().accent
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.faded(color, 0.17))
                painter.drawRoundedRect(self.rect(), 5, 5)
                theme.icon(self._icons[message.error], color).paint(
                    painter, 7, self.height() // 2 - 10, 20, 20
                )

    def _show(self, message: Message) -> None:
        self.text.set_text(wording.sentence(message.text))
        self._dismiss.setVisible(bool(message.text))
        self._shown_during = self.session.history.open_step
        details = "\n".join(message.details)
        more = (
            [("Show all", lambda: show_text(self, "Problems", details))] if len(message.details) > 1 else []
        )
        self._offer([*message.offers, *more])
        self.update()

    def _offer(self, offers: list[Offer]) -> None:
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [QPushButton(theme.literal(text)) for text, _ in offers]
        for button, (_, act) in zip(self.buttons, offers):
            button.clicked.connect(lambda _=False, act=act: self._take(act))
            self._row.insertWidget(self._row.count() - 1, button)

    def _take(self, act: Callable[[], object]) -> None:
        self.session.say("")
        act()

    def _withdraw_offers(self) -> None:
        """After any further step, an offer such as Undo would no longer be about its message."""
        past = self.session.history.past
        if self.session.message.offers and not (past and past[-1] is self._shown_during):
            self._offer([])


class StatusBar(QStatusBar):
    def __init__(self, tasks: Tasks, workspace: Workspace) -> None:
        super().__init__()
        self.tasks, self.worker, self.canvas = tasks, tasks.session.worker, workspace.canvas
        self.hint = ElidedLabel("Open a photo, or the demo, to begin.")
        self.doing = theme.label(muted=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(140, 12)
        self.cancel_button = tool_button("Stop this work. What is finished is kept.", text="Cancel")
        self.cancel_button.clicked.connect(self.cancel)
        self.photo = theme.label(muted=True)
        self.saved = theme.label(bold=True)
        self.stale = with_tip(theme.label(" Stale results ", bold=True), STALE)
        self.stale.setStyleSheet(f"background: {theme.STALE}; color: black")
        self.preset = with_tip(
            theme.label(), "The preset and its vigilance. Change them in Project settings."
        )
        self.addWidget(self.hint, 1)
        for widget in (
            self.doing,
            self.progress,
            self.cancel_button,
            self.stale,
            self.preset,
            self.photo,
            self.saved,
        ):
            self.addPermanentWidget(widget)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(4, 0, 6, 0)
        self.setFixedHeight(self.cancel_button.sizeHint().height() + 6)
        self._delay = QTimer(self, singleShot=True, interval=PATIENCE)
        self._delay.timeout.connect(lambda: self._show_work(True))
        self._title = ""
        self._show_work(False)
        self.worker.changed.connect(self._follow_work)
        self.worker.progressed.connect(self._follow_progress)
        self.canvas.zoomed.connect(self._describe_photo)
        for surface in (self.canvas, workspace.teach.fovea):
            surface.hinted.connect(self.hint.set_text)
        tasks.saving.changed.connect(self._follow_saving)
        tasks.session.state_changed.connect(self._follow_saving)
        theme.follow(self, self._follow_saving)
        tasks.session.state_changed.connect(self._follow_network)
        tasks.session.stale_changed.connect(self._follow_network)
        self._follow_network()

    def cancel(self) -> None:
        if self.worker.can_cancel:
            self.tasks.session.say("Cancelled.")
            self.worker.cancel()

    def show_photo_items(self, shown: bool) -> None:
        self.photo.setVisible(shown)
        self.hint.setEnabled(shown)
        self.hint.set_text(self.canvas.prospect.hint if shown else "")

    def _follow_network(self) -> None:
        settings = self.tasks.session.state.settings
        self.preset.setText(f"Preset: {settings.preset}, {settings.vigilance:.2f}")
        self.stale.setVisible(self.tasks.session.stale)

    def _follow_work(self) -> None:
        title = self.worker.title
        if title != self._title:
            self._title = title
            self.doing.setText(wording.short(title, 50) + "…")
            self.progress.setRange(0, 0)
        self.cancel_button.setEnabled(self.worker.can_cancel)
        if not title:
            self._delay.stop()
            self._show_work(False)
        elif self.progress.isHidden() and not self._delay.isActive():
            self._delay.start()

    def _follow_progress(self, done: int, total: int, doing: str) -> None:
        if self._title:
            self.progress.setRange(0, total)
            self.progress.setValue(done)
            self.doing.setText(wording.short(doing[:1].upper() + doing[1:] or self._title, 50))

    def _show_work(self, shown: bool) -> None:
        for widget in (self.doing, self.progress, self.cancel_button):
            widget.setVisible(shown)

    def _describe_photo(self) -> None:
        photo, album = self.tasks.session.photo, self.tasks.album
        facts = photo and [
            wording.short(photo.name, 32)
            + f" ({album.index + 1:,} of {len(album.photos):,})" * bool(photo.source),
            f"{photo.width}×{photo.height}",
            f"{self.canvas.scale * self.devicePixelRatioF():.0%}",
        ]
        self.photo.setText("  ·  ".join(facts or []))

    def _follow_saving(self) -> None:
        saving, colors = self.tasks.saving, theme.colors()
        self.saved.setText(
            "Not saved: the last save failed" if saving.failure else "Unsaved" * self.tasks.session.unsaved
        )
        self.saved.setToolTip(theme.tip(saving.failure) if saving.failure else "")
        self.saved.setStyleSheet(f"color: {(colors.bad if saving.failure else colors.muted).name()}")
