import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import pytest
from PIL.PngImagePlugin import PngInfo

from cresceptron._files.reading import check_bytes, check_size
from cresceptron._support.errors import CresceptronError
from cresceptron.formats.images import read_image, read_layers, read_thumbnail
from formats.made import picture_file

ROWS, COLUMNS = np.mgrid[:48, :64]
CLEAN = np.dstack([COLUMNS * 4, ROWS * 5, 255 - COLUMNS * 2 - ROWS]).astype(np.uint8)
GRAY = CLEAN[..., 0]

STORED_AS = {
    1: lambda upright: upright,
    2: np.fliplr,
    3: lambda upright: np.rot90(upright, 2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}


def error(image, clean):
    assert image.shape == clean.shape
    assert image.dtype == np.uint8
    return np.abs(image.astype(int) - clean).mean()


@pytest.mark.parametrize(
    ("suffix", "loss"),
    [("png", 0), ("tif", 0), ("bmp", 0), ("ppm", 0), ("jpg", 3), ("webp", 3), ("heic", 3), ("gif", 6)],
)
def test_every_format_gives_the_same_picture(tmp_path, suffix, loss):
    image = read_image(picture_file(tmp_path / f"a.{suffix}", CLEAN))
    assert error(image, CLEAN) <= loss
    assert image.flags.writeable
    assert image.flags.c_contiguous


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
def test_every_exif_orientation_comes_out_upright(tmp_path, suffix):
    for orientation, stored in STORED_AS.items():
        exif = PIL.Image.Exif()
        exif[0x0112] = orientation
        path = picture_file(tmp_path / f"a.{suffix}", stored(CLEAN), exif=exif.tobytes())
        assert error(read_image(path), CLEAN) < 4, orientation
        assert error(read_thumbnail(path, 32), CLEAN[::2, ::2]) < 6, orientation


@pytest.mark.parametrize(
    ("mode", "suffix", "loss"),
    [("RGBA", "png", 0), ("CMYK", "tif", 0), ("CMYK", "jpg", 3), ("P", "png", 6), ("P", "bmp", 6)],
)
def test_color_modes(tmp_path, mode, suffix, loss):
    picture = PIL.Image.fromarray(CLEAN).convert(mode, palette=PIL.Image.Palette.ADAPTIVE)
    picture.save(tmp_path / f"a.{suffix}")
    assert error(read_image(tmp_path / f"a.{suffix}"), CLEAN) <= loss


@pytest.mark.parametrize(("mode", "suffix"), [("L", "pgm"), ("L", "png"), ("LA", "png"), ("F", "tif")])
def test_gray_has_three_equal_channels(tmp_path, mode, suffix):
    PIL.Image.fromarray(GRAY).convert(mode).save(tmp_path / f"a.{suffix}")
    assert error(read_image(tmp_path / f"a.{suffix}"), np.dstack([GRAY] * 3)) == 0


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
@pytest.mark.parametrize("suffix", ["png", "tif", "pnm"])
@pytest.mark.parametrize("clean", [CLEAN, GRAY], ids=["color", "gray"])
def test_deep_samples_keep_their_top_eight_bits(tmp_path, bits, suffix, clean):
    samples = np.rint(clean * ((2**bits - 1) / 255)).astype(np.uint16)
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), samples[..., ::-1] if clean.ndim == 3 else samples)
    expected = clean if clean.ndim == 3 else np.dstack([clean] * 3)
    assert error(read_image(tmp_path / f"a.{suffix}"), expected) == 0


