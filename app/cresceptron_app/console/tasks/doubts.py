"""Finding the photo that most needs a review."""

from cresceptron import REPORT_ABOVE, passes
from cresceptron.tracking import WEAKEST
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_app.console.tasks.reviewing import Reviewing


class Doubts:
    def __init__(self, reviewing: Reviewing) -> None:
        self.reviewing, self.session = reviewing, reviewing.session
        self.album, self.results = reviewing.album, reviewing.results
        self._visited: set[str] = set()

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
            done = "Every result has been reviewed. Ctrl+E exports them."
            self.session.say(done if searched else "Press Recognize all first.")
            return
        if self._visited >= doubts.keys():
            self._visited.clear()
        key = max(doubts.keys() - self._visited, key=lambda key: (doubts[key], key))
        self._visited.add(key)
        self.album.go_to(key)
        self.album.when_open(lambda: self._begin(key, len(doubts)))

    def _begin(self, key: str, photos_left: int) -> None:
        """Say which keys apply, once the photo's results have caught up with the latest lessons."""
        if not self.session.photo or self.session.photo.key != key:
            return
        if self.session.worker.has("recognize"):
            self.session.worker.submit(lambda _: None, lambda _: self._begin(key, photos_left), yields=True)
            return
        if not self.reviewing.drawing.draft:
            self.reviewing.drawing.use(Tool.CLICK)
        self.reviewing.select_next()
        keys = "This one has nothing left to judge: Shift+D marks it done."
        if self.results.selected:
            keys = "Y accepts, X rejects and E corrects."
        elif self.reviewing.subject:
            keys = "This one has only a near miss: X dismisses it, and Y keeps it as an object."
        self.session.remark(f"Photos left to review: {photos_left:,}. {keys}")

    def _doubt(self, key: str) -> float:
        """From 1 for a detection at 0.5, down toward 0; and 0 if nothing is left to review."""
        sheet, findings = self.results.sheet_of(key), self.results.findings_in(key)
        doubtful = [finding.confidence for finding in findings if not finding.verdict]
        # A photo with only a near miss is worth one look, since an object may have been missed in it.
        if not (findings or sheet.reviews or sheet.done):
            best = max((found.confidence for found in self.results.detections_in(key)), default=0)
            doubtful = [best] if passes(best, WEAKEST) and not passes(best, self.results.threshold) else []
        return max((1 - abs(confidence - REPORT_ABOVE) for confidence in doubtful), default=0)
