"""A picture put to the manifolds: its object, pose and light, and the taught views nearest to it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget, QWidget

from cresceptron.eigenspace import SEARCHES, Estimate
from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.eigenspace.parts import PICTURES, SEARCH_NAMES, button, camera, column, heading
from cresceptron_app.console.eigenspace.selection import Selection
from cresceptron_app.console.eigenspace.tiles import Tile, TileRow
from cresceptron_app.console.widgets import ElidedLabel, row, with_tip


class QueryPanel(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self.open = button(
            "Picture…", "mdi6.image-search-outline", "Open a picture of one object", self._open
        )
        self.search = with_tip(QComboBox(), "How the nearest point of a manifold is found")
        for name in SEARCHES:
            self.search.addItem(SEARCH_NAMES[name], name)
        self.always_name = with_tip(QCheckBox("Always name"), "Never answer unknown")
        self.pair, self.views = TileRow(), TileRow(caption_lines=2)
        self.verdict, self.details = ElidedLabel(), theme.label(wrap=True)
        font = self.verdict.font()
        font.setBold(True)
        font.setPointSizeF(1.2 * font.pointSizeF())
        self.verdict.setFont(font)
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.details.setMinimumSize(100, 20)

        text, self.body = QWidget(), QWidget()
        words = column(text)
        words.addWidget(self.verdict)
        words.addWidget(self.details, 1)
        top, body = row(), column(self.body)
        top.addWidget(self.pair, 1)
        top.addWidget(text, 1)
        body.addLayout(top, 1)
        body.addWidget(theme.label("Nearest taught views", muted=True))
        body.addWidget(self.views, 1)
        self.pages = QStackedWidget()
        self.pages.addWidget(
            theme.hint("Open or drop a picture of one object alone, to get its name, pose and light.")
        )
        self.pages.addWidget(self.body)
        layout = column(self)
        layout.addLayout(heading("Query", camera(self.body, selection.session, "query")))
        layout.addLayout(row(self.open, self.search, self.always_name, stretch=self.search))
        layout.addWidget(self.pages, 1)
        self.search.currentIndexChanged.connect(self._configure)
        self.always_name.toggled.connect(self._configure)
        self.views.clicked.connect(self._go_to_view)
        selection.answered.connect(self._show)

    def _open(self) -> None:
        for path in dialogs.open_files(self, "Open a picture of one object", PICTURES)[:1]:
            self.selection.ask(path)

    def _configure(self) -> None:
        self.selection.configure(self.search.currentData(), self.always_name.isChecked())

    def _go_to_view(self, number: int) -> None:
        if self.selection.answer:
            match, _ = self.selection.answer.matches[number]
            self.selection.choose(match.object, match.view.angles)

    def _show(self) -> None:
        answer = self.selection.answer
        self.pages.setCurrentIndex(answer is not None)
        if answer is None:
            return
        self.verdict.set_text(answer.estimate.object or "Unknown")
        self.details.setText("\n".join(_details(answer.estimate)))
        self.pair.set_tiles(
            [
                Tile(answer.portrait, "Query", str(answer.path)),
                Tile(answer.reconstruction, "Nearest point", "What the manifold holds nearest to the query"),
            ]
        )
        self.views.set_tiles(
            [
                Tile(
                    image,
                    f"{match.object}\n{match.view.angles.brief}",
                    f"{match.view.source}\n{match.view.angles}\ndistance {match.distance:.3f}",
                )
                for match, image in answer.matches
            ]
        )


def _details(found: Estimate) -> list[str]:
    distance = f"Distance {found.distance:.3f} (limit {found.threshold:.3f})"
    if found.object is None:
        return [f"The nearest is {found.nearest}", distance]
    lines = [str(found.angles).capitalize()]
    if found.rivals:
        lines.append("Or pose " + ", ".join(f"{rival.pose:.0f}°" for rival in found.rivals))
    others = [f"{name} {p:.0%}" for name, p in list(found.posteriors.items())[1:2] if p >= 0.005]
    return [*lines, "; ".join([f"Posterior {found.posterior:.0%}", *others]), distance]
