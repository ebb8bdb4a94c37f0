"""Learn, Class, Not this, and the upkeep of classes."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from cresceptron import (
    SAME_OBJECT,
    Detection,
    Lesson,
    Progress,
    Project,
    case_clashes,
    counted,
    normalize_label,
)
from cresceptron.examples import Switches
from cresceptron.formats.lessons import Imported, import_lessons
from cresceptron.geometry import box_iou
from cresceptron_app.console import wording
from cresceptron_app.console.session import Offer, Session, without_untaught
from cresceptron_app.console.tasks.draft import Draft
from cresceptron_app.console.tasks.drawing import Drawing
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.reviewing import Judgment, judged, with_sheets


class Naming:
    """The name for one press of Learn. It may be typed before the lesson has ended, or after."""

    def __init__(self) -> None:
        self._typed: str | None = None
        self._use: Callable[[str], object] | None = None

    def give(self, name: str) -> None:
        self._typed = normalize_label(name)
        if self._use:
            self._use(self._typed)

    def when_given(self, use: Callable[[str], object]) -> None:
        self._use = use
        if self._typed is not None:
            use(self._typed)


class Teaching(QObject):
    changed = Signal()
    asked_name = Signal(Naming)

    def __init__(self, session: Session, drawing: Drawing, recognizing: Recognizing) -> None:
        super().__init__(session)
        self.session, self.drawing, self.recognizing = session, drawing, recognizing
        self.selected: str | None = None
        """The class that the Class button adds to."""
        self._warned: Draft | None = None
        self._teaching: Draft | None = None
        session.state_changed.connect(lambda: self.select(self.selected))

    def select(self, label: str | None) -> None:
        self.selected = label if label in self.session.state.labels else None
        self.changed.emit()

    # Lessons

    def learn(self) -> None:
        """Make a new class of the outline. If it is recognized already, say so first."""
        self.drawing.close_ring()
        worker, naming = self.session.worker, Naming()
        if worker.has("propose"):
            self.asked_name.emit(naming)
            worker.submit(lambda _: None, lambda _: self._teach(None, naming), writes=True)
        else:
            if self.drawing.draft.outline:
                self.asked_name.emit(naming)
            self._teach(None, naming)

    def add_to_class(self) -> None:
        if self.selected is None:
            self.session.say("Select a class in the Classes panel first, or press Learn to make a new one.")
        else:
            self._teach(self.selected)

    def _teach(self, label: str | None, naming: Naming | None = None) -> None:
        self.drawing.close_ring()
        photo, draft, window = self.session.photo, self.drawing.draft, self.session.window
        if not photo or not (outline := draft.outline):
            self.session.say("Draw a polygon around the object first, or drag a box around it.")
            return
        if draft is self._teaching and self.session.worker.writing:
            return
        if self.drawing.pinned and not self.drawing.window_holds(outline):
            problem = "The outline must lie inside the attention window, and span a quarter of it or more."
            self.session.complain(problem, ("Fit the window", self.drawing.fit_window))
            return
        self._teaching = draft
        is_new = label not in self.session.state.labels
        check = label is None and draft is not self._warned and bool(self.session.state.labels)

        def recognized(project: Project, progress: Progress) -> Detection | None:
            known = copy.copy(project)
            known.state = project.ready_state or without_untaught(project.state)
            seen = known.recognize(photo.retina, window=window, progress=progress)
            return next(
                (each for each in seen if box_iou(each.outline.box, outline.box) >= SAME_OBJECT), None
            )

        def edit(project: Project, progress: Progress) -> Lesson | Detection:
            if check and (found := recognized(project, progress)):
                return found
            lesson = project.learn(photo.retina, outline, label, window=window, source=photo.key)
            if draft.corrects:
                now = recognized(project, progress) or draft.corrects
                taught = replace(draft.corrects, confidence=now.confidence)
                correction = Judgment(photo.identity, taught, "corrected", lesson.example.label, outline)
                project.state = judged(project.state, [correction])
            return lesson

        def insist(name: str) -> None:
            if self.drawing.draft is draft:
                self._teach(name or None)

        def done(lesson: Lesson | Detection) -> None:
            if isinstance(lesson, Detection):
                self._warn(draft, lesson)
                if naming:
                    naming.when_given(insist)
                return
            self.drawing.commit("Learn", Draft(), key=photo.key)
            self.select(lesson.example.label)
            if self.session.photo is photo:
                self.recognizing.show_lesson(window)
            if naming:
                self.session.say(f"Learned: {_growth(lesson)}. Type a name for the class, and press Enter.")
                naming.when_given(lambda name: self.rename(lesson.example.label, name))
            elif is_new:
                self.session.say(f"Learned “{lesson.example.label}”: {_growth(lesson)}.")
            else:
                self.session.say(f"Added an exemplar to “{label}”: {_growth(lesson)}.")

        self.session.change("Learn" if is_new else "Class", edit, done)

    def _warn(self, draft: Draft, found: Detection) -> None:
        """If the object is on show, its caption and this must agree."""
        known = self.recognizing.results.finding_over(found.outline) or found
        label, self._warned, self._teaching = known.label, draft, None
        self.select(label)
        self.session.say(
            f"This is already recognized as “{label}”, with confidence {known.confidence:.2f}. "
            "A name and Enter teach it all the same.",
            (f"Class: add it to “{wording.short(label, 20)}”", lambda: self._teach(label)),
        )

    def not_this(self) -> None:
        """Teach the selected detection as a counter-example of its class."""
        photo, detection = self.session.photo, self.session.detection
        if not photo or not detection:
            return
        finding = self.recognizing.results.selected
        self.recognizing.results.select(None)

        def edit(project: Project, _: Progress) -> None:
            project.reject(photo.retina, detection, source=photo.key)
            if finding and finding.review:
                sheet = project.state.sheets.of(photo.identity)
                others = tuple(review for review in sheet.reviews if review is not finding.review)
                project.state = with_sheets(project.state, replace(sheet, reviews=others))

        said = f"From now on, things like that one are not taken for “{detection.label}”."
        self.session.change("Not this", edit, lambda _: self.session.say(said, self._undo))

    def import_files(self, paths: Sequence[Path]) -> None:
        def done(imported: Imported) -> None:
            if imported.problems:
                problems = wording.first_of(imported.problems)
                self.session.complain(
                    f"{wording.sentence(imported.summary)} {problems}", details=imported.problems
                )
            else:
                self.session.say(" ".join(map(wording.sentence, [imported.summary, *imported.notes[-1:]])))

        self.session.change(
            "Import lessons",
            lambda project, progress: import_lessons(project, paths, keep_going=True, progress=progress),
            done,
        )

    # Classes

    def rename(self, old: str, new: str) -> None:
        """Give a class another name. The name of another class merges the two."""
        new = normalize_label(new)
        if not new or new == old:
            return
        merges = new in self.session.state.labels

        def done(_: None) -> None:
            self.select(new)
            if clashes := case_clashes(self.session.state.labels, [new]):
                self.session.say(clashes[0], self._undo)
            elif merges:
                self.session.say(f"Merged “{old}” into “{new}”.", self._undo)
            else:
                self.session.say(f"The class is now “{new}”. Open another photo, and click the object in it.")

        self.session.change(
            "Merge" if merges else "Rename", lambda project, _: project.rename(old, new), done
        )

    def forget_class(self, label: str) -> None:
        self.session.change(
            "Forget class",
            lambda project, _: project.forget_class(label),
            lambda _: self.session.say(f"Forgot “{label}”.", self._undo),
        )

    def forget_example(self, example_id: str) -> None:
        self.session.change(
            "Forget example",
            lambda project, _: project.forget(example_id),
            lambda _: self.session.say("Forgot the example, and the planes that only it used.", self._undo),
        )

    def set_switch(self, label: str, **switch: Any) -> None:
        def edit(project: Project, _: Progress) -> None:
            switches: Switches = replace(project.switches(label), **switch)
            project.set_switches(label, switches)

        self.session.change("Change switch", edit)

    def set_color(self, label: str, color: str) -> None:
        self.session.change("Change color", lambda project, _: project.set_color(label, color))

    def configure(self, preset: str, vigilance: float) -> None:
        self.session.change(
            "Regrow the network",
            lambda project, progress: project.configure(preset, vigilance, progress),
            lambda _: self.session.say(f"Regrew the network: preset “{preset}”, vigilance {vigilance:.2f}."),
        )

    @property
    def _undo(self) -> Offer:
        return "Undo", self.session.undo


def _growth(lesson: Lesson) -> str:
    return f"{counted(lesson.new_planes, 'new plane')}, {lesson.reused_planes:,} reused"
