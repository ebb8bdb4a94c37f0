from dataclasses import replace

import cv2
import numpy as np
import pytest

import scenes
from cresceptron import Outline, Project
from cresceptron._pose import turntables as pose
from cresceptron.eigenspace import Eigenspaces
from cresceptron.eigenspace.in_clutter import pose_of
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
    return pose.teach_turntables(built(turntable(1), turntable(2)).state)


@pytest.fixture
def project(taught):
    project = Project()
    project.state = taught
    return project


def test_the_first_recognition_teaches_and_the_result_is_kept(tmp_path):
    project, doings = built(turntable(1, grid((0, 10, 20, 30, 40)))), set()
    assert not project.state.examples
    found = project.recognize(scene(1, 25)[0], progress=lambda done, total, doing: doings.add(doing))
    assert (found[0].label, found[0].pose) == ("toy1", pytest.approx(25, abs=4))
    assert "Learning toy1 from its turntable views" in doings
    assert 0 < len(project.state.examples) < 5 and not project.state.classes["toy1"].mirror
    project.save(tmp_path / "toys.cresceptron")
    loaded = Project.load(project.path).state
    assert pose.teach_turntables(loaded) is loaded


def test_an_object_that_never_changes_is_taught_once():
    toy = turntable(1)
    round_toy = replace(toy, views=tuple(view._replace(picture=toy.views[0].picture) for view in toy.views))
    assert len(pose.teach_turntables(built(round_toy).state).examples) == 1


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


def test_removing_an_object_keeps_only_what_the_user_drew(project):
    drawn = project.learn(*scene(1, 50), "toy1").example
    state = pose.remove_object(project.state, "toy1")
    assert [example for example in state.examples if example.label == "toy1"] == [drawn]
    assert state.eigenspaces.names == ("toy2",) and "toy2" in state.classes


def test_building_an_object_again_drops_what_was_learned_of_the_old_one(taught):
    state = pose.add_objects(taught, [turntable(5, name="toy1")])
    assert {example.label for example in state.examples} == {"toy2"}
    assert not state.eigenspaces["toy1"].taught


def test_a_renamed_object_still_has_its_pose(project):
    project.rename("toy1", "grapes")
    found = project.recognize(scene(1, 50)[0])[0]
    assert (found.label, found.pose) == ("grapes", pytest.approx(50, abs=5))
