"""One eigenspace: its manifolds in any three dimensions, and its mean and eigenimages."""

from itertools import product

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from cresceptron import Array, Progress
from cresceptron.eigenspace import Manifold, Model, Space
from cresceptron_app.console import theme
from cresceptron_app.console.eigenspace.parts import camera, column, heading
from cresceptron_app.console.eigenspace.scene import Scene, Shape
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.eigenspace.tiles import Tile, TileRow, portrait
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.widgets import with_tip

_CURVES = 60
"""The objects that are not chosen share about this many curves."""

_EIGENIMAGES = 16
_MOST_DOTS = 600


class SpacePanel(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection, self.scene = selection, Scene()
        self._shown: tuple[Model, bool, str] | None = None
        self.which = with_tip(
            QComboBox(), "The universal space tells objects apart; an object's own tells its pose."
        )
        self.which.addItems(["Universal space", "Object's space"])
        self.axes = [
            with_tip(QSpinBox(prefix="e", minimum=1), "The eigenvector along this axis") for _ in range(3)
        ]
        self.eigenimages = TileRow(fit_all=False)
        self.eigenimages.setMaximumHeight(130)
        layout = column(self)
        save = camera(self.scene, selection.session, "manifolds")
        layout.addLayout(heading("Manifolds", self.which, theme.label("Axes"), *self.axes, save))
        layout.addWidget(self.scene, 6)
        layout.addLayout(
            heading("Mean and eigenimages", camera(self.eigenimages, selection.session, "eigenimages"))
        )
        layout.addWidget(self.eigenimages, 1)
        with_tip(
            self.scene,
            "Drag to turn, scroll to zoom, double-click to reset. Click a curve to choose it, "
            "and point at a dot to see its view.",
        )
        for number, box in enumerate(self.axes, 1):
            box.setValue(number)
            box.valueChanged.connect(self._turn_axes)
        self.which.currentIndexChanged.connect(lambda index: selection.show_universal(index == 0))
        self.scene.picked.connect(self._pick)
        self.scene.hovered.connect(self._describe_dot)
        selection.focused.connect(self._refresh)
        selection.moved.connect(self._mark)
        selection.answered.connect(self._mark)

    def _pick(self, name: str) -> None:
        if name in self.selection.spaces.names:
            self.selection.choose(name)

    def _describe_dot(self) -> None:
        dot, worker = self.scene.dot, self.selection.session.worker
        if dot is None or not self._shown:
            worker.cancel(self.scene)
            return
        model, _, chosen = self._shown
        turntable = model.appearances[chosen].turntable
        view = turntable.views[_dotted(len(turntable.views))][dot]

        def show(image: QImage) -> None:
            self.scene.card = Tile(image, str(view.angles).replace(", ", "\n"))
            self.scene.update()

        worker.submit(lambda _: portrait(view.picture, turntable.cropped), show, key=self.scene)

    def _turn_axes(self) -> None:
        self.scene.dimensions = [box.value() - 1 for box in self.axes]
        self.scene.fit()

    def _refresh(self) -> None:
        selection, model = self.selection, self.selection.model
        if not model:
            self._shown = None
            return
        chosen, universal, space, colors = (
            selection.name,
            selection.universal,
            selection.space,
            selection.colors(),
        )

        def work(progress: Progress) -> tuple[list[Shape], list[Tile]]:
            names, shapes = list(model.appearances) if universal else [chosen], []
            for done, name in enumerate(names):
                progress(done, len(names), "")
                appearance = model.appearances[name]
                curves = _curves(appearance.manifold, None if name == chosen else _CURVES // len(names))
                views = appearance.points[_dotted(len(appearance.points))]
                shapes.append(Shape(name, *(_into(model, universal, name, p) for p in (curves, views))))
            return shapes, _eigenimages(model, space)

        def show(result: tuple[list[Shape], list[Tile]]) -> None:
            self._shown = model, universal, chosen
            self.scene.shapes, self.scene.colors, self.scene.chosen = result[0], colors, chosen
            self.eigenimages.set_tiles(result[1])
            for box in self.axes:
                box.setMaximum(max(space.dimensions, 3))
            self.scene.fit()
            self._mark()

        selection.session.worker.submit(work, show, key=self)

    def _mark(self) -> None:
        """A few dot products, on manifolds that the worker has already made."""
        if not self._shown or self._shown[0] is not self.selection.model:
            return
        model, universal, chosen = self._shown

        def place(name: str, point: Array) -> Array:
            return np.asarray(_into(model, universal, name, point[None])[0])

        marks = {
            "Reconstruction": place(chosen, model.appearances[chosen].manifold.point(self.selection.angles))
        }
        if answer := self.selection.answer:
            found, space = answer.estimate, model.universal if universal else model.appearances[chosen].space
            if universal or found.nearest == chosen:
                point = model.appearances[found.nearest].manifold.point(found.angles)
                marks["Nearest point"] = place(found.nearest, point)
            marks["Query"] = space.project(model.vectorize(found.picture[None]))[0][0]
        self.scene.marks = marks
        self.scene.update()


def _dotted(views: int) -> slice:
    """Those of an object's views that get a dot."""
    return slice(None, None, 1 + views // _MOST_DOTS)


def _into(model: Model, universal: bool, name: str, points: Array) -> Array:
    return model.to_universal(name, points) if universal else points


def _curves(manifold: Manifold, most: int | None) -> Array:
    """A net of curves through the taught views or, given `most`, so many of those along the first axis."""
    knots = [
        np.unique(np.rint((axis.knots - axis.knots[0]) / step).astype(int) % size)
        for axis, step, size in zip(manifold.layout.axes, manifold.steps, manifold.shape)
    ]
    gap, curves = np.full((1, manifold.samples.shape[-1]), np.nan, np.float32), []
    axes = [number for number, size in enumerate(manifold.shape) if size > 1]
    for number in axes if most is None else axes[:1]:
        across = list(product(*knots[:number], [slice(None)], *knots[number + 1 :]))
        limit = 18 if most is None else max(most, 1)
        stride = -(-len(across) // limit)
        for index in across[stride // 2 :: stride]:
            curve = manifold.samples[index]
            if manifold.closed[number]:
                curve = curve[:: 1 if most is None else 2]
                curve = np.concatenate([curve, curve[:1]])
            curves += [curve, gap]
    return np.concatenate(curves)


def _eigenimages(model: Model, space: Space) -> list[Tile]:
    tiles = [Tile(to_qimage(model.vectorize.picture(space.mean)), "Mean", "The average of the views")]
    for number, (vector, share) in enumerate(
        zip(space.basis[:_EIGENIMAGES], np.diff(space.explained, prepend=0)), 1
    ):
        image = to_qimage(model.vectorize.picture(vector, signed=True))
        tiles.append(Tile(image, f"e{number}", f"Eigenvector {number}: {share:.1%} of the variance"))
    return tiles
