import csv
import json
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import scenes
from cresceptron import Outline, Project
from cresceptron.eigenspace import estimation
from cresceptron_app.main import main
from turntable_scenes import grid, render, save, table

PROJECT = Path("toys.cresceptron")


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    table(folder / "test.csv", [1, 2, 9], grid((33, 250)))
    project = Project()
    project.build(table(folder / "train.csv", [1, 2], grid()))
    project.save(folder / PROJECT)
    return folder


@pytest.fixture
def run(tables, tmp_path, monkeypatch, capsys):
    """Runs a command line beside train.csv, test.csv and the project that was built from the first."""
    monkeypatch.chdir(shutil.copytree(tables, tmp_path / "work"))

    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


def rows(name="out.csv"):
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_build_says_what_it_understood_and_does_not_wait_to_teach(run):
    lines = Path("train.csv").read_text().splitlines()
    Path("train.csv").write_text("\n".join(lines[:3] + lines[4:]))
    done = run("build new.cresceptron train.csv --dimensions 6")
    assert "toy2: 18 views; pose 0° to 340° every 20°, full circle" in done.out
    assert "'toy1' lacks 1 view, bridged over: pose 40°" in done.out
    assert "Dimensions: 6 universal" in done.out
    state = Project.load("new.cresceptron").state
    assert (done.status, state.eigenspaces.names, state.examples) == (0, ("toy1", "toy2"), ())


def test_build_doubts_views_that_have_no_plain_backdrop(run):
    for pose in range(3):
        save(Path(f"busy/{pose}.png"), np.random.default_rng(pose).integers(0, 256, (64, 64, 3), np.uint8))
    assert "no plain backdrop shows round busy" in run(f"build {PROJECT} busy").out
    assert (
        "backdrop" not in run(f"build {PROJECT} busy --cropped").out + run(f"build {PROJECT} train.csv").out
    )


def test_build_adds_and_replaces_one_object_at_a_time(run):
    for name in ("toy2", "cup"):
        for pose in range(4):
            save(Path(f"more/{name}/{pose}.png"), render(5, 90 * pose))
    assert "Replaced the earlier views of toy2" in run(f"build {PROJECT} more --cropped").out
    spaces = Project.load(PROJECT).state.eigenspaces
    assert [(o.name, len(o.views), o.cropped) for o in spaces.objects] == [
        ("toy1", 18, False),
        ("toy2", 4, True),
        ("cup", 4, True),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("test/toy1-0.png,toy1,20,,", "2 views at pose 20°: train/toy1-1.png, test/toy1-0.png"),
        ("train/toy1-0.png,toy1,5,,", "listed more than once: train/toy1-0.png"),
        ("test/toy9-0.png,toy9,0,,", "'toy9' needs at least 3 views"),
        ("test/toy9-0.png,,0,,", "no object is named for test/toy9-0.png"),
        ("gone.png,toy1,5,,", "gone.png: no such file"),
        ("test.csv,toy1,5,,", "test.csv is not a picture"),
        ("blank.png,toy1,5,,", "blank.png shows only a backdrop"),
    ],
)
def test_a_bad_view_is_named_and_the_project_stays_as_it_was(run, line, message):
    save(Path("blank.png"), np.zeros((40, 40, 3), np.uint8))
    Path("train.csv").write_text(Path("train.csv").read_text() + line)
    before, done = PROJECT.read_bytes(), run(f"build {PROJECT} train.csv")
    assert (done.status, done.err.count("\n"), PROJECT.read_bytes()) == (1, 1, before)
    assert message in done.err


def test_pose_writes_estimates_and_scores_them(run):
    done = run(f"pose {PROJECT} test.csv --csv out.csv")
    assert list(rows()[0])[:4] == ["file", "object", "pose", "light"]
    assert [row["file"] for row in rows()] == [row["file"] for row in rows("test.csv")]
    assert [row["object"] for row in rows()] == ["toy1", "toy1", "toy2", "toy2", "", ""]
    assert [float(row["pose"]) for row in rows()[:4]] == pytest.approx([33, 250] * 2, abs=1.5)
    assert "Accuracy 1.0000" in done.out and "2 of 2 called unknown" in done.out and "Pose error" in done.out
    run(f"pose {PROJECT} test.csv --csv out.csv --always-name --search binary")
    assert all(row["object"] and row["pose"] for row in rows())


