"""`cresceptron info`."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from cresceptron import Project, State, counted, inspection, pretrained
from cresceptron.examples import Example
from cresceptron_app.cli.terminal import print_table, progress_bar, say


def info(arguments: Namespace) -> int:
    with progress_bar() as progress:
        state = Project.load(arguments.project, progress).state
    say(f"{arguments.project}: {contents(state)}")
    say(f"Preset {state.settings.preset}, vigilance {state.settings.vigilance:g}")
    if state.settings.design.pretrained and (lack := pretrained.lack()):
        say(f"It cannot learn or search yet, as {lack}")
    if state.sheets:
        say(f"Reviews of {counted(len(state.sheets), 'photo')}")
    if state.studies:
        say(f"Learned from {counted(len(state.studies), 'done photo')}")
    if scale := state.counting.scale:
        say(f"A pixel is {scale.across:g} × {scale.down:g} {scale.unit}")
    if state.counting.region or state.counting.edge != "center":
        where = "a region" if state.counting.region else "the whole photo"
        say(f"Objects count in {where}, by the edge rule {state.counting.edge!r}")
    examples = Counter((example.label, example.counter) for example in state.examples)
    classes = [
        (
            label,
            examples[label, False],
            examples[label, True],
            _yes(switches.mirror),
            _yes(switches.any_angle),
            switches.match,
        )
        for label, switches in state.classes.items()
    ]
    planes = inspection.plane_counts(state)
    for header, rows in (
        (("class", "examples", "counter-examples", "mirrored", "any angle", "match"), classes),
        (("example of", "pixels", "taught from", "id"), list(map(_example_row, state.examples))),
        (
            ("on done photos", "precision", "recall", "miscount"),
            [(label, *own.cells) for label, own in state.studies.accuracy().items()],
        ),
        (("turntable object", "views"), [(o.name, len(o.views)) for o in state.eigenspaces.objects]),
        (("level", "planes"), [*planes.items(), ("all", sum(planes.values()))] if state.examples else []),
    ):
        if rows:
            say()
            print_table(header, rows)
    return 0


def contents(state: State) -> str:
    text = f"{counted(len(state.examples), 'example')} of {counted(len(state.classes), 'class')}"
    turntables = len(state.eigenspaces.names)
    return f"{text}, and {counted(turntables, 'turntable object')}" if turntables else text


def _example_row(example: Example) -> tuple[object, ...]:
    label = f"not {example.label}" if example.counter else example.label
    source = "a turntable view" if example.turntable else Path(example.source).name
    return label, round(example.size), source, example.id if example.turntable else example.id[:8]


def _yes(switch: bool) -> str:
    return "yes" if switch else "no"
