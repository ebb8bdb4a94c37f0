"""`cresceptron forget`."""

from argparse import Namespace

from cresceptron import CresceptronError, Project, State, counted
from cresceptron_app.cli.info import contents
from cresceptron_app.cli.terminal import progress_bar, say


def forget(arguments: Namespace) -> int:
    if not arguments.labels and not arguments.example:
        raise CresceptronError("name a class to forget, or give an example's id as --example")
    with progress_bar() as progress:
        project = Project.load(arguments.project, progress)
        before = project.state
        if arguments.example:
            project.forget(*(_whole_id(before, start) for start in arguments.example))
        for label in dict.fromkeys(arguments.labels):
            project.forget_class(label)
        examples = len(before.examples) - len(project.state.examples)
        classes = len(before.labels) - len(project.state.labels)
        project.save()
    say(f"Forgot {counted(examples, 'example')} and {counted(classes, 'class')}.")
    say(f"{arguments.project} now holds {contents(project.state)}.")
    return 0


def _whole_id(state: State, start: str) -> str:
    ids = [example.id for example in state.examples if start and example.id.startswith(start)]
    if len(ids) != 1:
        raise CresceptronError(f"{start!r} is not the id of one example: `cresceptron info` lists them")
    return ids[0]
