import cv2
import numpy as np
import pytest

from cresceptron import Outline, Project, Retina, SearchOptions, Window
from cresceptron._support.progress import silent
from cresceptron.examples import Switches
from cresceptron.geometry import scaling
from cresceptron.vision import attention, scan
from cresceptron.vision.search import Search
from scenes import clutter, paste, toy


def iou(a, b, shape):
    a, b = a.mask(*shape[:2]), b.mask(*shape[:2])
    return (a & b).sum() / (a | b).sum()


def labels(found):
    return sorted(detection.label for detection in found)


def pair():
    photo, bee = paste(clutter(0), toy(1), 90, 110, scale=0.8, angle=8)
    photo, cat = paste(photo, toy(2), 230, 130, scale=1.1, mirror=True)
    return photo, {"bee": bee, "cat": cat}


def test_objects_in_clutter_are_named_placed_and_outlined(toys):
    photo, truth = pair()
    found = {detection.label: detection for detection in toys.recognize(photo)}
    assert labels(toys.recognize(photo)) == ["bee", "cat"]
    assert all(iou(found[label].outline, truth[label], photo.shape) > 0.93 for label in truth)
    bee, cat = found["bee"], found["cat"]
    assert (*bee.center, bee.angle) == pytest.approx((90, 110, 8), abs=1)
    assert (bee.scale, cat.scale) == pytest.approx((0.8, 1.1), rel=0.03)
    assert (bee.mirrored, cat.mirrored) == (False, True)
    assert toys.state.example(bee.example).label == "bee"


@pytest.mark.parametrize("seed", range(4))
def test_clutter_alone_holds_nothing(toys, seed):
    assert toys.recognize(clutter(seed)) == []
    (miss,) = toys.recognize(clutter(seed), nearest_miss=True)
    assert miss.confidence < 0.5 and miss.trace.parts(4).failed.any()


@pytest.mark.parametrize("seed", range(3))
def test_an_object_is_not_counted_again_for_half_of_itself(seed):
    photo, fox = paste(clutter(seed), toy(1), 90, 110)
    photo, owl = paste(photo, toy(2), 230, 130)
    project = Project()
    project.learn(photo, fox, "fox")
    project.learn(photo, owl, "owl")
    assert labels(project.recognize(photo)) == ["fox", "owl"]


def test_backtracked_edges_lie_on_the_object_and_not_on_the_clutter(toys):
    photo, outline = paste(clutter(1), toy(0), 160, 120, scale=1.2)
    edges = toys.recognize(photo)[0].trace.edges
    x, y = ((edges[:, :2] + edges[:, 2:]) / 2).astype(int).T
    near = cv2.dilate(outline.mask(240, 320).view(np.uint8), np.ones((11, 11)))
    assert len(edges) > 100
    assert near[y, x].mean() > 0.97


def test_a_click_anywhere_inside_gives_what_automatic_does(toys):
    photo, _ = pair()
    for automatic in toys.recognize(photo):
        rows, columns = np.nonzero(cv2.erode(automatic.mask(240, 320).view(np.uint8), np.ones((3, 3))))
        for k in np.linspace(0, len(rows) - 1, 5).astype(int):
            (clicked,) = toys.recognize(photo, point=(columns[k] + 0.5, rows[k] + 0.5))
            assert clicked.label == automatic.label
            assert clicked.box == pytest.approx(automatic.box, abs=1)
    assert toys.recognize(photo, point=(10, 230)) == []
    assert toys.recognize(photo, point=(-500, 9000)) == []


def test_manual_attention_looks_through_one_window(toys):
    photo, truth = pair()
    assert labels(toys.recognize(photo, window=Window.around(truth["cat"]))) == ["cat"]
    assert toys.recognize(photo, window=Window(40, 200, 80)) == []


def test_the_switches_decide_whether_mirrored_and_turned_copies_are_found(toys):
    mirrored, turned = (
        paste(clutter(2), toy(2), 160, 120, **how)[0] for how in ({"mirror": True}, {"angle": 130})
    )
    toys.set_switches("cat", Switches(mirror=False))
    for photo in (mirrored, turned):
        assert not [found for found in toys.recognize(photo) if found.confidence > 0.95]
    toys.set_switches("cat", Switches(mirror=True, any_angle=True))
    assert toys.recognize(mirrored)[0].mirrored
    found = toys.recognize(turned)[0]
    assert (found.label, found.angle) == ("cat", pytest.approx(130, abs=1))


