"""The one loader: any picture file becomes upright RGB bytes, as a viewer would show it."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from PIL import ExifTags, ImageCms, ImageFile
from PIL.Image import DecompressionBombError, DecompressionBombWarning, Transpose
from PIL.TiffImagePlugin import TiffImageFile

from cresceptron._files.reading import cause, check_size, opened
from cresceptron._results.counting import Scale
from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.formats._levels import eight_bits

Layers = tuple[Image, Array | None]
"""A picture's colors, and its alpha channel if that shows anything."""

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif"}
    | {".pgm", ".ppm", ".pbm", ".pnm", ".heic", ".heif", ".hif", ".avif"}
)

# Pillow knows more formats, but hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "HEIF", "WEBP", "AVIF")
_PLAIN_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF")
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_TURNS = {
    2: Transpose.FLIP_LEFT_RIGHT,
    3: Transpose.ROTATE_180,
    4: Transpose.FLIP_TOP_BOTTOM,
    5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_270,
    7: Transpose.TRANSVERSE,
    8: Transpose.ROTATE_90,
}
"""What makes a picture upright, by its EXIF orientation."""

_BAND_PIXELS = 2**17

pillow_heif.register_heif_opener()
_guard_lock = threading.Lock()


def read_image(source: str | Path | bytes, name: str = "") -> Image:
    """The picture in a file, or in a file's bytes, which errors call `name`. What is clear is white."""
    return _on_white(*read_layers(source, name))


def read_thumbnail(path: str | Path, size: int) -> Image:
    """The picture, at most `size` pixels each way."""
    return shrunk(_on_white(*read_layers(path, draft=size)), size)


def read_size(path: Path) -> tuple[int, int]:
    """The width and height of the upright picture. A JPEG's header is enough to tell."""
    with opened(path) as file, _decoding(str(path)):
        if file.read(2) == b"\xff\xd8":
            picture = _open(file, str(path))
            return picture.size[::-1] if _orientation(picture) in (5, 6, 7, 8) else picture.size
    height, width = read_image(path).shape[:2]
    return width, height


def is_plain(path: Path) -> bool:
    """Whether a program that has only Pillow, as labelme does, shows the file as it is read here."""
    with suppress(Exception), PIL.Image.open(path, formats=_PLAIN_FORMATS) as picture:
        if picture.mode not in ("1", "L", "P", "RGB", "LA", "RGBA") or _has_deep_color(picture):
            return False
        if isinstance(picture, TiffImageFile):
            bits = picture.tag_v2.get(ExifTags.Base.BitsPerSample, (1,))
            gray_or_rgb = picture.tag_v2.get(ExifTags.Base.SamplesPerPixel, 1) == len(picture.getbands()) != 4
            if max(bits) > 8 or not gray_or_rgb or picture.is_animated:
                return False
        visible = "A" not in picture.mode or picture.getchannel("A").getbbox() is not None
        return visible and picture.getexif().get(ExifTags.Base.Orientation, 1) == _orientation(picture)
    return False


def read_deep_samples(path: Path) -> Array | None:
    """A deep picture's own values, as upright (rows, columns, bands). None if `read_image` has them all."""
    with opened(path) as file, _decoding(str(path)):
        if _is_tiff(file):
            return Stack(file, str(path)).deep_samples(0)
        with _open(file, str(path)) as picture:
            if _has_deep_color(picture):
                return _deep_color(file)
            if picture.mode.startswith(("I", "F")):
                return np.asarray(_upright(picture, _orientation(picture)))[..., None]
    return None


def read_scale(path: Path, by_inches: bool = False) -> Scale | None:
    """The size of a pixel, if the file is a TIFF that records one. `by_inches` also takes dots per inch."""
    with opened(path) as file:
        return Stack(file, str(path)).scale(by_inches) if _is_tiff(file) else None


def shrunk(image: Image, size: int) -> Image:
    """The picture itself if it fits in a square of that size, and otherwise a copy that does."""
    height, width = image.shape[:2]
    zoom = size / max(height, width)
    if zoom >= 1:
        return image
    shape = max(1, round(width * zoom)), max(1, round(height * zoom))
    return cv2.resize(image, shape, interpolation=cv2.INTER_AREA)


def read_layers(source: str | Path | bytes, name: str = "", draft: int = 0) -> Layers:
    """Of several pages, the first. A JPEG may come reduced, to no less than `draft` pixels."""
    name = name or ("the picture" if isinstance(source, bytes) else str(source))
    with io.BytesIO(source) if isinstance(source, bytes) else opened(Path(source)) as given, _decoding(name):
        file = given if given.seekable() else io.BytesIO(given.read())  # Such as a pipe.
        if _is_tiff(file):
            return Stack(file, name).layers(0)
        with _open(file, name) as picture:
            if draft:
                picture.draft(None, (draft, draft))
            return _decode(picture, file)


def _is_tiff(file: BinaryIO) -> bool:
    signature = file.read(4)
    file.seek(0)
    return signature in _TIFF_SIGNATURES


