import numpy as np
import pytest
from pycocotools import mask as rle

from cresceptron.formats.datasets import read_dataset
from formats.made import json_file, picture_file, washer

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")

WASHER = washer().mask(80, 100)
SOLID = np.pad(np.ones((40, 40), bool), ((10, 30), (20, 40)))
PACKED = {"size": [80, 100], "counts": rle.encode(np.asfortranarray(WASHER))["counts"].decode()}
RUNS = np.diff(np.flatnonzero(np.diff(WASHER.T.ravel())) + 1, prepend=0, append=8000).tolist()


def coco(**annotation):
    return {
        "images": [{"id": 7, "file_name": "a.png", "width": 100, "height": 80}],
        "categories": [{"id": 0, "name": "washer"}],
        "annotations": [{"id": 1, "image_id": 7, "category_id": 0, "bbox": [20, 10, 40, 40], **annotation}],
    }


@pytest.mark.parametrize(
    ("annotation", "mask"),
    [
        ({"segmentation": [[20, 10, 60, 10, 60, 50, 20, 50]]}, SOLID),
        ({"segmentation": [20, 10, 60, 10, 60, 50, 20, 50]}, SOLID),
        ({"segmentation": [[20, 10, 40, 10, 40, 50, 20, 50], [40, 10, 60, 10, 60, 50, 40, 50]]}, SOLID),
        ({"segmentation": []}, SOLID),
        ({"image_id": "7", "category_id": 0.0}, SOLID),
        ({"segmentation": PACKED}, WASHER),
        ({"segmentation": {"size": [80, 100], "counts": RUNS}, "bbox": None}, WASHER),
    ],
)
def test_polygons_boxes_and_both_kinds_of_rle(tmp_path, annotation, mask):
    (annotated,) = read_dataset([json_file(tmp_path / "c.json", coco(**annotation))]).photos
    assert annotated.shapes[0].label == "washer"
    assert np.array_equal(annotated.shapes[0].outline.mask(80, 100), mask)


@pytest.mark.parametrize("folder", ["annotations", "annotations/images", "images", "photos", "val2017"])
def test_the_photos_are_found_where_datasets_keep_them(tmp_path, folder):
    photo = picture_file(tmp_path / folder / "a.png", np.zeros((80, 100), np.uint8))
    json_file(tmp_path / "annotations/instances_val2017.json", coco())
    assert read_dataset([tmp_path / "annotations"]).photos[0].photo.path == photo


def test_a_folder_of_photos_can_be_named(tmp_path):
    picture_file(tmp_path / "a.png", np.zeros((80, 100), np.uint8))
    photo = picture_file(tmp_path / "moved/a.png", np.zeros((80, 100), np.uint8))
    dataset = read_dataset([json_file(tmp_path / "c.json", coco())], photo.parent)
    assert dataset.photos[0].photo.path == photo


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        ({"image_id": 8}, "not listed"),
        ({"segmentation": [[1, 2, 3]]}, "not pairs of numbers"),
        ({"segmentation": {"size": [80, 100], "counts": [5, 5]}}, "does not fit its size"),
        ({"segmentation": {"size": [80, 100], "counts": PACKED["counts"] + "oo"}}, "not RLE"),
        ({"segmentation": {"size": [80, 100], "counts": PACKED["counts"] + "ooo0"}}, "Invalid RLE"),
        (
            {"segmentation": PACKED | {"size": [100, 80]}},
            "its mask is 80 × 100 pixels, and its photo 100 × 80",
        ),
        ({"segmentation": PACKED | {"size": [10**6, 10**6]}}, "the limit is 200 megapixels"),
    ],
)
def test_a_fault_is_named_with_its_annotation(tmp_path, annotation, cause):
    (problem,) = read_dataset([json_file(tmp_path / "c.json", coco(**annotation))]).problems
    assert "c.json: annotation 1: " in problem
    assert cause in problem


def test_two_images_with_one_id_are_ambiguous(tmp_path):
    data = coco()
    data["images"].append({"id": 7, "file_name": "b.png"})
    assert "two of its images have one id" in read_dataset([json_file(tmp_path / "c.json", data)]).problems[0]


def test_a_box_is_turned_clockwise_by_cvats_rotation(tmp_path):
    data = coco(bbox=[10, 35, 80, 10], segmentation=[], attributes={"occluded": False, "rotation": 30.0})
    (shape,) = read_dataset([json_file(tmp_path / "c.json", data)]).photos[0].shapes
    assert shape.outline.contains(50 + 35 * 0.866, 40 + 35 * 0.5)
    assert shape.outline.area == pytest.approx(800)
    assert shape.box[2:] == pytest.approx((74.3, 48.7), abs=0.1)


@pytest.mark.parametrize(
    ("others", "more", "crowd"),
    [(0, {}, False), (1, {}, True), (1, {"attributes": {"occluded": False}}, False)],
    ids=["every mask is marked", "a true crowd", "a mask from CVAT"],
)
def test_what_iscrowd_means(tmp_path, others, more, crowd):
    data = coco(segmentation=PACKED, iscrowd=1, **more)
    data["annotations"] += coco()["annotations"] * others
    assert read_dataset([json_file(tmp_path / "c.json", data)]).photos[0].shapes[0].crowd == crowd


def test_cvats_layout_keeps_the_subsets_apart_and_reads_only_the_instances(tmp_path):
    photos = []
    for subset in ("my_train", "val"):
        photos.append(picture_file(tmp_path / "images" / subset / "a.png", SOLID))
        json_file(tmp_path / f"annotations/instances_{subset}.json", coco())
        json_file(tmp_path / f"annotations/labels_{subset}.json", coco(bbox=None))
    assert [annotated.photo.path for annotated in read_dataset([tmp_path]).photos] == photos


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("a", "a.png"),
        ("frame.001", "frame.001.JPG"),
        ("my%20caf%C3%A9.png", "my café.png"),
        ("sub%20set/a", "sub set/a.png"),
        ("50%20.png", "50%20.png"),
        ("cafe\u0301.PNG", "café.png"),
    ],
)
def test_ways_to_write_a_file_name(tmp_path, written, name):
    photo, data = picture_file(tmp_path / "images" / name, SOLID, format="PNG"), coco()
    data["images"][0]["file_name"] = written
    assert read_dataset([json_file(tmp_path / "c.json", data)]).photos[0].photo.path.samefile(photo)


def test_a_name_that_fits_two_photos_is_ambiguous(tmp_path):
    data = coco()
    data["images"][0]["file_name"] = "a"
    for name in ("a.png", "a.jpg"):
        picture_file(tmp_path / name, SOLID)
    assert "could be a.jpg or a.png" in read_dataset([json_file(tmp_path / "c.json", data)]).problems[0]
