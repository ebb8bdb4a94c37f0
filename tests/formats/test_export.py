import csv
import json
import os
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from pycocotools.coco import COCO

from cresceptron._results.reviews import apply_reviews
from cresceptron._support.errors import CresceptronError, FileKept
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.export import Exporter, Outputs
from cresceptron.formats.images import read_image
from cresceptron.formats.photos import Photo, list_photos
from cresceptron.geometry import Outline
from formats.made import detection, picture_file, square, taught, video_file, washer

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")

IMAGE = np.full((80, 200, 3), 128, np.uint8)
TWO_PARTS = Outline(tuple(np.array(square(x, 60, 10), float) for x in (100, 120)))
FOUND = [
    detection("washer", washer(), 0.9),
    detection("box", square(100, 10, 30), 0.8, pose=85.0, light=-10.0),
    detection("washer", washer(170, 50), 0.7),
    detection("split", TWO_PARTS, 0.6),
]


def export(paths, detections=FOUND, **outputs):
    with Exporter(Outputs(**outputs), ["box", "washer", "unseen"]) as exporter:
        added = [exporter.add(photo, IMAGE, apply_reviews(detections)) for photo in list_photos(paths).photos]
    return [str(problem) for problems in added for problem in problems]


def files(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file())


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def photo(tmp_path):
    return picture_file(tmp_path / "photos/a.png", IMAGE)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_pycocotools_reads_the_coco_file_with_its_holes(photo, out):
    export([photo], coco=out / "found.json")
    coco = COCO(out / "found.json")
    assert coco.imgs == {1: {"id": 1, "file_name": "a.png", "width": 200, "height": 80}}
    assert [category["name"] for category in coco.cats.values()] == ["box", "washer", "unseen", "split"]
    assert list(coco.anns) == [1, 2, 3, 4]
    for annotation, found in zip(coco.anns.values(), FOUND):
        assert np.array_equal(coco.annToMask(annotation), found.mask(80, 200))
        assert (annotation["score"], annotation["bbox"]) == (found.confidence, list(found.box))
        assert coco.cats[annotation["category_id"]]["name"] == found.label
        assert len(annotation["segmentation"]) == len(found.outline.parts)
        assert (annotation.get("pose"), annotation.get("light")) == (found.pose, found.light)
        assert "tilt" not in annotation


@pytest.mark.parametrize("kind", ["coco", "labelme"])
def test_what_we_write_reads_back_the_same(photo, out, kind):
    export([photo], **{kind: out / "found.json" if kind == "coco" else out})
    (annotated,) = read_dataset([out]).photos
    assert annotated.photo.path == photo
    for shape, found in zip(annotated.shapes, FOUND, strict=True):
        assert shape.label == found.label
        assert np.array_equal(shape.outline.mask(80, 200), found.mask(80, 200))


def test_the_labelme_file_has_what_labelme_insists_on(photo, out):
    export([photo], labelme=out)
    data = json.loads((out / "a.json").read_text())
    assert (data["imagePath"], data["imageData"]) == ("../photos/a.png", None)
    assert (data["imageHeight"], data["imageWidth"]) == (80, 200)
    first = data["shapes"][0]
    assert {shape["shape_type"] for shape in data["shapes"]} == {"polygon"}
    assert (first["score"], first["flags"]) == (0.9, {})
    assert [shape["group_id"] for shape in data["shapes"]] == [None, None, None, 4, 4]


def test_frames_are_embedded_in_labelme_files_and_found_again_from_coco(tmp_path, out):
    clip = video_file(tmp_path / "clip.avi", [IMAGE, IMAGE])
    export([clip], labelme=out, coco=tmp_path / "found.json")
    assert files(out) == ["clip_000000.json", "clip_000001.json"]
    assert read_dataset([tmp_path / "found.json"]).photos[1].photo == Photo(clip, 1)
    clip.rename(tmp_path / "moved.avi")
    assert np.array_equal(read_dataset([out]).photos[1].read(), IMAGE)


