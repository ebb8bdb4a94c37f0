"""`cresceptron build`."""

from argparse import Namespace
from dataclasses import replace

from cresceptron import counted, listed
from cresceptron.eigenspace import (
    Model,
    cutter_for,
    describe,
    doubts,
    outline_through,
    read_set,
    read_turntables,
)
from cresceptron_app.cli.projects import extending
from cresceptron_app.cli.terminal import progress_bar, say


def build(arguments: Namespace) -> int:
    with progress_bar() as progress, extending(arguments.project, progress=progress) as project:
        found = read_set(arguments.source, arguments.step, arguments.turn, progress)
        backdrop = outline_through(arguments.outline) if arguments.outline else arguments.backdrop
        cutter = cutter_for(backdrop, found.shots, progress)
        turntables = read_turntables(found.shots, arguments.cropped, progress, cutter)
        replaced = [new.name for new in turntables if new.name in project.state.eigenspaces.names]
        project.add_turntables(turntables)
        if arguments.dimensions is not None:
            spaces = project.state.eigenspaces.with_dimensions(arguments.dimensions or None)
            project.state = replace(project.state, eigenspaces=spaces)
        model = project.state.eigenspaces.model(progress=progress)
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
