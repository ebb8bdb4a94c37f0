"""Adding a missed object, and repairing outlines: the brush, the eraser, splitting and joining."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace

from cresceptron import Finding, Identity, Progress, Prompt, State, counted, outline_at, outline_of, shapes
from cresceptron.geometry import Box, Outline, box_overlap
from cresceptron_app.console.tasks.draft import Draft, Point
from cresceptron_app.console.tasks.reviewing import Judgment, Reviewing, judged
from cresceptron_app.console.tasks.teaching import Teaching


class Repairing:
    def __init__(self, reviewing: Reviewing, teaching: Teaching) -> None:
        self.reviewing, self.teaching = reviewing, teaching
        self.session, self.drawing, self.results = reviewing.session, reviewing.drawing, reviewing.results

    @property
    def label(self) -> str:
        """The class that a new object joins: the selected one, or else the first."""
        return self.teaching.selected or next(iter(self.session.state.labels), "")

    def add_at(self, point: Point) -> None:
        if photo := self.session.photo:
            project, label, others = copy.copy(self.session.project), self.label, self.results.findings
            self._add(
                lambda progress: outline_at(project, photo.retina, point, label, others, progress), point
            )

    def add_in(self, box: Box) -> None:
        if photo := self.session.photo:
            self._add(lambda _: outline_of(photo.retina, Prompt(box)))

    def _add(self, trace: Callable[[Progress], Outline], point: Point | None = None) -> None:
        assert self.session.photo
        photo, label = self.session.photo.identity, self.label
        self.results.select()

        def keep(outline: Outline) -> None:
            def edit(state: State) -> State:
                kept = (review for review in state.sheets.of(photo).reviews if review.verdict != "rejected")
                if point and any(review.outline.contains(*point) for review in kept):  # A double click.
                    return state
                return judged(state, [_new(photo, label, outline)])

            self.reviewing.amend("Add object", edit, lambda: self._report(outline, label))

        self.session.worker.submit(trace, keep, title="Outlining", writes=True)

    def _report(self, outline: Outline, label: str) -> None:
        if any(finding.outline is outline for finding in self.results.outside):
            self.session.remark(f"Added one “{label}”, which the region or the rule for edges leaves out.")
        else:
            number = sum(finding.label == label for finding in self.results.findings)
            is_box = len(outline.rings) == 1 and len(outline.parts[0]) == 4
            advice = " No border was found, so it is a box: the eraser (Shift+B) trims it." * is_box
            self.session.remark(f"Added one “{label}”: this photo has {number:,}.{advice}")

    def brush(self, path: Sequence[Point], radius: float, erase: bool) -> None:
        """Paint on the polygon in hand or on an object, the selected one first, or else make a new one."""
        photo, draft = self.session.photo, self.drawing.draft
        if not photo or not (mark := shapes.stroke(path, radius).clipped(photo.width, photo.height)).parts:
            return
        title, apply = ("Erase", shapes.erased) if erase else ("Paint", shapes.painted)
        if draft.outline:
            outline = apply(draft.outline, mark)
            self.drawing.commit(
                title, replace(draft, outline=outline) if outline.parts else Draft(), self.drawing.tool
            )
            return
        touched = self._touched(mark)
        start = self.results.finding_at(path[0])
        chosen = [f for f in touched if f in self.results.selection] or [f for f in touched if f is start]
        judgments = []
        for finding in (chosen or touched)[: None if erase else 1]:
            outline = apply(finding.outline, mark)
            corrected = Judgment(photo.identity, finding, "corrected", outline=outline)
            judgments.append(corrected if outline.parts else Judgment(photo.identity, finding, "rejected"))
        if not judgments and not erase and self.label:
            judgments = [_new(photo.identity, self.label, mark)]
        elif not judgments and not erase:
            self.drawing.commit(title, Draft(mark), self.drawing.tool)
        self._revise(title, judgments)

    def split(self, line: Sequence[Point]) -> None:
        """Cut each object that the line goes right through."""
        if not (photo := self.session.photo):
            return
        judgments = []
        for finding in self._touched(shapes.stroke(line, 0.5)):
            first, *rest = shapes.split(finding.outline, line)
            if rest:
                judgments.append(Judgment(photo.identity, finding, "corrected", outline=first))
                judgments += [
                    _new(photo.identity, finding.label, piece, finding.confidence) for piece in rest
                ]
        self._revise("Split", judgments, select=False)
        said = f"Split into {counted(len(judgments), 'object')}."
        self.session.remark(said if judgments else "To split an object, drag a line right across it.")

    def join(self) -> None:
        """Make one object of the selection, with the label of the largest."""
        if (photo := self.session.photo) and len(self.results.selection) > 1:
            largest, *rest = sorted(self.results.selection, key=lambda finding: -finding.outline.area)
            whole = shapes.joined([finding.outline for finding in self.results.selection])
            judgments = [Judgment(photo.identity, finding, "rejected") for finding in rest]
            self._revise("Join", [*judgments, Judgment(photo.identity, largest, "corrected", outline=whole)])
            self.session.remark(f"Joined {counted(len(rest) + 1, 'result')} into one “{largest.label}”.")

    def _touched(self, mark: Outline) -> list[Finding]:
        near = (finding for finding in self.results.findings if box_overlap(finding.outline.box, mark.box))
        return [finding for finding in near if shapes.touches(finding.outline, mark)]

    def _revise(self, title: str, judgments: Sequence[Judgment], select: bool = True) -> None:
        def show() -> None:
            changed = {judgment.outline for judgment in judgments if select}
            self.results.select(*(finding for finding in self.results.findings if finding.outline in changed))

        self.reviewing.amend(title, lambda state: judged(state, judgments), show)


def _new(photo: Identity, label: str, outline: Outline, confidence: float = 1.0) -> Judgment:
    return Judgment(photo, Finding(label, outline, confidence), "corrected", label, outline)
