"""Accepting, rejecting and correcting results, and finding the photo that most needs it."""

from dataclasses import replace

import cv2
import numpy as np

from cresceptron import (
    REPORT_ABOVE,
    Finding,
    Identity,
    Points,
    Review,
    State,
    Verdict,
    counted,
    passes,
    review_of,
    with_verdict,
)
from cresceptron.geometry import Outline
from cresceptron_app.console.session import Session
from cresceptron_app.console.tasks.draft import Draft
from cresceptron_app.console.tasks.drawing import Drawing, Tool
from cresceptron_app.console.tasks.recognizing import WEAKEST
from cresceptron_app.console.tasks.results import Results

NEXT = "This photo is done: U goes to the least certain one."


def reviewed(state: State, photo: Identity, reviews: tuple[Review, ...]) -> State:
    """The state with one photo's reviews replaced."""
    return replace(state, sheets=state.sheets.put(replace(state.sheets.of(photo), reviews=reviews)))


def _editable(outline: Outline) -> Outline:
    """The outline with few enough vertices to correct by hand."""

    def simpler(ring: Points) -> Points:
        fewer = cv2.approxPolyDP(ring.astype(np.float32), max(outline.size / 150, 0.8), True)[:, 0]
        return fewer.astype(float) if len(fewer) >= 3 else ring

    return Outline(tuple(map(simpler, outline.parts)), tuple(map(simpler, outline.holes)))


class Reviewing:
    def __init__(self, session: Session, drawing: Drawing, results: Results) -> None:
        self.session, self.drawing, self.results, self.album = session, drawing, results, drawing.album
        self._visited: set[str] = set()

    @property
    def subject(self) -> Finding | None:
        """What the review keys act on: the selected result, or the selected near miss."""
        if miss := not self.results.selected and self.session.detection:
            return Finding(miss.label, miss.outline, miss.confidence, miss)
        return self.results.selected

    def accept(self, label: str | None = None) -> None:
        """Accept the selected result or, if there is a polygon, keep that as an object of class `label`."""
        draft = self.drawing.draft
        if draft.outline and not draft.corrects and not label:
            self.session.say("To keep this polygon as a missed object, select its class, then press Accept.")
        elif draft.outline:
            finding = draft.corrects or Finding(label or "", draft.outline, 1.0)
            with self.session.history.step("Correct"):
                self.drawing.commit("Correct", Draft(), Tool.CLICK)
                self._judge("Correct", finding, "corrected", label, draft.outline)
        elif subject := self.subject:
            self._judge("Accept", subject, "corrected" if subject.verdict == "corrected" else "accepted")

    def accept_all(self) -> None:
        """Accept every result in the open photo that has no verdict yet."""
        photo, left = (
            self.session.photo,
            [finding for finding in self.results.findings if not finding.verdict],
        )
        if not photo or not left:
            return

        def edit(state: State) -> State:
            reviews = state.sheets.of(photo.identity).reviews
            for finding in left:
                reviews = with_verdict(reviews, finding, "accepted")
            return reviewed(state, photo.identity, reviews)

        self.session.amend("Accept all", edit)
        self.session.remark(f"Accepted {counted(len(left), 'result')}. {NEXT}")

    def reject(self) -> None:
        if finding := self.subject:
            self._judge("Reject", finding, "rejected")

    def edit(self) -> None:
        """Turn the selected result into a polygon, to be corrected, and perhaps taught."""
        if finding := self.subject:
            self.drawing.pinned = False
            self.drawing.commit("Edit result", Draft(_editable(finding.outline), corrects=finding))
            self.session.remark(
                "Correct the outline, and select another class if the label is wrong. "
                "Then Accept (Y) keeps the correction, and Class (C) also teaches it."
            )

    def clear(self) -> None:
        """Take back every verdict on the open photo."""
        if photo := self.session.photo:
            self.session.amend("Clear reviews", lambda state: reviewed(state, photo.identity, ()))

    def go_to_least_certain(self) -> None:
        """Open the photo whose unreviewed detection is nearest to 0.5, where the network is least sure.

        A photo that was passed over comes up again only after all the others.
        """
        photos = self.album.photos
        self.session.worker.submit(
            lambda _: {photo.key: doubt for photo in photos if (doubt := self._doubt(photo.key))},
            self._go_to_most_doubtful,
            key="doubts",
        )

    def _go_to_most_doubtful(self, doubts: dict[str, float]) -> None:
        if not doubts:
            searched = any(self.results.of(photo.key).queries for photo in self.album.photos)
            done = "Every result has been reviewed. To export with your reviews, run Recognize all again."
            self.session.say(done if searched else "Press Recognize all first.")
            return
        if self._visited >= doubts.keys():
            self._visited.clear()
        key = max(doubts.keys() - self._visited, key=lambda key: (doubts[key], key))
        self._visited.add(key)
        self.album.go_to(key)
        self.album.when_open(lambda: self._begin(len(doubts)))

    def _begin(self, photos_left: int) -> None:
        self._select_next()
        keys = "Y accepts, X rejects and E corrects."
        if not self.results.selected:
            keys = "This one has only a near miss: X dismisses it, and Y keeps it as an object."
        self.session.remark(f"Photos left to review: {photos_left:,}. {keys}")

    def _doubt(self, key: str) -> float:
        """From 1 for a detection at 0.5, down toward 0; and 0 if nothing is left to review."""
        reviews, threshold = self.results.sheet_of(key).reviews, self.results.threshold
        found = self.results.detections_in(key)
        passing = [detection for detection in found if passes(detection.confidence, threshold)]
        # A photo with only a near miss is worth one look, since an object may have been missed in it.
        near = [detection for detection in found[:1] if passes(detection.confidence, WEAKEST)]
        doubtful = [d for d in passing if not review_of(d, reviews)] if passing or reviews else near
        return max((1 - abs(detection.confidence - REPORT_ABOVE) for detection in doubtful), default=0)

    def _judge(
        self,
        title: str,
        finding: Finding,
        verdict: Verdict,
        label: str | None = None,
        outline: Outline | None = None,
    ) -> None:
        assert self.session.photo
        photo = self.session.photo.identity

        def edit(state: State) -> State:
            return reviewed(
                state, photo, with_verdict(state.sheets.of(photo).reviews, finding, verdict, label, outline)
            )

        self.session.amend(title, edit)
        self._select_next(but=finding)
        done = f"{verdict.capitalize()} “{label or finding.label}”."
        self.session.remark(done if self.subject else f"{done} {NEXT}")

    def _select_next(self, but: Finding | None = None) -> None:
        """Select the weakest result that has no verdict yet."""
        left = [f for f in self.results.findings if not f.verdict and not (but and f.outline is but.outline)]
        self.results.select(left[-1] if left else None)
        if not left and not but:
            self.session.select(self.results.miss)
