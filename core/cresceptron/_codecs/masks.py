"""Outlines as pixels, for the formats that store them so."""

import io
import json
from collections.abc import Sequence

import numpy as np
import PIL.Image
from PIL.PngImagePlugin import PngInfo

from cresceptron._codecs.palette import class_color
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron.geometry import Outline, scaling

LARGEST_JPEG = 65_500


def patch(outline: Outline, height: int, width: int) -> tuple[int, int, Array]:
    """(left, top, mask): the outline's mask on a photo of that size, cut to its box."""
    x, y, across, down = outline.box
    left, top = np.clip(np.floor([x, y]), 0, (width - 1, height - 1)).astype(int).tolist()
    corner = np.clip(np.ceil([x + across, y + down]), (left + 1, top + 1), (width, height))
    right, bottom = corner.astype(int).tolist()
    return left, top, outline.transformed(scaling(1, -left, -top)).mask(bottom - top, right - left)


def mask_file(findings: Sequence[Finding], height: int, width: int) -> bytes:
    """A PNG that is 0 for the background and n for the nth object. Where two overlap, the first wins."""
    numbers = np.zeros((height, width), np.uint8 if len(findings) < 256 else np.uint16)
    for number in range(len(findings), 0, -1):
        left, top, mask = patch(findings[number - 1].outline, height, width)
        numbers[top : top + mask.shape[0], left : left + mask.shape[1]][mask] = number
    picture = PIL.Image.fromarray(numbers)
    if picture.mode == "L":
        picture.putpalette([0, 0, 0] + [value for n in range(255) for value in class_color(n)])
    text = PngInfo()
    text.add_text("labels", json.dumps([finding.label for finding in findings]))
    return encoded(picture, "PNG", pnginfo=text, compress_level=3)


def encoded(picture: PIL.Image.Image, kind: str, **options: object) -> bytes:
    if kind == "JPEG" and max(picture.size) > LARGEST_JPEG:
        raise CresceptronError(f"a JPEG is at most {LARGEST_JPEG:,} pixels across, not {max(picture.size):,}")
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
