"""Teaching a project from files of annotations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from os.path import lexists, realpath
from pathlib import Path, PureWindowsPath

from cresceptron._codecs.annotations import Annotated, Shape
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import case_clashes, match_label
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted, listed
from cresceptron.examples import Annotation, Example, cut_example
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.photos import pixel_digest
from cresceptron.project import Lesson, Project


@dataclass
class Imported:
    lessons: list[Lesson] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: int = 0
    """Shapes that enclose nothing."""
    crowds: int = 0
    """COCO regions that hold many objects."""
    repeated: int = 0
    """Objects that the project had been taught already, with the same outline and label."""
    replaced: list[Example] = field(default_factory=list)
    """What the files taught before they were corrected. It has been forgotten."""

    @property
    def summary(self) -> str:
        classes = len({lesson.example.label for lesson in self.lessons})
        learned = f"{counted(len(self.lessons), 'example')} of {counted(classes, 'class')}"
        text = f"Learned {learned if self.lessons else 'nothing new'}{self.omissions}."
        if self.replaced:
            labels = listed(list(dict.fromkeys(repr(example.label) for example in self.replaced)))
            old = f"{counted(len(self.replaced), 'earlier example')} of {labels}"
            text += f" Replaced {old} that the files no longer hold."
        return text

    @property
    def omissions(self) -> str:
        reasons = [
            f"{counted(self.skipped, 'shape')} enclosing nothing" * bool(self.skipped),
            counted(self.crowds, "crowd or difficult region") * bool(self.crowds),
            f"{counted(self.repeated, 'example')} taught already" * bool(self.repeated),
        ]
        return "; skipped " + " and ".join(filter(None, reasons)) if any(reasons) else ""


def import_lessons(
    project: Project,
    paths: Iterable[str | Path],
    *,
    photos: Path | None = None,
    keep_going: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Teach every outlined object. Equal labels make one class. A corrected file replaces what it taught.

    An error leaves the project as it was. With `keep_going`, the rest is taught and the errors are listed.
    """
    dataset = read_dataset(paths, photos, progress)
    imported = Imported(notes=dataset.notes, skipped=sum(annotated.skipped for annotated in dataset.photos))

    def fail(problem: str) -> None:
        if not keep_going:
            raise CresceptronError(problem)
        imported.problems.append(problem)

    for problem in dataset.problems:
        fail(problem)
    work = [(annotated, annotated.objects) for annotated in dataset.photos]
    done, total = 0, sum(len(shapes) for _, shapes in work)
    imported.crowds = sum(len(annotated.shapes) for annotated in dataset.photos) - total

    def step() -> None:
        nonlocal done
        progress(done, total, "Learning")
        done += 1

    with project.transaction():
        teacher = _Teacher(project, imported, step, fail)
        for annotated, shapes in work:
            if shapes or teacher.has_learned_from(annotated):
                teacher.teach(annotated, shapes)
        teacher.forget_the_rest()
    if not (total or imported.problems or imported.replaced):
        raise CresceptronError(f"the files outline no object to learn{imported.omissions}")
    named = {shape.label for _, shapes in work for shape in shapes}
    imported.notes += case_clashes(project.state.labels, named)
    return imported


class _Teacher:
    """Teaches what is new in each photo's annotations, and notes which old examples they have dropped."""

    def __init__(
        self, project: Project, imported: Imported, step: Callable[[], None], fail: Callable[[str], None]
    ) -> None:
        self.project, self.imported, self.step, self.fail = project, imported, step, fail
        self.before = project.state
        self.by_content: dict[object, list[Example]] = {}
        self.by_file: dict[str, list[Example]] = {}
        for example in project.state.examples:
            if not example.counter and not example.turntable:
                self.by_content.setdefault(example.content, []).append(example)
            if example.annotation:
                self.by_file.setdefault(PureWindowsPath(example.annotation.file).name, []).append(example)
        self.confirmed: set[Example] = set()
        self.doubted: dict[Example, str | None] = {}
        """Old examples that may have to go, each with the label that its very outline now has."""

    def has_learned_from(self, annotated: Annotated) -> bool:
        return any(Path(e.source).name == Path(annotated.photo.key).name for e in self._taught_by(annotated))

    def teach(self, annotated: Annotated, shapes: list[Shape]) -> None:
        try:
            image = annotated.read()
        except CresceptronError as error:
            self.fail(str(error))
            return
        file, pixels, problems = realpath(annotated.file), pixel_digest(image), len(self.imported.problems)
        for shape in shapes:
            self.step()
            try:
                self._teach(image, shape, annotated.photo.key, Annotation(file, pixels, shape.label))
            except CresceptronError as error:
                x, y = shape.outline.center
                place = f"{shape.label!r} at ({x:.0f}, {y:.0f}) in {annotated.photo.name}"
                self.fail(f"{annotated.file}: {place}: {error}")
        # A file of the same name may be about another photo by now, and then corrects nothing.
        for old in self._taught_by(annotated) if len(self.imported.problems) == problems else ():
            if old.annotation and old.annotation.pixels == pixels:
                self.doubted.setdefault(old, None)

    def forget_the_rest(self) -> None:
        """A class that was only respelled keeps its switches, counter-examples and reviews."""
        stale = {old: label for old, label in self.doubted.items() if old not in self.confirmed}
        for old_label in dict.fromkeys(old.label for old in stale):
            members = [e for e in self.project.state.examples if e.label == old_label and not e.counter]
            label, *others = {stale.get(member) for member in members}
            if label and not others and label not in self.before.labels and not self._is_built(old_label):
                self.project.set_switches(label, self.project.switches(old_label))
                self.project.rename(old_label, label)
        if stale:
            self.project.forget(*(old.id for old in stale))
        self.imported.replaced = list(stale)

    def _is_built(self, label: str) -> bool:
        return label in self.before.eigenspaces.names

    def _taught_by(self, annotated: Annotated) -> list[Example]:
        """A file of this name that is no longer where it was has moved here."""
        file = realpath(annotated.file)
        return [
            old
            for old in self.by_file.get(Path(file).name, ())
            if old.annotation and (old.annotation.file == file or not lexists(old.annotation.file))
        ]

    def _teach(self, image: Image, shape: Shape, source: str, annotation: Annotation) -> None:
        label = match_label(shape.label, self.project.state.labels)
        example = replace(cut_example(image, shape.outline, label, source=source), annotation=annotation)
        twins = self.by_content.setdefault(example.content, [])
        same = [t for t in twins if t.label == label or (t.annotation and t.annotation.label == shape.label)]
        if same:
            self.imported.repeated += 1
        else:
            self.imported.lessons.append(self.project.learn_example(example))
            twins.append(self.imported.lessons[-1].example)
        self.confirmed.update(same or twins[-1:])
        self.doubted |= dict.fromkeys(twins, label)
