import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.formats.photos import Photo, list_photos
from formats.made import video_file

UNEVEN = Path(__file__).parent / "samples" / "uneven-frame-rate.mp4"
"""200 frames of H.264, at 50 a second and then at 11. Eight stripes spell each one's number in binary."""


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def names(*paths):
    return [photo.name for photo in list_photos(paths).photos]


def shades(count):
    return [np.full((32, 48, 3), (20 * n, 0, 200), np.uint8) for n in range(count)]


def test_a_folder_is_listed_in_natural_order_without_hidden_files(tmp_path):
    touch(tmp_path, "img10.jpg", "IMG2.JPG", "img1.heic", "sub/a.png", "._img1.jpg", ".cache/b.jpg", "a.txt")
    assert names(tmp_path) == ["img1.heic", "IMG2.JPG", "img10.jpg", "sub/a.png"]


def test_names_are_unique_and_each_photo_comes_once(tmp_path):
    touch(tmp_path, "monday/a.jpg", "tuesday/a.jpg")
    paths = tmp_path / "monday", tmp_path / "tuesday/a.jpg", tmp_path / "monday/a.jpg"
    assert names(*paths) == ["monday/a.jpg", "tuesday/a.jpg"]
    assert names(tmp_path / "tuesday/../monday/a.jpg") == ["a.jpg"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_back_to_the_folder_is_not_followed_for_ever(tmp_path):
    touch(tmp_path, "sub/a.jpg")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert names(tmp_path) == ["sub/a.jpg"]


def test_paths_that_give_no_photo_are_reported(tmp_path):
    touch(tmp_path, "empty/notes.txt", "broken.mp4", "a.jpg")
    listing = list_photos([tmp_path / name for name in ("gone.jpg", "empty", "broken.mp4", "a.jpg")])
    assert [photo.name for photo in listing.photos] == ["a.jpg"]
    for problem, cause in zip(listing.problems, ("no such", "holds no photos", "not a video"), strict=True):
        assert cause in problem


def test_a_video_opens_as_its_frames(tmp_path):
    photos = list_photos([video_file(tmp_path / "clip.avi", shades(5))]).photos
    assert [photo.name for photo in photos] == [f"clip.avi#00000{n}" for n in range(5)]
    for number in (3, 4, 0, 0, 2):
        assert np.abs(photos[number].read() - shades(5)[number].astype(int)).max() < 6
    assert photos[1].thumbnail(24).shape == (16, 24, 3)
    assert Photo.from_key(photos[3].key) == photos[3]
    with pytest.raises(CresceptronError, match="has no frame 5"):
        Photo(tmp_path / "clip.avi", 5).read()


def test_a_video_that_is_cut_short_is_reported_and_gives_the_frames_it_has(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (30, 64, 96, 3), np.uint8)
    whole, cut = video_file(tmp_path / "whole.avi", noise), tmp_path / "cut.avi"
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    listing = list_photos([cut])
    assert 10 < len(listing.photos) < 20
    assert listing.problems == [f"{cut} seems cut short: it ends after {len(listing.photos)} frames"]
    assert list_photos([whole, UNEVEN]).problems == []


def test_seeking_lands_on_the_right_frame_though_the_frame_rate_varies():
    photos = list_photos([UNEVEN]).photos
    assert len(photos) == 200
    for number in (150, 33, 199, 90, 91, 0, 120):
        assert (photos[number].read()[100, 20::40, 0] > 128) @ 2 ** np.arange(8) == number


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_video_whose_name_is_not_utf8(tmp_path):
    assert len(names(shutil.copy(UNEVEN, tmp_path / os.fsdecode(b"caf\xe9.mp4")))) == 200


def test_videos_in_a_folder_open_only_if_it_has_no_pictures(tmp_path):
    video_file(tmp_path / "clip.avi", shades(2))
    assert len(names(tmp_path)) == 2
    touch(tmp_path, "a.jpg")
    assert names(tmp_path) == ["a.jpg"]
    assert "left out 1 video" in list_photos([tmp_path]).notes[0]


def test_a_picture_with_a_hash_in_its_name_is_no_frame(tmp_path):
    assert Photo.from_key(str(tmp_path / "a.jpg#12")) == Photo(tmp_path / "a.jpg#12")
