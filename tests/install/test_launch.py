import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest


@pytest.fixture
def launch():
    spec = importlib.util.spec_from_file_location("launch", Path(__file__).parents[2] / "packaging/launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def commands(launch, monkeypatch):
    """The commands that the launcher would have run."""
    ran = []

    def record(command, **_):
        ran.append(command)
        if "venv" in command:
            launch.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            launch.PYTHON.touch()
            launch.PYTHON.with_name("pip").touch()
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", record)
    return ran


def lacking(launch, monkeypatch, manager, user):
    answers = iter([["libxcb-cursor.so.0", "libEGL.so.1"], []])
    monkeypatch.setattr(launch, "missing_libraries", lambda: next(answers))
    monkeypatch.setattr("shutil.which", lambda name: name == manager)
    monkeypatch.setattr("os.geteuid", lambda: user, raising=False)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt's wheels hold all that they need")
def test_the_list_of_system_libraries_covers_what_ldd_finds(launch):
    def linked(files):
        listing = subprocess.run(["ldd", *files], capture_output=True, text=True, check=True).stdout
        return dict(re.findall(r"(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE))

    qt = Path(PySide6.__file__).parent.resolve()
    plugins = ("libqxcb.so", "libqoffscreen.so", "libqwayland.so", "libqwayland-generic.so")
    files = [file for name in plugins for file in qt.glob(f"Qt/plugins/platforms/{name}")]
    files += [qt / f"Qt{name}.abi3.so" for name in ("Widgets", "Svg", "OpenGLWidgets", "Test")]
    needed = {name: path for name, path in linked(files).items() if "site-packages" not in path}
    listed = [needed[name] for name in launch.QT_LIBRARIES if name in needed]
    runtime = {"libstdc++.so.6", "libgcc_s.so.1", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"}
    assert len(listed) > 20
    assert set(needed) - set(launch.QT_LIBRARIES) - set(linked(listed)) - runtime == set()


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)' 'libEGL.so.1()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm libglvnd xcb-util-cursor"),
        ("another", "libxcb-cursor.so.0, libEGL.so.1"),
    ],
)
def test_an_ordinary_user_is_told_the_exact_command(launch, monkeypatch, commands, manager, advice):
    lacking(launch, monkeypatch, manager, user=1000)
    with pytest.raises(SystemExit, match=re.escape(advice)):
        launch.provide_qt_libraries()
    assert commands == []


def test_root_has_the_libraries_installed(launch, monkeypatch, commands):
    lacking(launch, monkeypatch, "apt-get", user=0)
    launch.provide_qt_libraries()
    assert [command[1] for command in commands] == ["update", "install"]
    assert commands[1][-2:] == ["libegl1", "libxcb-cursor0"]


def test_it_installs_again_only_when_something_more_is_needed(launch, monkeypatch, commands, tmp_path):
    monkeypatch.setattr(launch, "ROOT", tmp_path)
    monkeypatch.setattr(launch, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(launch, "PYTHON", tmp_path / ".venv/bin/python")
    (tmp_path / "pyproject.toml").write_text("one")
    for testing in (False, False, True, True, False):
        launch.provide_environment(testing)
    (tmp_path / "pyproject.toml").write_text("two")
    launch.provide_environment(False)
    warm = "from cresceptron._workflows.warm_up import warm_up; warm_up()"
    done = [command[-1] for command in commands if command[-1] != launch.NEW_ENOUGH]
    assert done == [str(launch.VENV), ".", warm, ".[test]", warm, ".", warm]


def test_an_environment_of_an_older_python_is_made_anew(launch, monkeypatch, commands, tmp_path):
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(launch, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(launch, "succeeds", lambda command: False)
    launch.PYTHON.touch()
    launch.provide_environment(False)
    assert commands[0][1:] == ["-m", "venv", "--clear", str(tmp_path)]


@pytest.mark.parametrize(("failing", "wanted"), [("", 0), ("show", 1), ("show +cpu", 2)])
def test_pytorchs_cpu_build_is_taken_unless_one_is_there(launch, monkeypatch, tmp_path, failing, wanted):
    ran = []

    def record(command, **_):
        ran.append(" ".join(command[1:]))
        return subprocess.CompletedProcess(command, any(word in ran[-1] for word in failing.split()))

    monkeypatch.setattr(subprocess, "run", record)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(launch, "VENV", tmp_path)
    (tmp_path / "installed.txt").write_text("digest")
    launch.provide_models()
    assert ["cpu" in command for command in ran if "torch==" in command] == [True] * wanted
    assert ran[-2].endswith(".[pretrained]")
    ran.clear()
    launch.provide_models()
    assert ran == ["-m cresceptron_app models --download"]


def test_gigabytes_of_cuda_are_offered_but_not_taken_unasked(launch, monkeypatch, tmp_path):
    ran = []

    def record(command, **_):
        ran.append(" ".join(command[1:]))
        return subprocess.CompletedProcess(command, "torch" in ran[-1])

    monkeypatch.setattr(subprocess, "run", record)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(launch, "VENV", tmp_path)
    (tmp_path / "installed.txt").write_text("digest")
    with pytest.raises(SystemExit, match=r"(?s)CPU build could not be fetched.*pip install .*torch"):
        launch.provide_models()
    assert "--torch-backend cpu" in ran[-1]
