import pytest

from cresceptron import Project
from scenes import toy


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
