"""What lies between the objects of a crowd: slivers at the photo's edge, and specks."""

import pytest

from cresceptron import Project, Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.geometry import box_iou, box_ious
from cresceptron.vision.attention import attend
from cresceptron.vision.leftovers import leftovers
from cresceptron.vision.search import Search
from scenes import CELLS, cells, disk

SLIVER = 178, 0, 44, 9
SPECKS = (30, 140), (220, 160), (360, 40), (370, 260), (130, 275), (110, 25)


@pytest.fixture(params=["default", "pretrained"])
def project(request):
    if request.param == "pretrained":
        request.getfixturevalue("models")
    project = Project(request.param)
    project.learn(cells(), disk(CELLS[1], 31), "cell")
    return project


def test_a_sliver_at_the_edge_of_a_crowd_is_a_leftover(project):
    search = Search.of(project.state, Retina(cells()), SearchOptions())
    rest = [each for each in attend(search, silent) if each.ring[:, 1].max() > 30]
    (sliver,) = leftovers(search, rest)
    assert box_iou(sliver.outline.box, SLIVER) > 0.6
    assert len(project.recognize(cells())) in (7, 8)


def test_specks_are_reported_once_done_photos_count_them(project):
    def overlap():
        found = project.recognize(cells((130, 170)), min_confidence=0.2)
        return box_ious([(126, 166, 9, 9)], [each.box for each in found]).max()

    assert overlap() < 0.5
    objects = [disk(middle, 31) for middle in CELLS[:7]] + [disk(middle, 4) for middle in SPECKS]
    project.learn_complete(cells(*SPECKS), [("cell", each) for each in objects])
    assert overlap() > 0.5


def test_specks_that_done_photos_leave_out_are_not_counted(project):
    for specks in SPECKS, SPECKS[1:]:
        project.learn_complete(cells(*specks), [("cell", disk(middle, 31)) for middle in CELLS[:7]])
    assert all(each.outline.size > 40 for each in project.recognize(cells(*SPECKS[:3])))
