from copy import copy
from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest

import scenes
from cresceptron import Outline, Project, inspection
from cresceptron._knowledge import teaching
from cresceptron._pose import turntables as pose
from cresceptron.eigenspace import Eigenspaces
from cresceptron.eigenspace.in_clutter import pose_of
from cresceptron.examples import Switches
from cresceptron.geometry import scaling
from turntable_scenes import CIRCLE, grid, render, turntable


def scene(seed, turn, light=None, **placing):
    picture = render(seed, turn, light, backdrop=None)
    toy = np.ascontiguousarray(picture[..., :3]), Outline.from_mask(picture[..., 3])
    return scenes.paste(scenes.clutter(seed), toy, 170, 120, **placing)


def built(*turntables):
    project = Project()
    project.state = pose.add_objects(project.state, turntables)
    return project


@pytest.fixture(scope="module")
def taught():
    project = built(turntable(1), turntable(2))
    project.prepare()
    return project.state


@pytest.fixture
def project(taught):
    project = Project()
    project.state = replace(
        taught, eigenspaces=replace(taught.eigenspaces, lessons=copy(taught.eigenspaces.lessons))
    )
    return project


@pytest.fixture
def lessons(monkeypatch):
    """The ids of the examples that any network is taught from now on."""
    ids, teach = [], teaching.teach
    monkeypatch.setattr(teaching, "teach", lambda state, e: ids.append(e.id) or teach(state, e))
    return ids


def test_the_first_recognition_teaches_the_views_and_leaves_the_project_as_it_was():
    project, doings = built(turntable(1, grid((0, 10, 20, 30, 40)))), set()
    before = project.state
    assert project.ready_state is None
    found = project.recognize(scene(1, 25)[0], progress=lambda done, total, doing: doings.add(doing))
    assert (found[0].label, found[0].pose) == ("toy1", pytest.approx(25, abs=4))
    assert "Learning toy1 from its turntable views" in doings
    assert project.state is before and not before.examples and not before.classes
    assert 0 < len(project.ready_state.examples) < 5 and not project.switches("toy1").mirror


def test_a_saved_project_is_searched_without_teaching_anything(project, tmp_path, lessons):
    project.learn(*scene(3, 0), "grapes")
    first = project.recognize(photo := scene(1, 50)[0])
    project.save(tmp_path / "toys.cresceptron")
    lessons.clear()
    again = Project.load(project.path).recognize(photo)
    assert not lessons
    assert [(d.label, d.confidence, d.pose) for d in again] == [
        (d.label, d.confidence, d.pose) for d in first
    ]


def test_a_lesson_or_forgetting_it_does_not_teach_the_views_again(project, lessons):
    views = [example.id for example in project.search_state().examples]
    drawn = project.learn(*scene(3, 0), "grapes").example
    assert [example.id for example in project.search_state().examples] == [*views, drawn.id]
    assert set(lessons) == {drawn.id}
    project.forget(drawn.id)
    assert [example.id for example in project.search_state().examples] == views


def test_a_saved_cache_holds_nothing_of_what_was_forgotten(project, tmp_path):
    project.learn(*scene(3, 0), "grapes")
    project.prepare()
    project.forget_class("grapes")
    project.forget_class("toy2")
    project.save(tmp_path / "toys.cresceptron")
    examples, network = Project.load(project.path).state.eigenspaces.lessons.grown
    assert {example.label for example in examples} == {"toy1"} and len(network.exemplars) == len(examples)


def test_a_damaged_cache_is_learned_again(project, tmp_path):
    project.save(tmp_path / "toys.cresceptron")
    with ZipFile(project.path) as whole, ZipFile(tmp_path / "damaged.cresceptron", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name)[: -9 if name == "views/crops.npy" else None])
    loaded = Project.load(damaged.filename)
    assert loaded.ready_state is None and loaded.recognize(scene(1, 50)[0])[0].label == "toy1"


def test_the_planes_of_a_turntable_detection_can_be_inspected(project):
    project.learn(*scene(3, 0), "grapes")
    found = project.recognize(photo := scene(1, 50)[0])[0]
    plane = int(project.activity(photo, found.gaze).peaks(inspection.TOP).argmax())
    assert inspection.describe(project.state, inspection.TOP, plane).creator.label == "toy1"
    assert project.search_state().example(found.example).turntable