def letter(flipped):
    picture = np.full((160, 160, 3), 235, np.uint8)
    cv2.circle(picture, (85, 100), 22, (20, 20, 20), 9, cv2.LINE_AA)
    cv2.line(picture, (60, 35), (60, 123), (20, 20, 20), 9, cv2.LINE_AA)
    outline = Outline.of([(52, 28), (68, 28), (68, 76), (100, 72), (114, 100), (102, 128), (52, 130)])
    flip = np.array([[-1, 0, 160], [0, 1, 0], [0, 0, 1]])
    return (cv2.flip(picture, 1), outline.transformed(flip)) if flipped else (picture, outline)


def test_a_b_and_a_d_stay_distinct():
    project, page, text = Project(), np.full((140, 620, 3), 235, np.uint8), "bddbdb"
    for name in "bd":
        project.learn(*letter(name == "d"), name)
    for place, name in enumerate(text):
        page, _ = paste(
            page, letter(name == "d"), 60 + 100 * place, 70, scale=0.6 + 0.08 * place, angle=place - 3
        )
    found = sorted(project.recognize(page), key=lambda detection: detection.center)
    assert "".join(detection.label for detection in found) == text
    assert not any(detection.mirrored for detection in found)


def bolt():
    outline = Outline.of([(30, 62), (48, 62), (48, 71), (130, 71), (130, 89), (48, 89), (48, 98), (30, 98)])
    picture = np.full((160, 160, 3), (70, 90, 80), np.uint8)
    picture[outline.mask(160, 160)] = 200
    picture[71:89, 60:130:6] = 110
    return picture, outline


def test_a_tray_of_a_hundred_like_parts_gives_a_hundred():
    project, tiles = Project(), []
    project.learn(*bolt(), "bolt")
    for angle in np.random.default_rng(0).uniform(0, 360, 100):
        tiles.append(paste(np.full((80, 80, 3), (70, 90, 80), np.uint8), bolt(), 40, 40, 0.7, angle)[0])
    tray = np.vstack([np.hstack(tiles[row : row + 10]) for row in range(0, 100, 10)])
    assert len(project.recognize(tray, any_angle=True)) == 100


def test_slanting_parts_whose_boxes_overlap_are_counted_apart():
    project, tray = Project(), np.full((200, 300, 3), (70, 90, 80), np.uint8)
    project.learn(*bolt(), "bolt")
    for k in range(3):
        tray, _ = paste(tray, bolt(), 110 + 29 * k, 70 + 29 * k, angle=45)
    assert len(project.recognize(tray, any_angle=True)) == 3


def test_a_hole_survives():
    ring = np.column_stack([np.cos(turn := np.linspace(0, 2 * np.pi, 24, endpoint=False)), np.sin(turn)])
    outline = Outline.of(80 + 50 * ring, [80 + 22 * ring])
    washer = np.where(outline.mask(160, 160)[..., None], np.uint8([210, 180, 60]), np.uint8(40)), outline
    project = Project()
    project.learn(*washer)
    photo, truth = paste(clutter(4), washer, 150, 120, scale=0.9)
    found = project.recognize(photo)[0]
    assert len(found.outline.holes) == 1 and iou(found.outline, truth, photo.shape) > 0.9


def test_an_object_partly_hidden_or_cut_by_the_edge_is_found(toys):
    photo, _ = paste(clutter(5), toy(0), 160, 120)
    photo[:, 178:] = clutter(6)[:, 178:]
    assert toys.recognize(photo)[0].label == "ant"
    (cut,) = toys.recognize(paste(clutter(5), toy(0), 20, 120)[0])
    assert cut.label == "ant" and cut.box[0] == 0


def test_color_and_gray_find_each_other(toys):
    def gray(picture):
        return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)

    photo, _ = paste(clutter(7), toy(2), 160, 120)
    assert toys.recognize(gray(photo))[0].label == "cat"
    project = Project()
    project.learn(gray(toy(2)[0]), toy(2)[1])
    assert project.recognize(photo)[0].center == pytest.approx((160, 120), abs=2)


def test_an_object_taught_from_close_up_is_found_small():
    project, (picture, outline) = Project(), toy(0)
    project.learn(cv2.resize(picture, None, fx=8, fy=8), outline.transformed(scaling(8)), "ant")
    assert project.search_range(480, 640) == (28, 768)
    for scale in 0.82, 0.42:
        photo, _ = paste(clutter(8, 480, 640), toy(0), 300, 200, scale)
        assert (
            labels(project.recognize(photo)) == labels(project.recognize(photo, point=(300, 200))) == ["ant"]
        )
    assert project.recognize(photo, min_size=80) == []


