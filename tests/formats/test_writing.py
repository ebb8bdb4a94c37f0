"""Saves that fail, with real processes, real kills and the system's own refusals."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.project import Project
from formats.made import labels, taught

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals and resource limits")

NOBODY = 65534

# One interpreter forks a saver for each line that it reads, so that many kills cost one start-up.
SAVERS = """
import os, sys
from cresceptron.project import Project
project = Project.load(sys.argv[1])
project.save()
for _ in sys.stdin:
    if child := os.fork():
        os.waitpid(child, 0)
        print("dead", flush=True)
        continue
    project = Project.load(sys.argv[1])
    print(os.getpid(), flush=True)
    for turn in range(10_000):
        project.rename(project.state.examples[0].label, f"turn {turn}")
        project.save()
    os._exit(0)
"""

WRITER = """
import sys
from dataclasses import replace
from cresceptron import Identity, Project, Sheet
project = Project.load(sys.argv[1])
print(flush=True)
input()
for turn in range(15):
    sheet = Sheet(Identity("", f"{sys.argv[2]}{turn}"), done=True)
    project.state = replace(project.state, sheets=project.state.sheets.put(sheet))
    project.save()
"""


@pytest.fixture
def path(tmp_path):
    taught(1, 2).save(tmp_path / "toys.cresceptron")
    return tmp_path / "toys.cresceptron"


def start(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)


def test_a_kill_at_any_moment_of_a_save_leaves_a_whole_file(path):
    draft, kills_while_writing = path.with_name(f".{path.name}.part"), 0
    with start(SAVERS, path) as savers:
        for attempt in range(200):
            savers.stdin.write("\n")
            saver = int(savers.stdout.readline())
            time.sleep(0.0013 * (attempt % 20))
            os.kill(saver, signal.SIGKILL)
            assert savers.stdout.readline() == "dead\n"
            kills_while_writing += draft.exists()
            draft.unlink(missing_ok=True)
            assert labels(Project.load(path, lambda *_: pytest.fail("the cache was damaged")))[1] == "toy 2"
            if attempt >= 20 and kills_while_writing >= 3:
                break
    assert kills_while_writing >= 3
    draft.write_bytes(b"left by a kill")
    Project.load(path).save()
    assert not draft.exists()


def test_programs_that_save_at_the_same_moment_lose_nothing(path):
    with start(WRITER, path, "a") as first, start(WRITER, path, "b") as second:
        for writer in (first, second):
            writer.stdout.readline()
        for writer in (first, second):
            writer.stdin.write("\n")
    assert len(Project.load(path).state.sheets) == 30


def assert_a_save_fails_cleanly(project, cause):
    before = project.path.read_bytes(), set(project.path.parent.iterdir())
    project.rename("toy 1", "duck")
    with pytest.raises(CresceptronError, match=f"cannot write .*toys.cresceptron: .*{cause}"):
        project.save()
    assert project.unsaved
    assert (project.path.read_bytes(), set(project.path.parent.iterdir())) == before


def test_a_disk_that_fills_during_a_save(path):
    import resource

    project, limits = Project.load(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size // 2, limits[1]))
    try:
        assert_a_save_fails_cleanly(project, "file too large")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    project.save()
    assert labels(Project.load(path)) == ["duck", "toy 2"]


def test_a_read_only_folder():
    with tempfile.TemporaryDirectory() as folder:
        project, user = taught(1, 2), os.geteuid()
        project.save(Path(folder, "toys.cresceptron"))
        for file in Path(folder).iterdir():
            file.chmod(0o666)
        Path(folder).chmod(0o555)
        os.seteuid(user or NOBODY)  # Root may write anywhere.
        try:
            assert_a_save_fails_cleanly(project, "permission denied")
        finally:
            os.seteuid(user)


def test_a_save_keeps_the_files_mode_and_goes_through_a_link(path):
    path.chmod(0o600)
    link = path.with_name("link.cresceptron")
    link.symlink_to(path)
    project = Project.load(link)
    project.rename("toy 1", "duck")
    project.save()
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert labels(Project.load(path))[0] == "duck"


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can act as two users")
@pytest.mark.parametrize("lock_mode", [None, 0o644, 0o600])
def test_a_second_user_of_a_shared_folder_can_save(lock_mode):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        project = taught(1, 2)
        project.save(Path(folder, "toys.cresceptron"))
        project.path.chmod(0o666)
        if lock_mode:
            Path(folder, ".toys.cresceptron.lock").chmod(lock_mode)
        project.rename("toy 1", "duck")
        os.seteuid(NOBODY)
        try:
            project.save()
        finally:
            os.seteuid(0)
        assert labels(Project.load(project.path))[0] == "duck"
