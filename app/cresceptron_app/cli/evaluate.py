"""`cresceptron evaluate`."""

from argparse import Namespace

from cresceptron import CresceptronError, counted, evaluation
from cresceptron.formats.datasets import read_dataset
from cresceptron_app.cli.projects import search_options, searching
from cresceptron_app.cli.terminal import print_table, progress_bar, say, warn

_HEADER = ("class", "objects", "found", "false", "precision", "recall", "F1", "AP50", "AP", "mask IoU")


def evaluate(arguments: Namespace) -> int:
    with progress_bar() as progress, searching(arguments.project, progress) as project:
        truth = read_dataset(arguments.truth, arguments.photos, progress)
        # A score on part of the truth would pass for the whole, so any bad file stops the work.
        if truth.problems or not truth.photos:
            raise CresceptronError(truth.problems[0] if truth.problems else "the truth lists no photos")
        for note in truth.notes:
            warn(note)
        scores = evaluation.evaluate(project, truth.photos, search_options(arguments), progress=progress)
    print_table(_HEADER, [_row(*item) for item in [*scores.by_class().items(), ("all", scores.overall())]])
    say(
        f"{counted(len(truth.photos), 'photo')}. An object is found above confidence "
        f"{arguments.min_confidence:g}, at a box IoU of 0.5 or more."
    )
    if scores.crowds:
        warn(
            f"not scored: {counted(scores.crowds, 'region')} that the truth marks as a crowd or as difficult"
        )
    if scores.untaught:
        untaught = ", ".join(f"{label} ({number:,})" for label, number in scores.untaught.items())
        warn(f"not scored, since the project has no such class: {untaught}")
    return 0


def _row(label: str, score: evaluation.Score) -> list[object]:
    figures = (score.precision, score.recall, score.f1, score.ap50, score.ap, score.mask_iou)
    cells = ["-" if figure is None else f"{figure:.3f}" for figure in figures]
    return [label, score.objects, score.found, score.false_alarms, *cells]
