import csv
import json
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import numpy as np
import PIL.Image
import pytest

import scenes
from cresceptron._results.options import SearchOptions
from cresceptron.project import Project
from cresceptron_app.cli.projects import extending
from formats.made import (
    PROJECT,
    json_file,
    labels,
    lesson_file,
    picture_file,
    scene,
    shape,
    square,
    video_file,
)


def coco(name="found.json"):
    return json.loads(Path(name).read_text())


def test_learn_creates_then_extends_and_info_lists_it(run):
    lesson_file(Path("lessons"), 1, "duck")
    lesson_file(Path("lessons/more"), 2, "duck")
    assert "Learned 2 examples of 1 class" in run("learn new.cresceptron lessons").out
    assert run(f"learn new.cresceptron {lesson_file(Path(), 3, 'cow')}").status == 0
    info = run("info new.cresceptron")
    assert "3 examples of 2 classes" in info.out
    assert ["duck", "2", "0", "yes", "yes", "automatic"] in info.rows
    planes = {row[0]: int(row[1]) for row in info.rows[-8:]}
    assert list(planes) == [*"1234567", "all"]
    assert planes["7"] == 2
    assert planes["all"] == sum(planes.values()) / 2


def test_the_preset_is_fixed_when_the_project_is_made(run):
    lesson_file(Path("lessons"), 3)
    assert run("learn new.cresceptron lessons --preset paper").status == 0
    assert Project.load("new.cresceptron").state.settings.preset == "paper"
    assert "made with the preset 'default'" in run(f"learn {PROJECT} lessons --preset paper").err


