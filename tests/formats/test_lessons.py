import numpy as np
import pytest

import scenes
from cresceptron._support.errors import CresceptronError
from cresceptron.examples import Switches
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


def test_a_corrected_label_replaces_the_class_and_keeps_its_switches(tmp_path):
    project = Project()
    import_lessons(project, [lesson_file(tmp_path, 1, "cpu"), lesson_file(tmp_path, 2)])
    project.set_switches("cpu", Switches(mirror=False))
    imported = import_lessons(project, [lesson_file(tmp_path, 1, "cup")])
    assert "Replaced 1 earlier example of 'cpu'" in imported.summary
    assert labels(project) == ["toy 2", "cup"] and not project.switches("cup").mirror


@pytest.mark.parametrize("moved", [False, True])
def test_a_corrected_file_takes_back_what_it_no_longer_outlines(tmp_path, moved):
    folder, project = tmp_path / "lessons", Project()
    import_lessons(project, [lesson_file(folder, 1, more_shapes=[shape("part", square(50, 50, 50))])])
    project.learn(folder / "toy1.png", square(40, 40, 60), "by hand")
    project.save(tmp_path / "a.cresceptron")
    project, folder = Project.load(project.path), folder.rename(tmp_path / "new") if moved else folder
    import_lessons(project, [lesson_file(folder, 1, more_shapes=[shape("part", square(60, 60, 40))])])
    assert labels(project) == ["toy 1", "by hand", "part"] and project.state.examples[2].size == 40
    import_lessons(project, [json_file(folder / "toy1.json", {"shapes": [], "imagePath": "toy1.png"})])
    assert labels(project) == ["by hand"]


def test_nothing_is_replaced_by_another_file_or_by_a_new_photo_of_the_same_name(tmp_path):
    project, file = Project(), lesson_file(tmp_path, 1)
    import_lessons(project, [file])
    parts = {"shapes": [shape("part", square(50, 50, 50))], "imagePath": "../toy1.png"}
    import_lessons(project, [json_file(tmp_path / "parts/toy1.json", parts)])
    picture_file(tmp_path / "toy1.png", scenes.toy(2)[0])
    import_lessons(project, [file])
    assert labels(project) == ["toy 1", "part", "toy 1"]


def test_a_renamed_class_stays_renamed_when_its_file_is_learned_again(tmp_path):
    project = Project()
    import_lessons(project, [lesson_file(tmp_path, 1)])
    project.rename("toy 1", "duck")
    assert import_lessons(project, [tmp_path]).repeated == 1 and labels(project) == ["duck"]


def test_a_label_is_corrected_in_an_example_that_does_not_know_its_file(tmp_path):
    project = Project()
    project.learn(*scenes.toy(1), "cpu")
    import_lessons(project, [lesson_file(tmp_path, 1, "cup")])
    assert labels(project) == ["cup"]


def test_labels_that_differ_only_in_case_get_a_warning(tmp_path):
    files = [lesson_file(tmp_path, 1, "cup"), lesson_file(tmp_path, 2, "Cup")]
    assert "'cup' and 'Cup' differ only in case" in import_lessons(Project(), files).notes[0]
