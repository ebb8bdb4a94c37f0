import os
import signal
import subprocess
import sys

import pytest

from cresceptron import Project
from cresceptron_app.console.tasks.recovery import autosaves


def rename_first_class(user, name):
    user.pick_row(user.workspace.classes.list, 0, double=True)
    user.type(name)


def crash(user):
    """End a console as a kill would: nothing is tidied, and the system frees its lock."""
    user.session.close()
    user.tasks.recovery._lock.release()
    user.tasks.recovery.close = lambda: None
    user.window.hide()


def test_save_a_new_project_and_reopen_it_from_the_recent_list(user, launch, album, answers, tmp_path):
    user.teach(album.outlines[0][0], "fox")
    assert user.window.isWindowModified()
    answers.append(tmp_path / "R&D.cresceptron")
    user.press("Ctrl+S")
    assert not user.window.isWindowModified() and "R&D" in user.window.windowTitle()
    assert not list(autosaves().glob("*/*"))
    later = launch()
    later.pick(later.window.recent, "R&&D")
    assert list(later.session.state.classes) == ["fox"]


def test_closing_with_unsaved_work_asks_first(teacher, answers, project_path):
    rename_first_class(teacher, "vixen")
    answers.append(None)
    teacher.press("Ctrl+Q")
    assert teacher.window.isVisible()
    answers.append("Save")
    teacher.press("Ctrl+Q")
    assert not teacher.window.isVisible() and "vixen" in Project.load(project_path).state.classes


def test_closing_just_after_saving_waits_for_the_save(teacher, project_path):
    rename_first_class(teacher, "vixen")
    teacher.press("Ctrl+S", "Ctrl+Q", wait=False)
    teacher.settle()
    assert not teacher.window.isVisible() and "vixen" in Project.load(project_path).state.classes


def test_work_that_was_discarded_is_not_offered_back(teacher, launch, answers, project_path):
    rename_first_class(teacher, "vixen")
    answers.append("Discard")
    teacher.press("Ctrl+Q")
    assert list(launch(project_path).session.state.classes) == ["fox", "owl"]


def test_a_new_project_asks_before_dropping_unsaved_work(teacher, answers):
    teacher.press("R")
    rename_first_class(teacher, "vixen")
    answers.extend([None, "Discard"])
    teacher.press("Ctrl+Shift+N")
    assert "vixen" in teacher.session.state.classes
    teacher.press("Ctrl+Shift+N")
    assert not teacher.session.state.classes and not teacher.labels
    assert not teacher.window.commands["undo"].isEnabled()


def test_a_failed_save_stays_visible_and_keeps_the_window_open(user, album, answers, tmp_path):
    user.teach(album.outlines[0][0], "fox")
    (tmp_path / "blocked").write_text("a file, where a folder is needed")
    answers.extend(["Save", tmp_path / "blocked" / "toys.cresceptron"])
    user.press("Ctrl+Q")
    assert user.window.isVisible() and user.message.startswith("Not saved")
    user.press("D", "R")
    assert "Not saved" in user.window.status.saved.text() and user.window.isWindowModified()
    answers.append(tmp_path / "toys.cresceptron")
    user.press("Ctrl+S")
    assert user.window.status.saved.text() == ""


def test_a_damaged_project_is_refused_and_the_open_one_stays(teacher, project_path, tmp_path):
    (tmp_path / "cut.cresceptron").write_bytes(project_path.read_bytes()[:900])
    teacher.drop(tmp_path / "cut.cresceptron")
    assert "cut.cresceptron" in teacher.message and teacher.session.project.path == project_path


def test_saving_keeps_the_lessons_of_another_program(teacher, album, project_path):
    rename_first_class(teacher, "vixen")
    other = Project.load(project_path)
    other.learn(album.photos[3], album.outlines[3][0], "hare")
    other.save()
    teacher.press("Ctrl+S", "Ctrl+Z", "Ctrl+S")
    assert set(Project.load(project_path).state.classes) == {"vixen", "owl", "hare"}
    assert teacher.workspace.classes.list.count() == 3


KILLED = """
import sys, pathlib, platformdirs
from PySide6.QtCore import QSettings
platformdirs.user_state_path = lambda *_, **__: pathlib.Path(sys.argv[1])
from console.user import User
from cresceptron.geometry import Outline
from cresceptron_app.console import start

application = start.make_application()
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[1])
user = User(start.open_window())
user.drop(sys.argv[2])
user.teach(Outline.of([(50, 70), (130, 70), (130, 150), (50, 150)]), "fox")
print("taught", flush=True)
sys.stdin.read()
"""


def test_after_a_kill_the_next_start_offers_untitled_work_back(launch, album, answers, pytestconfig):
    command = [sys.executable, "-c", KILLED, autosaves().parent, album.photos[0]]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(pytestconfig.rootpath / "tests"), *sys.path]),
    }
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as console:
        assert console.stdout.readline().strip() == b"taught"
        assert not launch().session.state.classes, "the work of a console that still runs is its own"
        console.kill()
    answers.extend([None, "Restore"])
    assert not launch().session.state.classes
    user = launch()
    assert list(user.session.state.classes) == ["fox"] and user.window.isWindowModified()


def test_restored_work_goes_back_to_its_project_even_after_a_second_crash(
    teacher, launch, answers, project_path
):
    rename_first_class(teacher, "vixen")
    crash(teacher)
    answers.extend(["Restore", "Restore"])
    crash(launch(project_path))
    launch().press("Ctrl+S")
    assert "“toys”" in answers.asked[1] and "vixen" in Project.load(project_path).state.classes
    assert not list(autosaves().glob("*/*"))


def test_restored_work_never_replaces_a_project_that_changed_since(teacher, launch, answers, project_path):
    rename_first_class(teacher, "vixen")
    crash(teacher)
    other = Project.load(project_path)
    other.rename("owl", "barn owl")
    other.save()
    answers.append("Restore")
    user = launch()
    assert "vixen" in user.session.state.classes and user.session.project.path is None


HUNG_UP = """
import os, pathlib, signal, sys
from cresceptron import Project
from cresceptron.formats.export import Outputs
from cresceptron_app.console import start

project, photos, table = map(pathlib.Path, sys.argv[1:])
open_window, recognize, searches = start.open_window, Project.recognize, []

def hanging_up(*arguments, progress, **keywords):
    searches.append(1)
    if len(searches) == 3:
        os.kill(os.getpid(), signal.SIGHUP)
    while len(searches) == 3:
        progress(0, 1, "")
    return recognize(*arguments, progress=progress, **keywords)

def exporting():
    tasks = (window := open_window()).tasks
    tasks.album.listed.connect(lambda: tasks.batch.export(tasks.album.photos, Outputs(counts=table), table))
    return window

signal.signal(signal.SIGHUP, signal.SIG_DFL)
start.open_window, Project.recognize = exporting, hanging_up
start.warm_up = lambda: None
start.run([project, photos])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it keeps the console's settings away by XDG's variables")
def test_a_hang_up_completes_the_export(album, project_path, tmp_path):
    command = [sys.executable, "-c", HUNG_UP, project_path, album.folder, tmp_path / "counts.csv"]
    environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)}
    assert subprocess.run(command, env=environment, timeout=120).returncode == -signal.SIGHUP
    assert (tmp_path / "counts.csv").read_text().splitlines()[-1] == "total,2,2"
