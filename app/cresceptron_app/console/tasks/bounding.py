"""The region that objects count in, and the scale that they are measured in."""

import math
import re
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from cresceptron import Edge, Scale, State
from cresceptron.geometry import Outline
from cresceptron_app.console import dialogs, wording
from cresceptron_app.console.tasks.draft import Draft, Point
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_app.console.tasks.reviewing import Reviewing, with_sheets

_LENGTH = re.compile(r"\s*(\d*[.,]?\d+)\s*([^\W\d]\D*?)\s*")


def parse_length(text: str) -> tuple[float, str] | None:
    """`2.5 mm` or `2,5mm`. `1,000 µm` could be either of two lengths, so it is none."""
    if not (match := _LENGTH.fullmatch(text)) or re.fullmatch(r"[1-9]\d{0,2},\d{3}", match[1]):
        return None
    length = float(match[1].replace(",", "."))
    return (length, "µm" if match[2] == "um" else match[2]) if 0 < length < math.inf else None


class Bounding:
    def __init__(self, reviewing: Reviewing, parent: QWidget) -> None:
        self.reviewing, self.parent_widget = reviewing, parent
        self.session, self.drawing, self.results = reviewing.session, reviewing.drawing, reviewing.results
        self.for_all = True
        """Whether the next region is the project's, or the open photo's own."""

    @property
    def own_region(self) -> Outline | None:
        return self.results.sheet_of(self.session.photo.key).region if self.session.photo else None

    @property
    def region(self) -> Outline | None:
        return self.own_region or self.session.state.counting.region

    def set_region(self, region: Outline) -> None:
        self._put_region("Set the region", region, self.for_all)
        self.drawing.put_down()
        where = "every photo that has no region of its own" if self.for_all else "this photo"
        self.session.say(f"Only objects in the region count, in {where}.", ("Undo", self.session.undo))

    def take_polygon(self) -> None:
        """Make the region of the polygon in hand."""
        self.drawing.close_ring()
        if outline := self.drawing.draft.outline:
            with self.session.history.step("Set the region"):
                self.drawing.commit("Set the region", Draft(), Tool.CLICK)
                self.set_region(outline)

    def clear_region(self) -> None:
        """The open photo's own region goes first, and the project's next."""
        self._put_region("Clear the region", None, self.own_region is None)

    def set_edge(self, edge: Edge) -> None:
        self.session.amend(
            "Change the rule for edges",
            lambda state: replace(state, counting=replace(state.counting, edge=edge)),
        )

    def measure_line(self, start: Point, end: Point) -> None:
        pixels, answer = math.dist(start, end), ""
        question = f"The line is {pixels:.1f} pixels long. How long is it really?"
        while (
            typed := dialogs.ask_text(self.parent_widget, f"{question} For example: 10 mm", answer)
        ) is not None:
            if found := parse_length(answer := typed):
                self.set_scale(Scale(found[0] / pixels, found[0] / pixels, found[1]))
                break
            question = "Give a number above 0, with no mark for thousands, and then a unit."
        self.drawing.put_down()

    def take_scale_from_file(self) -> None:
        if not (self.session.photo and (photo := self.session.photo.source)):
            return

        def done(scale: Scale | None) -> None:
            if scale:
                self.set_scale(scale)
            else:
                self.session.complain(f"{photo.name} records no scale: draw a line of known length")

        self.session.worker.submit(lambda _: photo.scale(by_inches=True), done)

    def set_scale(self, scale: Scale | None) -> None:
        self.session.amend(
            "Set the scale", lambda state: replace(state, counting=replace(state.counting, scale=scale))
        )
        if scale:
            self.session.say(f"A pixel is {wording.figure(scale.across)} {scale.unit}, in every photo.")

    def _put_region(self, title: str, region: Outline | None, for_all: bool) -> None:
        if not (photo := self.session.photo):
            return

        def edit(state: State) -> State:
            sheet = replace(state.sheets.of(photo.identity), region=None if for_all else region)
            counting = replace(state.counting, region=region) if for_all else state.counting
            return with_sheets(replace(state, counting=counting), sheet)

        self.reviewing.amend(title, edit)
