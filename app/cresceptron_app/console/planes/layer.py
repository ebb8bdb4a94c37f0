"""Every plane of one layer."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout

from cresceptron import LAYERS, OUTPUT_LAYER, counted
from cresceptron_app.console import theme
from cresceptron_app.console.planes import captions
from cresceptron_app.console.planes.grid import TileGrid
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.planes.tiles import Tile, make_tile

ORDERS = GAVE_MOST, STRONGEST, OLDEST = "Gave most first", "Strongest first", "Oldest first"

Page = tuple[int, int, dict[int, Tile]]
"""The layer, the number of its planes, and the tiles in view by their places in the grid."""


class LayerView(LiveView[Page]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "layer")
        self.layers, self.order, self.grid = QComboBox(), QComboBox(), TileGrid()
        self.about = theme.label(muted=True, wrap=True)
        for layer in reversed(LAYERS):
            self.layers.addItem(captions.layer_title(layer.number), layer.number)
        self.layers.setMaxVisibleItems(len(LAYERS))
        self.layers.setMinimumWidth(160)
        self.layers.setToolTip("The layer to show, numbered as in the paper")
        self.order.addItems(ORDERS)
        self.order.setToolTip(
            "Sort by what a plane gave to the decision, by its best response, or by its age"
        )
        self.choose(OUTPUT_LAYER[4])
        for box in (self.layers, self.order):
            box.currentIndexChanged.connect(self._start_over)
        self.grid.moved.connect(self.refresh)
        self.grid.plane_chosen.connect(self.plane_chosen)

        choices = QHBoxLayout()
        choices.addWidget(self.layers, 1)
        choices.addWidget(self.order)
        layout = QVBoxLayout(self.body)
        layout.addLayout(choices)
        layout.addWidget(self.about)
        layout.addWidget(self.grid, 1)

    def choose(self, layer: int) -> None:
        self.layers.setCurrentIndex(self.layers.findData(layer))

    def job(self, snapshot: Snapshot) -> Callable[[], Page]:
        layer, order, wanted = self.layers.currentData(), self.order.currentText(), self.grid.wanted

        def work() -> Page:
            planes = snapshot.ranking(layer, order == GAVE_MOST)
            planes = np.sort(planes) if order == OLDEST else planes
            in_view = enumerate(planes[wanted.start : wanted.stop].tolist(), wanted.start)
            return layer, len(planes), {place: make_tile(snapshot, layer, plane) for place, plane in in_view}

        return work

    def present(self, result: Page) -> None:
        layer, planes, tiles = result
        size = f"{counted(planes, 'plane')}." if planes else "No planes yet: teach an object to grow some."
        self.about.setText(f"{size} {captions.meaning(layer)}")
        self.grid.show_tiles(planes, tiles)

    def _start_over(self) -> None:
        self.grid.rewind()
        self.refresh()
