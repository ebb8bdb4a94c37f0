"""The list of a project's turntable objects."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cresceptron._pose import turntables as pose
from cresceptron._support.wording import counted
from cresceptron.project import Project
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.importer import Importer
from cresceptron_app.console.eigenspace.parts import column, heading, small_button
from cresceptron_app.console.eigenspace.study import Study
from cresceptron_app.console.eigenspace.tiles import on_ground
from cresceptron_app.console.widgets import row

_ICON, _STRIPE = 32, 6


class ObjectsPanel(QWidget):
    def __init__(self, study: Study, importer: Importer) -> None:
        super().__init__()
        self.study = study
        self.list = QListWidget()
        self.list.setIconSize(QSize(_STRIPE + _ICON, _ICON))
        self.list.setSpacing(1)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove = small_button("Remove this object", "mdi6.trash-can-outline", self._remove)
        self.add_table, self.add_folder = importer.buttons("Table…", "Folder…")
        layout = column(self)
        layout.addLayout(heading("Objects", self.remove))
        layout.addWidget(self.list, 1)
        layout.addLayout(row(self.add_table, self.add_folder))
        self.list.currentRowChanged.connect(self._chosen)
        study.fitted.connect(self._fill)
        study.focused.connect(self._follow)

    def _fill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        colors = self.study.colors()
        for turntable in self.study.spaces.objects:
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
        if self.study.model:
            self.list.setCurrentRow(self.study.spaces.names.index(self.study.name))

    def _chosen(self, number: int) -> None:
        if number >= 0:
            self.study.choose(self.study.spaces.names[number])

    def _remove(self) -> None:
        name, session = self.study.name, self.study.session

        def remove(project: Project, _: object) -> None:
            project.state = pose.remove_object(project.state, name)

        session.change(
            f"Remove {name}", remove, lambda _: session.say(f"Removed {name}.", ("Undo", session.undo))
        )
