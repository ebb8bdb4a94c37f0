"""Plain parts, which only their silhouettes tell apart."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from cresceptron import Outline, Project
from cresceptron.formats.lessons import import_lessons
from scenes import paste

SAMPLES = Path(__file__).parent / "samples"


def taught(lesson):
    import_lessons(project := Project(), [SAMPLES / lesson])
    return project


@pytest.mark.parametrize(
    ("folder", "lesson", "photo", "labels"),
    [
        ("disc-matches-any-shape", "disc.json", "four-shapes.png", ["disc"]),
        ("plain-parts-overcount", "F-E-L.json", "F-E-L.png", ["E", "F", "L"]),
        ("plain-parts-wrong-name", "F.json", "F-E-L.png", ["F"]),
    ],
)
def test_each_part_is_named_once_and_no_other(folder, lesson, photo, labels):
    found = taught(f"{folder}/{lesson}").recognize(SAMPLES / folder / photo)
    assert sorted(each.label for each in found) == labels


@pytest.mark.parametrize("angle", [10, 40, 100, 160])
def test_a_turned_part_is_measured_truly(angle):
    (found,) = taught("plain-part-pose/F.json").recognize(SAMPLES / f"plain-part-pose/turned-{angle}.png")
    assert (found.scale, found.outline.area) == pytest.approx((1, 5050), rel=0.02)
    assert (abs(found.angle), found.mirrored) == (pytest.approx(angle, abs=0.5), False)


def part(corners, slim=1.0):
    turns = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    outline = Outline.of(80 + 50 * np.column_stack([np.cos(turns), slim * np.sin(turns)]))
    return np.where(outline.mask(160, 160)[..., None], np.uint8([40, 60, 150]), np.uint8(225)), outline


SHAPES = {"triangle": part(3), "square": part(4), "hexagon": part(6), "octagon": part(8), "disc": part(48)}


@pytest.mark.parametrize("name", ["triangle", "square", "hexagon"])
def test_one_polygon_is_picked_from_the_others_at_any_size_and_angle(name):
    project, page = Project(), np.full((300, 700, 3), 225, np.uint8)
    project.learn(*SHAPES[name], name)
    for row, scale in enumerate((0.7, 1.15)):
        for column, shape in enumerate(SHAPES.values()):
            page, _ = paste(page, shape, 70 + 140 * column, 70 + 140 * row, scale, 17 + 40 * row)
    found = sorted(project.recognize(page), key=lambda each: each.scale)
    assert [int(each.center[0] // 140) for each in found] == [list(SHAPES).index(name)] * 2
    assert [each.scale for each in found] == pytest.approx([0.7, 1.15], rel=0.02)


def digit(turned):
    picture = np.full((160, 160, 3), 235, np.uint8)
    cv2.circle(picture, (80, 98), 22, (20, 20, 20), 9, cv2.LINE_AA)
    cv2.line(picture, (62, 85), (92, 38), (20, 20, 20), 9, cv2.LINE_AA)
    return paste(
        picture * 0 + 235, (picture, Outline.from_mask(picture[..., 0] < 128)), 80, 80, angle=180 * turned
    )


def test_upright_wins_a_tie_so_a_6_is_not_a_9():
    project, page, text = Project(), np.full((140, 620, 3), 235, np.uint8), "699696"
    for name in "69":
        project.learn(*digit(name == "9"), name)
    for place, name in enumerate(text):
        page, _ = paste(page, digit(name == "9"), 60 + 100 * place, 70, 0.65 + 0.08 * place, 3 * place - 8)
    assert (
        "".join(each.label for each in sorted(project.recognize(page), key=lambda each: each.center)) == text
    )