def test_the_csv_file(photo, out):
    export([photo], csv=out / "found.csv")
    first, second = rows(out / "found.csv")[:2]
    expected = {"photo": "a.png", "label": "washer", "confidence": "0.9", "x": "40.0", "y": "30.0"}
    expected |= {"angle": "-12.0", "scale": "1.5", "area": "1200.0", "pose": "", "number": "1"}
    assert first.items() >= expected.items()
    assert (second["pose"], second["light"], second["tilt"]) == ("85.0", "-10.0", "")


@pytest.mark.parametrize(("label", "start"), [("nut", b"photo,"), ("écrou", b"\xef\xbb\xbfphoto,")])
def test_the_csv_file_has_a_byte_order_mark_only_if_excel_needs_one(photo, out, label, start):
    export([photo], [FOUND[0], detection(label, washer())], csv=out / "found.csv")
    assert (out / "found.csv").read_bytes().startswith(start)
    assert label in [row["label"] for row in rows(out / "found.csv")]


def test_the_mask_numbers_the_objects(photo, out):
    export([photo], masks=out)
    with PIL.Image.open(out / "a_mask.png") as picture:
        assert json.loads(picture.text["labels"]) == [found.label for found in FOUND]
        assert np.array_equal(picture, sum(n * found.mask(80, 200) for n, found in enumerate(FOUND, 1)))


