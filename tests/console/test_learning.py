"""The console learns from each photo that is marked done."""

from console.test_folders import export, rows
from cresceptron import Project


def call_the_stranger_a_fox(teacher, album):
    teacher.press("D", "D", "R", "V", "1")
    left, top, width, height = album.outlines[3][0].box
    teacher.drag((left - 5, top - 5), (left + width + 5, top + height + 5))
    teacher.press("Esc", "Shift+Y")


def accuracy(teacher):
    table = teacher.workspace.count.accuracy
    return [[table.item(row, column).text() for column in range(4)] for row in range(table.rowCount())]


def test_a_done_photo_is_learned_the_others_follow_and_undo_takes_it_back(teacher, album):
    results, first = teacher.tasks.results, str(album.photos[0])
    teacher.press("Ctrl+R", "T")
    assert not teacher.workspace.count.accuracy.isVisible()
    call_the_stranger_a_fox(teacher, album)
    assert len(teacher.session.state.examples) == 3 and results.of(first).is_live(results.edition)
    assert (
        accuracy(teacher) == [["fox", "–", "0%", "1 of 1"]] and teacher.workspace.count.accuracy.isVisible()
    )
    teacher.press("Ctrl+Z")
    assert len(teacher.session.state.examples) == 2 and results.of(first).is_live(results.edition)
    assert accuracy(teacher) == [] and not results.done
    teacher.press("Ctrl+Shift+Z")
    assert len(teacher.session.state.examples) == 3


def test_a_done_photo_is_learned_again_when_corrected_and_unlearned_when_reopened(teacher, album):
    call_the_stranger_a_fox(teacher, album)
    teacher.press("Ctrl+A", "2")
    assert [example.label for example in teacher.session.state.examples] == ["fox", "owl", "owl"]
    teacher.press("Shift+Y")
    assert len(teacher.session.state.examples) == 2 and not teacher.session.state.studies


def test_a_verdict_that_is_given_during_the_lesson_stands(teacher, project_path):
    teacher.press("R")
    teacher.press("Shift+Y", "Ctrl+A", "Del", wait=False)
    teacher.settle()
    teacher.press("Ctrl+S")
    saved = Project.load(project_path)
    assert teacher.labels == [] and not saved.unlearned
    assert saved.state.studies.accuracy()["fox"].false_alarms == 1


def test_a_near_miss_that_is_taught_has_its_new_confidence_on_screen_and_in_the_table(teacher, tmp_path):
    teacher.press("D", "D", "R")
    assert teacher.tasks.results.miss.confidence < 0.5
    teacher.press("E", "C")
    (taught,) = teacher.tasks.results.findings
    assert taught.confidence > 0.5
    export(teacher, tmp_path / "out")
    (row,) = (row for row in rows(tmp_path / "out/results.csv") if row["review"])
    assert float(row["confidence"]) > 0.5
