import pytest

import scenes
from cresceptron import Project
from cresceptron_app.console.photos import OpenPhoto


def select(session, settle, project, image, **search):
    session.replace_project(project)
    session.show_photo(OpenPhoto.of(image, "photo"))
    session.select(found := project.recognize(image, **search)[0])
    settle()
    return found


@pytest.mark.parametrize("height", [420, 900])
def test_the_lines_on_show_add_up_to_the_result_at_any_size(panel, session, go_to, height):
    panel.resize(540, height)
    view, found = go_to(panel.why), session.detection
    *terms, threshold = view.bars.lines
    assert terms[0].name == found.decision.terms[0].name and "other terms" in terms[-1].name
    assert threshold.amount == -found.decision.threshold
    assert sum(line.amount for line in view.bars.lines) == pytest.approx(found.decision.drive)
    best = max(found.decision.terms, key=lambda term: term.contribution)
    assert f"{found.confidence:.2f}" in view.verdict.text() and best.name in view.verdict.text()


def test_the_exemplar_on_show_is_the_one_that_won(empty_panel, session, settle, go_to):
    project = Project()
    for seed in range(3):
        project.learn(*scenes.toy(seed), "toy")
    select(session, settle, project, scenes.paste(scenes.clutter(1), scenes.toy(2), 220, 120)[0])
    view = go_to(empty_panel.why)
    assert view.winner.caption == "Lesson 3\ntoy"
    assert view.rival.picture is None
    empty_panel.open_plane(14, 0)
    settle()
    assert empty_panel.plane.creator.caption == "Lesson 3\ntoy"


def test_a_near_miss_says_what_counted_most_against_it(empty_panel, session, settle, go_to):
    project = Project()
    project.learn(*scenes.toy(0), "ant")
    miss = select(session, settle, project, scenes.toy(5)[0], nearest_miss=True)
    worst = min(miss.decision.terms, key=lambda term: term.contribution)
    assert miss.confidence < 0.5
    assert f"hurt most is “{worst.name}”" in go_to(empty_panel.why).verdict.text()
