"""Clips as cameras, editors and broken downloads leave them."""

from pathlib import Path

import av
import numpy as np
import pytest

from cresceptron.formats.photos import list_photos

SAMPLES = Path(__file__).parent / "samples"


def numbered(path, codec, count=80):
    """A clip whose frames, like those of the samples, spell their numbers in binary in eight stripes."""
    noise = np.random.default_rng(0).integers(0, 256, (48, 128 + count, 3), np.uint8)
    with av.open(path, "w", options={"movflags": "faststart"} if path.suffix == ".mp4" else {}) as file:
        stream = file.add_stream(codec, 25, {"g": "20", "b": "500k"}, width=128, height=96)
        for n in range(count):
            stripes = np.repeat((n >> np.arange(8) & 1) * 255, 16)[:, None] * np.ones((48, 1, 3))
            pixels = np.vstack([stripes, noise[:, n : n + 128]]).astype(np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        file.mux(stream.encode())
    return path


def number(photo):
    return (photo.read()[24, 8::16, 0] > 128) @ 2 ** np.arange(8)


def whole(path):
    listing = list_photos([path])
    assert listing.problems == []
    return listing.photos


CONTAINERS = {"mp4": "libx264", "mkv": "libx264", "mts": "libx264", "avi": "mpeg4", "wmv": "wmv2"}


@pytest.mark.parametrize(("suffix", "codec"), [*CONTAINERS.items(), ("mpg", "mpeg2video")])
def test_every_frame_is_the_right_one_in_any_order(tmp_path, suffix, codec):
    photos = whole(numbered(tmp_path / f"a.{suffix}", codec))
    order = [*range(len(photos)), 0, 79, 41, 40, 3, 60]
    assert [number(photos[n]) for n in order] == order


@pytest.mark.parametrize("share", [0.5, 0.93])
@pytest.mark.parametrize(("suffix", "codec"), CONTAINERS.items())
def test_a_cut_is_reported_even_near_the_end(tmp_path, suffix, codec, share):
    path = numbered(tmp_path / f"a.{suffix}", codec)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share) | 1])
    listing = list_photos([path])
    assert "seems cut short" in listing.problems[0]
    assert number(listing.photos[10]) == 10


def test_a_clip_trimmed_without_encoding_has_only_the_frames_that_it_shows():
    photos = whole(SAMPLES / "trimmed.mp4")
    assert len([photo.read() for photo in photos]) == 100


@pytest.mark.parametrize(("name", "count"), [("hidden-frames.webm", 60), ("av1.mp4", 10)])
def test_vp8_with_hidden_frames_and_av1(name, count):
    assert [number(photo) for photo in whole(SAMPLES / name)] == list(range(count))


def test_a_display_matrix_that_turns_and_mirrors():
    stored, shown = (whole(SAMPLES / name)[5].read() for name in ("av1.mp4", "mirrored.mp4"))
    assert (shown == np.fliplr(np.rot90(stored))).all()


def test_a_playlist_is_no_video_whatever_its_name(tmp_path):
    numbered(tmp_path / "a.mkv", "libx264", 3)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mkv\n")
    assert "is not a video" in list_photos([tmp_path / "list.mp4"]).problems[0]
