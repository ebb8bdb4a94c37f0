"""Verdicts on results: accepting, rejecting and relabeling them, and marking a photo done."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from cresceptron import (
    Finding,
    Identity,
    Points,
    Progress,
    Project,
    Sheet,
    State,
    Verdict,
    as_finding,
    counted,
    with_verdict,
)
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.carrying import along_track, carried
from cresceptron_app.console.tasks.draft import Draft
from cresceptron_app.console.tasks.drawing import REVIEW_TOOLS, Drawing, Tool
from cresceptron_app.console.tasks.recognizing import Recognizing

NEXT = "Add any object that was missed (V). Shift+D then marks the photo done, and goes on."


class Judgment(NamedTuple):
    """A verdict on one object. A correction gives a new `label`, `outline` or both."""

    photo: Identity
    finding: Finding
    verdict: Verdict
    label: str | None = None
    outline: Outline | None = None

    @classmethod
    def keeping(cls, photo: Identity, finding: Finding, label: str | None = None) -> Judgment:
        """Accept an object, under its own label or another."""
        unchanged = label in (None, finding.label) and finding.verdict != "corrected"
        return cls(photo, finding, "accepted" if unchanged else "corrected", label)


def judged(state: State, judgments: Sequence[Judgment]) -> State:
    sheets: dict[Identity, Sheet] = {}
    for photo, finding, verdict, label, outline in judgments:
        sheet = sheets.get(photo) or state.sheets.of(photo)
        sheets[photo] = replace(sheet, reviews=with_verdict(sheet.reviews, finding, verdict, label, outline))
    return with_sheets(state, *sheets.values())


def with_sheets(state: State, *sheets: Sheet) -> State:
    return replace(state, sheets=state.sheets.put(*sheets)) if sheets else state


def _editable(outline: Outline) -> Outline:
    """The outline with few enough vertices to correct by hand."""

    def simpler(ring: Points) -> Points:
        fewer = cv2.approxPolyDP(ring.astype(np.float32), max(outline.size / 150, 0.8), True)[:, 0]
        return fewer.astype(float) if len(fewer) >= 3 else ring

    return Outline(tuple(map(simpler, outline.parts)), tuple(map(simpler, outline.holes)))


class Reviewing:
    def __init__(self, session: Session, drawing: Drawing, recognizing: Recognizing) -> None:
        self.session, self.drawing, self.recognizing = session, drawing, recognizing
        self.album, self.results = drawing.album, recognizing.results
        session.photo_changed.connect(self.select_next)
        recognizing.searched.connect(self.select_next)
        self.results.arrived.connect(lambda: None if self.results.selection else self.select_next())

    @property
    def subjects(self) -> list[Finding]:
        """What the review keys act on: the selected results, or else the near miss that is shown."""
        miss = None if self.drawing.tool in REVIEW_TOOLS else self.results.miss
        return self.results.selection or ([as_finding(miss)] if miss else [])

    @property
    def subject(self) -> Finding | None:
        return next(reversed(self.subjects), None)

    def accept(self, label: str | None = None) -> None:
        """Accept the selected results or, if there is a polygon, keep that as an object of class `label`."""
        draft, photo = self.drawing.draft, self.session.photo
        if draft.outline and not draft.corrects and not label:
            self.session.say("To keep this polygon as a missed object, select its class, then press Accept.")
        elif draft.outline and photo:
            finding = draft.corrects or Finding(label or "", draft.outline, 1.0)
            with self.session.history.step("Correct"):
                self.drawing.commit("Correct", Draft(), Tool.CLICK)
                correction = Judgment(photo.identity, finding, "corrected", label, draft.outline)
                self._judge("Correct", "Corrected {}.", [correction])
        elif photo:
            self._judge(
                "Accept", "Accepted {}.", [Judgment.keeping(photo.identity, f) for f in self.subjects]
            )

    def reject(self) -> None:
        if photo := self.session.photo:
            self._judge(
                "Reject", "Rejected {}.", [Judgment(photo.identity, f, "rejected") for f in self.subjects]
            )

    def relabel(self, label: str) -> None:
        if (photo := self.session.photo) and not self.drawing.draft:
            judgments = [Judgment.keeping(photo.identity, f, label) for f in self.results.selection]
            self._judge("Relabel", "Relabeled as {}.", judgments, label)

    def edit(self) -> None:
        """Turn the selected result into a polygon, to be corrected, and perhaps taught."""
        if finding := self.subject:
            self.drawing.pinned = False
            self.drawing.commit("Edit result", Draft(_editable(finding.outline), corrects=finding))
            self.session.remark(
                "Correct the outline, and select another class if the label is wrong. "
                "Then Accept (Y) keeps the correction, and Class (C) also teaches it."
            )

    def toggle_done(self) -> None:
        if self.results.done:
            self._amend_sheet("Reopen the photo", lambda sheet: replace(sheet, done=False))
            self.session.remark("This photo is open again: searches and Confidence can add to it.")
        elif self._finish():
            self.session.remark(f"This photo is done, with {counted(len(self.results.findings), 'object')}.")

    def finish_and_go_on(self) -> None:
        """Mark the photo done, and open the next that is not, searching it if that is needed."""
        if not (self.results.done or self._finish()) or self.album.busy:
            return
        photos, here = self.album.photos, self.album.index
        onward = [*range(here + 1, len(photos)), *range(here)]
        place = next((n for n in onward if not self.results.sheet_of(photos[n].key).done), None)
        if place is None:
            self.session.say("Every photo is done. T shows the counts, and Ctrl+E exports.")
            return
        self.album.go(place)
        if self.recognizing.possible and not self.results.of(photos[place].key).whole:
            self.recognizing.recognize(in_window=False)

    def clear(self) -> None:
        """Take back every verdict on the open photo."""
        self._amend_sheet("Clear reviews", lambda sheet: replace(sheet, reviews=(), done=False))

    def amend(
        self, title: str, edit: Callable[[State], State], then: Callable[[], object] | None = None
    ) -> None:
        """Change the open photo's sheet, in a step whose undoing comes back to the photo."""
        key = self.session.photo.key if self.session.photo else ""

        def done() -> None:
            self.session.history.record(title, self.album.return_to, key, key)
            if then and self.session.photo and self.session.photo.key == key:
                then()

        self.session.amend(title, edit, done)

    def select_next(self, but: Sequence[Finding] = ()) -> None:
        """Select the weakest result that has no verdict yet. With a tool in hand, the mouse chooses."""
        if self.drawing.draft or self.drawing.tool in REVIEW_TOOLS:
            self.results.select()
            return
        judged_now = {finding.outline for finding in but}
        left = [f for f in self.results.findings if not f.verdict and f.outline not in judged_now]
        self.results.select(*left[-1:])
        if not left and not but:
            self.session.select(self.results.miss)

    def _finish(self) -> bool:
        """Accept what is shown as all that the photo holds. That waits until it has been shown."""
        photo, worker = self.session.photo, self.session.worker
        if not photo or self.album.busy or (worker.has("recognize") and not self.results.current.whole):
            self.session.remark("The photo is still being searched.")
            return False
        shown = self.results.findings + self.results.outside
        left = [Judgment(photo.identity, finding, "accepted") for finding in shown if not finding.verdict]

        def edit(state: State) -> State:
            state = judged(state, left)
            return with_sheets(state, replace(state.sheets.of(photo.identity), done=True))

        self.results.select()
        self.amend("Mark done", edit)
        return True

    def _amend_sheet(self, title: str, edit: Callable[[Sheet], Sheet]) -> None:
        if photo := self.session.photo:
            self.amend(title, lambda state: with_sheets(state, edit(state.sheets.of(photo.identity))))

    def _carried(self, judgment: Judgment, photos: Sequence[Photo]) -> Iterator[Judgment]:
        """On the worker: the same verdict for the object in the other frames."""
        here, finding, _, _, outline = judgment
        for photo, other in along_track(self.results, photos, here, finding):
            yield judgment._replace(
                photo=photo, finding=other, outline=outline and carried(outline, finding, other)
            )

    def _judge(self, title: str, words: str, judgments: Sequence[Judgment], label: str = "") -> None:
        if not judgments:
            return
        photos, frames = self.album.photos, ""
        if (
            any(each.finding.track and each.verdict != "accepted" for each in judgments)
            and judgments[0].photo.content
        ):
            frames = " That holds along its track."

            def edit(project: Project, _: Progress) -> None:
                others = [other for each in judgments for other in self._carried(each, photos)]
                project.state = judged(project.state, [*judgments, *others])

            self.session.change(title, edit)
        else:
            self.amend(title, lambda state: judged(state, judgments))
        self.select_next(but=[judgment.finding for judgment in judgments])
        first = judgments[0]
        one = label or (len(judgments) == 1 and (first.label or first.finding.label))
        done = words.format(f"“{one}”" if one else counted(len(judgments), "result")) + frames
        self.session.remark(done if self.subject or self.results.done else f"{done} {NEXT}")