@pytest.mark.parametrize("edit", ["reject", "set_switches", "forget"])
def test_an_edit_of_a_turntable_class_is_saved_with_its_views(project, edit, tmp_path):
    found = project.recognize(photo := scene(1, 50)[0])[0]
    arguments = {"reject": (photo, found), "set_switches": ("toy1", Switches()), "forget": (found.example,)}
    getattr(project, edit)(*arguments[edit])
    project.save(tmp_path / "toys.cresceptron")
    state = Project.load(project.path).search_state()
    assert any(example.counter for example in state.examples) == (edit == "reject")
    assert state.classes["toy1"].mirror == (edit == "set_switches")
    assert (found.example in {example.id for example in state.examples}) == (edit != "forget")


def test_an_example_drawn_for_a_turntable_object_leaves_its_mirroring_off(project):
    project.learn(*scene(1, 50), "toy1")
    assert not project.search_state().classes["toy1"].mirror


def test_an_object_that_never_changes_is_taught_once():
    toy = turntable(1)
    round_toy = replace(toy, views=tuple(view._replace(picture=toy.views[0].picture) for view in toy.views))
    assert len(built(round_toy).search_state().examples) == 1


def test_cancelling_the_teaching_leaves_the_project_as_it_was():
    def cancel(*_):
        raise KeyboardInterrupt

    project = built(turntable(1))
    before = project.state
    with pytest.raises(KeyboardInterrupt):
        project.recognize(scene(1, 25)[0], progress=cancel)
    assert project.state is before


@pytest.mark.parametrize(("seed", "angle", "scale"), [(1, 50, 1.0), (1, 213, 1.4), (2, 290, 0.9)])
def test_an_untaught_pose_is_found_in_clutter(project, seed, angle, scale):
    found = project.recognize(scene(seed, angle, scale=scale)[0])[0]
    assert (found.label, found.pose, found.light) == (f"toy{seed}", pytest.approx(angle, abs=5), None)


def test_a_mirrored_match_is_given_no_pose(project):
    photo, _ = scene(1, 50)
    found = replace(project.recognize(photo)[0], pose=None)
    plain, mirrored = pose.with_poses(project.state, photo, [found, replace(found, mirrored=True)])
    assert plain.pose is not None and mirrored.pose is None


@pytest.mark.parametrize("placing", [{}, {"angle": 40}, {"scale": 0.5}])
def test_pose_and_light_survive_a_rough_outline(placing):
    spaces = Eigenspaces((turntable(3, grid(CIRCLE, (-50, 0, 50))),))
    photo, outline = scene(3, 130, 25, **placing)
    hull = cv2.convexHull(np.concatenate(outline.parts).astype(np.float32))[:, 0]
    rough = Outline.of(hull).transformed(scaling(1, 1.5, -1))
    angles = pose_of(spaces, "toy3", photo, rough, placing.get("angle", 0))
    assert (angles.pose, angles.light) == (pytest.approx(130, abs=5), pytest.approx(25, abs=12))


def test_an_outline_that_leaves_out_a_limb_still_gives_the_pose():
    photo, outline = scene(2, 290)
    mask = outline.mask(*photo.shape[:2])
    mask[:, : int(outline.box[0] + 0.3 * outline.box[2])] = False
    angles = pose_of(Eigenspaces((turntable(2),)), "toy2", photo, Outline.from_mask(mask))
    assert angles.pose == pytest.approx(290, abs=5)


def test_a_false_detection_is_given_no_pose():
    spaces = Eigenspaces((turntable(1),))
    photo, outline = scene(4, 50)
    assert pose_of(spaces, "toy1", photo, outline).pose is None
    assert pose_of(spaces, "toy1", scenes.clutter(2), outline).pose is None


def test_an_object_that_looks_the_same_all_round_is_given_no_pose():
    toy = replace(turntable(1), normalized=turntable(1).normalized[[0] * 18])
    assert pose_of(Eigenspaces((toy,)), "toy1", *scene(1, 0)).pose is None


def test_removing_an_object_keeps_only_what_the_user_drew(project):
    project.set_switches("toy1", Switches())
    drawn = project.learn(*scene(1, 50), "toy1").example
    state = pose.remove_object(project.state, "toy1")
    assert [example for example in state.examples if example.label == "toy1"] == [drawn]
    assert state.eigenspaces.names == ("toy2",) and "toy2" in state.classes


def test_building_an_object_again_drops_what_was_learned_of_the_old_one(project):
    project.set_switches("toy1", Switches())
    state = pose.add_objects(project.state, [turntable(5, name="toy1")])
    assert {example.label for example in state.examples} == {"toy2"}
    assert not state.eigenspaces["toy1"].taught


def test_a_renamed_object_still_has_its_pose(project):
    project.rename("toy1", "grapes")
    found = project.recognize(scene(1, 50)[0])[0]
    assert (found.label, found.pose) == ("grapes", pytest.approx(50, abs=5))
