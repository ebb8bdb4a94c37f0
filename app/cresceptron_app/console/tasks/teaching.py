"""Learn, Class, Not this, and the upkeep of classes."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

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
    with_verdict,
)
from cresceptron.examples import Switches
from cresceptron.formats.lessons import Imported, import_lessons
from cresceptron.geometry import box_iou
from cresceptron_app.console import wording
from cresceptron_app.console.session import Offer, Session, without_untaught
from cresceptron_app.console.tasks.draft import Draft
from cresceptron_app.console.tasks.drawing import Drawing
from cresceptron_app.console.tasks.recognizing import Recognizing
from cresceptron_app.console.tasks.results import Query
from cresceptron_app.console.tasks.reviewing import reviewed


class Teaching(QObject):
    changed = Signal()
    class_made = Signal()
    """The selected class is new, and has only a default name."""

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
        self._teach(None)

    def add_to_class(self) -> None:
        if self.selected is None:
            self.session.say("Select a class in the Classes panel first, or press Learn to make a new one.")
        else:
            self._teach(self.selected)

    def _teach(self, label: str | None) -> None:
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
        check = label is None and draft is not self._warned and bool(self.session.state.labels)

        def edit(project: Project, progress: Progress) -> Lesson | Detection:
            known = copy.copy(project)
            known.state = project.ready_state or without_untaught(project.state)
            for found in known.recognize(photo.retina, window=window, progress=progress) if check else ():
                if box_iou(found.box, outline.box) >= SAME_OBJECT:
                    return found
            lesson = project.learn(photo.retina, outline, label, window=window, source=photo.key)
            if draft.corrects:
                old = project.state.sheets.of(photo.identity).reviews
                new = with_verdict(old, draft.corrects, "corrected", lesson.example.label, outline)
                project.state = reviewed(project.state, photo.identity, new)
            return lesson

        def done(lesson: Lesson | Detection) -> None:
            if isinstance(lesson, Detection):
                self._warn(draft, lesson)
                return
            self.drawing.commit("Learn", Draft(), key=photo.key)
            self.select(lesson.example.label)
            if self.session.photo is photo:
                self.recognizing.ask(Query(window), then=lambda: None)
            if label is None:
                self.session.say(f"Learned: {_growth(lesson)}. Type a name for the class, and press Enter.")
                self.class_made.emit()
            else:
                self.session.say(f"Added an exemplar to “{label}”: {_growth(lesson)}.")

        self.session.change("Learn" if label is None else "Class", edit, done)

    def _warn(self, draft: Draft, found: Detection) -> None:
        self._warned = draft
        self.select(found.label)
        self.session.say(
            f"This is already recognized as “{found.label}”, with confidence {found.confidence:.2f}.",
            (f"Class: add it to “{wording.short(found.label, 20)}”", lambda: self._teach(found.label)),
            ("Learn a new class", self.learn),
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
                others = [
                    r for r in project.state.sheets.of(photo.identity).reviews if r is not finding.review
                ]
                project.state = reviewed(project.state, photo.identity, tuple(others))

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

    def set_switch(self, label: str, **switch: bool) -> None:
        def edit(project: Project, _: Progress) -> None:
            switches: Switches = replace(project.switches(label), **switch)
            project.set_switches(label, switches)

        self.session.change("Change switch", edit)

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
