"""Deep pictures, bands and stacks, as microscopes and thermal cameras write them."""

import cv2
import numpy as np
import PIL.Image
import pytest
import tifffile

from cresceptron._support.errors import CresceptronError
from cresceptron.formats.images import read_image
from cresceptron.formats.photos import Photo, list_photos
from formats.made import scene

COLOR = scene()
GRAY = cv2.cvtColor(COLOR, cv2.COLOR_RGB2GRAY)
SHADE = (GRAY + np.random.default_rng(0).normal(0, 1, GRAY.shape)) / 255
"""From 0 to 1, with a sensor's noise."""


@pytest.fixture
def tiff(tmp_path):
    def write(samples, **options):
        tifffile.imwrite(tmp_path / "a.tif", samples, **options)
        return tmp_path / "a.tif"

    return write


def spoiled(samples, place, value):
    samples = samples.copy()
    samples[place] = value
    return samples


def frames(path):
    listing = list_photos([path])
    assert listing.problems == []
    return [photo.read() for photo in listing.photos]


DIM, THERMAL = (100 + 400 * SHADE).astype(np.uint16), (29_000 + 1000 * SHADE).astype(np.uint16)
DEEP = {
    "a hot pixel": spoiled(DIM, (3, 3), 65535),
    "a hot cluster": spoiled(DIM, np.s_[2:5, 2:5], np.arange(9).reshape(3, 3) * 999 + 50_000),
    "a hot column": spoiled(DIM, np.s_[:, 4], 40_000 + np.arange(160)),
    "a glint": spoiled(DIM, np.s_[:9, :40], 65535),
    "thermal": THERMAL,
    "thermal with a dead pixel": spoiled(THERMAL, (3, 3), 0),
    "thermal with a border": spoiled(THERMAL, np.s_[:10], 0),
    "a narrow range": (1000 + 100 * SHADE).astype(np.uint16),
    "signed": (1000 * SHADE - 900).astype(np.int16),
    "signed bytes": (250 * SHADE - 125).astype(np.int8),
    "32 bits": (4e9 + 1000 * SHADE).astype(np.uint32),
    "floats to 3.5": (3.5 * SHADE).astype(np.float32),
    "half floats": (3.5 * SHADE).astype(np.float16),
    "tiny floats": 1e-9 * SHADE,
    "kelvins": (293 + 4 * SHADE).astype(np.float32),
    "no data": spoiled(SHADE, np.s_[:10], -9999),
    "no numbers": spoiled(spoiled(5 * SHADE, np.s_[:5], np.nan), np.s_[5:7], np.inf),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", DEEP)
def test_any_range_keeps_the_scene(tiff, kind):
    inner = np.s_[12:, 12:]
    levels = read_image(tiff(DEEP[kind]))[..., 0][inner]
    assert np.corrcoef(levels.ravel(), GRAY[inner].ravel())[0, 1] > 0.99
    assert np.ptp(levels) >= 64


def test_a_thermal_png_is_stretched_as_a_tiff_is(tiff, tmp_path):
    PIL.Image.fromarray(THERMAL).save(tmp_path / "a.png")
    assert (read_image(tmp_path / "a.png") == read_image(tiff(THERMAL))).all()


def test_a_small_flat_object_on_noise_is_not_taken_for_a_glint(tiff):
    noise = np.random.default_rng(0).normal(200, 20, (600, 600)).astype(np.uint16)
    levels = read_image(tiff(spoiled(noise, np.s_[50:66, 50:66], 60_000)))
    assert levels[100:].max() <= 1
    assert levels[58, 58, 0] > 200


@pytest.mark.parametrize("value", [0, 7, np.nan])
def test_a_blank_picture_is_blank(tiff, value):
    assert np.ptp(read_image(tiff(np.full((20, 30), value, np.float32)))) == 0


@pytest.mark.parametrize("samples", [~GRAY, ~GRAY * np.uint16(257)], ids=["8", "16"])
def test_white_is_zero(tiff, samples):
    assert (read_image(tiff(samples, photometric="miniswhite"))[..., 0] == GRAY).all()


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        (COLOR / np.float32(255), {}),
        (COLOR / 255, {"compression": "zlib", "predictor": True}),
        (COLOR * np.uint16(257), {"compression": "lzw", "byteorder": ">"}),
        (COLOR * np.uint16(16), {"bitspersample": 12}),
        (np.moveaxis(COLOR * np.uint16(16), 2, 0), {"planarconfig": "separate"}),
        (COLOR, {"tile": (64, 64), "bigtiff": True}),
        (np.dstack([COLOR, GRAY, GRAY]), {"extrasamples": (0, 0), "planarconfig": "contig"}),
    ],
)
def test_color_is_the_same_however_it_is_stored(tiff, samples, options):
    (image,) = frames(tiff(samples, photometric="rgb", **options))
    assert (image == COLOR).all()


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *[("1", "group4"), ("1", "raw"), ("P", "tiff_lzw"), ("LA", "packbits"), ("RGB", "jpeg")],
        *[("YCbCr", "jpeg"), ("YCbCr", "tiff_lzw"), ("LAB", "raw"), ("CMYK", "tiff_adobe_deflate")],
    ],
)
def test_what_scanners_write_is_read_as_pillow_reads_it(tmp_path, mode, compression):
    PIL.Image.fromarray(COLOR).convert(mode).save(tmp_path / "a.tif", compression=compression)
    with PIL.Image.open(tmp_path / "a.tif") as picture:
        assert np.abs(read_image(tmp_path / "a.tif").astype(int) - picture.convert("RGB")).mean() < 1


