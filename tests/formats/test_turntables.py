import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace.sets import read_set


@pytest.fixture
def read(tmp_path):
    def read(names, step=None):
        for name in names:
            (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "set" / name).touch()
        found = read_set(tmp_path / "set", step)
        return [(shot.object, shot.angles.pose) for shot in found.shots], " ".join(found.notes)

    return read


def test_coil_names_give_degrees(read):
    shots, notes = read(["obj12__85.png", "obj12__5.PNG", "more/a_b__22.5.jpg", "cover.png", ".obj1__0.png"])
    assert shots == [("obj12", 5), ("obj12", 85), ("a_b", 22.5)]
    assert "cover.png" in notes


@pytest.mark.parametrize("first", [0, 1])
def test_views_that_are_numbered_go_once_round_and_it_says_so(read, first):
    names = [f"obj1__{first + n}.png" for n in range(72) if n != 3]
    shots, notes = read(names)
    assert [pose for _, pose in shots] == [5 * n for n in range(72) if n != 3]
    assert "72 views, taken as 5° apart" in notes
    assert read(names, step=1)[0][-1] == ("obj1", first + 71)
    assert read(names, step=2)[0][-1] == ("obj1", 142)


def test_subfolders_are_objects_in_natural_order(read):
    shots, notes = read(
        ["cup/1.png", "cup/10.png", "cup/2.png", "cup/notes.txt", "duck/a.png", "duck/b.png", "x.png"]
    )
    assert shots == [("cup", 0), ("cup", 120), ("cup", 240), ("duck", 0), ("duck", 180)]
    assert "evenly spaced" in notes and "x.png" in notes


def test_a_flat_folder_is_one_object(read):
    assert read(["a.png", "b.png", "c.png"], step=15)[0] == [("set", 0), ("set", 15), ("set", 30)]


def test_angles_are_not_guessed_beside_a_table(read):
    with pytest.raises(CresceptronError, match=r"name it \(train.csv\)"):
        read(["cup/1.png", "train.csv"])


def test_a_table_whose_poses_look_like_numbers_is_taken_at_its_word_with_a_note(tmp_path):
    (tmp_path / "set.csv").write_text("file,object,pose\n" + "".join(f"{n}.png,cup,{n}\n" for n in range(72)))
    found = read_set(tmp_path / "set.csv")
    assert found.shots[-1].angles.pose == 71 and "multiply them by 5" in found.notes[0]