def test_two_commands_that_create_one_project_both_keep_their_lessons(run):
    with extending(Path("new.cresceptron")) as project:
        project.learn(*scenes.toy(1), "slow")
        run(f"learn new.cresceptron {lesson_file(Path(), 2, 'quick')}")
    assert labels(Project.load("new.cresceptron")) == ["slow", "quick"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"learn {PROJECT} good gone.json", "gone.json: no such file"),
        (f"learn {PROJECT} good small", "too small"),
        (f"learn {PROJECT} good blank", "blank"),
        (f"learn {PROJECT} photos", "holds no LabelMe, COCO, Pascal VOC or YOLO files"),
        (f"learn {PROJECT} photos/a.png", "no LabelMe, VOC or YOLO file beside it"),
        ("learn new.cresceptron small", "too small"),
        ("learn new.cresceptron good --preset best", "no preset 'best'"),
        ("learn good/toy3.json small", "not a Cresceptron project"),
        ("learn good small", "is a directory"),
        ("info gone.cresceptron", "no such file"),
        ("recognize photos/a.png photos", "not a Cresceptron project"),
        (f"recognize {PROJECT} gone.jpg", "no such file"),
        (f"recognize {PROJECT} photos --coco {PROJECT}", "names a project"),
        (f"recognize {PROJECT} photos --csv photos/a.png", "names a photo"),
        (f"recognize {PROJECT} photos --csv new.csv --coco good/toy3.json", "add --overwrite"),
        (f"forget {PROJECT} nobody", "no class 'nobody'"),
        (f"forget {PROJECT} --example xyz", "not the id of one example"),
        (f"forget {PROJECT}", "name a class"),
        (f"rename {PROJECT} nobody duck", "no class 'nobody'"),
        ("rename gone.cresceptron a b", "no such file"),
        (f"recognize {PROJECT} photos --csv photos", "cannot write photos"),
        (f"recognize {PROJECT} photos --csv f --coco f", "cannot be both"),
        (f"recognize {PROJECT} photos --masks photos/a.png", "not a folder"),
        (f"recognize {PROJECT} photos --min-confidence 50", "'50' is not a number from 0 to 1"),
        (f"recognize {PROJECT} photos --min-size nan", "'nan' is not a number of pixels"),
        (f"recognize {PROJECT}", "required: PATH"),
        (f"evaluate {PROJECT} good gone.json", "no such file"),
        (f"recognise {PROJECT} photos", "neither a file nor a command"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(run, line, cause):
    lesson_file(Path("good"), 3)
    json_file(
        Path("small/a.json"), {"imagePath": "../photos/a.png", "shapes": [shape("a", square(60, 70, 5))]}
    )
    picture_file(Path("blank/a.png"), np.full((99, 99), 128, np.uint8))
    json_file(Path("blank/a.json"), {"imagePath": "a.png", "shapes": [shape("a", square(20, 20, 60))]})
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = run(line)
    assert result.status in (1, 2)
    assert result.err.count("\n") == 1
    assert cause in result.err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_recognize_prints_a_table_and_writes_the_files_named(run):
    result = run(f"recognize {PROJECT} --coco found.json photos --csv found.csv")
    assert (result.status, result.err) == (0, "")
    assert result.rows[0] == ["photo", "label", "confidence", "x", "y", "angle", "scale", "area"]
    assert result.out.splitlines()[-1].startswith("Searched 1 photo and found 2 objects: toy")
    places = {row[2]: (int(row[4]), int(row[5])) for row in result.rows[1:3]}
    assert places == {"1": pytest.approx((70, 80), abs=3), "2": pytest.approx((190, 80), abs=3)}
    assert len(coco()["annotations"]) == len(Path("found.csv").read_text().splitlines()) - 1 == 2


def test_the_search_options_reach_the_engine(run, monkeypatch):
    calls = []
    monkeypatch.setattr(Project, "recognize", lambda _, image, options, progress: calls.append(options) or [])
    assert run(f"recognize {PROJECT} photos --any-angle --min-size 30 --min-confidence 0.2").status == 0
    assert calls[0] == SearchOptions(any_angle=True, min_size=30, min_confidence=0.2)


def test_recognize_rewrites_the_project_only_to_keep_a_regrown_network(run):
    before = Path(PROJECT).stat().st_ino
    run(f"recognize {PROJECT} photos")
    assert Path(PROJECT).stat().st_ino == before
    Path(PROJECT).write_bytes(Path(PROJECT).read_bytes().replace(b"fingerprint.txt", b"fingerprint.old"))
    assert run(f"recognize {PROJECT} photos").status == 0
    Project.load(PROJECT, lambda *_: pytest.fail("the network was grown again"))


def test_counting_parts_and_a_video(run):
    video_file(Path("belt.avi"), [scene(), np.zeros_like(scene())])
    assert run(f"recognize {PROJECT} belt.avi --count").rows[:4] == [
        ["photo", "label", "count"],
        ["belt.avi#000000", "toy", "1", "1"],
        ["belt.avi#000000", "toy", "2", "1"],
        ["belt.avi#000001", "-", "0"],
    ]


def test_an_odd_file_gives_the_detections_of_a_clean_copy(run):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    picture_file(Path("photos/b 写真.JPG"), np.rot90(scene()), format="PNG", exif=exif)
    run(f"recognize {PROJECT} photos --csv found.csv")
    _, *rows = csv.reader(Path("found.csv").read_text(encoding="utf-8").splitlines())
    assert [row[0] for row in rows] == ["a.png"] * 2 + ["b 写真.JPG"] * 2
    assert [row[1:] for row in rows[:2]] == [row[1:] for row in rows[2:]]


def test_a_bad_photo_is_reported_and_the_rest_are_done(run):
    Path("photos/0.jpg").write_bytes(b"not a photo")
    result = run(f"recognize {PROJECT} photos --coco found.json")
    assert result.status == 1
    assert "0.jpg is not a picture" in result.err
    assert "Searched 1 of 2 photos" in result.out
    assert [image["file_name"] for image in coco()["images"]] == ["a.png"]


def test_the_users_annotations_are_kept_unless_told_otherwise(run):
    Path("photos/a.json").write_text("mine")
    result = run(f"recognize {PROJECT} photos --labelme photos")
    assert (result.status, Path("photos/a.json").read_text()) == (1, "mine")
    assert "--overwrite" in result.err
    assert run(f"recognize {PROJECT} photos --labelme photos --overwrite").status == 0
    assert len(coco("photos/a.json")["shapes"]) >= 2


def test_learning_a_prelabeled_folder_takes_the_corrections_and_not_the_guesses(run):
    picture_file(Path("photos/more/b.png"), scene())
    run(f"recognize {PROJECT} photos --labelme photos")
    Path("photos/a.json").write_text(Path("photos/a.json").read_text().replace("toy 1", "duck"))
    result = run("learn new.cresceptron photos")
    assert "left out 1 file of exported detections" in result.err
    assert sorted(labels(Project.load("new.cresceptron"))) == ["duck", "toy 2"]
    assert "Learned 2 examples" in run("learn other.cresceptron photos/more").out


def test_evaluate_does_not_take_its_own_guesses_for_truth(run):
    picture_file(Path("photos/b.png"), scene())
    run(f"recognize {PROJECT} photos --labelme photos")
    Path("photos/a.json").write_text(Path("photos/a.json").read_text().replace("toy 1", "toy 2"))
    result = run(f"evaluate {PROJECT} photos")
    assert "left out 1 file of exported detections" in result.err
    assert result.rows[3][:4] == ["all", "2", "1", "1"]


def test_rename_and_forget(run):
    for seed, label in enumerate(("cpu", "cup", "nut")):
        lesson_file(Path("lessons"), seed, label)
    run("learn new.cresceptron lessons")
    assert "differ only in case" in run("rename new.cresceptron cpu Cup").err
    assert "Merged 'Cup' into 'cup'" in run("rename new.cresceptron Cup cup").out
    example = next(row[-1] for row in run("info new.cresceptron").rows if "toy0.png" in row)
    assert "Forgot 2 examples and 1 class" in run(f"forget new.cresceptron nut --example {example}").out
    assert [Path(e.source).name for e in Project.load("new.cresceptron").state.examples] == ["toy1.png"]


def test_overwrite_is_not_advised_where_it_would_not_help(run):
    Path("masks/a_mask.png").mkdir(parents=True)
    result = run(f"recognize {PROJECT} photos --masks masks")
    assert result.status == 1 and "1 file not written" in result.err and "--overwrite" not in result.err


def test_a_label_cannot_act_on_the_terminal(run):
    project = Project.load(PROJECT)
    project.rename("toy 1", "a\x1b[2J\nb")
    project.save()
    for line in (f"info {PROJECT}", f"recognize {PROJECT} photos"):
        out = run(line).out
        assert "a\\x1b[2J b" in out
        assert "\x1b" not in out


@pytest.mark.parametrize("truth", ["truth.json --photos photos", "labels"])
def test_evaluate_scores_each_class(run, truth):
    run(f"recognize {PROJECT} photos --coco truth.json --labelme labels")
    project = Project.load(PROJECT)
    project.rename("toy 1", "duck")
    project.save()
    result = run(f"evaluate {PROJECT} {truth}")
    assert result.status == 0
    assert result.rows[1][:6] == ["duck", "0", "0", "1", "0.000", "-"]
    assert result.rows[2][:9] == ["toy", "2", "1", "1", "0", "1.000", "1.000", "1.000", "1.000"]
    assert result.rows[3][:5] == ["all", "1", "1", "1", "0.500"]
    assert "no such class: toy 1 (1)" in result.err


def test_paths_without_a_command_open_the_console(run, monkeypatch):
    opened = []
    console = SimpleNamespace(run=lambda paths: opened.append(paths) or 0)
    monkeypatch.setitem(sys.modules, "cresceptron_app.console.start", console)
    assert run("").status == run(f"{PROJECT} photos").status == 0
    assert opened == [[], [Path(PROJECT), Path("photos")]]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cresceptron_app", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(name in result.stdout for name in ("learn", "recognize", "evaluate", "info", "build", "pose"))
    assert "numpy" not in result.stderr
    assert "PySide6" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_ctrl_c_or_a_closed_terminal_keeps_what_is_finished(run, stop):
    for number in range(300):
        Path(f"photos/b{number}.png").hardlink_to("photos/a.png")
    line = f"-m cresceptron_app recognize {PROJECT} photos --coco found.json --labelme labels"
    with subprocess.Popen([sys.executable, *line.split()], stdout=PIPE, stderr=PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, stop))
        _, err = process.communicate()
    assert (process.returncode, err) == (130, "cresceptron: stopped\n")
    finished = len(coco()["images"])
    assert 1 <= finished < 300
    assert len(coco()["annotations"]) == 2 * len(list(Path("labels").glob("*.json"))) == 2 * finished


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_reader_that_stops_reading_does_not_cut_the_files_short(run):
    picture_file(Path("photos/b.png"), scene())
    line = f"-m cresceptron_app recognize {PROJECT} photos --coco found.json"
    with subprocess.Popen([sys.executable, *line.split()], stdout=PIPE) as process:
        process.stdout.close()
    assert (process.returncode, len(coco()["images"])) == (0, 2)
