import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import scenes
from cresceptron import CresceptronError, Project, Retina, Window, patch_planes, pretrained
from cresceptron.geometry import box_iou
from cresceptron_resources import DEMO


def scene():
    photo, ant = scenes.paste(cv2.GaussianBlur(scenes.clutter(1), (0, 0), 20), scenes.toy(0), 80, 90, 0.9, 40)
    photo, bee = scenes.paste(photo, scenes.toy(1), 230, 140, 1.1)
    return photo, {"ant": ant, "bee": bee}


def seen(project, photo):
    return [(found.label, round(found.confidence, 4), found.box) for found in project.recognize(photo)]


@pytest.fixture
def project(models, toys):
    toys.configure("pretrained")
    return toys


def test_it_finds_outlines_and_explains(project):
    photo, truth = scene()
    found = project.recognize(retina := Retina(photo))
    assert sorted(each.label for each in found) == ["ant", "bee"]
    for each in found:
        assert box_iou(each.box, truth[each.label].box) > 0.85
        assert sum(term.contribution for term in patch_planes.terms(each.decision)) > 0
        activity = patch_planes.PatchActivity(project.state, retina, each.outline)
        assert each.label in patch_planes.origin(project.state, int(activity.peaks.argmax())).labels
        assert project.recognize(retina, point=each.outline.center)[0].label == each.label
    assert project.recognize(retina, window=Window.around(truth["bee"]))[0].label == "bee"
    assert project.recognize(scenes.clutter(3)) == []
    for shape in (1, 1), (4, 700):
        assert project.recognize(np.zeros((*shape, 3), np.uint8)) == []


def test_one_coin_teaches_the_kind(models):
    project, photo = Project("pretrained"), DEMO / "photos/5-coins.jpg"
    height, width = cv2.imread(str(photo)).shape[:2]
    project.learn(
        photo, np.multiply([(0.79, 0.05), (0.955, 0.05), (0.955, 0.24), (0.79, 0.24)], (width, height))
    )
    assert 22 <= len(project.recognize(photo)) <= 24


def test_planes_are_shared_under_the_vigilance_and_leave_with_their_lesson(models):
    def planes():
        return len(patch_planes.PatchActivity(project.state, retina).peaks)

    project, retina = Project("pretrained"), Retina(scenes.toy(0)[0])
    first = project.learn(*scenes.toy(0), "ant")
    alone = planes()
    project.learn(*scenes.toy(0), "twin")
    assert planes() == alone and patch_planes.origin(project.state, alone - 1).labels == ["ant", "twin"]
    project.forget(first.example.id)
    assert planes() == alone and patch_planes.origin(project.state, 0).example.label == "twin"
    project.configure(vigilance=0.6)
    assert planes() < alone


def test_a_saved_project_needs_no_second_look_at_its_examples(project, tmp_path, monkeypatch):
    photo, _ = scene()
    project.save(tmp_path / "a.cresceptron")
    monkeypatch.setattr("cresceptron.vision._patches.lesson._seen", None)
    assert seen(Project.load(tmp_path / "a.cresceptron"), photo) == seen(project, photo)


def test_without_the_models_it_opens_says_what_to_run_and_can_be_changed(project, tmp_path, monkeypatch):
    project.save(tmp_path / "a.cresceptron")
    monkeypatch.setenv("CRESCEPTRON_MODELS", str(tmp_path))
    opened, (photo, truth) = Project.load(tmp_path / "a.cresceptron"), scene()
    assert opened.state.labels == ["ant", "bee", "cat"]
    for act in lambda: opened.recognize(photo), lambda: opened.learn(photo, truth["ant"]):
        with pytest.raises(CresceptronError, match="cresceptron models --download"):
            act()
    assert not opened.unsaved
    opened.configure("default")
    assert {found.label for found in opened.recognize(photo)} == {"ant", "bee"}


def test_the_preset_is_refused_where_it_cannot_run(toys):
    with pytest.raises(CresceptronError, match=" run `"):
        toys.configure("pretrained")
    assert toys.state.settings.preset == "default" and pretrained.lack()


def test_a_project_of_the_first_release_can_change_to_it(models):
    files = sorted(Path(__file__).parents[1].rglob("*.cresceptron"))
    project = next(each for each in map(Project.load, files) if each.state.examples)
    project.configure("pretrained")
    example = project.state.examples[0]
    assert project.recognize(example.image)[0].label == example.label


def test_the_default_preset_imports_no_model(models):
    code = "import sys, cresceptron as c; c.warm_up(); print({'torch', 'huggingface_hub'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
