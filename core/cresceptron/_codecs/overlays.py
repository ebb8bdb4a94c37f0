"""A photo with its objects drawn on it."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from cresceptron._codecs.masks import encoded, patch
from cresceptron._codecs.palette import palette
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image

_TINT = 0.3
_LONGEST_LABEL = 60


def overlay_file(
    image: Image, findings: Sequence[Finding], labels: Sequence[str], chosen: Mapping[str, str] | None = None
) -> bytes:
    """A JPEG of `overlay`."""
    return encoded(overlay(image, findings, labels, chosen), "JPEG", quality=90)


def overlay(
    image: Image, findings: Sequence[Finding], labels: Sequence[str], chosen: Mapping[str, str] | None = None
) -> PIL.Image.Image:
    """The colors are the project's, given its `labels` and their `chosen` colors."""
    canvas = image.copy()
    height, width = image.shape[:2]
    by_label = palette(dict.fromkeys([*labels, *(finding.label for finding in findings)]), chosen or {})
    colors = [tuple(bytes.fromhex(by_label[finding.label][1:])) for finding in findings]
    unit = max(1, round(max(height, width) / 1000))
    for finding, color in zip(findings, colors):
        left, top, mask = patch(finding.outline, height, width)
        pixels = canvas[top : top + mask.shape[0], left : left + mask.shape[1]]
        tinted = cv2.transform(pixels, np.column_stack([np.eye(3) * (1 - _TINT), np.multiply(color, _TINT)]))
        cv2.copyTo(tinted, mask.view(np.uint8), pixels)
        rings = [np.rint((ring - 0.5) * 16).astype(np.int32) for ring in finding.outline.rings]
        cv2.polylines(canvas, rings, True, color, 2 * unit, cv2.LINE_AA, shift=4)
    picture = PIL.Image.fromarray(canvas)
    pen = ImageDraw.Draw(picture)
    for finding, color in reversed(list(zip(findings, colors))):
        track = f" #{finding.track}," if finding.track else ""
        text = f"{' '.join(finding.label.split())[:_LONGEST_LABEL]}{track} {finding.confidence:.2f}"
        text = text.encode(errors="replace").decode()
        # Tags shrink with their objects, or those on a full tray would hide one another.
        size = int(np.clip(finding.outline.size / 7, 10, 16 * unit))
        font = font_of(size if text.isascii() else 16 * max(1, round(size / 16)), text.isascii())
        across, down = font.getlength(text) + 4, font.size * 1.25
        x, y = finding.outline.center[0] - across / 2, finding.outline.box[1] - down
        x, y = max(0, min(x, width - across)), max(0, y)
        pen.rectangle((x, y, x + across, y + down), color)
        pen.text(
            (x + 2, y + down / 2),
            text,
            "black" if np.dot(color, (0.3, 0.6, 0.1)) > 100 else "white",
            font,
            anchor="lm",
        )
    return picture


@cache
def font_of(size: int, latin: bool) -> ImageFont.FreeTypeFont:
    """Unifont is plain, and is sharp only at multiples of 16, but it has every living script."""
    if latin and isinstance(font := ImageFont.load_default(size), ImageFont.FreeTypeFont):
        return font
    return ImageFont.truetype(str(files("cresceptron._codecs") / "fonts" / "unifont.woff2"), size)