def test_the_mask_has_room_for_more_than_255_objects(photo, out):
    export([photo], [detection("a", square(n % 50 * 4, n // 50 * 4, 3)) for n in range(300)], masks=out)
    with PIL.Image.open(out / "a_mask.png") as picture:
        assert np.unique(picture).tolist() == list(range(301))


def test_the_overlay_tints_objects_and_leaves_holes_and_the_photo_alone(photo, out):
    export([photo], overlays=out)
    change = np.abs(read_image(out / "a_overlay.jpg").astype(int) - 128).max(2)
    assert change[44, 40] > 15
    assert change[30, 40] < 8
    assert change[70, 75] < 8
    assert (IMAGE == 128).all()


@pytest.mark.parametrize("labels", [("杯子", "茶碗"), ("컵", "병"), ("كوب", "قلم"), ("कप", "घर"), ("é", "ü")])
def test_an_overlay_draws_any_script_and_not_empty_boxes(photo, out, labels):
    pictures = set()
    for label in labels:
        export([photo], [detection(label, square(80, 30, 40))], overlays=out)
        pictures.add((out / "a_overlay.jpg").read_bytes())
    assert len(pictures) == 2


@pytest.mark.parametrize(
    "label", ["=1+1", "@x", " -2+3", "../x", "CON", "<b>x</b>", 'a,"b"\nc', "\ud800"], ids=ascii
)
def test_a_label_is_only_ever_text(tmp_path, photo, out, label):
    outputs = {"coco": out / "f.json", "csv": out / "f.csv", "labelme": out, "masks": out, "overlays": out}
    assert export([photo], [detection(label, square(80, 30, 40))], **outputs) == []
    written = ["a.json", "a_mask.png", "a_overlay.jpg", "f.csv", "f.json"]
    assert files(tmp_path) == [*(f"out/{name}" for name in written), "photos/a.png"]
    assert json.loads((out / "a.json").read_text())["shapes"][0]["label"] == label
    cell = "'" * (label in ("=1+1", "@x", " -2+3")) + label.replace("\ud800", "\\ud800")
    assert [row["label"] for row in rows(out / "f.csv")] == [cell]


def test_photos_of_one_name_never_share_an_output(tmp_path, out):
    for name in ("x/a.jpg", "x/a.png", "x/sub/a.jpg", "y/a.jpg", "z/a.jpg"):
        picture_file(tmp_path / name, IMAGE)
    for folder in "xyzxzy":
        assert export([tmp_path / folder], labelme=out) == []
    assert {name: json.loads((out / name).read_text())["imagePath"] for name in files(out)} == {
        "a.json": "../x/a.jpg",
        "a.png.json": "../x/a.png",
        "sub/a.json": "../../x/sub/a.jpg",
        "a.jpg.json": "../y/a.jpg",
        "a.jpg-2.json": "../z/a.jpg",
    }


def test_a_rerun_replaces_our_files_but_not_the_users_or_those_they_edited(photo):
    folder = photo.parent
    outputs = {"labelme": folder, "masks": folder, "overlays": folder}
    (folder / "a_mask.png").write_bytes(b"the user's own")
    (problem,) = export([photo], **outputs)
    assert "a_mask.png, which was not written by Cresceptron" in problem
    export([photo], FOUND[:1], **outputs)
    assert len(json.loads((folder / "a.json").read_text())["shapes"]) == 1

    edited = (folder / "a.json").read_text().replace("washer", "nut")
    (folder / "a.json").write_text(edited)
    assert "a.json, which has been edited" in export([photo], **outputs)[0]
    assert (folder / "a.json").read_text() == edited
    assert (folder / "a_mask.png").read_bytes() == b"the user's own"

    assert export([photo], overwrite=True, **outputs) == []
    assert "nut" not in (folder / "a.json").read_text()
    assert np.array_equal(read_image(photo), IMAGE)


def test_our_pictures_are_not_taken_for_photos(photo):
    export([photo], masks=photo.parent, overlays=photo.parent / "overlays")
    assert list_photos([photo.parent]).photos == [Photo(photo)]


@pytest.mark.parametrize("finished", [0, 2])
def test_a_cancel_keeps_what_is_finished_or_else_the_old_files(photo, tmp_path, finished):
    outputs = Outputs(coco=tmp_path / "f.json", csv=tmp_path / "f.csv")
    export([photo], coco=outputs.coco, csv=outputs.csv)
    with pytest.raises(KeyboardInterrupt), Exporter(outputs, []) as exporter:
        for _ in range(finished):
            exporter.add(Photo(photo), IMAGE, apply_reviews(FOUND))
        raise KeyboardInterrupt
    assert len(COCO(outputs.coco).anns) == len(rows(outputs.csv)) == 4 * (finished or 1)
    assert not list(tmp_path.glob(".*.part"))


@pytest.mark.parametrize("kind", ["coco", "csv", "masks"])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(photo, kind):
    with pytest.raises(CresceptronError, match="cannot write"):
        Exporter(Outputs(**{kind: photo / "inside a file"}), []).__enter__()


@pytest.mark.parametrize("kind", ["coco", "labelme"])
def test_holes_and_an_island_in_one_survive_as_polygons(photo, out, kind):
    rings = [
        np.array(square(*place), float) for place in [(5, 5, 70), (18, 18, 8), (10, 10, 25), (45, 45, 20)]
    ]
    outline = Outline(tuple(rings[:2]), tuple(rings[2:]))
    export([photo], [detection("a", outline)], **{kind: out / "found.json" if kind == "coco" else out})
    (shape,) = read_dataset([out]).photos[0].shapes
    assert (len(shape.outline.parts), len(shape.outline.holes)) == (2, 2)
    assert np.array_equal(shape.outline.mask(80, 200), outline.mask(80, 200))


@pytest.mark.parametrize(
    ("name", "mode", "kind", "embedded"),
    [
        *[("a.jpg", "RGB", "JPEG", False), ("a.png", "RGBA", "PNG", False), ("a.tif", "L", "TIFF", False)],
        *[("a.png", "I;16", "PNG", True), ("a.jpg", "CMYK", "JPEG", True), ("a.jpg", "RGB", "HEIF", True)],
        *[("a.tif", "F", "TIFF", True), ("a.avif", "RGB", "AVIF", True)],
    ],
)
def test_a_photo_is_embedded_if_labelme_cannot_show_its_file(tmp_path, out, name, mode, kind, embedded):
    PIL.Image.fromarray(IMAGE[..., 0]).convert(mode).save(tmp_path / name, kind)
    export([tmp_path / name], labelme=out)
    assert bool(json.loads((out / "a.json").read_text())["imageData"]) == embedded
    assert np.array_equal(read_dataset([out]).photos[0].read(), IMAGE)


@pytest.mark.parametrize("kind", ["coco", "csv"])
def test_a_file_of_results_renews_our_own_and_keeps_a_persons(photo, tmp_path, kind):
    file = tmp_path / "results"
    for detections in (FOUND[:1], FOUND):
        export([photo], detections, **{kind: file})
    ours = file.read_text()
    assert "split" in ours
    for name, text in (("results", ours + "\n"), ("truth", ours)):
        (tmp_path / name).write_text(text)
        with pytest.raises(FileKept):
            export([photo], [], **{kind: tmp_path / name})
        assert (tmp_path / name).read_text() == text
        export([photo], [], overwrite=True, **{kind: tmp_path / name})
        assert "split" not in (tmp_path / name).read_text()


@pytest.mark.parametrize("name", ["a.cresceptron", "a project with an odd name", "photos/a.png", "link.csv"])
def test_results_never_replace_a_project_or_a_photo(photo, tmp_path, name):
    for project in ("a.cresceptron", "a project with an odd name"):
        taught(1).save(tmp_path / project)
    (tmp_path / "link.csv").symlink_to(photo)
    before = (tmp_path / name).read_bytes()
    with pytest.raises(CresceptronError, match="will not write results over"):
        export([photo], csv=tmp_path / name, overwrite=True)
    assert (tmp_path / name).read_bytes() == before


def test_a_run_that_read_no_photo_leaves_the_last_results(photo, out):
    outputs = {"coco": out / "f.json", "csv": out / "f.csv"}
    export([photo], **outputs)
    export([], **outputs)
    assert len(COCO(out / "f.json").anns) == len(rows(out / "f.csv")) == 4


def test_results_that_cannot_take_their_place_are_kept_beside_it(photo, out, monkeypatch):
    export([photo], FOUND[:1], csv=out / "f.csv")
    rename = Path.replace

    def as_if_open_in_excel(draft, target):
        if target.name == "f.csv":
            raise PermissionError(13, "Access is denied")
        return rename(draft, target)

    monkeypatch.setattr(Path, "replace", as_if_open_in_excel)
    with pytest.raises(CresceptronError, match=r"access is denied; the results are in .*f-2\.csv"):
        export([photo], csv=out / "f.csv", coco=out / "f.json")
    assert [len(rows(out / name)) for name in ("f.csv", "f-2.csv")] == [1, 4]
    assert len(COCO(out / "f.json").anns) == 4


@pytest.mark.parametrize("kind", ["csv", "masks"])
def test_drafts_that_a_kill_left_are_removed(photo, out, kind):
    out.mkdir()
    abandoned, in_use, foreign = (out / f".{name}.part" for name in ("a" * 32, "b" * 32, "download"))
    for draft in (abandoned, in_use, foreign):
        draft.touch()
    for draft in (abandoned, foreign):
        os.utime(draft, (1, 1))
    export([photo], **{kind: out / "f.csv" if kind == "csv" else out})
    assert set(out.glob(".*.part")) == {in_use, foreign}


def test_an_overlay_that_is_too_wide_costs_only_itself(tmp_path, out):
    wide = np.zeros((16, 65_600, 3), np.uint8)
    photo = Photo(picture_file(tmp_path / "wide.png", wide[..., 0].astype(np.uint16)))
    with Exporter(Outputs(overlays=out, masks=out, labelme=out), []) as exporter:
        (problem,) = exporter.add(photo, wide, [])
    assert "wide_overlay.jpg: a JPEG is at most 65,500 pixels across" in str(problem)
    assert files(out) == ["wide.json", "wide_mask.png"]


def test_a_pattern_or_a_subfolder_does_not_bring_our_pictures_back(photo):
    deeper = picture_file(photo.parent / "sub/b.png", IMAGE)
    export([photo.parent], masks=photo.parent)
    assert list_photos(photo.parent.glob("*.png")).photos == [Photo(photo)]
    assert list_photos([deeper.parent]).photos == [Photo(deeper)]
    assert len(list_photos([photo.with_name("a_mask.png")]).photos) == 1


def test_a_contact_sheet_has_a_cell_for_each_object_and_never_replaces_a_photo(tmp_path):
    photo, sheet = picture_file(tmp_path / "photos/a.png", IMAGE), tmp_path / "sheet.png"
    sizes = []
    for found in (FOUND, FOUND[:1], []):
        assert export([photo], found, sheet=sheet) == []
        sizes.append(read_image(sheet).shape[:2])
    assert sizes == [(430, 520), (220, 180), (220, 180)]
    with pytest.raises(CresceptronError, match="will not write a picture over"):
        export([photo], sheet=photo, overwrite=True)
