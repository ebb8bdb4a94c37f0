"""The list of a project's turntable objects."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from cresceptron import counted
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.importer import Importer
from cresceptron_app.console.eigenspace.parts import METHOD_NAMES, column, heading, small_button
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.eigenspace.tiles import on_ground
from cresceptron_app.console.widgets import row, with_tip

_ICON, _STRIPE = 32, 6


class ObjectsPanel(QWidget):
    def __init__(self, selection: Selection, importer: Importer) -> None:
        super().__init__()
        self.selection = selection
        self.list = QListWidget()
        self.list.setIconSize(QSize(_STRIPE + _ICON, _ICON))
        self.list.setSpacing(1)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove = small_button("Remove this object", "mdi6.trash-can-outline", self._remove)
        self.add_table, self.add_folder = importer.buttons("File…", "Folder…")
        self.method = with_tip(
            QComboBox(), "The published method is Murase and Nayar's, with none of this program's departures"
        )
        for name, title in METHOD_NAMES.items():
            self.method.addItem(title, name)
        self.method.currentIndexChanged.connect(lambda: selection.use_method(self.method.currentData()))
        layout = column(self)
        layout.addLayout(heading("Objects", self.remove))
        layout.addWidget(self.list, 1)
        layout.addLayout(row(self.add_table, self.add_folder))
        layout.addWidget(self.method)
        self.list.currentRowChanged.connect(self._chosen)
        selection.fitted.connect(self._fill)
        selection.focused.connect(self._follow)

    def _fill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        colors = self.selection.colors()
        for turntable in self.selection.spaces.objects:
            icon = QPixmap(self.list.iconSize())
            icon.fill(colors[turntable.name])
            with QPainter(icon) as painter:
                painter.drawImage(_STRIPE, 0, on_ground(turntable.normalized[0]))
            item = QListWidgetItem(
                icon, f"{turntable.name}\n{counted(len(turntable.views), 'view')}", self.list
            )
            item.setToolTip(theme.tip(f"{turntable.name}\n{turntable.layout}"))
        self.list.blockSignals(False)

    def _follow(self) -> None:
        if self.selection.model:
            self.list.setCurrentRow(self.selection.spaces.names.index(self.selection.name))

    def _chosen(self, number: int) -> None:
        if number >= 0:
            self.selection.choose(self.selection.spaces.names[number])

    def _remove(self) -> None:
        name, session = self.selection.name, self.selection.session
        session.change(
            f"Remove {name}",
            lambda project, _: project.remove_turntable(name),
            lambda _: session.say(f"Removed {name}.", ("Undo", session.undo)),
        )
