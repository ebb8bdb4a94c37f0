"""Which of SAM 2's masks a search takes, and when it asks for none."""

import cv2
import numpy as np

from cresceptron import Outline, Project, Retina
from cresceptron.pretrained import _sam
from cresceptron_resources import DEMO


def test_the_expected_outline_settles_which_mask_is_meant():
    view, logits = _sam._View(100, 0, 200, 100, 224), np.full((3, 56, 56), -8, np.float32)
    for plane, side in zip(logits, (14, 28, 42)):
        plane[:side, :side] = 8
    for share, quality in (0.25, 0.9), (0.75, 0.6):
        expected = Outline.of(
            np.multiply([(0, 0), (200, 0), (200, 100), (0, 100)], share) + np.array([100, 0])
        )
        mask = _sam._most_like(expected, view, logits, np.array([0.9, 0.8, 0.6]))
        assert np.allclose(mask.outline.box, expected.box, atol=1.5) and abs(mask.quality - quality) < 0.01


def test_a_crowd_of_small_objects_is_outlined_without_the_model(models, monkeypatch):
    project, photo = Project("pretrained"), cv2.imread(str(DEMO / "photos/5-coins.jpg"))
    corners = np.multiply([(0.79, 0.05), (0.955, 0.05), (0.955, 0.24), (0.79, 0.24)], photo.shape[1::-1])
    project.learn(photo, corners)
    project.prepare()
    monkeypatch.setattr(_sam, "_embedded", None)
    assert len(project.recognize(Retina(photo))) > 20
