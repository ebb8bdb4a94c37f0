"""`cresceptron build`."""

from argparse import Namespace
from dataclasses import replace

from cresceptron._pose.turntables import add_objects
from cresceptron._support.wording import counted
from cresceptron.eigenspace.importing import describe, doubts, read_turntables
from cresceptron.eigenspace.layout import listed
from cresceptron.eigenspace.model import Model
from cresceptron.eigenspace.sets import read_set
from cresceptron_app.cli.projects import extending
from cresceptron_app.cli.terminal import progress_bar, say


def build(arguments: Namespace) -> int:
    found = read_set(arguments.source, arguments.step)
    with progress_bar() as progress, extending(arguments.project, progress=progress) as project:
        turntables = read_turntables(found.shots, arguments.cropped, progress)
        replaced = [new.name for new in turntables if new.name in project.state.eigenspaces.names]
        state = add_objects(project.state, turntables)
        if arguments.dimensions is not None:
            state = replace(
                state, eigenspaces=replace(state.eigenspaces, dimensions=arguments.dimensions or None)
            )
        model = state.eigenspaces.model(progress=progress)
        project.state = state
    for line in describe(turntables):
        say(line)
    for note in found.notes + doubts(turntables):
        say(f"Note: {note}")
    if replaced:
        say(f"Replaced the earlier views of {listed(replaced)}")
    total = len(project.state.eigenspaces.objects)
    say(f"Built {counted(len(turntables), 'object')}; {arguments.project} has {total:,}")
    say(_dimensions(model))
    return 0


def _dimensions(model: Model) -> str:
    universal, own = model.universal, [a.space.dimensions for a in model.appearances.values()]
    share = universal.explained[universal.dimensions - 1]
    each = f"{min(own)} to {max(own)}" if min(own) < max(own) else own[0]
    return (
        f"Dimensions: {universal.dimensions} universal ({share:.0%} of the variance), {each} for each object"
    )
