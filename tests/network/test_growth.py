import numpy as np
import pytest

from cresceptron import CresceptronError, Project
from cresceptron.geometry import scaling
from cresceptron.inspection import plane_counts
from cresceptron.network import cache
from cresceptron.network.circuit import Circuit
from scenes import clutter, paste, toy


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_same_example_again_adds_no_plane(preset):
    project = Project(preset)
    first, again = (project.learn(*toy(0), "ant") for _ in range(2))
    assert first.new_planes == sum(plane_counts(project.state).values())
    assert (again.new_planes, again.reused_planes > 100) == (0, True)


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


def test_forgetting_drops_only_the_planes_that_nothing_else_uses(toys):
    before = toys.state.network
    toys.forget(toys.state.examples[0].id)
    after = toys.state.network
    used = before.beneath(6, [exemplar.plane for exemplar in before.exemplars[1:]])
    for number, level in after.levels.items():
        assert len(level) < len(before.levels[number])
        np.testing.assert_array_equal(level.weights, before.levels[number].weights[used[number]])
        assert set(level.creators) <= {0, 1}
    for old, new in zip(before.exemplars[1:], after.exemplars):
        np.testing.assert_array_equal(Circuit(before, old.plane).weights, Circuit(after, new.plane).weights)


def test_a_blank_outline_is_refused():
    with pytest.raises(CresceptronError, match="blank"):
        Project().learn(np.full((99, 99, 3), 128, np.uint8), [(20, 20), (80, 20), (80, 80)])


@pytest.mark.parametrize("name", ["inputs3", "planes", "creators1", "vertices"])
def test_a_cache_that_points_outside_itself_is_refused(toys, name):
    arrays = cache.to_arrays(toys.state.network)
    assert len(cache.from_arrays(toys.state.settings, arrays).exemplars) == 3
    with pytest.raises(ValueError, match="not a network"):
        cache.from_arrays(toys.state.settings, arrays | {name: arrays[name] + 9999})
