"""Teaching a project from files of annotations."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._codecs.annotations import Annotated, Shape
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import match_label
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted
from cresceptron.examples import Example, cut_example
from cresceptron.formats.datasets import read_dataset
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

    @property
    def summary(self) -> str:
        classes = len({lesson.example.label for lesson in self.lessons})
        learned = f"{counted(len(self.lessons), 'example')} of {counted(classes, 'class')}"
        return f"Learned {learned if self.lessons else 'nothing new'}{self.omissions}."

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
    """Teach every outlined object. Equal labels make one class.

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
    work = [(annotated, shapes) for annotated in dataset.photos if (shapes := _objects(annotated))]
    done, total = 0, sum(len(shapes) for _, shapes in work)
    imported.crowds = sum(len(annotated.shapes) for annotated in dataset.photos) - total
    if not total and not imported.problems:
        raise CresceptronError(f"the files outline no object to learn{imported.omissions}")

    with project.transaction():
        known = set(map(_content, project.state.examples))
        for annotated, shapes in work:
            try:
                image = annotated.read()
            except CresceptronError as error:
                fail(str(error))
                continue
            for shape in shapes:
                progress(done, total, "Learning")
                done += 1
                try:
                    _teach(project, image, shape, annotated.photo.key, known, imported)
                except CresceptronError as error:
                    x, y = shape.outline.center
                    place = f"{shape.label!r} at ({x:.0f}, {y:.0f}) in {annotated.photo.name}"
                    fail(f"{annotated.file}: {place}: {error}")
    return imported


def _objects(annotated: Annotated) -> list[Shape]:
    """Some tools mark every mask as a crowd. A true crowd stands beside single objects of its kind."""
    single = {shape.label for shape in annotated.shapes if not shape.crowd}
    return [shape for shape in annotated.shapes if not (shape.crowd and shape.label in single)]


def _teach(
    project: Project, image: Image, shape: Shape, source: str, known: set[object], imported: Imported
) -> None:
    content = _content(cut_example(image, shape.outline, match_label(shape.label, project.state.labels)))
    if content in known:
        imported.repeated += 1
    else:
        imported.lessons.append(project.learn(image, shape.outline, shape.label, source=source))
        known.add(content)


def _content(example: Example) -> object:
    return example.label, example.counter, example.content
