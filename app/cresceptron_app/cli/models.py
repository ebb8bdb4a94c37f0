"""`cresceptron models`."""

from argparse import Namespace

from cresceptron import pretrained
from cresceptron_app.cli.terminal import print_table, progress_bar, say


def models(arguments: Namespace) -> int:
    if arguments.download:
        if (wanted := [model for model in pretrained.MODELS if not model.present]) and pretrained.installed():
            say(f"Downloading {sum(model.megabytes for model in wanted)} MB from the model hub.")
        with progress_bar() as progress:
            pretrained.download(progress)
    print_table(
        ("Model", "On the hub", "Size", "Here"),
        [
            (m.title, m.repository, f"{m.megabytes} MB", "yes" if m.present else "no")
            for m in pretrained.MODELS
        ],
    )
    problem = pretrained.lack()
    say(f"{problem[0].upper()}{problem[1:]}." if problem else f"They are ready, in {pretrained.folder()}.")
    return 0
