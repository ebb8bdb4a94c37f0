"""The demo's project. It is taught when it is opened, so that it always fits the engine."""

from cresceptron import Project
from cresceptron.eigenspace.importing import read_turntables
from cresceptron.formats.lessons import import_lessons
from cresceptron.formats.turntables import read_set
from cresceptron.pose import add_objects
from cresceptron.progress import Progress, silent
from cresceptron_resources import DEMO

PHOTOS = DEMO / "photos"


def teach_demo(progress: Progress = silent) -> Project:
    """An untitled project that has learned the demo's lessons and built its turntable objects."""
    project = Project()
    import_lessons(project, [DEMO / "lessons"], progress=progress)
    toys = read_turntables(read_set(DEMO / "turntable/train.csv").shots, False, progress)
    project.state = add_objects(project.state, toys)
    return project
