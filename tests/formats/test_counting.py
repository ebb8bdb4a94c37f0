"""Counts, measures, the region, the scale and YOLO datasets, from the command line and the library."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
import yaml

from cresceptron import Counting, Identity, Outline, Project, Scale, Sheet, apply_reviews, measure
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.photos import Photo, list_photos
from formats.made import PROJECT, detection, picture_file, scene, square, taught, video_file
from formats.test_export import FOUND, IMAGE, export, files, rows


def test_the_table_of_counts_has_empty_photos_and_totals(run):
    picture_file(Path("photos/b.png"), np.zeros_like(scene()))
    picture_file(Path("photos/c.png"), scene()[:, :130])
    assert run(f"recognize {PROJECT} photos --counts n.csv").status == 0
    assert Path("n.csv").read_text().splitlines() == [
        "photo,toy 1,toy 2",
        *("a.png,1,1", "b.png,0,0", "c.png,1,0", "total,2,1"),
    ]


def test_the_commands_honor_the_region_and_the_scale(run):
    project = Project.load(PROJECT)
    project.set_counting(Counting(Outline.of(square(0, 0, 130)), scale=Scale(0.5, 0.5, "µm")))
    project.save()
    assert "region" in run(f"recognize {PROJECT} photos --csv found.csv").err
    (row,) = rows(Path("found.csv"))
    assert (row["label"], row["unit"]) == ("toy 1", "µm")
    assert float(row["object_area"]) == pytest.approx(float(row["area"]) / 4, rel=0.01)


@pytest.mark.parametrize(
    ("edge", "in_region", "in_photo"),
    [("center", "abc", "abcde"), ("inside", "b", "bcde"), ("touching", "abcd", "abcde")],
)
def test_the_rules_for_an_object_on_an_edge(edge, in_region, in_photo):
    lefts = {"a": 0, "b": 40, "c": 85, "d": 95, "e": 150}
    found = apply_reviews([detection(label, square(left, 30, 20)) for label, left in lefts.items()])
    region, sheet = Outline.of(square(0, 0, 100)), Sheet(Identity("a", size=(200, 100)))
    own = Sheet(sheet.photo, region=region)
    for counting, photo, expected in [
        (Counting(region, edge), sheet, in_region),
        (Counting(Outline.of(square(500, 0, 9)), edge), own, in_region),
        (Counting(None, edge), sheet, in_photo),
    ]:
        assert "".join(finding.label for finding in counting.counted(found, photo)) == expected


@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ({"imagej": True, "resolution": (4, 2), "metadata": {"unit": "micron"}}, Scale(0.25, 0.5, "µm")),
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.3, "PhysicalSizeY": 0.3}}, Scale(0.3, 0.3, "µm")),
        ({"resolution": (5000, 5000), "resolutionunit": "CENTIMETER"}, Scale(2, 2, "µm")),
        ({"resolution": (72, 72), "resolutionunit": "INCH"}, None),
        ({}, None),
    ],
)
def test_a_tiff_gives_its_scale(tmp_path, options, scale):
    tifffile.imwrite(tmp_path / "a.tif", IMAGE[..., 0], **options)
    assert Photo(tmp_path / "a.tif").scale() == scale


def test_dots_per_inch_are_a_scale_only_if_asked_for(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", IMAGE[..., 0], resolution=(254, 254), resolutionunit="INCH")
    assert Photo(tmp_path / "a.tif").scale(by_inches=True).across == pytest.approx(0.1)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "stack.tif"])
def test_intensity_is_in_the_files_own_values(tmp_path, name):
    deep = np.full((80, 200), 29_000, np.uint16)
    deep[10:40, 100:130] = 29_750
    if name == "a.png":
        picture_file(tmp_path / name, deep)
    else:
        tifffile.imwrite(tmp_path / name, np.stack([deep // 2, deep]) if name == "stack.tif" else deep)
    photo = list_photos([tmp_path]).photos[-1]
    assert measure(FOUND[1].outline, photo.samples(photo.read())).intensity == 29_750


def test_a_class_keeps_its_color_through_merges_renames_and_saves(tmp_path):
    project = taught(1, 2, 3)
    colors = project.state.palette
    project.rename("toy 1", "toy 2")
    project.rename("toy 3", "duck")
    assert project.state.palette == {"toy 2": colors["toy 2"], "duck": colors["toy 3"]}
    project.set_color("duck", "#FF8800")
    project.forget_class("toy 2")
    project.save(tmp_path / "a.cresceptron")
    assert Project.load(project.path).state.palette == {"duck": "#ff8800"}


def test_two_writers_keep_each_others_scale_region_and_colors(tmp_path):
    taught(1, 2).save(path := tmp_path / "a.cresceptron")
    ours, theirs = Project.load(path), Project.load(path)
    theirs.set_counting(Counting(scale=Scale(2, 2, "mm")))
    theirs.set_color("toy 1", "#000001")
    theirs.save()
    ours.set_counting(Counting(Outline.of(square(0, 0, 9)), "inside"))
    ours.save()
    state = Project.load(path).state
    assert (state.counting.region.area, state.counting.edge, state.counting.scale.unit) == (
        81,
        "inside",
        "mm",
    )
    assert state.palette["toy 1"] == "#000001"


@pytest.mark.parametrize("boxes", [False, True])
def test_a_yolo_dataset_reads_back_the_same(tmp_path, boxes):
    photo, out = picture_file(tmp_path / "photos/sub/a.png", IMAGE), tmp_path / "out"
    assert export([tmp_path / "photos"], yolo=out, yolo_boxes=boxes) == []
    assert files(out) == ["data.yaml", "images/sub/a.png", "labels/sub/a.txt"]
    assert (out / "images/sub/a.png").read_bytes() == photo.read_bytes()
    names = dict(enumerate(["box", "washer", "unseen", "split"]))
    assert yaml.safe_load((out / "data.yaml").read_text()) == {
        "train": "images",
        "val": "images",
        "names": names,
    }
    for shape, found in zip(read_dataset([out]).photos[0].shapes, FOUND, strict=True):
        assert (shape.label, shape.traced) == (found.label, not boxes)
        assert shape.box == pytest.approx(found.outline.clipped(200, 80).box, abs=0.01)
        assert boxes or np.array_equal(shape.outline.mask(80, 200), found.mask(80, 200))


def test_yolo_gets_a_picture_of_each_frame_and_a_file_for_a_photo_with_nothing(tmp_path):
    export([video_file(tmp_path / "clip.avi", [IMAGE])], [], yolo=tmp_path / "out")
    assert files(tmp_path / "out") == ["data.yaml", "images/clip_000000.png", "labels/clip_000000.txt"]


def test_labeling_a_persons_yolo_dataset_keeps_its_numbers_and_files(run):
    shutil.copytree("photos", "set/images")
    Path("set/data.yaml").write_text("names: [toy 2]\n")
    assert "--overwrite" in run(f"recognize {PROJECT} set/images --yolo set").err
    Path("set/data.yaml").write_text(theirs := "names: [other, toy 2, toy 1]\n")
    assert run(f"recognize {PROJECT} set/images --yolo set --yolo-boxes").status == 0
    assert Path("set/data.yaml").read_text() == theirs
    lines = sorted(line.split() for line in Path("set/labels/a.txt").read_text().splitlines())
    assert [(line[0], round(float(line[1]), 1)) for line in lines] == [("1", 0.7), ("2", 0.3)]
    assert len(list_photos(["set"]).photos) == 1
