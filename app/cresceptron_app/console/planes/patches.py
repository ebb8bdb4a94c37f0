"""The planes that the preset `pretrained` grows from DINOv2's patches."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtWidgets import QVBoxLayout

from cresceptron import Array, counted, listed, patch_planes
from cresceptron.geometry import Outline
from cresceptron_app.console import theme, wording
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.planes.grid import TileGrid
from cresceptron_app.console.planes.live import LiveView
from cresceptron_app.console.planes.painting import HIGHLIGHT
from cresceptron_app.console.planes.snapshot import Snapshot, SnapshotCache
from cresceptron_app.console.planes.tiles import PATTERN_SIDE, Tile, heat_map

TERMS = 5


class Page(NamedTuple):
    planes: int
    tiles: dict[int, Tile]
    about: str
    """The chosen plane."""
    places: Array


class PatchView(LiveView[Page]):
    def __init__(self, snapshots: SnapshotCache) -> None:
        super().__init__(snapshots, "patches")
        self.grid = TileGrid()
        self.summary, self.about, self.terms = (theme.label(muted=not n, wrap=True) for n in range(3))
        layout = QVBoxLayout(self.body)
        for widget in self.summary, self.grid, self.about, self.terms:
            layout.addWidget(widget, widget is self.grid)
        self.grid.moved.connect(self.refresh)
        self.grid.plane_chosen.connect(self.refresh)

    def job(self, snapshot: Snapshot) -> Callable[[], Page] | str:
        state, photo, found = snapshot.state, snapshot.photo, self.session.detection
        if not state.settings.design.pretrained:
            return "Patch planes grow in the preset “pretrained”. Choose it in Project settings."
        if not state.examples or not photo:
            return "Teach an object and open a photo to see its patch planes."
        wanted, chosen, outline = self.grid.wanted, self.grid.current, found.outline if found else None
        if not found and (window := self.session.window):
            left, top, side, _ = window.box
            outline = Outline.of(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * side + (left, top))

        def work() -> Page:
            activity = patch_planes.PatchActivity(state, photo.retina, outline)
            ranking, tiles = np.argsort(-activity.peaks, kind="stable").tolist(), {}
            for place, plane in zip(wanted, ranking[wanted.start : wanted.stop]):
                example, picture, _ = patch_planes.origin(state, plane, PATTERN_SIDE)
                near = PATTERN_SIDE // patch_planes.CONTEXT
                cv2.rectangle(picture, (near, near), (PATTERN_SIDE - near,) * 2, (0, 229, 255), 2)
                heat = heat_map(_squared(activity.response(plane).clip(0)))
                tiles[place] = Tile(0, plane, example.label, activity.peaks[plane], to_qimage(picture), heat)
            plane = ranking[min(chosen, len(ranking) - 1)]
            example, _, labels = patch_planes.origin(state, plane)
            names = listed([f"“{wording.short(label)}”" for label in labels])
            about = (
                f"Plane #{plane} grew in lesson {state.examples.index(example) + 1}, and feeds {names}. "
                "Where it responds most is marked on the photo."
            )
            return Page(len(ranking), tiles, about, activity.places(plane))

        return work

    def present(self, result: Page) -> None:
        found = self.session.detection
        self.summary.setText(
            f"{counted(result.planes, 'plane')}, the strongest in the {'object' if found else 'window'} "
            "first. Each shows the patch that it grew from, and its response over the whole photo."
        )
        self.about.setText(result.about)
        terms = patch_planes.terms(found.decision) if found else []
        largest = ", ".join(f"{term.name} {term.contribution:+.2f}" for term in terms[:TERMS])
        total = sum(term.contribution for term in terms)
        self.terms.setText(
            f"Patches and masks add {total:+.2f} to this decision's drive: {largest}…" * bool(terms)
        )
        self.grid.show_tiles(result.planes, result.tiles)
        self.mark([Mark(result.places, HIGHLIGHT, 1.5, 0.25)])


def _squared(response: Array) -> Array:
    """Padded to a square, since a tile would stretch it."""
    gaps = max(response.shape) - np.array(response.shape)
    return np.pad(response, np.column_stack([gaps // 2, gaps - gaps // 2]))
