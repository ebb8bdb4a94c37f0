"""One plane: what it stands for, how it responds, where it came from, and what feeds it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout

from cresceptron import Array, State, inspection
from cresceptron_app.console import theme
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.planes import captions, portraits
from cresceptron_app.console.planes.grid import TileGrid
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.painting import HIGHLIGHT
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.planes.squares import ResponseMap, Square
from cresceptron_app.console.planes.tiles import Tile, draw_pattern, make_tile
from cresceptron_app.console.widgets import row, tool_button
from cresceptron_app.console.wording import short

PICTURE_SIDE = 320
MOST_CLASSES_NAMED = 8
ARROWS = dict(zip([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)], "↖↑↗← →↙↓↘"))


@dataclass(frozen=True, eq=False)
class Details:
    info: inspection.PlaneInfo
    pattern: QImage
    creator: tuple[QImage, str] | None
    """Its picture and its caption. That of a class is its best exemplar."""
    heading: str
    count: int
    linked: dict[int, Tile]
    """The inputs or the parents in view. After a pooling plane's one input come the parts of its pattern."""
    response: Array | None
    field: Array | None


def examine(snapshot: Snapshot, layer: int, plane: int, wanted: range, upward: bool) -> Details:
    state, activity = snapshot.state, snapshot.activity
    info = inspection.describe(state, layer, plane)
    if upward:
        links = inspection.parents(state, layer, plane)
    else:
        detector = next(below for below in range(layer, -1, -1) if not captions.pools(below))
        links = info.inputs + (inspection.describe(state, detector, plane).inputs if detector < layer else [])
    creator = state.examples[snapshot.exemplar_of(plane)] if layer == inspection.TOP else info.creator
    return Details(
        info=info,
        pattern=draw_pattern(state, *snapshot.pattern_of(layer, plane), PICTURE_SIDE),
        creator=(portraits.of_example(creator), portraits.caption(state, creator)) if creator else None,
        heading=captions.about_parents(len(links)) if upward else captions.about_inputs(layer, len(links)),
        count=len(links),
        linked={
            place: link_tile(snapshot, layer, link) for place, link in zip(wanted, links[wanted.start :])
        },
        response=activity.response(layer, plane) if activity else None,
        field=activity.field(layer, plane) if activity else None,
    )


def link_tile(snapshot: Snapshot, layer: int, link: inspection.Input) -> Tile:
    tile, upper = make_tile(snapshot, link.layer, link.plane), max(layer, link.layer)
    if captions.pools(upper) and abs(link.layer - layer) == 1:
        return replace(tile, caption=f"in layer {link.layer}", value=None)
    if upper == inspection.TOP:
        return replace(tile, caption=link.name)
    arrow = ARROWS[np.sign(link.offset[0]), np.sign(link.offset[1])]
    return replace(tile, caption=f"{arrow} {tile.caption}".strip(), value=link.weight)


def keeps_planes(old: State, new: State) -> bool:
    """Whether each plane still has its number. Teaching only adds planes; most other changes renumber."""
    return (
        old.settings == new.settings
        and old.network.exemplars == new.network.exemplars[: len(old.examples)]
        and len(old.classes) <= len(new.classes)
    )


def users(classes: list[str]) -> str:
    if len(classes) < 2:
        return f"Used by {short(classes[0])} alone." if classes else "No class uses it yet."
    more = len(classes) - MOST_CLASSES_NAMED
    names = ", ".join(map(short, classes[:MOST_CLASSES_NAMED])) + (f" and {more} more" if more > 0 else "")
    return f"Shared by {len(classes)} classes: {names}."


class PlaneView(LiveView[Details]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "plane")
        self.trail: list[tuple[int, int]] = []
        """The layer and number of each plane on the way here, the one on show last."""
        self._numbered_in = self.session.search_state
        self.back = QToolButton()
        self.back.setText("Back")
        self.back.setToolTip("Back to where you came from")
        self.title, self.about = theme.label(bold=True), theme.label(muted=True, wrap=True)
        self.pattern, self.response, self.creator = Square("Pattern"), ResponseMap(), Square("Learned from")
        self.classes, self.heading = theme.label(wrap=True), theme.label(bold=True, wrap=True)
        self.upward = tool_button(
            "List the planes that this one feeds, in place of its inputs", text="Parents"
        )
        self.upward.setCheckable(True)
        self.upward.toggled.connect(lambda: self.follow(self.trail))
        self.inputs = TileGrid()
        self.inputs.moved.connect(self.refresh)
        self.inputs.plane_chosen.connect(self.go_to)
        for label in (self.title, self.classes):  # A long class name must not widen the panel.
            label.setMinimumWidth(1)

        header, squares, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self.body)
        header.addWidget(self.back)
        header.addWidget(self.title, 1)
        for square in (self.pattern, self.response, self.creator):
            squares.addWidget(square, 1)
        layout.addLayout(header)
        layout.addWidget(self.about)
        layout.addLayout(squares)
        layout.addWidget(self.classes)
        layout.addLayout(row(self.heading, self.upward, stretch=self.heading))
        layout.addWidget(self.inputs, 1)

    def follow(self, trail: list[tuple[int, int]]) -> None:
        self.trail, self._numbered_in = trail, self.session.search_state
        self.inputs.rewind()
        self.refresh()

    def go_to(self, layer: int, plane: int) -> None:
        self.follow([*self.trail, (layer, plane)])

    def job(self, snapshot: Snapshot) -> Callable[[], Details] | str:
        if not keeps_planes(self._numbered_in, snapshot.state):
            self.trail = []
        self._numbered_in = snapshot.state
        # A detection from before a change can name a plane that has gone since.
        if not self.trail or self.trail[-1][1] >= inspection.layer_size(snapshot.state, self.trail[-1][0]):
            return "Click a plane under Overview or Layer to see what it stands for."
        (layer, plane), wanted, upward = self.trail[-1], self.inputs.wanted, self.upward.isChecked()
        return lambda: examine(snapshot, layer, plane, wanted, upward)

    def present(self, result: Details) -> None:
        info = result.info
        named = info.layer in (0, inspection.TOP)
        self.title.setText(
            f"{short(info.name) if named else f'Plane #{info.plane}'}  ·  {captions.layer_title(info.layer)}"
        )
        self.about.setText(captions.meaning(info.layer))
        outlined = "\nSee the photo" if result.field is not None else ""
        self.pattern.show_picture(result.pattern, f"Field: {info.field} × {info.field} px{outlined}")
        self.response.show_response(result.response)
        self.creator.title = "Best exemplar" if info.layer == inspection.TOP else "Learned from"
        self.creator.show_picture(*result.creator or (None, "Built in,\nnot learned"))
        self.classes.setText(users(info.classes))
        self.heading.setText(result.heading)
        self.inputs.show_tiles(result.count, result.linked)
        self.mark([] if result.field is None else [Mark(result.field[None], HIGHLIGHT, 3, fill=0.2)])
