import numpy as np
import pytest

from cresceptron import Project, Retina, Window, inspection
from cresceptron.network.layers import LAYERS, OUTPUT_LAYER
from scenes import clutter, paste, toy

PHOTO, OUTLINE = paste(clutter(0), toy(1), 160, 120)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_any_plane_of_any_layer_can_be_asked_about(preset):
    project = Project(preset)
    example = project.learn(PHOTO, OUTLINE, "bee").example
    activity = project.activity(PHOTO, Window.around(OUTLINE).gaze)
    for layer in LAYERS:
        peaks = activity.peaks(layer.number)
        plane = int(peaks.argmax())
        about = inspection.describe(project.state, layer.number, plane)
        assert len(peaks) == inspection.layer_size(project.state, layer.number)
        assert activity.response(layer.number, plane).max() == peaks[plane] > 0
        assert (about.creator, about.classes) == (example if layer.number else None, ["bee"])
        assert {tap.layer for tap in about.inputs} == ({layer.number - 1} if layer.number else set())
        assert np.abs(activity.field(layer.number, plane).mean(0) - (160, 120)).max() < 70
    assert len(inspection.strokes(project.state, 14, 0)) > 100


def test_the_papers_fields_are_4_to_66_pixels():
    state = Project("paper").state
    assert [inspection.field_size(state, OUTPUT_LAYER[level]) for level in range(1, 7)] == [
        4,
        6,
        10,
        18,
        34,
        66,
    ]


def test_the_confidence_is_the_top_planes_response_to_its_visible_inputs(toys):
    photo = PHOTO.copy()
    photo[:, 150:] = clutter(1)[:, 150:]
    found = toys.recognize(photo, min_confidence=0.2)[0]
    activity = toys.activity(photo, found.gaze)
    assert found.label == "bee" and found.confidence < 0.999
    assert activity.peaks(14)[1] == pytest.approx(found.confidence, abs=1e-6)
    assert activity.decision(1) is found.decision
    assert toys.activity(photo, found.gaze.copy()).peaks(14).argmax() == 1


def test_low_planes_are_shared_between_classes_and_growth_is_recorded(toys):
    assert any(len(inspection.describe(toys.state, 5, plane).classes) > 1 for plane in range(50))
    history = inspection.growth_history(toys.state)
    assert history[-1].tolist() == list(inspection.plane_counts(toys.state).values())
    assert history[2].sum() - history[1].sum() < history[0].sum()


def test_an_empty_network_has_input_planes_only():
    activity = Project().activity(PHOTO, Window(160, 120, 100).gaze)
    assert [len(activity.peaks(layer)) for layer in (0, 1, 13, 14)] == [8, 0, 0, 0]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_plane_is_pictured_by_the_patch_that_it_was_learned_from(preset):
    project = Project(preset)
    example = project.learn(PHOTO, OUTLINE, "bee").example
    state, fovea = project.state, Retina(example.image).fovea(example.window.gaze)
    for corner, plane in enumerate(state.network.levels[6].inputs[0]):
        quarter = fovea[32 * (corner // 2) :, 32 * (corner % 2) :][:32, :32]
        assert np.abs(inspection.patch(state, 11, plane, 32, 32) - quarter.astype(int)).mean() < 8


def test_a_plane_is_among_the_parents_of_each_of_its_inputs(toys):
    for layer in LAYERS[1:]:
        for tap in inspection.describe(toys.state, layer.number, 0).inputs:
            parents = inspection.parents(toys.state, tap.layer, tap.plane)
            assert tap.weight < 0 or (layer.number, 0) in [(up.layer, up.plane) for up in parents]


def test_only_the_winning_exemplars_planes_give_to_a_decision(toys):
    found = toys.recognize(PHOTO)[0]
    gifts, network = toys.activity(PHOTO, found.gaze).gifts(9), toys.state.network
    assert set(np.flatnonzero(gifts)) <= set(network.beneath(6, [network.exemplars[1].plane])[4])
    assert 0.4 < gifts.sum() <= 1
