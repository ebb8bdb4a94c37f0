import numpy as np
import pytest

import scenes
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.lessons import import_lessons
from cresceptron.project import Project
from formats.made import json_file, labels, lesson_file, picture_file, shape, square


def test_equal_labels_make_one_class_and_a_second_import_adds_only_what_is_new(tmp_path):
    lesson_file(tmp_path, 1, "toy", [shape("dot", [[3, 3]], "point")])
    lesson_file(tmp_path, 2, "toy")
    project = Project()
    summary = import_lessons(project, [tmp_path]).summary
    assert summary == "Learned 2 examples of 1 class; skipped 1 shape enclosing nothing."
    assert project.state.examples[0].source == str(tmp_path / "toy1.png")
    lesson_file(tmp_path, 3)
    assert import_lessons(project, [tmp_path]).repeated == 2
    assert labels(project) == ["toy", "toy", "toy 3"]


def test_one_bad_outline_undoes_the_import_unless_told_to_keep_going(tmp_path):
    lesson_file(tmp_path, 1, more_shapes=[shape("speck", square(5, 5, 4))])
    project = Project()
    with pytest.raises(CresceptronError, match=r"toy1\.json: 'speck' at \(7, 7\).*too small"):
        import_lessons(project, [tmp_path])
    assert not project.unsaved
    (tmp_path / "broken.json").write_text("{")
    assert len(import_lessons(project, [tmp_path], keep_going=True).problems) == 2
    assert labels(project) == ["toy 1"]


def test_a_cancel_undoes_the_import(tmp_path):
    project = Project()

    def cancel_after_one(done, total, doing):
        if project.state.examples:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_lessons(
            project, [lesson_file(tmp_path, 1), lesson_file(tmp_path, 2)], progress=cancel_after_one
        )
    assert not project.unsaved


def test_an_outline_past_the_limit_is_refused(tmp_path):
    angles = np.linspace(0, 6.28, 10_001)
    ring = 80 + 40 * np.column_stack([np.cos(angles), np.sin(angles)])
    file = lesson_file(tmp_path, 1, more_shapes=[shape("fine", ring.tolist())])
    with pytest.raises(CresceptronError, match="10,001 vertices; the limit is 10,000"):
        import_lessons(Project(), [file])


def test_files_with_nothing_to_learn_are_an_error(tmp_path):
    file = json_file(tmp_path / "a.json", {"shapes": [shape("a", [[1, 1]], "point")], "imagePath": "a.png"})
    with pytest.raises(CresceptronError, match="no object to learn; skipped 1 shape"):
        import_lessons(Project(), [file])


@pytest.mark.parametrize(("marks", "crowds"), [([1], 0), ([0, 1], 1)])
def test_a_crowd_is_skipped_only_beside_single_objects(tmp_path, marks, crowds):
    picture_file(tmp_path / "a.png", scenes.toy(1)[0])
    annotations = [{"image_id": 1, "category_id": 1, "bbox": [30, 30, 99, 99], "iscrowd": m} for m in marks]
    data = {"images": [{"id": 1, "file_name": "a.png"}], "categories": [{"id": 1, "name": "toy"}]}
    imported = import_lessons(
        Project(), [json_file(tmp_path / "c.json", data | {"annotations": annotations})]
    )
    assert (len(imported.lessons), imported.crowds) == (1, crowds)
