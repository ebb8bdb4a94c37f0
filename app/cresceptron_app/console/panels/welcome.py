"""What stands in the canvas's place until a photo is open."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from cresceptron_app.console import theme, wording
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.panels.pretrained import PretrainedOffer
from cresceptron_app.console.tasks.saving import recent_projects
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import row
from cresceptron_resources import ICON

STEPS = [
    ("vector-polygon", "Draw a polygon around an object in a photo."),
    ("school-outline", "Press Learn. The network grows the planes it needs."),
    ("cursor-default-click-outline", "Open another photo, and click the object."),
]


class Welcome(QWidget):
    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        center = Qt.AlignmentFlag.AlignCenter
        emblem = QLabel()
        emblem.setPixmap(QIcon(str(ICON)).pixmap(QSize(80, 80), self.devicePixelRatioF()))
        title = theme.label("Cresceptron", bold=True)
        font = title.font()
        font.setPointSizeF(2.2 * font.pointSizeF())
        title.setFont(font)
        steps = QGridLayout()
        steps.setSpacing(10)
        for place, (icon, text) in enumerate(STEPS):
            picture = QLabel()
            picture.setPixmap(
                theme.icon(f"mdi6.{icon}", "#3d84e6").pixmap(QSize(26, 26), self.devicePixelRatioF())
            )
            steps.addWidget(picture, place, 0)
            steps.addWidget(theme.label(text), place, 1)
        self.buttons: dict[str, QPushButton] = {}
        for name, text in (
            ("demo", "Open the demo"),
            ("open_photos", "Open photos…"),
            ("open_folder", "Open a folder…"),
        ):
            self.buttons[name] = button = QPushButton(text)
            button.setMinimumHeight(36)
            button.clicked.connect(actions[name].trigger)
        self.buttons["demo"].setStyleSheet(
            "QPushButton { background: #1f6fd6; color: white; font-weight: bold; border: none;"
            "border-radius: 4px; padding: 0 16px; } QPushButton:hover { background: #3d84e6; }"
        )

        card = QVBoxLayout()
        card.setSpacing(8)
        card.addWidget(emblem, 0, center)
        card.addWidget(title, 0, center)
        card.addWidget(
            theme.label("Teach an object once, then find it in other photos.", muted=True), 0, center
        )
        card.addSpacing(14)
        card.addLayout(steps)
        steps.setColumnStretch(1, 1)
        card.addSpacing(14)
        card.addLayout(row(*self.buttons.values()))
        card.addWidget(theme.label("You can also drop or paste a photo here.", muted=True), 0, center)
        card.addSpacing(6)
        self.offer = PretrainedOffer(tasks.outlining)
        self.offer.text.setAlignment(center)
        card.addWidget(self.offer)
        for path in recent_projects()[:3]:
            recent = QPushButton(
                theme.icon("mdi6.history"), theme.literal(wording.short(path.name)), flat=True
            )
            recent.setToolTip(theme.tip(str(path)))
            recent.clicked.connect(lambda _=False, path=path: tasks.saving.open(path))
            card.addWidget(recent, 0, center)
        holder = QWidget()
        holder.setLayout(card)
        QGridLayout(self).addWidget(holder, 0, 0, center)
        # The welcome must not keep the canvas from giving its room to a wide panel.
        self.setMinimumSize(240, 200)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().base)
