import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace import Angles, tables
from cresceptron.eigenspace.tables import read_table

CLEAN = "file,object,pose,light\nv/a.png,café cup,22.5,-30\nv/b.png,duck,0,15\n"
HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)

SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("22.5", "22,5"),
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "quoted decimal comma": CLEAN.replace("22.5", '"22,500"'),
    "tabs": CLEAN.replace(",", "\t"),
    "all quoted": "\n".join(";".join(f'"{cell}"' for cell in row.split(",")) for row in CLEAN.splitlines()),
    "spaces round cells": CLEAN.replace(",", " , "),
    "upper case": HEADER.upper() + FIRST + SECOND,
    "units in the header": "File name,Object,Pose (°),light_deg\n" + FIRST + SECOND,
    "a row of units": HEADER + ",,deg,deg\n" + FIRST + SECOND,
    "another order": "light,pose,file,object\n-30,22.5,v/a.png,café cup\n15,0,v/b.png,duck\n",
    "an index and notes": f',{HEADER.strip()},notes\n0,{FIRST.strip()},"a,\nb"\n1,{SECOND}',
    "blank rows": "\n" + HEADER + ",,,\n" + FIRST + "\n\n" + SECOND + ",,,\n",
    "a title": "Turntable, 3 May; one file a row\nfile\n\n" + CLEAN,
    "comments and a total": HEADER + "# first day\n" + FIRST + SECOND + "Total,,22.5,-15\n",
    "a Markdown fence": "```csv\n" + CLEAN + "```\n",
    "two tables joined": HEADER + FIRST + HEADER + SECOND,
    "an empty tilt column": CLEAN.replace("light", "light,tilt").replace("-30", "-30,NA"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "typed numbers": CLEAN.replace("22.5", "2.25E+01").replace("-30", "−30°").replace("15", "+15 deg"),
    "backslashes": CLEAN.replace("/", "\\"),
    "no-break space, loose accent": CLEAN.replace("é ", "e\u0301\u00a0"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments):
        (tmp_path / "set.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "set.csv", *arguments)

    return read


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_result(read, tmp_path, spelling):
    assert [(shot.path, shot.object, shot.angles) for shot in read(SPELLINGS[spelling])] == [
        (tmp_path / "v/a.png", "café cup", Angles(22.5, -30)),
        (tmp_path / "v/b.png", "duck", Angles(0, 15)),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("22.5", "22,5"), "line 2 has more cells than the header"),
        (CLEAN.replace("22.5", "#DIV/0!"), "line 2: the pose '#DIV/0!' is not a number"),
        (CLEAN.replace("22.5", "22-May"), "line 2: the pose '22-May' is not a number"),
        (CLEAN.replace("15", "1e999"), "line 3: the light '1e999' is not a number"),
        (CLEAN.replace("light", "Pose"), "2 columns for pose"),
        (CLEAN.replace("v/b.png", ""), "line 3 names no file"),
        (CLEAN.replace("v/b", "v/\0"), "line 3 names no file"),
        (CLEAN.replace("café", '"café'), "close its quote"),
        (CLEAN.replace("duck", "d" * 200_000), "line 3, is not CSV"),
        (FIRST + SECOND, "no column called file"),
        ("", "no column called file"),
        (HEADER, "no rows"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        (CLEAN.encode("cp1252"), "save it as CSV UTF-8"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_what_is_ambiguous_or_broken_gets_one_line_that_names_it(read, text, message):
    with pytest.raises(CresceptronError, match=message) as caught:
        read(text)
    assert "set.csv" in str(caught.value) and "\n" not in str(caught.value)


def test_a_test_table_needs_only_its_files(read, tmp_path):
    assert [shot.path for shot in read(f"file\n#1.png\n{tmp_path}/b.png\n")] == [
        tmp_path / "#1.png",
        tmp_path / "b.png",
    ]
    notes = []
    assert read(CLEAN.replace("22.5", "?"), notes)[0].angles == Angles()
    assert "line 2" in notes[0]


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_TABLE", 2**20)
    with pytest.raises(CresceptronError, match="3 MB; the limit is 1 MB"):
        read(CLEAN + "\n" * 2**21)