class Stack:
    """The frames of an open TIFF file."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        from cresceptron.formats._tiff import Tiff  # Most runs meet no TIFF.

        self._name = name
        with _decoding(name):
            self._tiff = Tiff(file, name)
            self.cut_short = self._tiff.cut_short

    def __len__(self) -> int:
        return len(self._tiff)

    def layers(self, number: int) -> Layers:
        with _decoding(self._name):
            return _layers(_upright(*self._tiff.picture(number)))

    def read(self, number: int) -> Image:
        return _on_white(*self.layers(number))

    def deep_samples(self, number: int) -> Array | None:
        with _decoding(self._name):
            if (deep := self._tiff.deep_samples(number)) is None:
                return None
        bands, orientation = deep
        if orientation not in _TURNS:
            return bands
        pictures = (PIL.Image.fromarray(band.astype(np.float32)) for band in np.moveaxis(bands, 2, 0))
        return np.dstack([np.asarray(_upright(picture, orientation)) for picture in pictures])

    def scale(self, by_inches: bool) -> Scale | None:
        with suppress(CresceptronError, TypeError, ValueError):  # A senseless calibration is none.
            return self._tiff.scale(by_inches)
        return None


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except CresceptronError:
        raise
    except PIL.UnidentifiedImageError as error:
        raise CresceptronError(f"{name} is not a picture, or is damaged") from error
    except NotImplementedError as error:
        raise CresceptronError(f"{name} is of a kind that cannot be read: {cause(error)}") from error
    except Exception as error:  # Each decoder fails in its own way.
        raise CresceptronError(f"{name} is damaged: {cause(error)}") from error


def _open(file: BinaryIO, name: str) -> ImageFile.ImageFile:
    """Pillow's size guard is the whole process's, and stops short of today's largest cameras.

    It is set aside for a moment, and only for a picture that it refuses. `check_size` then judges.
    """
    with suppress(DecompressionBombError, DecompressionBombWarning):
        picture = PIL.Image.open(file, formats=_FORMATS)
        check_size(name, *picture.size)
        # An AVIF file meets the guard again while it is decoded, at half the size.
        if picture.format != "AVIF" or 2 * math.prod(picture.size) < (PIL.Image.MAX_IMAGE_PIXELS or 0):
            return picture
    with _guard_lock:
        guard, PIL.Image.MAX_IMAGE_PIXELS = PIL.Image.MAX_IMAGE_PIXELS, None
        try:
            picture = PIL.Image.open(file, formats=_FORMATS)
            check_size(name, *picture.size)
            if picture.format == "AVIF":
                picture.load()
            return picture
        finally:
            PIL.Image.MAX_IMAGE_PIXELS = guard


def _decode(picture: ImageFile.ImageFile, file: BinaryIO) -> Layers:
    deep_color = _has_deep_color(picture)
    picture.load()
    upright = _upright(picture, _orientation(picture))
    if deep_color:
        return cv2.cvtColor(eight_bits(_deep_color(file)), cv2.COLOR_BGR2RGB), _alpha(upright)
    if upright.mode.startswith(("I", "F")):
        return cv2.cvtColor(eight_bits(np.asarray(upright)), cv2.COLOR_GRAY2RGB), None
    return _layers(upright)


def _deep_color(file: BinaryIO) -> Array:
    file.seek(0)
    flags = cv2.IMREAD_COLOR_BGR | cv2.IMREAD_ANYDEPTH
    if (samples := cv2.imdecode(np.frombuffer(file.read(), np.uint8), flags)) is None:
        raise ValueError("its pixels cannot be decoded")
    return samples


def _has_deep_color(picture: ImageFile.ImageFile) -> bool:
    """Pillow keeps only the high byte of a 16-bit color PNG, and reads a 12-bit PPM a sample at a time."""
    return any(
        (picture.format == "PNG" and picture.mode.startswith("RGB") and ";16" in str(tile.args))
        or (tile.codec_name.startswith("ppm") and isinstance(tile.args, tuple) and tile.args[-1] > 255)
        for tile in picture.tile
    )


def _orientation(picture: PIL.Image.Image) -> int:
    """From EXIF alone. Pillow would also take one from XMP, which viewers and annotation tools ignore."""
    bare = PIL.Image.Image()
    bare.info = {key: value for key, value in picture.info.items() if str(key).endswith("exif")}
    orientation: int = bare.getexif().get(ExifTags.Base.Orientation, 1)
    return orientation


def _upright(picture: PIL.Image.Image, orientation: int) -> PIL.Image.Image:
    return picture.transpose(_TURNS[orientation]) if orientation in _TURNS else picture


def _layers(picture: PIL.Image.Image) -> Layers:
    if picture.mode == "CMYK" and (inks := picture.info.get("icc_profile")):
        screen = ImageCms.createProfile("sRGB")
        picture = ImageCms.profileToProfile(picture, io.BytesIO(inks), screen, outputMode="RGB") or picture
    return _rgb_array(picture), _alpha(picture)


def _alpha(picture: PIL.Image.Image) -> Array | None:
    """One that is the same everywhere is only a spare band, even if it is 0."""
    if not picture.has_transparency_data:
        return None
    alpha = np.array(picture.convert("RGBA").getchannel("A"))
    return alpha if alpha.min() < alpha.max() else None


def _rgb_array(picture: PIL.Image.Image) -> Image:
    """A band at a time. Converting a large photo whole makes three copies, and stalls other threads."""
    width, height = picture.size
    if width * height <= _BAND_PIXELS:
        return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))
    image, rows = np.empty((height, width, 3), np.uint8), max(1, _BAND_PIXELS // width)
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        image[top : top + rows] = np.asarray(band if band.mode == "RGB" else band.convert("RGB"))
    return image


def _on_white(image: Image, alpha: Array | None) -> Image:
    if alpha is None:
        return image
    return cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(image), cv2.merge([alpha] * 3), scale=1 / 255))
