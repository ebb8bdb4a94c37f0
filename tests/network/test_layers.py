import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cresceptron import Project, Window
from cresceptron.network import response
from cresceptron.network.circuit import Circuit
from cresceptron.network.layers import LAYERS, OUTPUT_LAYER, reduce_nodes
from cresceptron.network.planes import Level, Network
from cresceptron.network.primitives import ZeroCrossings
from cresceptron.network.retina import Retina
from cresceptron.network.settings import Settings
from network import plain
from scenes import clutter, paste, toy


def noise(*shape):
    return np.random.default_rng(shape).random(shape, np.float32)


def test_the_layers_have_the_papers_numbers():
    assert [layer.number for layer in LAYERS if "detection" in layer.kind] == [1, 4, 6, 8, 10, 12]
    assert OUTPUT_LAYER == {0: 0, 1: 3, 2: 5, 3: 7, 4: 9, 5: 11, 6: 13, 7: 14}


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_regular_detection_follows_its_equation(preset):
    empty = Network(Settings(preset))
    shape = empty.levels[1].weights.shape[1:]
    weights, inputs = 3 * noise(3, *shape) / np.prod(shape, dtype=np.float32), noise(shape[2], 10, 12)
    network = Network(empty.settings, (Level(weights, np.zeros((3, 4)), np.zeros(3)),))
    expected = [plain.regular_detection(inputs, plane, *empty.settings.sigmoid) for plane in weights]
    assert 0.1 < np.mean(expected) < 0.9
    np.testing.assert_allclose(response.first_level(network, inputs)[1], expected, atol=1e-5)


def test_node_reduction_keeps_the_greatest_of_each_block():
    planes = noise(2, 9, 12)
    np.testing.assert_array_equal(reduce_nodes(planes, 2), [plain.node_reduction(p, 2) for p in planes])


@pytest.mark.parametrize(("r", "s", "t"), [(1, 1.0, 0.0), (4, 12.0, 6.0)])
def test_subsampled_detection_follows_its_equation(r, s, t):
    below, inputs = noise(5, 11, 14), np.array([[0, 1, 2, 3], [4, -1, 4, 0]], np.int32)
    weights = noise(2, 4) * (inputs >= 0) / 2
    expected = [plain.subsampled_detection(below, *plane, r, s, t) for plane in zip(inputs, weights)]
    np.testing.assert_allclose(response.detect_planes(below, inputs, weights, r, s, t), expected, atol=1e-5)


@pytest.mark.parametrize(("radius", "reach"), [(2, 1), (24, 1), (96, 2), (5, 4)])
def test_blurring_follows_equation_3(radius, reach):
    planes = noise(2, 13, 15) ** 4
    expected = [plain.blurring(plane, radius, reach) for plane in planes]
    np.testing.assert_allclose(response.blur_planes(planes, radius, reach), expected, atol=1e-5)


@pytest.mark.parametrize("vigilance", [0.6, 0.9])
def test_vigilance_sets_the_sigmoid_by_equations_1_and_2(vigilance):
    s, t = Settings("paper", vigilance).sigmoid
    responses = [plain.sigmoid(z, s, t) for z in (vigilance, vigilance / 2)]
    assert responses == pytest.approx((0.9, 0.1), abs=0.001)


def test_counting_edges_equals_the_whole_first_level():
    project = Project("paper")
    project.learn(*toy(0))
    network = project.state.network
    inputs = inputs_for(network.settings)[:, 40:121, 50:113]
    expected = response.first_level(network, inputs)[3]
    assert expected.max() > 0.9
    np.testing.assert_allclose(response.first_output(network, inputs), expected, atol=1e-5)


def test_zero_crossings_mark_a_step_with_one_thin_line_of_its_direction():
    picture = np.zeros((20, 20, 3), np.uint8)
    picture[:, 10:] = 200
    planes = ZeroCrossings().planes(picture)
    assert planes.shape == (16, 20, 20)
    assert set(np.nonzero(planes[0])[1]) == set(np.nonzero(planes[8])[1]) == {9}
    assert not planes[[2, 4, 6, 10, 12, 14]].any()


def inputs_for(settings):
    photo, _ = paste(clutter(3), toy(0), 160, 120, angle=6)
    return settings.design.primitive.planes(Retina(photo).fovea(Window(163, 118, 116).gaze, settings.margin))


def test_the_fast_network_equals_the_plain_one(toys):
    network = toys.state.network
    inputs, plane, corner = (
        inputs_for(network.settings),
        network.exemplars[0].plane,
        network.settings.slack + 1,
    )
    expected = plain.output_node(network, inputs, 6, plane, corner, corner, {})
    assert expected > 0.55
    assert response.last_layer(network, inputs)[plane, 1, 1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_one_exemplars_circuit_equals_the_whole_network(preset):
    project = Project(preset, 0.7)
    project.learn(*toy(0))
    project.learn(*toy(1))
    network = project.state.network
    inputs = inputs_for(network.settings)
    whole = response.last_layer(network, inputs)[:, 1, 1]
    assert whole.max() > 0.3
    for exemplar in network.exemplars:
        assert Circuit.of(network, exemplar.plane).respond(inputs).values[0] == pytest.approx(
            whole[exemplar.plane], abs=1e-4
        )


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_property_1_a_pattern_is_recalled_wherever_it_is_moved(preset):
    project = Project(preset)
    picture, outline = toy(0)
    project.learn(picture, outline)
    network, window = project.state.network, Window(*outline.center, outline.size / 0.88)

    @settings(max_examples=8, derandomize=True, deadline=None, database=None)
    @given(st.integers(-12, 12), st.integers(-12, 12))
    def check(x, y):
        fovea = Retina(picture).fovea(window.gaze, network.settings.margin + 12)
        inputs = network.settings.design.primitive.planes(np.roll(fovea, (y, x), (0, 1)))
        # A move by half a node costs the default preset a little: it pools edges before it detects.
        assert response.last_layer(network, inputs).max() > 0.87 * network.exemplars[0].own

    check()
