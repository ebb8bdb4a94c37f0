"""`cresceptron learn`."""

from argparse import Namespace

from cresceptron import counted
from cresceptron.formats.complete import import_complete
from cresceptron.formats.lessons import Imported, import_lessons
from cresceptron_app.cli.info import contents
from cresceptron_app.cli.projects import extending
from cresceptron_app.cli.terminal import progress_bar, say, warn


def learn(arguments: Namespace) -> int:
    teach = import_complete if arguments.complete else import_lessons
    with progress_bar() as progress, extending(arguments.project, arguments.preset, progress) as project:
        imported = teach(
            project,
            arguments.paths,
            photos=arguments.photos,
            keep_going=arguments.keep_going,
            progress=progress,
        )
    for line in imported.notes + imported.problems:
        warn(line)
    say(imported.summary)
    if isinstance(imported, Imported) and imported.lessons:
        new = sum(lesson.new_planes for lesson in imported.lessons)
        reused = sum(lesson.reused_planes for lesson in imported.lessons)
        say(f"They grew {counted(new, 'new plane')} and reused {reused:,}.")
    if (imported.lessons or imported.replaced) if isinstance(imported, Imported) else imported.studies:
        say(f"{arguments.project} now holds {contents(project.state)}.")
    return 1 if imported.problems else 0
