"""Videos, busy backdrops and uneven light."""

import cv2
import numpy as np
import pytest

import scenes
from cresceptron import CresceptronError, Project
from cresceptron.eigenspace import outline_through, read_set
from cresceptron.eigenspace.backdrops import Backdrop
from cresceptron.eigenspace.segmentation import cut_out
from cresceptron_app.main import main
from formats.made import video_file
from turntable_scenes import before, grid, render, save, spin, table

BLACK, BUSY = np.full((160, 200, 3), 10, np.uint8), scenes.clutter(0)


def overlap(mask, ground, pose):
    truth = before(np.zeros_like(ground), 1, pose).any(2)
    return ((mask > 127) & truth).sum() / ((mask > 127) | truth).sum()


@pytest.mark.parametrize(
    ("poses", "start", "seconds"),
    [
        (np.arange(90) * 4.7, 0, 360 / 4.7 / 25),
        (np.arange(72) * 5, 0, 2.88),
        (np.arange(70) * 5, 0, 2.88),
        (np.arange(110) * -9, 0, 1.6),
        (np.r_[np.zeros(15), np.arange(80) * 5, np.full(10, 395)], 0.6, 2.88),
    ],
    ids=["more than a turn", "just one", "nearly one", "several", "with rests"],
)
def test_one_turn_is_found_in_a_video(tmp_path, poses, start, seconds):
    found = read_set(spin(tmp_path / "my toy.avi", BLACK, poses))
    assert (found.spin.start, found.spin.turn) == pytest.approx((start, seconds), abs=0.02)
    assert len(found.shots) >= 35 and {shot.object for shot in found.shots} == {"my toy"}
    assert [s.angles.pose for s in found.shots] == pytest.approx(
        [abs(poses[s.frame]) for s in found.shots], abs=2.5
    )


def test_a_half_turn_that_only_looks_alike_is_not_a_turn(tmp_path):
    frames = [before(BLACK, 1, pose, twofold=True) for pose in range(0, 420, 5)]
    for pose, frame in zip(np.radians(range(0, 420, 5)), frames):
        if np.cos(pose) > 0:
            cv2.circle(frame, (round(100 + 18 * np.sin(pose)), 80), 5, (255, 255, 255), -1)
    assert read_set(video_file(tmp_path / "toy.avi", frames)).spin.turn == pytest.approx(2.88, abs=0.02)


@pytest.mark.parametrize(
    ("poses", "message"),
    [(np.arange(50) * 5, "never comes back"), (np.zeros(20), "nothing moves"), ([0, 9], "too few frames")],
)
def test_a_video_without_a_turn_is_refused(tmp_path, poses, message):
    with pytest.raises(CresceptronError, match=message):
        read_set(spin(tmp_path / "toy.avi", BLACK, poses))


def test_part_of_a_turn_makes_an_arc_if_its_speed_is_given(tmp_path):
    found = read_set(spin(tmp_path / "toy.avi", BLACK, np.arange(20) * 5), step=30, turn=2.88)
    assert [shot.angles.pose for shot in found.shots] == [0, 30, 60, 90]


def test_the_commands_build_from_a_video_and_keep_its_backdrop(tmp_path, capsys):
    project, video = str(tmp_path / "toy.cresceptron"), spin(tmp_path / "toy.avi", BUSY, np.arange(80) * 5)
    assert main(["build", project, str(video), "--backdrop", str(save(tmp_path / "empty.png", BUSY))]) == 0
    assert "toy: 36 views; pose 0° to 350" in capsys.readouterr().out
    for picture in (before(BUSY, 1, 215), render(1, 215)):
        assert Project.load(project).estimate(picture).angles.pose == pytest.approx(215, abs=3)
    assert main(["pose", project, str(video)]) == 0
    assert "80 pictures, 0 unknown" in capsys.readouterr().out


def test_a_backdrop_is_followed_when_the_camera_moves_and_changes_its_exposure():
    move = cv2.getRotationMatrix2D((100, 100), 1.5, 1.04)
    moved = cv2.warpAffine(BUSY, move, BUSY.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
    assert overlap(Backdrop.of(BUSY)(before((moved * 0.85).astype(np.uint8), 1, 40)), BUSY, 40) > 0.9


def test_a_box_drawn_once_cuts_out_the_other_views():
    x, y = np.array(BUSY.shape[1::-1]) / 2
    box = outline_through([(x - 50, y - 50), (x + 50, y + 50)])
    backdrop = Backdrop.behind(box, [before(BUSY, 1, pose) for pose in range(0, 360, 45)])
    assert overlap(backdrop(before(BUSY, 1, 200)), BUSY, 200) > 0.7


def test_a_picture_of_some_other_place_is_refused(tmp_path):
    source = table(tmp_path / "set.csv", [1], grid((0, 20, 40)))
    with pytest.raises(
        CresceptronError, match=r"cannot cut out .*toy1-0\.png: it does not show that backdrop"
    ):
        Project().build(source, backdrop=BUSY)


def test_any_function_can_cut_the_views_out(tmp_path):
    project, source = Project(), table(tmp_path / "set.csv", [1], grid((0, 20, 40)))
    project.build(source, backdrop=lambda picture: picture.max(2) > 20)
    assert project.estimate(render(1, 30)).angles.pose == pytest.approx(30, abs=2)
    with pytest.raises(CresceptronError, match=r"a mask is \(128, 128\) booleans or bytes"):
        project.build(source, backdrop=lambda picture: picture)


def test_a_white_object_on_unevenly_lit_paper_has_no_halo_and_no_holes():
    y, x = np.mgrid[-1:1:160j, -1:1:200j]
    light = (1 - 0.12 * (x * x + y * y) + 0.04 * x)[..., None]
    toy = before(np.zeros_like(BLACK), 1, 50).max(2, keepdims=True)
    grain = np.random.default_rng(0).normal(0, 1.5, toy.shape)
    picture = (np.where(toy, 195 + 0.2 * toy, 232) * light + grain).repeat(3, 2).astype(np.uint8)
    assert overlap(cut_out(picture)[..., 3], BLACK, 50) > 0.92


def test_the_hole_in_a_handle_stays_open():
    picture = np.full((120, 120, 3), 220, np.uint8)
    cv2.circle(picture, (60, 60), 30, (40, 60, 200), 16)
    assert cut_out(picture)[60, [10, 30, 60], 3].tolist() == [0, 255, 0]


@pytest.mark.parametrize(
    ("degrees", "step", "last"), [(5, None, 340), (5, 20, 340), (5, 5, 340), (1, None, 68)]
)
def test_every_fourth_number_is_one_turn_if_the_pictures_say_so(tmp_path, degrees, step, last):
    for number in range(0, 72, 4):
        save(tmp_path / f"obj1__{number}.png", render(1, degrees * number))
    assert [shot.angles.pose for shot in read_set(tmp_path, step).shots] == pytest.approx(
        np.linspace(0, last, 18)
    )