@pytest.mark.parametrize("kind", ["unassalpha", "assocalpha"])
def test_a_deep_alpha_is_laid_on_white(tiff, kind):
    alpha = spoiled(np.full(GRAY.shape, 255, np.uint8), np.s_[:, :100], 0)
    samples = np.dstack([COLOR * (alpha[..., None] > 0), alpha]) * np.uint16(257)
    image = read_image(tiff(samples, photometric="rgb", extrasamples=[kind]))
    assert (image == spoiled(COLOR, np.s_[:, :100], 255)).all()


@pytest.mark.parametrize("count", [2, 3, 6])
@pytest.mark.parametrize("layout", ["imagej", "ome", "samples", "bare"])
def test_the_last_band_shows_though_the_others_are_noise(tiff, layout, count):
    noise = np.random.default_rng(0).normal(3000, 30, (count - 1, *GRAY.shape))
    bands = np.concatenate([noise, [DIM]]).astype(np.uint16)
    if layout in ("imagej", "ome"):
        path = tiff(bands, metadata={"axes": "CYX"}, **{layout: True})
    else:
        path = tiff(
            np.dstack(bands), photometric="minisblack", planarconfig={"samples": "contig"}.get(layout)
        )
    (image,) = frames(path)
    assert np.corrcoef(image[..., min(count, 3) - 1].ravel(), GRAY.ravel())[0, 1] > 0.8


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metadata": None},
        {"ome": True, "metadata": {"axes": "TYX"}},
        {"imagej": True, "metadata": {"axes": "ZYX"}, "truncate": True},
    ],
)
def test_a_stacks_pages_are_frames(tiff, options):
    pages = np.array([np.roll(GRAY, 9 * n, 1) for n in range(5)])
    path = tiff(pages, **options)
    assert (np.array(frames(path))[..., 0] == pages).all()
    last = list_photos([path.parent]).photos[-1]
    assert (last.name, Photo.from_key(last.key)) == ("a.tif#000004", last)
    assert (read_image(path)[..., 0] == pages[0]).all()


def test_each_moment_of_a_hyperstack_is_one_frame_of_its_channels(tiff):
    moments = np.array([np.roll(COLOR, 9 * n, 1) for n in range(4)])
    path = tiff(
        np.moveaxis(moments, 3, 1).reshape(2, 2, 3, 160, 256), imagej=True, metadata={"axes": "TZCYX"}
    )
    assert (np.array(frames(path)) == moments).all()


def test_pages_of_several_sizes_keep_their_order_and_a_thumbnail_is_no_page(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(GRAY[:21, :33], subfiletype=1, metadata=None)
        for page in (GRAY, COLOR[:90], GRAY):
            file.write(page, metadata=None)
    assert [len(image) for image in frames(tmp_path / "a.tif")] == [160, 90, 160]


@pytest.mark.parametrize("options", [{"imagej": True}, {"compression": "zlib"}, {"metadata": None}])
def test_a_stack_that_is_cut_short_is_reported(tiff, options):
    path = tiff(np.array([GRAY] * 6), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "seems cut short" in list_photos([path]).problems[0]


@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "packbits"])
def test_a_page_that_is_cut_short_is_refused_not_padded(tiff, compression):
    path = tiff(DIM, compression=compression)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(CresceptronError, match=r"a\.tif is damaged"):
        read_image(path)


def test_a_page_past_the_limit_is_refused_from_its_header(tiff):
    path = tiff(GRAY, metadata=None)
    with tifffile.TiffFile(path, mode="r+") as file:
        for tag in ("ImageWidth", "ImageLength"):
            file.pages[0].tags[tag].overwrite(30_000)
    with pytest.raises(CresceptronError, match="the limit is 200 megapixels"):
        read_image(path)
