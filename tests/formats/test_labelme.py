import json

import numpy as np
import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.formats.datasets import read_dataset
from formats.made import base64_png, json_file, picture_file, shape, square, washer

PIXELS = np.random.default_rng(0).integers(0, 256, (80, 100, 3), np.uint8)
SQUARE = square(20, 10, 40)
CLEAN = {
    "version": "5.5.0",
    "flags": {},
    "shapes": [shape("Schlüssel", SQUARE)],
    "imagePath": "a.png",
    "imageData": None,
    "imageHeight": 80,
    "imageWidth": 100,
}


@pytest.fixture
def file(tmp_path):
    picture_file(tmp_path / "a.png", PIXELS)
    return tmp_path / "a.json"


def read(file, **changes):
    dataset = read_dataset([json_file(file, CLEAN | changes) if changes else file])
    if dataset.problems:
        raise CresceptronError(*dataset.problems)
    return dataset.photos[0]


def assert_clean(annotated):
    (only,) = annotated.shapes
    assert only.label == "Schlüssel"
    assert np.array_equal(np.argwhere(only.outline.mask(80, 100))[[0, -1]], [(10, 20), (49, 59)])
    assert only.outline.mask(80, 100).sum() == 1600
    assert np.array_equal(annotated.read(), PIXELS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_windows_line_ends(file, encoding):
    file.write_text(json.dumps(CLEAN, ensure_ascii=False, indent=2), encoding, newline="\r\n")
    assert_clean(read(file))


@pytest.mark.parametrize(
    "changes",
    [
        {"imagePath": "..\\{folder}\\a.png"},
        {"imagePath": "C:\\Users\\Ada\\Pictures\\a.png"},
        {"imagePath": "/somewhere/else/a.png"},
        {"imagePath": "its name before it was renamed.jpg"},
        {"imagePath": "A.PNG"},
        {"imagePath": None},
        {"imageData": ""},
        {"imageHeight": None, "imageWidth": None},
        {"imageHeight": -1, "imageWidth": -1},
        {"imageHeight": "80", "imageWidth": 100.0},
    ],
    ids=str,
)
def test_ways_to_name_the_photo(file, changes):
    changes = {k: v.format(folder=file.parent.name) if isinstance(v, str) else v for k, v in changes.items()}
    assert_clean(read(file, **changes))


@pytest.mark.parametrize("prefix", ["", "data:image/png;base64,"])
def test_an_embedded_photo_wins(file, prefix):
    picture_file(file.with_suffix(".png"), PIXELS[::-1])
    assert_clean(read(file, imageData=prefix + base64_png(PIXELS)))


@pytest.mark.parametrize(
    "record",
    [
        {"label": "Schlüssel", "points": SQUARE},
        shape(" Schlu\u0308ssel ", SQUARE),
        shape("Schlüssel", [*SQUARE, SQUARE[0]]),
        shape("Schlüssel", [[str(x), str(y)] for x, y in SQUARE]),
        shape("Schlüssel", [[20, 10], [60, 50]], "rectangle"),
        shape("Schlüssel", [[60, 10], [20, 50]], "rectangle"),
        shape("Schlüssel", SQUARE, "rectangle"),
        shape("Schlüssel", SQUARE, "rotation", direction=0.0),
        shape("Schlüssel", SQUARE, "oriented_rectangle"),
        shape("Schlüssel", [[20, 10], [59, 49]], "mask", mask=base64_png(np.ones((40, 40), np.uint8))),
        shape("Schlüssel", [[20.0, 10.0], [59.0, 49.0]], "mask", mask=base64_png(np.ones((40, 40), bool))),
    ],
)
def test_ways_to_draw_a_square(file, record):
    assert_clean(read(file, shapes=[record]))


def test_a_circle_is_a_center_and_a_point_on_the_rim(file):
    (circle,) = read(file, shapes=[shape("coin", [[50, 40], [62, 56]], "circle")]).shapes
    assert circle.box == pytest.approx((30, 20, 40, 40))
    assert circle.outline.area == pytest.approx(np.pi * 400, rel=0.01)


@pytest.mark.parametrize(
    "shapes",
    [
        [shape("w", [[20, 10], [59, 49]], "mask", mask=base64_png(washer(0, 0).mask(40, 40).view(np.uint8)))],
        [shape("w", [*SQUARE, SQUARE[0], *square(30, 20, 20), [30, 20]])],
        [shape("w", SQUARE), shape("_background_", square(30, 20, 20))],
    ],
    ids=["mask", "polygon that walks in", "background"],
)
def test_ways_to_draw_a_hole(file, shapes):
    (only,) = read(file, shapes=shapes).shapes
    assert len(only.outline.holes) == 1
    assert np.array_equal(only.outline.mask(80, 100), washer().mask(80, 100))


def test_shapes_with_one_label_and_group_are_one_object(file):
    groups = [("a", 0), ("a", None), ("a", 0), ("b", 0), ("a", None), ("a", 1)]
    shapes = [shape(label, square(15 * n, 0, 10), group_id=group) for n, (label, group) in enumerate(groups)]
    objects = [(each.label, len(each.outline.parts)) for each in read(file, shapes=shapes).shapes]
    assert objects == [("a", 2), ("a", 1), ("b", 1), ("a", 1), ("a", 1)]


def test_shapes_that_enclose_nothing_are_counted(file):
    nothing = [
        shape("a", [[5, 5]], "point"),
        shape("a", [[5, 5], [50, 50]], "line"),
        shape("a", SQUARE, "linestrip"),
        shape("a", [[0, 0], [10, 10], [30, 30]]),
        shape("a", []),
        shape("a", [[5, 5], [5, 50]], "rectangle"),
        shape("a", [[5, 5], [5, 5]], "circle"),
        shape("a", [[0, 0], [9, 9]], "mask", mask=base64_png(np.zeros((10, 10), np.uint8))),
    ]
    figure_of_eight = shape(7, [[0, 0], [40, 40], [40, 0], [0, 40]])
    annotated = read(file, shapes=[*nothing, figure_of_eight])
    assert (annotated.skipped, [each.label for each in annotated.shapes]) == (8, ["7"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"shapes": [shape("", SQUARE)]}, "shape 1: it has no label"),
        ({"shapes": [shape("a", SQUARE), {"label": "a"}]}, "shape 2: 'points' is missing"),
        ({"shapes": [shape("a", [[1, 2], [3], [4, 5]])]}, "not pairs of numbers"),
        ({"shapes": [shape("a", [[1, 2], [3, float("nan")], [4, 5]])]}, "not pairs of numbers"),
        ({"shapes": [shape("a", [[1, 2], [3, 10**400], [4, 5]])]}, "not pairs of numbers"),
        ({"shapes": [shape("a", SQUARE, "mask", mask="AAAA")]}, "its mask is not a picture"),
        ({"imagePath": "a\0.png"}, "is not the name of a photo"),
        ({"imageData": "AAAA"}, "its imageData is not a picture"),
        ({"imageWidth": 80, "imageHeight": 100}, "drawn on 80 × 100 pixels, but a.png is 100 × 80"),
    ],
)
def test_a_fault_is_named_with_its_file(file, changes, cause):
    with pytest.raises(CresceptronError, match=rf"a\.json.*{cause}"):
        read(file, **changes).read()


