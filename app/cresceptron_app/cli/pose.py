"""`cresceptron pose`."""

from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from cresceptron import CresceptronError, Project, counted, csv_writer
from cresceptron.eigenspace import Angles, Estimate, PoseScore, cutter_for, estimate_all, read_queries
from cresceptron_app.cli.terminal import Table, progress_bar, say, warn

COLUMNS = ("file", "object", *Angles._fields, "posterior", "distance", "rivals")


def pose(arguments: Namespace) -> int:
    if arguments.csv and arguments.csv.resolve() in map(Path.resolve, arguments.paths):
        raise CresceptronError(f"will not write results over {arguments.csv}, which is the table being read")
    problems: list[str] = []
    notes: list[str] = []
    shots = [shot for path in arguments.paths for shot in read_queries(path, problems, notes)]
    for problem in notes + problems:
        warn(problem)
    done, unknown, cutter = 0, 0, cutter_for(arguments.backdrop)
    with ExitStack() as outputs:
        with progress_bar() as progress:
            spaces = Project.load(arguments.project, progress).state.eigenspaces
        if not spaces.objects:
            raise CresceptronError(
                f"{arguments.project} has no turntable objects: add some with `cresceptron build`"
            )
        if arguments.dimensions is not None:
            spaces = spaces.with_dimensions(arguments.dimensions or None)
        write_row = (
            outputs.enter_context(csv_writer(arguments.csv, COLUMNS, arguments.overwrite))
            if arguments.csv
            else None
        )
        widest = [[shot.file for shot in shots], [*spaces.names, "unknown"], *[["-180.00"]] * 6]
        table, score, interrupted = Table(COLUMNS, widest, text=(0, 1, 7)), PoseScore(spaces.names), None
        try:
            with progress_bar() as progress:
                results = estimate_all(
                    spaces, shots, arguments.search, arguments.always_name, progress, arguments.method, cutter
                )
                for shot, result in zip(shots, results):
                    if isinstance(result, CresceptronError):
                        problems.append(str(result))
                        warn(problems[-1])
                        continue
                    done, unknown = done + 1, unknown + (result.object is None)
                    score.add(shot, result)
                    if write_row:
                        write_row([shot.file, result.object, *_figures(result)])
                    else:
                        cells = ("" if cell is None else str(cell) for cell in _figures(result))
                        table.print([shot.file, result.object or "unknown", *cells])
        except KeyboardInterrupt as interrupt:  # The rows that are finished are kept.
            interrupted = interrupt
        if write_row and not done:
            raise interrupted or CresceptronError(f"no picture was read, so {arguments.csv} was not written")
    if interrupted:
        raise interrupted
    say(f"{counted(done, 'picture')}, {unknown:,} unknown")
    for line in score.lines():
        say(line)
    return 1 if problems else 0


def _figures(found: Estimate) -> list[float | str | None]:
    """The columns after `object`. An unknown object has only a distance."""
    if found.object is None:
        return [None, None, None, None, round(found.distance, 4), None]
    angles = [None if angle is None else round(angle, 2) + 0 for angle in found.angles]
    rivals = " ".join(f"{rival.pose:.1f}" for rival in found.rivals)
    return [*angles, round(found.posterior, 4), round(found.distance, 4), rivals]