def test_pose_reads_only_the_files_to_estimate(run):
    run(f"pose {PROJECT} test.csv --csv out.csv")
    Path("bare.csv").write_text("\n".join(["file", *(row["file"] for row in rows())]))
    done = run(f"pose {PROJECT} bare.csv --csv bare-out.csv")
    assert rows("bare-out.csv") == rows() and "Accuracy" not in done.out


def test_pose_prints_pictures_and_folders_and_skips_a_bad_file(run):
    Path("test/broken.png").write_text("no")
    done = run(f"pose {PROJECT} train/toy2-3.png test")
    lines = [line.split() for line in done.out.splitlines()]
    assert lines[1][:2] == ["train/toy2-3.png", "toy2"] and float(lines[1][2]) == pytest.approx(60, abs=0.1)
    assert lines[-2][:2] == ["test/toy9-1.png", "unknown"]
    assert done.status == 1 and "broken.png" in done.err


@pytest.mark.parametrize("name", ["test.csv", str(PROJECT), "test/toy1-0.png"])
def test_pose_will_not_write_over_its_inputs(run, name):
    before = Path(name).read_bytes()
    assert run(f"pose {PROJECT} test.csv --csv {name}").status == 1
    assert Path(name).read_bytes() == before


def test_an_interrupted_pose_keeps_the_finished_rows(run, monkeypatch):
    def interrupting(*arguments, estimate=estimation.answer):
        signal.raise_signal(signal.SIGINT)
        return estimate(*arguments)

    monkeypatch.setattr(estimation, "_BATCH", 8)
    monkeypatch.setattr(estimation, "answer", interrupting)
    assert run(f"pose {PROJECT} train.csv --csv out.csv").status == 130
    assert len(rows()) == 8


def test_a_name_is_only_text_in_the_estimates(run):
    Path("train.csv").write_text(Path("train.csv").read_text().replace(",toy1,", ",=1+1,"))
    run("build new.cresceptron train.csv")
    run("pose new.cresceptron test/toy1-0.png --csv out.csv")
    assert rows()[0]["object"] == "'=1+1"


def test_recognize_writes_pose_and_light_into_coco(run):
    table(Path("lit.csv"), [1], grid((0, 20, 40), (-40, 0, 40)))
    picture = render(1, 28, 20, backdrop=None)
    toy = np.ascontiguousarray(picture[..., :3]), Outline.from_mask(picture[..., 3])
    save(Path("photo.png"), scenes.paste(scenes.clutter(0), toy, 150, 120)[0])
    run("build new.cresceptron lit.csv")
    assert run("recognize new.cresceptron photo.png --coco found.json").status == 0
    found = json.loads(Path("found.json").read_text())["annotations"][0]
    assert (found["pose"], found["light"]) == (pytest.approx(28, abs=6), pytest.approx(20, abs=12))
    later = Project.load("new.cresceptron")
    assert not later.state.examples and later.ready_state.examples
    saved = Path("new.cresceptron").stat().st_mtime_ns
    assert run("recognize new.cresceptron photo.png").status == 0
    assert Path("new.cresceptron").stat().st_mtime_ns == saved


def test_pose_keeps_a_persons_table_and_its_last_good_results(run):
    table = Path("train.csv").read_text()
    assert "--overwrite" in run(f"pose {PROJECT} test.csv --csv train.csv").err
    assert Path("train.csv").read_text() == table
    for _ in range(2):
        assert run(f"pose {PROJECT} test.csv --csv out.csv").status == 0
    Path("bad.png").write_text("no picture")
    assert run(f"pose {PROJECT} bad.png --csv out.csv").status == 1 and rows()


def test_a_script_that_builds_and_saves_can_be_run_again(run):
    project = Project()
    project.build("train.csv")
    project.save(PROJECT)
    assert Project.load(PROJECT).state.eigenspaces.names == ("toy1", "toy2")
