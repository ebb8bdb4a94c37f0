from dataclasses import replace

import pytest

from cresceptron import Project
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.vision.faces import face_likeness
from cresceptron_resources import DEMO
from scenes import toy

PHOTO = read_image(DEMO / "lessons/astronaut.jpg")
"""The pattern was measured without her."""

FACE = [(178, 85), (225, 62), (272, 85), (272, 135), (250, 172), (205, 174), (178, 135)]


def taught(outline=FACE):
    (project := Project()).learn(PHOTO, outline, "face")
    return project


def likenesses(project):
    return {face_likeness(exemplar.imprint) for exemplar in project.state.network.exemplars}


def doubt(project):
    (found,) = (each for each in project.recognize(PHOTO) if each.label == "face")
    return sum(term.contribution for term in found.decision.terms if term.name == "unrivaled")


@pytest.mark.parametrize("outline", [FACE, [(150, 20), (300, 20), (300, 190), (150, 190)]])
def test_a_face_is_known_for_one_however_it_is_drawn(outline):
    assert likenesses(taught(outline)) == {1}


@pytest.mark.parametrize("name", ["coffee", "gear"])
def test_other_things_are_not_faces(name):
    import_lessons(project := Project(), [DEMO / f"lessons/{name}.json"])
    assert likenesses(project) == {0}


def test_only_another_face_eases_the_doubt_of_a_stranger():
    alone = doubt(project := taught())
    project.learn(*toy(0))
    assert doubt(project) == alone < -2
    project.learn(255 - (255 - PHOTO[..., ::-1]) // 2, FACE, "a pale blue face")
    assert doubt(project) == pytest.approx(alone / 2)


def test_a_second_example_of_the_same_person_keeps_the_doubt():
    alone = doubt(project := taught())
    project.learn(255 - (255 - PHOTO) // 2, FACE, "face")
    assert doubt(project) == alone


def test_a_class_of_any_face_has_no_such_doubt():
    project = taught()
    project.set_switches("face", replace(project.state.classes["face"], match="anything like it"))
    assert doubt(project) == 0
