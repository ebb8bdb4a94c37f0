"""One search of an open photo serves the clicks on it, until the project learns something."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import scenes
from cresceptron import Project, Retina
from cresceptron.vision import survey


@pytest.fixture
def searched(monkeypatch):
    """The sizes of the photos that have been searched whole."""
    sizes, attend = [], survey.attend

    def counted(search, progress):
        sizes.append(search.side)
        return attend(search, progress)

    monkeypatch.setattr(survey, "attend", counted)
    return sizes


@pytest.fixture
def project(models):
    project = Project("pretrained")
    project.learn(*scenes.toy(0), "ant")
    return project


def test_a_click_on_a_prepared_photo_gives_what_a_fresh_search_does(project, searched):
    photo = Retina(scenes.toy(0)[0])
    (fresh,) = project.recognize(photo.image)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(project.prepare_photo, [photo, photo]))
    (clicked,) = project.recognize(photo, point=fresh.outline.center)
    assert (clicked.box, clicked.confidence) == (fresh.box, fresh.confidence)
    assert len(searched) == 2


def test_a_lesson_or_a_done_photo_is_never_answered_from_an_older_search(project, searched):
    picture, outline = scenes.toy(1)
    project.prepare_photo(photo := Retina(picture))
    project.learn(picture, outline, "bee")
    assert project.recognize(photo)[0].label == "bee"
    project.learn_complete(scenes.toy(0)[0], [("ant", scenes.toy(0)[1])])
    project.recognize(photo)
    assert len(searched) == 3


def test_a_cancelled_search_is_made_again_and_a_closed_photo_is_freed(project):
    def cancel(done, total, doing):
        raise KeyboardInterrupt

    photo = Retina(scenes.toy(0)[0])
    with pytest.raises(KeyboardInterrupt):
        project.prepare_photo(photo, cancel)
    assert [each.label for each in project.recognize(photo)] == ["ant"]
    watched = weakref.ref(photo)
    del photo
    gc.collect()
    assert watched() is None
