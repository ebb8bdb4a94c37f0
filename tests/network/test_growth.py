import numpy as np
import pytest

from cresceptron import CresceptronError, Project
from cresceptron.geometry import scaling
from cresceptron.inspection import plane_counts
from cresceptron.network import cache
from scenes import clutter, paste, toy


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_same_example_again_adds_no_plane(preset):
    project = Project(preset)
    first, again = (project.learn(*toy(0), "ant") for _ in range(2))
    assert first.new_planes == sum(plane_counts(project.state).values())
    assert (again.new_planes, again.reused_planes > 100) == (0, True)


def test_the_papers_weights_are_the_responses_observed_and_its_planes_are_shared():
    project = Project("paper")
    project.learn(*toy(0), "ant")
    network = project.state.network
    seen = network.exemplars[0].imprint.fovea(network.settings.margin)
    first = project.activity(seen, scaling(1, *[network.settings.margin] * 2))
    parts, weights = network.levels[6].inputs[0], network.levels[6].weights[0]
    responses = first.peaks(11)[parts]
    assert weights == pytest.approx(responses / (responses**2).sum(), abs=0.01)
    moved = project.learn(*paste(clutter(0), toy(0), 150, 120, angle=3), "ant")
    assert moved.reused_planes > 20 and moved.new_planes > 20


def test_a_similar_object_adds_fewer_planes_than_the_first():
    project = Project()
    first = project.learn(*toy(0), "ant")
    similar = project.learn(*paste(clutter(0), toy(0), 150, 120, angle=3), "ant")
    assert 0 < similar.new_planes < 0.6 * first.new_planes


def test_a_lesson_leaves_earlier_planes_as_they_were(toys):
    before = toys.state.network
    toys.learn(*toy(3))
    for number, old in before.levels.items():
        new = toys.state.network.levels[number]
        assert len(new) > len(old)
        np.testing.assert_array_equal(new.weights[: len(old)], old.weights)
        np.testing.assert_array_equal(new.inputs[: len(old)], old.inputs)


def test_pixels_well_outside_the_polygon_change_nothing():
    photo, outline = paste(clutter(0), toy(0), 160, 120)
    near = outline.transformed(scaling(2.2, -1.2 * 160, -1.2 * 120)).mask(240, 320)
    projects = Project(), Project()
    projects[0].learn(photo, outline)
    projects[1].learn(np.where(near[..., None], photo, clutter(1)), outline)
    for one, other in zip(*(project.state.network.levels.values() for project in projects)):
        np.testing.assert_allclose(one.weights, other.weights, atol=1e-4)
        np.testing.assert_array_equal(one.inputs, other.inputs)


def test_higher_vigilance_shares_less(toys):
    shared = sum(plane_counts(toys.state).values())
    toys.configure(vigilance=0.95)
    assert sum(plane_counts(toys.state).values()) > 1.5 * shared


@pytest.mark.parametrize("forgotten", range(3))
def test_forgetting_leaves_the_network_that_never_had_the_lesson(toys, forgotten):
    toys.forget(toys.state.examples[forgotten].id)
    never = Project()
    for seed in sorted({0, 1, 2} - {forgotten}):
        never.learn(*toy(seed))
    for after, fresh in zip(*(project.state.network.levels.values() for project in (toys, never))):
        for name in "weights", "inputs", "creators":
            np.testing.assert_array_equal(getattr(after, name), getattr(fresh, name))
    photo, _ = paste(clutter(0), toy(2 - forgotten // 2), 160, 120, angle=30)
    after, fresh = ([d.confidence for d in p.recognize(photo, min_confidence=0)] for p in (toys, never))
    assert after == fresh and after[0] > 0.5


def test_a_blank_outline_is_refused():
    with pytest.raises(CresceptronError, match="blank"):
        Project().learn(np.full((99, 99, 3), 128, np.uint8), [(20, 20), (80, 20), (80, 80)])


@pytest.mark.parametrize("name", ["inputs3", "planes", "creators1", "vertices"])
def test_a_cache_that_points_outside_itself_is_refused(toys, name):
    arrays = cache.to_arrays(toys.state.network)
    assert len(cache.from_arrays(toys.state.settings, arrays).exemplars) == 3
    with pytest.raises(ValueError, match="not a network"):
        cache.from_arrays(toys.state.settings, arrays | {name: arrays[name] + 9999})
