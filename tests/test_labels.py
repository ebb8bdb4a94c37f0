from dataclasses import replace

import pytest

from cresceptron import Project
from cresceptron._codecs.annotations import Shape, as_label
from cresceptron.eigenspace.tables import read_table
from cresceptron.evaluation import Evaluation
from formats.made import scene, taught

BOX = [(40, 50), (100, 50), (100, 110), (40, 110)]


@pytest.mark.parametrize("typed", ["café cup", " cafe\u0301  cup ", "café\u00a0cup", "café\tcup"])
def test_a_lesson_an_annotation_and_a_table_spell_a_label_alike(typed, tmp_path):
    (table := tmp_path / "t.csv").write_text(f'file,object\na.png,"{typed}"\n', encoding="utf-8")
    learned = Project().learn(scene(), BOX, typed).example.label
    assert learned == as_label(typed) == read_table(table)[0].object == "café cup"


def stored(tmp_path, *labels):
    """A project whose file holds these labels, letter for letter."""
    project = taught(*range(1, len(labels) + 1))
    state = project.state
    examples = tuple(replace(example, label=label) for example, label in zip(state.examples, labels))
    project.state = replace(state, examples=examples, classes=dict(zip(labels, state.classes.values())))
    project.save(tmp_path / "old.cresceptron")
    return Project.load(tmp_path / "old.cresceptron")


def test_a_stored_label_with_odd_spaces_is_still_taught_scored_and_renamed(tmp_path):
    project = stored(tmp_path, "red  cup")
    example = project.learn(scene(), BOX, "red cup").example
    assert list(project.state.classes) == ["red  cup"]
    scores = Evaluation(project.state.labels)
    scores.add([Shape(as_label("red  cup"), example.outline, example.outline.box)], [], 200, 200)
    assert scores.by_class()["red  cup"].objects == 1
    project.rename("red  cup", "red cup")
    assert list(project.state.classes) == ["red cup"]


@pytest.mark.parametrize(("gone", "left"), [("red  cup", "red cup"), ("red cup", "red  cup")])
def test_two_stored_labels_that_look_alike_are_forgotten_one_at_a_time(gone, left, tmp_path):
    project = stored(tmp_path, "red  cup", "red cup")
    project.forget_class(gone)
    assert list(project.state.classes) == [left]
