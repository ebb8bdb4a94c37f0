import io
import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

import scenes
from cresceptron._results.reviews import Review
from cresceptron._results.sheets import Identity, Sheet, Sheets
from cresceptron._storage import project_file
from cresceptron._storage.manifest import FORMAT, to_manifest, to_review_lines
from cresceptron._support.errors import CresceptronError
from cresceptron.examples import Switches
from cresceptron.network import cache
from cresceptron.project import Project
from formats.made import labels, scene, sheets, taught, washer

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def path(tmp_path):
    taught(1, 2).save(tmp_path / "toys.cresceptron")
    return tmp_path / "toys.cresceptron"


def rewrite(path, changes):
    """Replace members of the archive. None removes one."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)


def edit_manifest(path, edit):
    with ZipFile(path) as archive:
        manifest = json.loads(archive.read("project.json"))
    edit(manifest)
    rewrite(path, {"project.json": json.dumps(manifest)})


def members(path, folder):
    with ZipFile(path) as archive:
        return [name for name in archive.namelist() if name.startswith(folder) and name[-4:] != ".txt"]


def load_and_whether_regrown(path):
    steps = []
    return Project.load(path, lambda *step: steps.append(step)), bool(steps)


def assert_same_network(a, b):
    np.testing.assert_equal(cache.to_arrays(a.state.network), cache.to_arrays(b.state.network))


def test_everything_comes_back_without_regrowing(tmp_path):
    project = taught(1, 2)
    project.rename("toy 1", "../杯子 <b>\ud800")
    project.set_switches("toy 2", Switches(mirror=False, any_angle=True))
    photo = Identity("/photos/a.jpg", "file", "pixels", (640, 480))
    reviews = Sheets([Sheet(photo, (Review("corrected", "toy 2", washer(), 0.61),), True, washer(5))])
    project.state = replace(project.state, sheets=reviews)
    project.save(tmp_path / "new folder/a.cresceptron")
    loaded, regrown = load_and_whether_regrown(project.path)
    assert not regrown
    assert to_manifest(loaded.state) == to_manifest(project.state)
    assert to_review_lines(loaded.state.sheets) == to_review_lines(reviews)
    assert loaded.state.sheets.of(photo).reviews[0].outline.area == 1200
    assert [e.png for e in loaded.state.examples] == [e.png for e in project.state.examples]
    assert_same_network(loaded, project)


def test_an_empty_project(tmp_path):
    Project("paper", 0.75).save(tmp_path / "a.cresceptron")
    settings = Project.load(tmp_path / "a.cresceptron").state.settings
    assert (settings.preset, settings.vigilance) == ("paper", 0.75)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_project_of_every_format_version_opens_and_recognizes(tmp_path, version):
    path = Path(shutil.copy(SAMPLES / f"format-{version}.cresceptron", tmp_path))
    project = Project.load(path)
    assert list(tmp_path.iterdir()) == [path]
    assert [(e.label, e.counter) for e in project.state.examples] == [("one", 0), ("二", 0), ("one", 1)]
    assert project.state.classes == {"one": Switches(), "二": Switches(mirror=False, any_angle=True)}
    assert [review.verdict for sheet in project.state.sheets for review in sheet.reviews] == ["accepted"]
    assert project.recognize(project.state.examples[1].image)[0].label == "二"
    assert project.state.eigenspaces.names == ("dial",)


@pytest.mark.parametrize("damage", ["flipped bit", "missing", "garbage", "another engine", "huge header"])
def test_a_damaged_or_stale_cache_is_regrown(path, damage):
    arrays = members(path, "cache/")
    if damage == "flipped bit":
        with ZipFile(path) as archive:
            largest = max((archive.read(name) for name in arrays), key=len)
        path.write_bytes(path.read_bytes().replace(largest, largest[:-1] + bytes([largest[-1] ^ 1])))
    elif damage == "huge header":
        header = io.BytesIO()
        np.lib.format.write_array_header_1_0(
            header, {"descr": "<f8", "fortran_order": False, "shape": (10**13,)}
        )
        rewrite(path, {arrays[0]: header.getvalue()})
    elif damage == "another engine":
        rewrite(path, {"cache/fingerprint.txt": "0"})
    else:
        rewrite(path, {arrays[0]: None if damage == "missing" else b"garbage"})
    before = path.read_bytes()
    project, regrown = load_and_whether_regrown(path)
    assert regrown
    assert_same_network(project, taught(1, 2))
    assert path.read_bytes() == before


def test_opening_runs_no_code_and_writes_nowhere(path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (path.with_name("ran"),)

    trap = io.BytesIO()
    np.save(trap, np.array([Trap()]), allow_pickle=True)
    arrays = members(path, "cache/")
    rewrite(path, {arrays[0]: trap.getvalue(), "cache/a.npy": pickle.dumps(Trap()), "../escaped": "x"})
    before = set(path.parent.iterdir())
    assert labels(Project.load(path)) == ["toy 1", "toy 2"]
    assert set(path.parent.iterdir()) == before
    assert not (path.parent.parent / "escaped").exists()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "is cut short or damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20]), "is cut short or damaged"),
        (lambda path: path.write_bytes(b"\xff\xd8 a photo"), "is not a Cresceptron project"),
        (lambda path: edit_manifest(path, lambda m: m.update(format=FORMAT + 1)), "a newer Cresceptron"),
        (lambda path: rewrite(path, {"project.json": "{"}), "is damaged"),
    ],
)
def test_a_file_that_we_cannot_read_is_never_overwritten(path, spoil, message):
    opened_before = Project.load(path)
    opened_before.rename("toy 1", "duck")
    spoil(path)
    before = path.read_bytes()
    for attempt in (lambda: Project.load(path), opened_before.save, lambda: taught(1).save(path)):
        with pytest.raises(CresceptronError, match=message):
            attempt()
    assert path.read_bytes() == before
    assert opened_before.unsaved


@pytest.mark.parametrize(
    "change",
    [
        {"label": "no such class"},
        {"label": 5},
        {"id": "../../elsewhere"},
        {"outline": {"parts": [], "holes": []}},
        {"outline": {"parts": [[[9e6, 9e6], [-9e6, 9e6], [0, -9e6]]], "holes": []}},
        {"window": [0, 0, 0]},
        {"window": [float("nan"), 0, 64]},
        {"scale": 10**400},
    ],
    ids=lambda change: str(change)[:40],
)
def test_a_damaged_example_is_reported(path, change):
    edit_manifest(path, lambda manifest: manifest["examples"][0].update(change))
    with pytest.raises(CresceptronError, match=r"toys\.cresceptron is damaged: "):
        Project.load(path)


def test_a_damaged_crop_is_reported_with_the_project(path, capfd):
    png = taught(1, 2).state.examples[0].png
    rewrite(path, {members(path, "examples/")[0]: png[:29] + b"\0\0\0\0" + png[33:]})
    with pytest.raises(CresceptronError, match=r"toys\.cresceptron is damaged: "):
        Project.load(path)
    assert capfd.readouterr().err == ""


def test_a_missing_member_is_named(path):
    rewrite(path, {"reviews.jsonl": None})
    with pytest.raises(CresceptronError, match=r"is damaged: There is no item named 'reviews\.jsonl'"):
        Project.load(path)


def test_a_format_number_that_is_no_version_is_damage(path):
    edit_manifest(path, lambda manifest: manifest.update(format=10**400))
    with pytest.raises(CresceptronError, match="is damaged: it has no format version"):
        Project.load(path)


def test_a_project_past_the_limit_is_neither_opened_nor_written(path, monkeypatch):
    monkeypatch.setattr(project_file, "LARGEST_PROJECT", 16 * 2**20)
    rewrite(path, {"cache/bomb.npy": bytes(32 * 2**20)})
    with pytest.raises(CresceptronError, match=r"unpacked, is 3\d MB; the limit is 16 MB"):
        Project.load(path)
    monkeypatch.setattr(project_file, "LARGEST_PROJECT", 1000)
    with pytest.raises(CresceptronError, match="the limit is"):
        taught(1).save(path.with_name("other.cresceptron"))
    assert not path.with_name("other.cresceptron").exists()


def test_two_writers_keep_each_others_lessons(path):
    ours, theirs = Project.load(path), Project.load(path)
    theirs.learn(*scenes.toy(3), "theirs")
    theirs.save()
    ours.learn(*scenes.toy(4), "ours")
    ours.save()
    theirs.save()
    for project in (ours, theirs, Project.load(path)):
        assert sorted(labels(project)) == ["ours", "theirs", "toy 1", "toy 2"]
    assert ours.recognize(scenes.toy(3)[0])[0].label == "theirs"


def test_two_writers_merge_every_kind_of_change(path):
    ours, theirs = Project.load(path), Project.load(path)
    ours.learn(*scenes.toy(3), "toy 1")
    ours.state = replace(ours.state, sheets=sheets(a=[Review("accepted", "ours", washer(), 1)]))
    theirs.forget_class("toy 1")
    theirs.rename("toy 2", "duck")
    theirs.set_switches("duck", Switches(mirror=False, match="anything like it"))
    theirs.configure(vigilance=0.85)
    rejected = [Review("rejected", "theirs", washer(), 1)]
    theirs.state = replace(theirs.state, sheets=sheets(a=rejected, b=rejected))
    theirs.save()
    ours.save()
    state = Project.load(path).state
    assert [example.label for example in state.examples] == ["toy 1", "duck"]
    assert state.examples[0].png == taught(3).state.examples[0].png
    assert state.classes == {
        "toy 1": Switches(any_angle=True),
        "duck": Switches(mirror=False, match="anything like it"),
    }
    assert state.settings.vigilance == 0.85
    assert {sheet.photo.key: len(sheet.reviews) for sheet in state.sheets} == {"a": 2, "b": 1}
    assert [found.label for found in ours.recognize(scene())] == ["duck"]


def test_what_we_forget_stays_forgotten_and_a_plain_save_merges_nothing(path):
    ours, theirs = Project.load(path), Project.load(path)
    theirs.learn(*scenes.toy(3), "theirs")
    theirs.save()
    ours.forget_class("toy 1")
    ours.save()
    assert labels(ours) == ["toy 2", "theirs"]
    ours.forget_class("theirs")
    state = ours.state
    ours.save()
    assert ours.state is state


def test_a_lesson_follows_its_class_when_the_other_writer_renames_it(path):
    ours, theirs = Project.load(path), Project.load(path)
    theirs.learn(*scenes.toy(3), "toy 1")
    theirs.save()
    ours.rename("toy 1", "duck")
    ours.save()
    assert labels(ours) == ["duck", "toy 2", "duck"]


def test_a_new_project_keeps_what_its_file_holds_unless_told_to_replace_it(path):
    for _ in range(2):
        project = Project()
        lesson = project.learn(*scenes.toy(3), "new")
        project.save(path)
        assert sorted(labels(Project.load(path))) == ["new", "toy 1", "toy 2"]
        assert project.state.example(lesson.example.id)
    taught(4).save(path, replace=True)
    assert labels(Project.load(path)) == ["toy 4"]


def test_what_is_forgotten_stays_forgotten_in_each_of_two_files(path):
    project = Project.load(path)
    project.save(path.with_name("copy.cresceptron"))
    project.forget_class("toy 1")
    project.save(path)
    assert labels(Project.load(path)) == ["toy 2"]


@pytest.mark.parametrize("way", ["link.cresceptron", "sub/../toys.cresceptron", "here/toys.cresceptron"])
def test_a_file_is_the_same_by_any_path(path, way):
    path.with_name("sub").mkdir()
    path.with_name("link.cresceptron").symlink_to(path)
    path.with_name("here").symlink_to(path.parent)
    ours, theirs = Project.load(path.parent / way), Project.load(path)
    theirs.learn(*scenes.toy(3), "theirs")
    theirs.save()
    ours.forget_class("toy 1")
    ours.save(path)
    assert labels(Project.load(path)) == ["toy 2", "theirs"]


def test_two_writers_that_learn_the_same_store_it_once(path):
    writers = Project.load(path), Project.load(path)
    for writer in writers:
        writer.learn(*scenes.toy(3), "both")
    for writer in (*writers, *writers):
        writer.save()
    assert labels(Project.load(path)) == ["toy 1", "toy 2", "both"]


def test_lessons_on_many_threads_are_all_kept():
    project = Project()
    with ThreadPoolExecutor(4) as threads:
        lessons = list(threads.map(lambda seed: project.learn(*scenes.toy(seed)), range(12)))
    assert {lesson.example for lesson in lessons} == set(project.state.examples)
    assert len(project.state.classes) == 12


def test_a_project_can_be_sent_to_another_process():
    copied = pickle.loads(pickle.dumps(taught(1)))
    copied.learn(*scenes.toy(2), "toy 2")
    assert labels(copied) == ["toy 1", "toy 2"]
