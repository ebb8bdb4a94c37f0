"""Learning from photos in which every object is known."""

import copy
import json
from dataclasses import replace
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from PIL import Image

import scenes
from cresceptron import Counting, CresceptronError, Outline, Project
from cresceptron._knowledge import studies
from cresceptron._studying import studying
from cresceptron.formats.complete import import_complete
from cresceptron.geometry import box_iou
from cresceptron.vision.adaptation import TERMS
from cresceptron_app.main import main

FOX, OWL, STRANGER = map(scenes.toy, (1, 2, 3))
PLACES = (85, 110), (235, 130)


def scene(seed, *toys):
    photo, outlines = cv2.GaussianBlur(scenes.clutter(seed), (0, 0), 25), []
    for toy, place in zip(toys, PLACES):
        photo, outline = scenes.paste(photo, toy, *np.add(place, seed))
        outlines.append(outline)
    return photo, *outlines


def found_at(project, photo, outline):
    found = project.recognize(photo, min_confidence=0)
    return next((each for each in found if box_iou(each.box, outline.box) > 0.5), None)


@pytest.fixture(scope="module")
def taught():
    project, (photo, fox) = Project(), scene(0, FOX)
    project.learn(photo, fox, "fox", source="lesson.png")
    return project


@pytest.fixture
def project(taught):
    return copy.copy(taught)


@pytest.fixture
def studied(project):
    """It has learned that the owl is a fox too."""
    photo, fox, owl = scene(1, FOX, OWL)
    project.learn_complete(photo, [("fox", fox), ("fox", owl)])
    return project


def test_only_the_missed_object_becomes_an_exemplar_and_is_found_elsewhere(taught, studied):
    photo, owl = scene(2, OWL)
    assert not taught.recognize(photo)
    assert found_at(studied, photo, owl).confidence > 0.5
    assert [bool(example.study) for example in studied.state.examples] == [False, True]


def test_accuracy_is_that_of_before_the_lesson_even_when_a_photo_is_learned_again(studied):
    photo, fox, owl = scene(1, FOX, OWL)
    assert studied.state.studies.accuracy()["fox"].cells == ("100%", "50%", "1 of 2")
    studied.learn_complete(photo, [("fox", owl), ("fox", fox)])
    assert studied.state.studies.accuracy()["fox"].cells == ("100%", "50%", "1 of 2")
    assert len(studied.state.examples) == 2


def test_an_object_that_was_taught_by_hand_is_not_scored(project, tmp_path):
    photo, fox = scene(0, FOX)
    Image.fromarray(photo).save(tmp_path / "lesson.png")
    study = project.learn_complete(tmp_path / "lesson.png", [("fox", fox)])
    assert study.accuracy["fox"] == studies.Accuracy() and len(project.state.examples) == 1


def test_what_is_left_out_of_done_photos_loses_confidence_in_terms_that_add_up(project):
    photo, fox = scene(5, FOX)
    before = found_at(project, photo, fox)
    for seed in 1, 2, 3:
        project.learn_complete(scene(seed, FOX)[0], [])
    after = found_at(project, photo, fox)
    learned = [term.contribution for term in after.decision.terms if term.name in TERMS]
    assert len(learned) == len(TERMS) and sum(learned) < -1
    assert after.decision.drive == pytest.approx(before.decision.drive + sum(learned))
    assert after.confidence == after.decision.confidence < before.confidence


def test_a_done_photo_says_nothing_outside_the_region_or_of_a_later_class(project):
    photo, _, _ = scene(1, OWL, FOX)
    project.set_counting(Counting(Outline.of([(0, 0), (160, 0), (160, 240), (0, 240)])))
    assert project.learn_complete(photo, []).accuracy["fox"].false_alarms == 0
    project.learn(*scene(2, OWL), "owl")
    project.configure(vigilance=0.81)
    assert "owl" not in project.state.studies.all[0].samples.labels


def test_the_exemplars_and_copies_that_done_photos_add_are_capped(project, monkeypatch):
    monkeypatch.setattr(studying, "PER_CLASS", 2)
    monkeypatch.setattr(studies, "RECENT", 2)
    for seed in 1, 2, 3:
        photo, *outlines = scene(seed, scenes.toy(10 + seed), scenes.toy(20 + seed))
        project.learn_complete(photo, [("fox", outline) for outline in outlines])
    assert len(project.state.examples) == 3
    assert [bool(study.jpeg) for study in project.state.studies] == [False, True, True]


def test_reopening_a_photo_takes_back_all_that_it_taught(taught, studied):
    (sheet,) = studied.state.sheets
    studied.state = replace(studied.state, sheets=studied.state.sheets.put(replace(sheet, done=False)))
    studied.learn_done(*studied.unlearned, None)
    assert studied.state.examples == taught.state.examples and not studied.state.studies
    assert not studied.unlearned