@pytest.mark.parametrize("shape", [(701, 503, 3), (701, 503), (2, 140_000)])
def test_a_large_picture_has_no_seams(tmp_path, shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert (read_image(picture_file(tmp_path / "a.bmp", noise)) == np.atleast_3d(noise)).all()


def test_a_pgm_that_declares_twelve_bits():
    samples = (GRAY.astype(int) * 16).astype(">u2")
    assert error(read_image(b"P5 64 48 4095\n" + samples.tobytes())[..., 0], GRAY) == 0


def test_a_tag_of_the_wrong_type_does_not_spoil_a_photo(tmp_path):
    exif = PIL.Image.Exif()
    exif.update({0x010F: "Maker", 0x0112: 6})
    text_as_a_fraction = exif.tobytes().replace(b"\x01\x0f\x00\x02", b"\x01\x1b\x00\x02")
    assert text_as_a_fraction != exif.tobytes()
    path = picture_file(tmp_path / "a.jpg", np.rot90(CLEAN), exif=text_as_a_fraction)
    assert error(read_image(path), CLEAN) < 4


def test_floats_from_zero_to_one(tmp_path):
    path = picture_file(tmp_path / "a.tif", (GRAY / 255).astype(np.float32))
    assert error(read_image(path)[..., 0], GRAY) == 0


def test_what_is_transparent_is_white_and_the_alpha_is_there_to_be_had(tmp_path):
    alpha = np.where(COLUMNS < 32, 255, 0).astype(np.uint8)
    path = picture_file(tmp_path / "a.png", np.dstack([CLEAN, alpha]))
    assert error(read_image(path), np.where(alpha[..., None], CLEAN, 255)) == 0
    colors, read_alpha = read_layers(path.read_bytes())
    assert error(colors, CLEAN) == error(read_alpha, alpha) == 0


@pytest.mark.parametrize("name", ["A.JPG", "no suffix", "写真 фото صورة.gif", "50% [a] #1.tiff"])
def test_the_name_does_not_matter(tmp_path, name):
    assert error(read_image(picture_file(tmp_path / name, CLEAN, format="PNG")), CLEAN) == 0


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "bmp", "heic"])
def test_a_file_cut_short_is_refused_not_padded(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 256, CLEAN.shape, np.uint8)
    path = picture_file(tmp_path / f"a.{suffix}", noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(CresceptronError, match=rf"a\.{suffix} is .*damaged"):
        read_image(path)


def test_what_is_no_picture_is_named(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "program.jpg").write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n")
    for name, cause in [
        ("empty.jpg", "not a picture"),
        ("program.jpg", "not a picture"),
        ("no.jpg", "no such"),
    ]:
        with pytest.raises(CresceptronError, match=f"{name}.*{cause}"):
            read_image(tmp_path / name)


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path):
    png = picture_file(tmp_path / "a.png", CLEAN).read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 20_000) + png[24:29]
    with pytest.raises(CresceptronError, match=r"30,000 × 20,000 .* the limit is 200 megapixels"):
        read_image(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_a_size_just_past_a_limit_does_not_read_as_the_limit():
    with pytest.raises(CresceptronError, match="is 1,025 MB; the limit is 1,024 MB"):
        check_bytes("a.json", 2**30 + 1, 2**30)
    with pytest.raises(CresceptronError, match=r"\(200.1 megapixels\); the limit is 200 "):
        check_size("a.png", 20_000, 10_001)


def test_importing_the_library_leaves_pillows_size_guard_alone():
    script = (
        "from PIL import Image; guard = Image.MAX_IMAGE_PIXELS; import cresceptron.formats.photos;"
        "print(Image.MAX_IMAGE_PIXELS == guard is not None)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "avif"])
def test_a_picture_past_pillows_guard_is_read_and_the_guard_stays(tmp_path, monkeypatch, suffix):
    large = cv2.resize(CLEAN, (1024, 768))
    path = picture_file(tmp_path / f"a.{suffix}", large)
    monkeypatch.setattr(PIL.Image, "MAX_IMAGE_PIXELS", 200_000)
    assert error(read_image(path), large) < 3
    assert PIL.Image.MAX_IMAGE_PIXELS == 200_000


@pytest.mark.parametrize("suffix", ["jpg", "webp", "png", "tif"])
@pytest.mark.parametrize("with_exif", [False, True])
def test_an_orientation_that_is_only_in_xmp_turns_nothing(tmp_path, suffix, with_exif):
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:Description tiff:Orientation="6"/></x:xmpmeta>'
    exif, text = PIL.Image.Exif(), PngInfo()
    exif[0x010F] = "Maker"
    text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    options = {"xmp": xmp, "pnginfo": text, "tiffinfo": {700: xmp}} | ({"exif": exif} if with_exif else {})
    assert error(read_image(picture_file(tmp_path / f"a.{suffix}", CLEAN, **options)), CLEAN) < 3


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_an_empty_fourth_band_is_no_alpha(tmp_path, suffix):
    path = picture_file(tmp_path / f"a.{suffix}", np.dstack([CLEAN, 0 * GRAY]))
    assert error(read_image(path), CLEAN) == 0
    assert read_layers(path)[1] is None
