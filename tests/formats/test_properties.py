"""Seeded searches for input that crashes the engine, or makes a project forget."""

import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings, strategies as st

import scenes
from cresceptron._results.reviews import Finding
from cresceptron._storage.manifest import to_manifest
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.export import Exporter, Outputs
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline, Window
from cresceptron.network import cache
from cresceptron.project import Project
from formats.made import taught

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")


def seeded(examples):
    return settings(derandomize=True, database=None, deadline=None, max_examples=examples)


PICTURE = scenes.clutter(0, 96, 96)
PLACE = st.one_of(st.integers(0, 96), st.floats(-150, 250))
POLYGON = st.lists(st.tuples(PLACE, PLACE), min_size=3, max_size=7)


def assert_sound(detections, height, width):
    for found in detections:
        assert 0 <= found.confidence <= 1
        assert np.isfinite([*found.box, *found.center, found.angle, found.scale]).all()
        assert found.mask(height, width).any()


@seeded(40)
@given(POLYGON, st.lists(POLYGON, max_size=1))
@example([(10, 10), (80, 80), (80, 10), (10, 80)], [])
@example([(200, 200), (240, 200), (240, 240)], [])
@example([(10, 10), (40, 40), (80, 80)], [])
@example([(10, 10), (80, 10), (80, 80)], [[(0, 0), (96, 0), (96, 96), (0, 96)]])
def test_any_outline_is_learned_and_saved_or_else_refused(polygon, holes):
    project = Project()
    try:
        project.learn(PICTURE, Outline.of(polygon, holes), "a")
    except CresceptronError:
        assert not project.unsaved
        return
    assert Outline.of(polygon, holes).mask(96, 96).any()
    with tempfile.TemporaryDirectory() as folder:
        project.save(Path(folder, "a.cresceptron"))
        assert_sound(Project.load(project.path).recognize(PICTURE, min_confidence=0.3), 96, 96)


@seeded(60)
@given(POLYGON, st.lists(POLYGON, max_size=1))
@example([(0, 0), (1, 34), (0, 1), (6, 0)], [[(0, 0), (1, 34), (6, 0)]])
@example([(0, 51), (2, 0), (2, 0)], [[(0, 0)] * 3])
def test_any_outline_can_be_exported_and_keeps_its_pixels(polygon, holes):
    outline = Outline.of(polygon, holes)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Exporter(
            Outputs(folder / "f.json", folder / "f.csv", folder, folder, folder), ["a"]
        ) as exporter:
            assert exporter.add(Photo(folder / "a.png"), PICTURE, [Finding("a", outline, 0.9)]) == []
        for file in ("f.json", "a.json"):
            (annotated,) = read_dataset([folder / file]).photos
            if holes and len(set(polygon)) == len(polygon):  # One that returns to a vertex is read as loops.
                pixels = sum((shape.outline.mask(96, 96) for shape in annotated.shapes), np.zeros((96, 96)))
                wrong = np.count_nonzero(pixels != outline.mask(96, 96))
                assert wrong <= 0.05 * pixels.sum() + 96


@seeded(40)
@given(st.integers(1, 70), st.integers(1, 70), st.sampled_from([None, 0, 128, 255]), st.booleans())
@example(1, 1, None, True)
@example(1, 900, None, False)
@example(200, 200, 0, False)
def test_tiny_and_flat_images(height, width, shade, any_angle):
    noise = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    image = noise if shade is None else np.full_like(noise, shade)
    project = taught(1)
    for attention in ({}, {"point": (width / 2, height / 2)}, {"window": Window(0, 0, 64)}):
        found = project.recognize(image, any_angle=any_angle, **attention)
        assert_sound(found, height, width)
        assert shade is None or not found
    with suppress(CresceptronError):
        project.learn(image, [(0, 0), (width, 0), (width, height), (0, height)], "b")
    assert shade is None or list(project.state.classes) == ["toy 1"]


STEP = st.one_of(
    st.tuples(st.just("teach"), st.integers(1, 4)),
    st.tuples(st.sampled_from(["teach", "forget", "rename", "undo", "save", "load"]), st.integers(1, 4)),
)


@seeded(12)
@given(st.lists(STEP, min_size=5, max_size=10))
def test_any_sequence_of_teach_forget_undo_save_and_load(steps):
    """A plain list of (toy, label) is the model of what the project should hold."""
    with tempfile.TemporaryDirectory() as folder:
        project, model, saved, history = Project(), [], [], []
        project.save(Path(folder, "a.cresceptron"))
        for action, number in steps:
            if action in ("teach", "forget", "rename"):
                history.append((project.state, model))
            if action == "teach":
                project.learn(*scenes.toy(number), f"toy {number}")
                model = [*model, (number, f"toy {number}")]
            elif action == "forget" and model:
                place = number % len(model)
                project.forget(project.state.examples[place].id)
                model = model[:place] + model[place + 1 :]
            elif action == "rename" and model:
                old = model[number % len(model)][1]
                project.rename(old, "renamed")
                model = [(toy, "renamed" if label == old else label) for toy, label in model]
            elif action == "undo" and history:
                project.state, model = history.pop()
            elif action == "save":
                project.save()
                saved = model
            elif action == "load":
                project, model, history = Project.load(project.path), saved, []
            assert [example.label for example in project.state.examples] == [label for _, label in model]
            assert set(project.state.classes) == {label for _, label in model}

        project.save()
        loaded = Project.load(project.path)
    assert to_manifest(loaded.state) == to_manifest(project.state)
    np.testing.assert_equal(cache.to_arrays(loaded.state.network), cache.to_arrays(project.state.network))
    for toy, _ in model[:1]:
        assert (toy, loaded.recognize(scenes.toy(toy)[0])[0].label) in model
