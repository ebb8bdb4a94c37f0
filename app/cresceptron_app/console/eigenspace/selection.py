"""What the workspace's panels observe: the fitted eigenspaces, the chosen object and the last query."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QImage

from cresceptron import Progress, class_color
from cresceptron.eigenspace import (
    Angles,
    Eigenspaces,
    Estimate,
    Match,
    Model,
    Space,
    estimate,
    is_gray,
    separated,
)
from cresceptron_app.console.eigenspace.tiles import portrait
from cresceptron_app.console.pictures import to_qimage
from cresceptron_app.console.session import Session

NEAREST_VIEWS = 4


@dataclass(frozen=True)
class QueryResult:
    path: Path
    estimate: Estimate
    portrait: QImage
    reconstruction: QImage
    matches: list[tuple[Match, QImage]]


class Selection(QObject):
    fitted = Signal()
    """There is a new `model`, or none."""
    focused = Signal()
    """The model, the chosen object or the chosen space changed."""
    moved = Signal()
    """`angles` changed."""
    answered = Signal()
    settings_changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.spaces = Eigenspaces()
        self.model: Model | None = None
        self.name = ""
        self.angles = Angles()
        """The place on the chosen object's manifold that is being reconstructed."""
        self.universal = True
        self.search, self.always_name = "exact", False
        self.method = self._wanted_method = "default"
        """That of the `model`. The one that is wanted may still be fitting."""
        self.answer: QueryResult | None = None
        self._query: Path | None = None

    @property
    def space(self) -> Space:
        assert self.model
        return self.model.universal if self.universal else self.model.appearances[self.name].space

    def colors(self) -> dict[str, QColor]:
        """Each object has its class's color."""
        labels = dict.fromkeys([*self.session.state.classes, *self.spaces.names])
        return {label: QColor(*class_color(number)) for number, label in enumerate(labels)}

    def refit(self) -> None:
        """Catch up with the project."""
        spaces, method = self.session.state.eigenspaces, self._wanted_method
        if (spaces is self.spaces and method == self.method) or not spaces.objects:
            self.session.worker.cancel((self, "fit"))
            if spaces is not self.spaces:
                self._adopt(spaces, None, method)
            return
        self.session.worker.submit(
            lambda progress: spaces.model(progress=progress, method=method),
            lambda model: self._adopt(spaces, model, method),
            key=(self, "fit"),
            title="Fitting the eigenspaces",
            cancellable=False,
        )

    def use_method(self, method: str) -> None:
        self._wanted_method = method
        self.refit()

    def _adopt(self, spaces: Eigenspaces, model: Model | None, method: str) -> None:
        self.session.worker.cancel((self, "query"))
        self.spaces, self.model, self.method, self.answer = spaces, model, method, None
        if self.name not in spaces.names:
            self.name, self.angles = next(iter(spaces.names), ""), Angles()
        self.fitted.emit()
        self.focused.emit()
        self.answered.emit()
        if model and self._query:
            self.ask(self._query, follow=False)

    def choose(self, name: str, angles: Angles | None = None) -> None:
        self.angles = angles or self.angles
        if name != self.name:
            self.name = name
            self.focused.emit()
        elif angles:
            self.moved.emit()

    def show_universal(self, universal: bool) -> None:
        self.universal = universal
        self.focused.emit()

    def configure(self, search: str, always_name: bool) -> None:
        self.search, self.always_name = search, always_name
        self.settings_changed.emit()
        if self._query:
            self.ask(self._query)

    def ask(self, path: Path, follow: bool = True) -> None:
        """Estimate a picture. With `follow`, its object and angles become the chosen ones."""
        spaces, search, always_name, self._query = self.spaces, self.search, self.always_name, path
        method = self.method
        if not self.model:
            return

        def work(_: Progress) -> QueryResult:
            found = estimate(spaces, path, search, always_name, method)
            model = spaces.model(gray=bool(is_gray(found.picture)), method=method)
            matches = model.retrieve(found.picture, NEAREST_VIEWS)
            return QueryResult(
                path,
                found,
                portrait(separated(spaces, path)[1], spaces[found.nearest].cropped),
                to_qimage(model.reconstruct(found.nearest, found.angles)),
                [(match, portrait(match.view.picture, spaces[match.object].cropped)) for match in matches],
            )

        def show(answer: QueryResult) -> None:
            self.answer = answer
            self.answered.emit()
            if follow:
                self.choose(answer.estimate.nearest, answer.estimate.angles)

        def fail(problem: str) -> None:
            self._query = self.answer = None
            self.answered.emit()
            self.session.complain(problem)

        self.session.worker.submit(work, show, key=(self, "query"), failed=fail)
