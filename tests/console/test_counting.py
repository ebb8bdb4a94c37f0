"""The table of counts, the region, the scale, the histogram, and how photos and classes look."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from PySide6.QtCore import QPoint

from console.test_folders import export, rows
from console.user import pixels
from cresceptron import Scale
from cresceptron_app.console import wording
from cresceptron_app.console.tasks.bounding import parse_length


def test_the_table_tells_a_photo_with_nothing_from_one_not_searched(teacher):
    teacher.press("R", "T")
    assert teacher.counts[:3] == [
        ["All 4 photos", "1", "1", "2"],
        ["1-lesson.png", *"–––"],
        ["2-both.png", *"112"],
    ]
    teacher.press("Ctrl+R")
    assert teacher.counts[0][1:] == ["4", "2", "6"] and teacher.counts[4] == ["4-neither.png", *"000"]
    teacher.pick_row(teacher.workspace.count.table, 3)
    assert teacher.session.photo.name == "3-foxes.png"


def test_a_region_for_all_photos_and_one_for_this_photo(teacher, tmp_path):
    teacher.press("Ctrl+R", "T")
    teacher.choose("Count", "Draw a region")
    teacher.drag((0, 0), (160, 240))
    assert teacher.labels == ["owl"] and [row[-1] for row in teacher.counts] == ["3", "1", "1", "1", "0"]
    teacher.workspace.count.reach.setFocus()
    teacher.press("Down", "Ctrl+N")
    teacher.draw([(170, 5), (315, 5), (315, 235), (170, 235)])
    teacher.choose("Count", "polygon")
    assert teacher.labels == ["fox"]
    export(teacher, tmp_path / "out", "counts")
    assert [(row["fox"], row["owl"]) for row in rows(tmp_path / "out/counts.csv")][-1] == ("3", "0")
    teacher.choose("Count", "Clear the region")
    assert teacher.labels == ["owl"]


def test_a_line_sets_the_scale_of_the_measures(teacher, answers):
    teacher.press("R")
    length = teacher.tasks.measuring.known[teacher.tasks.results.selected.outline].length
    teacher.choose("Count", "by a line")
    answers.extend(["twenty", "20 mm"])
    teacher.drag((50, 200), (250, 200))
    measured = teacher.tasks.measuring.known[teacher.tasks.results.selected.outline]
    assert measured.length == pytest.approx(length / 10, rel=0.01)
    assert "mm²" in teacher.workspace.results.measures.text()


def test_the_scale_can_come_from_a_tiff(teacher, tmp_path):
    teacher.choose("Count", "TIFF")
    assert "records no scale" in teacher.message
    tifffile.imwrite(
        tmp_path / "a.tif", np.eye(40, dtype="u1"), imagej=True, resolution=(4, 4), metadata={"unit": "um"}
    )
    teacher.drop(tmp_path / "a.tif")
    teacher.choose("Count", "TIFF")
    assert teacher.session.state.counting.scale == Scale(0.25, 0.25, "µm")


@pytest.mark.parametrize(
    ("text", "length"),
    [
        *[
            ("10 mm", (10, "mm")),
            (" 2,5cm ", (2.5, "cm")),
            (".5 um", (0.5, "µm")),
            ("0,125 in", (0.125, "in")),
        ],
        *[(text, None) for text in ("1,000 µm", "1 000 µm", "10", "0 mm", "-3 mm", "mm", "1e3 mm", "1/2 in")],
    ],
)
def test_lengths_as_people_type_them(text, length):
    assert parse_length(text) == length


def test_a_click_on_the_histogram_selects_those_objects(teacher):
    teacher.press("R", "T")
    histogram, results = teacher.workspace.count.histogram, teacher.tasks.results
    small, large = sorted(results.findings, key=lambda finding: finding.outline.area)
    for x, finding in ((8, small), (histogram.width() - 8, large)):
        teacher.push(histogram, QPoint(x, 60))
        assert results.selection == [finding]
    teacher.press("Ctrl+R")
    teacher.workspace.count.scope.setFocus()
    teacher.press("Down")
    assert {label: counts.sum() for label, counts in histogram.bars.counts.items()} == {"fox": 4, "owl": 2}


def test_a_dim_photo_is_shown_brighter_but_searched_as_it_is(launch, album, tmp_path):
    dim = np.asarray(Image.open(album.photos[0])) // 10
    Image.fromarray(dim).save(tmp_path / "dim.png")
    user = launch(tmp_path / "dim.png")

    def shown():
        middle = user.canvas.place_of(160, 120).toPoint()
        return pixels(user.canvas)[
            middle.y() - 50 : middle.y() + 50, middle.x() - 50 : middle.x() + 50
        ].mean()

    stretched = shown()
    user.window.levels.automatic.setChecked(False)
    plain = shown()
    user.window.levels.brightness.setValue(60)
    assert plain < 26 and stretched > 80 and shown() > 2 * plain
    assert np.array_equal(user.session.photo.image, dim)


def test_a_class_keeps_the_color_that_was_chosen(teacher, answers):
    panel = teacher.workspace.classes
    teacher.pick_row(panel.list, 1)
    answers.append("#ff8800")
    teacher.push(panel.color)
    teacher.pick_row(panel.list, 0)
    teacher.pick(panel.merge.menu(), "owl")
    assert teacher.session.state.palette == {"owl": "#ff8800"}


def test_a_miss_never_reads_as_the_threshold():
    assert [wording.below(value, 0.5) for value in (0.44, 0.497, 0.5)] == ["0.44", *["just under 0.50"] * 2]
