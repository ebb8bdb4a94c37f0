"""What a close-up says of an object: which example it is most like, and in what pose."""

import numpy as np
import pytest

from cresceptron import Outline, Project, Retina
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import box_iou, scaling, transform, turning
from cresceptron.vision._patches.closeup import AREA, SIDE, close_up, frame_of, with_hair
from cresceptron.vision._patches.gallery import gallery_of
from cresceptron.vision.faces import face_likeness
from cresceptron_resources import DEMO

BAR = Outline.of([(10, 20), (70, 20), (70, 50), (10, 50)])


@pytest.fixture
def project(models):
    project = Project("pretrained")
    import_lessons(project, [DEMO / "lessons"])
    return project


def test_a_frame_takes_only_the_turn_and_the_mirroring_from_a_gaze():
    moved = scaling(3, 40, 9) @ turning(70) @ np.diag([-1, 1, 1])
    plain, other = frame_of(BAR, np.eye(3)), frame_of(BAR.transformed(moved), moved @ scaling(5, 8, 8))
    assert np.allclose(other, moved @ plain)
    assert BAR.transformed(np.linalg.inv(plain)).area == pytest.approx(AREA)
    assert np.allclose(transform(plain, np.full(2, SIDE / 2)), BAR.center)


def test_a_loose_outline_is_named_and_drawn_back_onto_its_object(project):
    state, gallery = project.state, gallery_of(project.state)
    for index, (example, exemplar) in enumerate(zip(state.examples, state.network.exemplars)):
        true, gaze = exemplar.imprint.outline.transformed(example.window.gaze), example.window.gaze
        x, y = true.center
        loose = true.transformed(scaling(1.4, x + 0.1 * true.size, y) @ scaling(1, -x, -y))
        seen = close_up(Retina(example.image), loose, gaze)
        assert state.examples[gallery.likenesses(seen).max(1).argmax()].label == example.label
        own = gallery.aligned(seen, index, 0)
        taught = np.linalg.inv(frame_of(with_hair(true, face_likeness(exemplar.imprint)), gaze))
        laid = true.transformed(frame_of(loose, gaze) @ own @ taught)
        assert box_iou(laid.box, true.box) > box_iou(loose.box, true.box) + 0.1


def test_a_hair_thin_outline_has_a_close_up(models):
    photo = Retina(read_image(DEMO / "photos/5-coins.jpg"))
    seen = close_up(photo, Outline.of([(0, 100), (700, 100.3), (700, 100.35), (0, 100.05)]), np.eye(3))
    assert len(seen.vectors) == np.count_nonzero(seen.cover) > 0


def test_the_decision_shows_the_close_up(project):
    best = project.recognize(DEMO / "photos/1-collage.jpg")[0]
    assert best.decision.values[best.decision.names.index("close-up")] > 0.4
