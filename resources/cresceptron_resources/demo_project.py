"""The demo's project. It is taught when it is opened, so that it always fits the engine."""

from cresceptron import Project
from cresceptron._support.progress import Progress, silent
from cresceptron.formats.lessons import import_lessons
from cresceptron_resources import DEMO

PHOTOS = DEMO / "photos"


def teach_demo(progress: Progress = silent) -> Project:
    """An untitled project that has learned the demo's lessons and built its turntable objects."""
    project = Project()
    import_lessons(project, [DEMO / "lessons"], progress=progress)
    project.build(DEMO / "turntable/train.csv", progress=progress)
    return project