@pytest.mark.parametrize("name", ["gone.png", "line\nbreak.png", "x" * 5000], ids=lambda name: name[:4])
def test_a_missing_photo_gets_one_short_line(tmp_path, name):
    with pytest.raises(
        CresceptronError, match=r"^[^\n]{,300} is (missing; .* --photos|not the name of a photo)$"
    ):
        read(tmp_path / "a.json", imagePath=name).read()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"shapes": [', "not valid JSON.*line 1"),
        (b"[" * 100_000, "not valid JSON"),
        ('{"shapes": "ü"}'.encode("cp1252"), "not JSON in UTF-8"),
        (b"[1, 2]", "neither LabelMe nor COCO"),
    ],
    ids=["cut", "deep", "code page", "other"],
)
def test_a_file_that_is_not_labelme(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(CresceptronError, match=cause):
        read(file)


def test_a_folder_gives_each_labelme_file_once_and_notes_the_rest(file):
    json_file(file, CLEAN)
    json_file(file.with_name("settings.json"), {"zoom": 2})
    json_file(file.with_name("found.json"), {"images": [], "annotations": [], "categories": []})
    dataset = read_dataset([file.parent, file, file.with_suffix(".png")])
    assert (len(dataset.photos), len(dataset.notes), dataset.problems) == (1, 2, [])


@pytest.mark.parametrize(
    ("background", "area", "box"),
    [
        (square(50, 0, 70), 1200, (20, 10, 30, 40)),
        (square(50, 40, 30), 1500, (20, 10, 40, 40)),
        ([[35, 0], [45, 0], [45, 70], [35, 70]], 1200, (20, 10, 40, 40)),
        (square(70, 0, 20), 1600, (20, 10, 40, 40)),
    ],
    ids=["a side", "a corner", "right across", "elsewhere"],
)
def test_background_erases_what_it_crosses(file, background, area, box):
    (only,) = read(file, shapes=[shape("a", SQUARE), shape("_background_", background)]).shapes
    assert only.outline.mask(80, 100).sum() == area
    assert only.box == pytest.approx(box, abs=0.5)


def test_background_leaves_later_shapes_alone_and_may_erase_a_whole_earlier_one(file):
    annotated = read(
        file, shapes=[shape("a", SQUARE), shape("_background_", square(0, 0, 80)), shape("b", SQUARE)]
    )
    assert ([each.label for each in annotated.shapes], annotated.skipped) == (["b"], 1)


@pytest.mark.parametrize(
    ("points", "box"),
    [
        ([[20, 10], [80, 50]], (20, 10, 60, 40)),
        ([[20, 10], [80, 10], [80, 50], [20, 50]], (20, 10, 60, 40)),
        ([[38, 4], [86, 40], [62, 72], [14, 36]], (23.2, 13.9, 53.7, 48.2)),
    ],
)
def test_an_ellipse_fills_its_box(file, points, box):
    (only,) = read(file, shapes=[shape("egg", points, "ellipse")]).shapes
    assert only.box == pytest.approx(box, abs=0.1)
    assert only.outline.area == pytest.approx(np.pi * 30 * 20, rel=0.01)
