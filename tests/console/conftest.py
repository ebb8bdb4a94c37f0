"""Fixtures for tests of the window: no screen, no trace in the user's settings, no thread left over."""

import gc
import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from types import SimpleNamespace

import cv2
import platformdirs
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QSettings

import scenes
from console.user import User, wait_for_rest
from cresceptron import Project
from cresceptron_app.console import dialogs, start, theme
from cresceptron_app.console.session import Session
from cresceptron_app.console.shell.window import MainWindow


@pytest.fixture(autouse=True)
def clean_room(qapp, qtbot, tmp_path, monkeypatch, caplog):
    qapp.setOrganizationName("Cresceptron")
    qapp.setApplicationName("Cresceptron")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: tmp_path / "state")
    if theme.colors().dark or not qapp.property("themed"):
        qapp.setProperty("themed", True)
        qapp.setStyle("Fusion")
        theme.use("light")
    # As in the application, garbage is collected on the GUI thread alone, since widgets are among it.
    gc.disable()
    yield
    leaked = [thread.name for thread in threading.enumerate() if thread.name.startswith("cresceptron-worker")]
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not leaked, "a worker thread outlived its test"
    crashes = [
        record
        for when in ("setup", "call")
        for record in caplog.get_records(when)
        if record.message == "unexpected error"
    ]
    assert not crashes, "a job raised something other than a CresceptronError"


@pytest.fixture
def session(clean_room):
    session = Session()
    yield session
    session.close()


@pytest.fixture
def settle(session):
    """Wait until the worker has nothing left to do."""
    return lambda: wait_for_rest(session)


class Answers(list):
    """What the user will answer to the next dialogs, in order."""

    def __init__(self):
        super().__init__()
        self.asked = []

    def __call__(self, parent, question, *choices):
        self.asked.append(question)
        assert self, f"unexpected dialog: {question}"
        return self.pop(0)


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    answers = Answers()
    for name in ("open_files", "open_folder", "save_file", "ask", "ask_text", "ask_number", "choose_color"):
        monkeypatch.setattr(dialogs, name, answers)
    return answers


@pytest.fixture
def launch(qtbot, clean_room):
    """Start a console, as the command line would with these paths."""
    windows = []

    def launch(*paths):
        windows.append(window := MainWindow(Session()))
        window.showNormal()
        window.resize(1366, 700)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.opening.start(paths)
        user = User(window)
        user.settle()
        return user

    yield launch
    for window in windows:
        start.dismiss(window)
        window.deleteLater()


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """Four photos: a fox and an owl to teach from, both elsewhere, two foxes, and neither."""
    folder, fox, owl = tmp_path_factory.mktemp("album"), scenes.toy(1), scenes.toy(2)
    layouts = {
        "1-lesson": [(fox, 90, 110), (owl, 230, 130)],
        "2-both": [(fox, 235, 150), (owl, 80, 80)],
        "3-foxes": [(fox, 80, 150), (fox, 235, 85)],
        "4-neither": [(scenes.toy(3), 160, 120)],
    }
    photos, outlines = [], []
    for seed, (name, toys) in enumerate(layouts.items()):
        photo = cv2.GaussianBlur(scenes.clutter(seed), (0, 0), 25)
        outlines.append([])
        for toy, x, y in toys:
            photo, outline = scenes.paste(photo, toy, x, y)
            outlines[-1].append(outline)
        photos.append(folder / f"{name}.png")
        Image.fromarray(photo).save(photos[-1])
    project = Project()
    for label, outline in zip(("fox", "owl"), outlines[0]):
        project.learn(photos[0], outline, label)
    return SimpleNamespace(folder=folder, photos=photos, outlines=outlines, state=project.state)


@pytest.fixture
def project_path(album, tmp_path):
    """A saved project that knows the fox and the owl."""
    project = Project()
    project.state = album.state
    project.save(tmp_path / "toys.cresceptron")
    return project.path


@pytest.fixture
def user(launch, album):
    """At an empty project, with the album open on its first photo."""
    return launch(album.folder)


@pytest.fixture
def teacher(launch, album, project_path):
    """At the taught project, with the album open on its second photo."""
    user = launch(project_path, album.folder)
    user.press("D")
    return user


@pytest.fixture
def slow_engine(monkeypatch):
    """Recognition that goes on, reporting progress, until the event is set or it is cancelled."""
    release, recognize = threading.Event(), Project.recognize

    def slowly(project, *arguments, progress, **keywords):
        while not release.wait(0.002):
            progress(1, 2, "Searching")
        return recognize(project, *arguments, progress=progress, **keywords)

    monkeypatch.setattr(Project, "recognize", slowly)
    return release
