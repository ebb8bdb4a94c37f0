"""Teaching a project from annotations in which every object is labeled."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cresceptron._codecs.annotations import Annotated
from cresceptron._knowledge.studies import Study
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import case_clashes
from cresceptron._support.progress import Progress, silent
from cresceptron._support.wording import counted
from cresceptron.formats.datasets import read_dataset
from cresceptron.project import Project


@dataclass
class Completed:
    studies: list[Study] = field(default_factory=list)
    """One for each photo that was learned."""
    examples: int = 0
    """How many of their objects became examples."""
    repeated: int = 0
    """Photos that had been learned already, with the same objects."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        objects = counted(sum(len(study.sheet.reviews) for study in self.studies), "object")
        learned = f"{counted(len(self.studies), 'complete photo')} with {objects}"
        text = f"Learned {learned}, and kept {self.examples:,} of those as examples"
        skipped = f"; skipped {counted(self.repeated, 'photo')} learned already" * bool(self.repeated)
        return f"{text if self.studies else 'Learned nothing new'}{skipped}."


def import_complete(
    project: Project,
    paths: Iterable[str | Path],
    *,
    photos: Path | None = None,
    keep_going: bool = False,
    progress: Progress = silent,
) -> Completed:
    """Mark each annotated photo done, and learn it. A corrected file replaces what its photo taught.

    An error leaves the project as it was. With `keep_going`, the rest is learned and the errors are listed.
    """
    dataset = read_dataset(paths, photos, progress)
    completed = Completed(problems=list(dataset.problems), notes=dataset.notes)
    if completed.problems and not keep_going:
        raise CresceptronError(completed.problems[0])
    with project.transaction():
        before = {example.id for example in project.state.examples}
        # An empty photo says what the classes are not, so it waits until they are there.
        for done, annotated in enumerate(sorted(dataset.photos, key=lambda each: not each.shapes)):
            progress(done, len(dataset.photos), "Learning")
            try:
                _learn(project, annotated, completed)
            except CresceptronError as error:
                if not keep_going:
                    raise
                completed.problems.append(str(error))
        completed.examples = sum(example.id not in before for example in project.state.examples)
    if not (completed.studies or completed.repeated or completed.problems):
        raise CresceptronError(
            " ".join(["the files hold no complete photo to learn.", *completed.notes[-1:]])
        )
    named = {shape.label for annotated in dataset.photos for shape in annotated.shapes}
    completed.notes += case_clashes(project.state.labels, named)
    return completed


def _learn(project: Project, annotated: Annotated, completed: Completed) -> None:
    if annotated.skipped or len(annotated.objects) < len(annotated.shapes):
        reason = "a shape that encloses nothing" if annotated.skipped else "a crowd or difficult region"
        completed.notes.append(f"{annotated.photo.name} was skipped: it has {reason}, so it is not complete")
        return
    image, known = annotated.read(), project.state.studies.all
    objects = [(shape.label, shape.outline) for shape in annotated.objects]
    try:
        study = project.learn_complete(image, objects, identity=annotated.photo.identify(image))
    except CresceptronError as error:
        raise CresceptronError(f"{annotated.file}: {annotated.photo.name}: {error}") from error
    if study in known:
        completed.repeated += 1
    else:
        completed.studies.append(study)