def test_studies_follow_a_renamed_class_and_do_not_bring_back_a_forgotten_one(studied):
    photo, owl, stranger = scene(2, OWL, STRANGER)
    studied.learn_complete(photo, [("fox", owl), ("cat", stranger)])
    before = found_at(studied, photo, owl).confidence
    studied.rename("fox", "a much longer name")
    assert found_at(studied, photo, owl).confidence == pytest.approx(before)
    studied.forget_class("cat")
    assert list(studied.state.studies.accuracy()) == ["a much longer name"] and not studied.unlearned


def test_it_is_saved_and_regrown_from_the_file_alone(studied, tmp_path):
    photo, owl = scene(2, OWL)
    studied.save(path := tmp_path / "a.cresceptron")
    with ZipFile(path) as whole, ZipFile(bare := tmp_path / "b.cresceptron", "w") as less:
        for name in whole.namelist():
            if not name.startswith(("cache/", "samples/")):
                less.writestr(name, whole.read(name))
    expected = found_at(studied, photo, owl).decision
    assert found_at(Project.load(path), photo, owl).decision.drive == pytest.approx(expected.drive, abs=1e-4)
    regrown = Project.load(bare)
    assert found_at(regrown, photo, owl).decision.names == expected.names and not regrown.unlearned
    assert found_at(regrown, photo, owl).decision.drive == pytest.approx(expected.drive, abs=0.3)


def test_two_writers_keep_each_others_done_photos(project, tmp_path):
    project.save(path := tmp_path / "a.cresceptron")
    other = Project.load(path)
    for seed, writer in enumerate((other, project), 1):
        photo, fox = scene(seed, FOX)
        writer.learn_complete(photo, [("fox", fox)])
        writer.save()
    assert Project.load(path).state.studies.accuracy()["fox"].found == 2
    assert all(study.samples for study in project.state.studies)


@pytest.mark.parametrize("polygon", [[(900, 900), (950, 900), (950, 950)], [(5, 5), (9, 5), (9, 9)]])
def test_an_object_that_cannot_be_learned_is_refused_and_nothing_changes(project, polygon):
    before = project.state
    with pytest.raises(CresceptronError, match=r"no part of the photo|too small"):
        project.learn_complete(scene(1)[0], [("cat", polygon)])
    assert project.state is before


def annotate(folder, seed, **toys):
    photo, *outlines = scene(seed, *toys.values())
    Image.fromarray(photo).save(folder / f"{seed}.png")
    shapes = [
        {"label": label, "points": outline.parts[0].tolist(), "shape_type": "polygon"}
        for label, outline in zip(toys, outlines)
    ]
    (folder / f"{seed}.json").write_text(json.dumps({"imagePath": f"{seed}.png", "shapes": shapes}))


def test_the_command_starts_a_project_from_complete_photos_and_skips_them_next_time(tmp_path, capsys):
    annotate(tmp_path, 0)
    annotate(tmp_path, 1, fox=FOX, owl=OWL)
    annotate(tmp_path, 2, owl=OWL, fox=FOX)
    command = ["learn", str(path := tmp_path / "a.cresceptron"), str(tmp_path), "--complete"]
    assert main(command) == 0
    assert "3 complete photos with 4 objects, and kept 2" in capsys.readouterr().out
    assert main(command) == 0 and "skipped 3 photos learned already" in capsys.readouterr().out
    assert main(["info", str(path)]) == 0 and "0 of 1" in capsys.readouterr().out


def test_a_missing_photo_stops_the_import_unless_it_keeps_going(project, tmp_path):
    for seed in 1, 2:
        annotate(tmp_path, seed, fox=FOX)
    (tmp_path / "2.png").unlink()
    with pytest.raises(CresceptronError, match="missing"):
        import_complete(project, [tmp_path])
    assert not project.state.studies
    assert (
        len(import_complete(project, [tmp_path], keep_going=True).problems) == len(project.state.studies) == 1
    )


def test_the_papers_preset_takes_exemplars_but_keeps_its_equations():
    project, (photo, fox, owl) = Project("paper"), scene(1, FOX, OWL)
    project.learn_complete(photo, [("fox", fox), ("fox", owl)])
    assert len(project.state.examples) == 2 and project.state.studies.all[0].samples is None


def test_an_exemplar_that_spoils_other_done_photos_is_not_kept(project):
    project.learn_complete(scene(1, OWL, OWL)[0], [])
    photo, owl = scene(2, OWL)
    project.learn_complete(photo, [("fox", owl)])
    assert len(project.state.examples) == 1 and len(project.state.studies) == 2
