"""The views of the network's inside, one to a tab, and the ways from one to another."""

from typing import Any

from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QTabWidget, QToolButton

from cresceptron_app.console import pictures, theme
from cresceptron_app.console.planes.backtracking import BacktrackingView
from cresceptron_app.console.planes.details import PlaneView
from cresceptron_app.console.planes.growth import GrowthView
from cresceptron_app.console.planes.layer import LayerView
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.overview import Overview
from cresceptron_app.console.planes.patches import PatchView
from cresceptron_app.console.planes.snapshot import SnapshotCache
from cresceptron_app.console.planes.why import WhyView
from cresceptron_app.console.session import Session

USUAL_SIZE = (540, 570)
LARGEST_ZOOM = 1.6


class PlaneBrowser(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.snapshots = snapshots = SnapshotCache(session)
        self.overview, self.layer, self.plane = (
            Overview(snapshots),
            LayerView(snapshots),
            PlaneView(snapshots),
        )
        self.backtracking, self.growth = BacktrackingView(snapshots), GrowthView(snapshots)
        self.patches = PatchView(snapshots)
        self.why = WhyView(snapshots)
        self._came_from = 0
        self.views: list[LiveView[Any]] = []
        for view, title, tip in (
            (self.overview, "Overview", "The planes of every level that gave most to the decision"),
            (self.layer, "Layer", "All the planes of one layer"),
            (self.plane, "Plane", "The plane that you last clicked"),
            (self.why, "Why", "The sum that decided the selected result, or the nearest miss"),
            (self.backtracking, "Backtracking", "The selected object, from its top node down to its edges"),
            (self.growth, "Growth", "Planes per level against lessons"),
        ):
            self.views.append(view)
            self.setTabToolTip(self.addTab(view, title), tip)
            view.plane_chosen.connect(self.open_plane)
        self.setTabToolTip(self.addTab(self.patches, "Patches"), "The planes grown from a pretrained model")
        self.overview.figure.layer_chosen.connect(self.open_layer)
        self.plane.back.clicked.connect(self._go_back)

        self.save = QToolButton()
        self.save.setIcon(theme.icon("mdi6.camera-outline"))
        self.save.setAutoRaise(True)
        self.save.setToolTip("Save this view as a picture")
        self.save.clicked.connect(self._save_picture)
        self.setCornerWidget(self.save)
        self.setDocumentMode(True)
        session.search_state_changed.connect(self._offer_patches)
        self._offer_patches()

    def _offer_patches(self) -> None:
        self.setTabVisible(self.indexOf(self.patches), self.session.search_state.settings.design.pretrained)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The text grows with the pictures, so that it can be read from the back of a room."""
        zoom = min(self.width() / USUAL_SIZE[0], self.height() / USUAL_SIZE[1], LARGEST_ZOOM)
        font = QApplication.font()
        font.setPointSize(int(self.fontInfo().pointSize() * max(zoom, 1)))
        for view in *self.views, self.patches:
            view.setFont(font)
        super().resizeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.snapshots.clear()

    def open_plane(self, layer: int, plane: int) -> None:
        self._came_from = self.currentIndex()
        self.plane.follow([(layer, plane)])
        self.setCurrentWidget(self.plane)

    def open_layer(self, layer: int) -> None:
        self.layer.choose(layer)
        self.setCurrentWidget(self.layer)

    def _go_back(self) -> None:
        if len(self.plane.trail) > 1:
            self.plane.follow(self.plane.trail[:-1])
        else:
            self.setCurrentIndex(self._came_from)

    def _save_picture(self) -> None:
        view = [*self.views, self.patches][self.currentIndex()]
        pictures.save_picture(view, self.session, view.name)
