"""The one loader: any picture file becomes upright RGB bytes, as a viewer would show it."""

import io
import math
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image
import pillow_heif
from PIL import ExifTags, ImageCms, ImageFile
from PIL.Image import Transpose
from PIL.TiffImagePlugin import TiffImageFile

from cresceptron._files.reading import cause, opened
from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError

MOST_PIXELS = 200_000_000

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif"}
    | {".pgm", ".ppm", ".pbm", ".pnm", ".heic", ".heif", ".hif", ".avif"}
)

# Pillow knows more formats, but hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "HEIF", "TIFF", "WEBP", "AVIF")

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
PIL.Image.MAX_IMAGE_PIXELS = None  # `check_size` stands in for it, with a limit above today's cameras.


def read_image(source: str | Path | bytes, name: str = "") -> Image:
    """The picture in a file, or in a file's bytes, which errors call `name`. What is clear is white."""
    return _on_white(*read_layers(source, name))


def read_thumbnail(path: str | Path, size: int) -> Image:
    """The picture, at most `size` pixels each way."""
    return shrunk(_on_white(*read_layers(path, draft=size)), size)


def shrunk(image: Image, size: int) -> Image:
    """The picture itself if it fits in a square of that size, and otherwise a copy that does."""
    height, width = image.shape[:2]
    zoom = size / max(height, width)
    if zoom >= 1:
        return image
    shape = max(1, round(width * zoom)), max(1, round(height * zoom))
    return cv2.resize(image, shape, interpolation=cv2.INTER_AREA)


def check_size(name: object, width: int, height: int) -> None:
    """Refuse a picture past the limit, before its pixels take any memory."""
    if width * height > MOST_PIXELS:
        raise CresceptronError(
            f"{name} is {width:,} × {height:,} pixels ({width * height / 1e6:,.1f} megapixels); "
            f"the limit is {MOST_PIXELS // 10**6} megapixels"
        )


def read_layers(source: str | Path | bytes, name: str = "", draft: int = 0) -> tuple[Image, Array | None]:
    """A picture's colors, and any alpha channel. A JPEG may come reduced, to no less than `draft` pixels."""
    name = name or ("the picture" if isinstance(source, bytes) else str(source))
    with io.BytesIO(source) if isinstance(source, bytes) else opened(Path(source)) as file:
        try:
            with PIL.Image.open(file, formats=_FORMATS) as picture:
                check_size(name, *picture.size)
                if draft:
                    picture.draft(None, (draft, draft))
                return _decode(name, picture, file)
        except CresceptronError:
            raise
        except PIL.UnidentifiedImageError as error:
            raise CresceptronError(f"{name} is not a picture, or is damaged") from error
        except Exception as error:  # Each decoder fails in its own way.
            raise CresceptronError(f"{name} is damaged: {cause(error)}") from error


def _decode(name: str, picture: ImageFile.ImageFile, file: BinaryIO) -> tuple[Image, Array | None]:
    deep = _beyond_pillow(picture)
    if deep and getattr(picture, "tag_v2", {}).get(ExifTags.Base.PlanarConfiguration) == 2:
        # Pillow and OpenCV both scramble these without a word.
        raise CresceptronError(f"{name} holds 16-bit color plane by plane: save it interleaved, or as a PNG")
    alpha = (
        np.array(_upright(picture).convert("RGBA").getchannel("A")) if picture.has_transparency_data else None
    )
    if deep:
        file.seek(0)
        flags = cv2.IMREAD_COLOR_BGR | cv2.IMREAD_ANYDEPTH
        if (samples := cv2.imdecode(np.frombuffer(file.read(), np.uint8), flags)) is None:
            raise ValueError("its pixels cannot be decoded")
        return cv2.cvtColor(_eight_bits(samples), cv2.COLOR_BGR2RGB), alpha
    upright = _upright(picture)
    if upright.mode.startswith(("I", "F")):
        return cv2.cvtColor(_eight_bits(np.asarray(upright)), cv2.COLOR_GRAY2RGB), None
    if upright.mode == "CMYK" and (inks := picture.info.get("icc_profile")):
        screen = ImageCms.createProfile("sRGB")
        upright = ImageCms.profileToProfile(upright, io.BytesIO(inks), screen, outputMode="RGB") or upright
    return _rgb_array(upright), alpha


def _beyond_pillow(picture: ImageFile.ImageFile) -> bool:
    """Pillow keeps only the high byte of 16-bit color, and reads a 12-bit PGM one sample at a time."""
    if isinstance(picture, TiffImageFile):
        return picture.mode.startswith("RGB") and 16 in picture.tag_v2.get(ExifTags.Base.BitsPerSample, ())
    return any(
        (picture.mode.startswith("RGB") and ";16" in str(tile.args))
        or (tile.codec_name.startswith("ppm") and isinstance(tile.args, tuple) and tile.args[-1] > 255)
        for tile in picture.tile
    )


def _upright(picture: PIL.Image.Image) -> PIL.Image.Image:
    """`ImageOps.exif_transpose` would also rewrite the other tags, and fail on a camera's odd ones."""
    picture.load()  # This turns a TIFF, and drops its tag.
    turn = _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    return picture if turn is None else picture.transpose(turn)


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


def _eight_bits(samples: Array) -> Array:
    """The top 8 of the bits that are in use: cameras store 10, 12 or 14 in a 16-bit file."""
    if samples.dtype.kind == "f":
        samples = np.nan_to_num(samples, posinf=0)
        samples = np.rint(samples * 255 if samples.max() < 2 else samples).astype(np.int64)
    bits = max(8, 2 * math.ceil(int(samples.max()).bit_length() / 2))
    return np.asarray(np.maximum(samples, 0) >> (bits - 8), np.uint8)


def _on_white(image: Image, alpha: Array | None) -> Image:
    if alpha is None or alpha.min() == 255:
        return image
    return cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(image), cv2.merge([alpha] * 3), scale=1 / 255))
