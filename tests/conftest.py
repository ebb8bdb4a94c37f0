import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from cresceptron import Project, pretrained
from cresceptron_app.main import main
from formats.made import PROJECT, picture_file, scene, taught
from scenes import toy

MODELS = None if pretrained.lack() else pretrained.folder()
os.environ["CRESCEPTRON_MODELS"] = str(Path(__file__).with_name("no models"))


@pytest.fixture
def models(monkeypatch):
    """The real pretrained models. A test that does not ask for them runs as if they were not there."""
    if MODELS is None:
        pytest.skip("needs the models: python3 packaging/launch.py pretrained test")
    monkeypatch.setenv("CRESCEPTRON_MODELS", str(MODELS))


@pytest.fixture(scope="session")
def _three_toys():
    project = Project()
    for seed, label in enumerate(("ant", "bee", "cat")):
        project.learn(*toy(seed), label)
    return project.state


@pytest.fixture
def toys(_three_toys):
    """A project that knows toys 0, 1 and 2 as ant, bee and cat."""
    project = Project()
    project.state = _three_toys
    return project


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds a project of two toys, and `photos/a.png` with both."""
    monkeypatch.chdir(tmp_path)
    taught(1, 2).save(PROJECT)
    picture_file(Path("photos/a.png"), scene())

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(
            status=status, out=out, rows=[row.split() for row in out.splitlines()], err=err
        )

    return run
