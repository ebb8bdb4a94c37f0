"""Opening and saving the project that a command works on."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from cresceptron import CresceptronError, Progress, Project, SearchOptions, silent
from cresceptron_app.cli.terminal import warn


@contextmanager
def extending(path: Path, preset: str | None = None, progress: Progress = silent) -> Iterator[Project]:
    """Open or create a project, and save it if the block changes it and ends well."""
    project = Project.load(path, progress) if os.path.lexists(path) else Project(preset or "default")
    if preset and preset != project.state.settings.preset:
        raise CresceptronError(
            f"{path} was made with the preset {project.state.settings.preset!r}: "
            "leave out --preset, or name a new project"
        )
    yield project
    if project.unsaved:
        progress(0, 1, "Saving")
        project.save(path)


@contextmanager
def searching(path: Path, progress: Progress) -> Iterator[Project]:
    """Open a project to recognize with. What had to be grown first is saved, so that it is grown once."""
    regrown = False

    def regrowing(done: int, total: int, doing: str) -> None:
        nonlocal regrown
        regrown = True
        progress(done, total, doing)

    project = Project.load(path, regrowing)
    ready = project.ready_state is not None
    if not project.state.labels:
        raise CresceptronError(f"{path} has been taught nothing yet")
    try:
        yield project
    finally:
        if regrown or not ready or project.unsaved:
            try:
                project.save()
            except CresceptronError as error:
                warn(f"{error}; its network will be grown again next time")


def search_options(arguments: Namespace) -> SearchOptions:
    """Each argument that is named like a field of the options sets it."""
    names = {option.name for option in fields(SearchOptions)}
    return SearchOptions(**{name: value for name, value in vars(arguments).items() if name in names})
