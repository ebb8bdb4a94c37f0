"""Second looks at doubtful finds."""

import pytest

from cresceptron import Project, Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.geometry import box_iou, scaling
from cresceptron.vision import reconsidering
from cresceptron.vision.attention import attend
from cresceptron.vision.decision import glance
from cresceptron.vision.evidence import examine
from cresceptron.vision.fixation import fixate, look
from cresceptron.vision.reconsidering import reconsidered
from cresceptron.vision.search import Search
from scenes import clutter, paste, toy


def shown(*labels, point=None):
    """A search of a photo of one toy, which is taught under each label; its outline; the claims to it."""
    project, (photo, truth) = Project(), paste(clutter(3), toy(0), 160, 120)
    for label in labels:
        project.learn(*toy(0), label)
    retina = Retina(photo)
    candidates = attend(Search.of(project.state, retina, SearchOptions()), silent)
    own = [each for each in candidates if box_iou(each.box, truth.box) > 0.8]
    return Search.of(project.state, retina, SearchOptions(point=point)), truth, own


@pytest.fixture
def always_doubtful(monkeypatch):
    monkeypatch.setattr(reconsidering, "DOUBTFUL", (-2.5, 99))


def test_a_find_whose_window_was_off_gets_one_that_fits(monkeypatch):
    monkeypatch.setattr(reconsidering, "DOUBTFUL", (-99, 99))
    search, truth, candidates = shown("ant")
    state, retina = search.state, search.retina
    best = candidates[glance(state, candidates).argmax()]
    gaze = best.look.gaze @ scaling(0.7, 14, 4)
    poor = examine(state, retina, look(state, 0, gaze, fixate(state, retina, gaze)), best.ring, exact=True)
    (again,) = reconsidered(search, [poor], silent)
    before, after = glance(state, [poor, again])
    assert after > before + 1
    assert box_iou(again.outline.box, truth.box) > 0.7


def test_a_sure_find_gets_none():
    search, _, candidates = shown("ant")
    assert candidates and reconsidered(search, candidates, silent) == []


@pytest.mark.parametrize(
    ("labels", "point", "looks"),
    [(["ant"], None, 1), (["ant", "twin"], None, 0), (["ant"], (160, 120), 1), (["ant"], (5, 5), 0)],
)
def test_none_is_spent_on_a_contested_name_or_away_from_a_click(always_doubtful, labels, point, looks):
    search, _, candidates = shown(*labels, point=point)
    assert len(reconsidered(search, candidates, silent)) == looks