def test_a_small_object_is_found_again_in_the_large_photo_that_it_was_taught_from():
    photo, outline = paste(np.tile(clutter(9, 480, 640), (3, 3, 1)), toy(2), 1500, 900, scale=0.3)
    project = Project()
    project.learn(photo, outline)
    assert project.recognize(photo)[0].center == pytest.approx((1500, 900), abs=1)


def test_a_counter_example_suppresses_its_like_and_spares_the_object(toys):
    picture, outline = toy(0)
    fake = np.where(np.arange(160)[:, None, None] < 85, picture, toy(7)[0][:, ::-1]), outline
    photo, elsewhere = (paste(clutter(seed), fake, 160, 120, scale)[0] for seed, scale in ((1, 1), (2, 0.9)))
    wrong = toys.recognize(photo)[0]
    assert wrong.label == "ant" and toys.recognize(elsewhere)
    toys.reject(photo, wrong)
    assert toys.recognize(photo) == toys.recognize(elsewhere) == []
    assert labels(toys.recognize(paste(clutter(3), toy(0), 160, 120)[0])) == ["ant"]


def test_the_paper_preset_scans_every_window():
    project = Project("paper")
    project.learn(*toy(0), "ant")
    project.learn(*toy(1), "bee")
    photo, outline = paste(np.full((150, 190, 3), 110, np.uint8), toy(1), 105, 70)
    found = project.recognize(photo, min_size=90)[0]
    assert found.label == "bee" and iou(found.outline, outline, photo.shape) > 0.8
    assert project.recognize(photo, window=Window.around(outline))[0].label == "bee"


def test_the_scan_reports_what_looking_through_every_window_would(monkeypatch):
    project = Project("paper")
    project.learn(*toy(1), "bee")
    photo, _ = paste(clutter(2)[:150, :190], toy(1), 105, 70)

    def reported():
        return [(d.confidence, d.center) for d in project.recognize(photo, min_size=90, min_confidence=0.05)]

    monkeypatch.setattr(scan, "MISSES", 0)
    few = reported()
    monkeypatch.setattr(scan, "MISSES", 10_000)
    assert few and few == reported()


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_backtracking_marks_the_objects_edges_and_no_clutter(preset):
    project = Project(preset)
    project.learn(*toy(1), "bee")
    photo, outline = paste(clutter(1), toy(1), 160, 120)
    edges = project.recognize(photo, window=Window.around(outline))[0].trace.edges
    middles, reach = (edges[:, :2] + edges[:, 2:]) / 2, outline.size / 16
    border = np.argwhere(np.gradient(outline.mask(*photo.shape[:2]).astype(float))[0])[:, ::-1]
    distances = np.linalg.norm(middles[:, None] - border, axis=2)
    on_object = [outline.contains(*middle) for middle in middles] | (distances.min(1) < reach)
    assert 60 < len(edges) < 700
    assert on_object.mean() > 0.9
    steps = np.argwhere(np.abs(np.gradient(photo.astype(float), axis=(0, 1))).max((0, 3)) > 15)[:, ::-1]
    assert np.median(np.linalg.norm(middles[:, None] - steps, axis=2).min(1)) < outline.size / 50
    assert (np.ptp(middles, axis=0) > 0.7 * np.array(outline.box[2:])).all()


def test_other_things_on_the_same_plain_backdrop_are_hardly_ever_named():
    named = {}
    for taught in range(4):
        project = Project()
        project.learn(*toy(taught))
        named |= {
            (taught, shown): each.confidence
            for shown in range(9)
            for each in project.recognize(toy(shown)[0])
        }
    assert min(named.pop((seed, seed)) for seed in range(4)) > 0.95
    assert len(named) <= 1 and max(named.values(), default=0) < 0.6


def test_hopeless_looks_are_dropped_and_the_same_is_found(toys, monkeypatch):
    photo = pair()[0]

    def outcome():
        candidates = attention.attend(Search.of(toys.state, Retina(photo), SearchOptions()), silent)
        return len(candidates), labels(toys.recognize(photo))

    hasty = outcome()
    monkeypatch.setattr(attention, "HOPELESS", -np.inf)
    thorough = outcome()
    assert hasty[0] < thorough[0]
    assert hasty[1] == thorough[1] == ["bee", "cat"]
