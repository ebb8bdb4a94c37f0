import cv2
import numpy as np

from cresceptron import Project, Retina
from cresceptron.geometry import Outline, scaling
from cresceptron.network.top import MISSING
from cresceptron.vision.detail import detail
from scenes import paste, toy

BOX = Outline.of([(30, 30), (170, 34), (166, 170), (34, 166)])


def card(seed):
    """Cards share their large shapes, and differ in their fine print."""
    picture, random = np.full((200, 200, 3), 50, np.uint8), np.random.default_rng(seed)
    picture[BOX.mask(200, 200)] = 220
    cv2.circle(picture, (100, 100), 30, (60, 60, 160), 8)
    for start in random.integers(42, 150, (90, 2)):
        cv2.line(picture, start, start + random.integers(-8, 9, 2), (20,) * 3, 2, cv2.LINE_AA)
    return picture


def test_fine_markings_tell_a_look_alike_and_may_stray_a_little():
    project = Project()
    project.learn(card(0), BOX, "card")
    example = project.state.examples[0]
    gaze = scaling(example.scale, *example.origin) @ example.window.gaze
    same, shifted, dim, other = (
        detail(project.state, Retina(picture), 0, gaze)
        for picture in (card(0), np.roll(card(0), 6, 1), card(0) // 2, card(1))
    )
    assert 1 > same > min(shifted, dim) > other + 0.2


def details(project, count):
    photo = np.full((300, 450, 3), 128, np.uint8)
    for n in range(count):
        photo = paste(photo, toy(0), 75 + 150 * (n % 3), 75 + 150 * (n // 3))[0]
    decisions = [each.decision for each in project.recognize(photo)]
    assert len(decisions) == count
    return [each.values[each.names.index("detail")] for each in decisions]


def test_a_few_finds_are_looked_at_closely_and_a_crowd_is_not(toys):
    assert min(details(toys, 2)) > 0.5
    assert details(toys, 6) == [MISSING] * 6
