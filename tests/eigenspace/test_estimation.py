from dataclasses import replace

import cv2
import numpy as np
import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace import Angles, Eigenspaces
from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.estimation import estimate, estimate_all
from cresceptron.eigenspace.model import SHORTLIST
from cresceptron.eigenspace.normalization import normalize
from turntable_scenes import CIRCLE, grid, render, turntable


@pytest.fixture(scope="module")
def toys():
    return Eigenspaces(tuple(turntable(seed) for seed in range(SHORTLIST + 2)))


@pytest.mark.parametrize("search", ["exact", "binary", "rbf"])
def test_each_object_is_named_with_its_pose(toys, search):
    poses = [7 + 37.3 * seed for seed in range(len(toys.names))]
    found = list(estimate_all(toys, [render(seed, pose) for seed, pose in enumerate(poses)], search))
    assert tuple(each.object for each in found) == toys.names
    assert [each.angles.pose for each in found] == pytest.approx(poses, abs=1.5)
    assert all(each.posterior > 0.99 and not each.rivals and each.angles.light is None for each in found)


def test_pose_light_and_tilt_together():
    spaces = Eigenspaces((turntable(1, grid(range(0, 360, 30), (-50, 0, 50), (0, 15, 30))),))
    found = estimate(spaces, render(1, 100, 25, 8))
    assert found.object == "toy1"
    assert (np.abs(np.subtract(found.angles, (100, 25, 8))) < (2, 6, 2)).all()


def test_a_stranger_is_unknown_unless_a_name_is_demanded(toys):
    found = estimate(toys, render(99, 30))
    assert found.object is None and found.distance > found.threshold
    assert estimate(toys, render(99, 30), always_name=True).object == found.nearest


def test_twins_share_the_posterior():
    twins = Eigenspaces((turntable(1), turntable(1, name="twin"), turntable(2)))
    assert estimate(twins, render(1, 50)).posteriors == pytest.approx({"toy1": 0.5, "twin": 0.5}, abs=0.01)


def test_an_object_that_looks_alike_from_two_sides_has_a_rival_pose():
    found = estimate(Eigenspaces((turntable(1, twofold=True),)), render(1, 50, twofold=True))
    assert sorted(each.pose for each in (found.angles, *found.rivals)) == pytest.approx([50, 230], abs=2)


def gray(picture):
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def test_color_and_gray_meet_either_way(toys):
    toy = turntable(3)
    views = np.stack([normalize(np.dstack([gray(render(3, pose))] * 3)) for pose in CIRCLE])
    for found in (
        estimate(toys, gray(render(3, 130))),
        estimate(Eigenspaces((replace(toy, normalized=views),)), render(3, 130)),
    ):
        assert (found.object, found.angles.pose) == ("toy3", pytest.approx(130, abs=2))


def test_cropped_and_cut_out_objects_share_a_project():
    spaces = Eigenspaces((turntable(1), turntable(2, cropped=True)))
    assert [estimate(spaces, render(seed, 70)).object for seed in (1, 2)] == ["toy1", "toy2"]


def test_retrieval_gives_the_views_on_either_side(toys):
    matches = toys.model().retrieve(normalize(render(4, 65)), 3)
    assert [(match.object, match.view.angles.pose) for match in matches[:2]] == [("toy4", 60), ("toy4", 80)]


def test_a_reconstruction_is_nearer_the_truth_than_any_taught_view(toys):
    model = toys.model()
    truth, made = model.vectorize(
        np.stack([normalize(render(4, 70))[..., :3], model.reconstruct("toy4", Angles(70))])
    )
    assert np.linalg.norm(made - truth) < 0.6 * model.appearances["toy4"].view_distances(truth).min()


def test_the_universal_manifold_passes_through_the_projected_views(toys):
    model = toys.model()
    on_manifold = model.to_universal("toy2", model.appearances["toy2"].manifold.point(Angles(40))[None])
    projected, _ = model.universal.project(model.vectorize(normalize(render(2, 40))[None]))
    assert on_manifold == pytest.approx(projected, abs=0.01)


def test_the_user_may_set_the_dimensions(toys):
    model = replace(toys, dimensions=4).model()
    assert {model.universal.dimensions} | {a.space.dimensions for a in model.appearances.values()} == {4}
    assert toys.model().universal.dimensions > 4


def test_identical_views_give_a_name_and_a_pose_that_is_a_number():
    toy = turntable(1)
    found = estimate(Eigenspaces((replace(toy, normalized=toy.normalized[[0] * 18]),)), render(1, 0))
    assert found.object == "toy1" and abs(turn(found.angles.pose, 0)) <= 180 and found.rivals


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (np.full((50, 50, 3), 7, np.uint8), "only a backdrop"),
        (np.full((1, 1), 200, np.uint8), "only a backdrop"),
        (np.zeros((50, 50, 3)), "bytes, not"),
        (np.zeros((0, 50, 3), np.uint8), "bytes, not"),
        ("nowhere.png", "cannot read nowhere.png"),
    ],
)
def test_a_picture_with_no_object_gets_a_message_and_the_rest_go_on(toys, picture, message):
    bad, good = estimate_all(toys, [picture, render(1, 10)])
    assert isinstance(bad, CresceptronError) and message in str(bad)
    assert good.object == "toy1"
