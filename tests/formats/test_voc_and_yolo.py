import numpy as np
import PIL.Image
import pytest

from cresceptron.formats.datasets import read_dataset
from formats.made import json_file, picture_file, shape, square

PIXELS = np.zeros((80, 100, 3), np.uint8)
BOX = "<bndbox><xmin>20</xmin><ymin>10</ymin><xmax>60.0</xmax><ymax> 50 </ymax></bndbox>"
LINE = "1 0.4 0.375 0.4 0.5"


def voc(body=BOX, name="a.png", label="écrou"):
    return f"<annotation><filename>{name}</filename><object><name>{label}</name>{body}</object></annotation>"


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding, newline="\r\n")
    return path


def only_shape(*paths):
    dataset = read_dataset(paths)
    assert dataset.problems == []
    (annotated,) = dataset.photos
    assert annotated.read().shape == PIXELS.shape
    (found,) = annotated.shapes
    return found


@pytest.fixture
def folder(tmp_path):
    return picture_file(tmp_path / "set/a.png", PIXELS).parent


@pytest.mark.parametrize(
    ("body", "traced"),
    [
        (BOX, False),
        (f"<part><name>head</name>{BOX.replace('20', '30')}</part>{BOX}", False),
        ("<robndbox><cx>40</cx><cy>30</cy><w>40</w><h>40</h><angle>1.5707963</angle></robndbox>", False),
        (f"{BOX}<polygon><x1>20</x1><y1>10</y1><x2>60</x2><y2>10</y2><x3>60</x3><y3>50</y3></polygon>", True),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ways_to_draw_in_voc(folder, body, traced, encoding):
    found = only_shape(write(folder / "a.xml", voc(body), encoding).parent)
    assert (found.label, found.traced, found.crowd) == ("écrou", traced, False)
    assert found.box == pytest.approx((20, 10, 40, 40))


def test_vocs_rotation_and_difficult(folder):
    turn = "<attributes><attribute><name>rotation</name><value>45</value></attribute></attributes>"
    found = only_shape(write(folder / "a.xml", voc(f"{BOX}{turn}<difficult>1</difficult>")))
    assert found.crowd
    assert found.box[2] == pytest.approx(40 * 2**0.5)


@pytest.mark.parametrize("name", ["a.png", "a", "its old name.jpg", ""])
def test_vocs_own_layout(tmp_path, name):
    picture_file(tmp_path / "JPEGImages/a.png", PIXELS)
    write(tmp_path / "Annotations/a.xml", voc(name=name))
    write(tmp_path / "ImageSets/Main/train.txt", "a\n")
    assert only_shape(tmp_path).label == "écrou"


@pytest.mark.parametrize(
    ("line", "traced"),
    [
        (LINE, False),
        (f"\n {LINE} 0.93\n\n".replace(" ", "\t"), False),
        ("1.0 4e-1 .375 0.4 0.5", False),
        ("1 0.2 0.125 0.6 0.125 0.6 0.625", True),
        ("1 0.2 0.125 0.6 0.125 0.6 0.625 0.2 0.625 0.93", True),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ways_to_draw_in_yolo(folder, line, traced, encoding):
    write(folder / "classes.txt", "bolt\nécrou \n", encoding)
    write(folder / "README.txt", "Photos of parts.")
    found = only_shape(write(folder / "a.txt", line, encoding).parent)
    assert (found.label, found.traced) == ("écrou", traced)
    assert found.box == pytest.approx((20, 10, 40, 40))


@pytest.mark.parametrize("layout", ["{}/train", "train/{}"])
@pytest.mark.parametrize(
    ("settings", "more"),
    [("names: [bolt, no]", ""), ("names:\n  0: bolt\n  1: no\nkpt_shape: [2, 2]", " 0.1 0.1 0.9 0.2")],
)
def test_yolos_own_layouts(tmp_path, layout, settings, more):
    picture_file(tmp_path / layout.format("images") / "a.jpg", PIXELS)
    write(tmp_path / layout.format("labels") / "a.txt", LINE + more)
    write(tmp_path / "data.yaml", settings)
    found = only_shape(tmp_path)
    assert (found.label, found.box) == ("no", pytest.approx((20, 10, 40, 40)))


def test_yolos_shares_are_of_the_upright_photo(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    photo = picture_file(tmp_path / "a.jpg", np.rot90(PIXELS), exif=exif)
    write(tmp_path / "a.txt", LINE)
    assert only_shape(photo).box == pytest.approx((20, 10, 40, 40))


def test_with_no_list_of_classes_a_label_is_its_number(folder):
    dataset = read_dataset([write(folder / "a.txt", LINE)])
    assert dataset.photos[0].shapes[0].label == "1"
    assert "add a classes.txt" in dataset.notes[0]


def test_an_empty_yolo_file_is_a_photo_with_no_objects(folder):
    assert [each.shapes for each in read_dataset([write(folder / "a.txt", "").parent]).photos] == [[]]


def test_a_folder_gives_one_format_and_notes_the_others(folder):
    write(folder / "a.txt", LINE)
    write(folder / "a.xml", voc())
    write(folder / "a.png.aux.xml", "<PAMDataset/>")
    assert only_shape(folder).label == "écrou"
    json_file(folder / "a.json", {"shapes": [shape("nut", square(5, 5, 20))], "imagePath": "a.png"})
    assert only_shape(folder).label == "nut"
    assert len(read_dataset([folder]).notes) == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.xml", "<annotation><object>", "is not valid XML"),
        ("a.xml", "<annotations/>", "is not Pascal VOC"),
        ("a.xml", voc(BOX.replace("xmin", "left")), "object 1: 'bndbox/xmin' is missing"),
        ("a.xml", voc(BOX.replace("60.0", "60,5")), "object 1: its points are not pairs of numbers"),
        ("a.xml", voc(label=""), "object 1: it has no label"),
        ("a.txt", "0 40 30 40 40", "line 1: its places are not shares"),
        ("a.txt", "0 nan 0.3 0.4 0.4", "line 1: its places are not shares"),
        ("a.txt", f"{LINE}\n0 0,4 0,3 0,4 0,4", "line 2: it is not a class's number"),
        ("a.txt", "7 0.4 0.3 0.4 0.4", "classes.txt names no class 7"),
        ("b.txt", LINE, "its photo b.* is missing"),
        ("classes.txt", "nut", "only names the classes"),
    ],
)
def test_a_fault_is_named_with_its_file(folder, name, text, cause):
    write(folder / "classes.txt", "bolt\nnut")
    (problem,) = read_dataset([write(folder / name, text)]).problems
    assert name in problem
    assert cause in problem
