"""`cresceptron rename`."""

from argparse import Namespace

from cresceptron import Project, case_clashes, normalize_label
from cresceptron_app.cli.terminal import progress_bar, say, warn


def rename(arguments: Namespace) -> int:
    old, new = arguments.old, normalize_label(arguments.new)
    with progress_bar() as progress:
        project = Project.load(arguments.project, progress)
        classes = len(project.state.labels)
        project.rename(old, new)
        merged = len(project.state.labels) < classes
        project.save()
    say(f"Merged {old!r} into {new!r}." if merged else f"Renamed {old!r} to {new!r}.")
    for note in case_clashes(project.state.labels, [new]):
        warn(note)
    return 0
