"""Fixtures for tests of the window: no screen, no trace in the user's settings, no thread left over."""

import gc
import os
import threading
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import platformdirs
import pytest
from PySide6.QtCore import QEvent, QSettings

from cresceptron_app.console import dialogs, theme
from cresceptron_app.console.session import Session


@pytest.fixture(autouse=True)
def clean_room(qapp, qtbot, tmp_path, monkeypatch, caplog):
    qapp.setOrganizationName("Cresceptron")
    qapp.setApplicationName("Cresceptron")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(platformdirs, "user_state_path", lambda *_, **__: tmp_path / "state")
    if theme.colors().dark or not qapp.property("themed"):
        qapp.setProperty("themed", True)
        theme.use("light")
    # As in the application, garbage is collected on the GUI thread alone, since widgets are among it.
    gc.disable()
    yield
    leaked = [thread.name for thread in threading.enumerate() if thread.name.startswith("cresceptron")]
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not leaked, "a worker thread outlived its test"
    crashes = [record for record in caplog.get_records("call") if record.message == "unexpected error"]
    assert not crashes, "a job raised something other than a CresceptronError"


@pytest.fixture
def session(clean_room):
    session = Session()
    yield session
    session.close()


@pytest.fixture
def settle(qapp, session):
    """Wait until the worker has nothing left to do."""

    def settle():
        deadline = time.monotonic() + 120
        for _ in range(3):
            qapp.processEvents()
            while not session.worker.idle:
                assert time.monotonic() < deadline, "the worker never came to rest"
                time.sleep(0.001)
                qapp.processEvents()

    return settle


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
    for name in ("open_files", "open_folder", "save_file", "ask"):
        monkeypatch.setattr(dialogs, name, answers)
    return answers
