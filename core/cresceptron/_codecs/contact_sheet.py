"""The objects of many photos on one page, each over its name and confidence: the 1993 paper's Figure 12."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import PIL.Image
from PIL import ImageDraw

from cresceptron._codecs.masks import encoded
from cresceptron._codecs.overlays import font_of
from cresceptron._codecs.result_file import result_file
from cresceptron._files.writing import writing
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Image
from cresceptron._support.errors import CresceptronError

SIDE, LINE, GAP = 160, 20, 10
MOST = 400
"""The sheet holds the first so many objects, and says how many it left out."""


@contextmanager
def sheet_writer(path: Path, overwrite: bool) -> Iterator[Callable[[str, Image, Sequence[Finding]], None]]:
    """Gives a function that adds a photo's objects. A photo with none is shown whole."""
    if path.suffix.lower() != ".png":
        raise CresceptronError(f"a contact sheet is a PNG, so {path} must end in .png")
    cells: list[PIL.Image.Image] = []
    total = 0

    def add(name: str, image: Image, findings: Sequence[Finding]) -> None:
        nonlocal total
        shown: Sequence[Finding | None] = findings or [None]
        total += len(shown)
        cells.extend(_cell(name, image, finding) for finding in shown[: MOST - len(cells)])

    with result_file(path, overwrite, video=True) as file:
        yield add
        with writing(path):
            file.write(_page(cells, total - len(cells)))


def _cell(name: str, image: Image, finding: Finding | None) -> PIL.Image.Image:
    height, width = image.shape[:2]
    x, y = finding.outline.center if finding else (width / 2, height / 2)
    side = 1.2 * finding.outline.size if finding else max(width, height)
    cell = PIL.Image.new("RGB", (SIDE, SIDE + 2 * LINE), "white")
    left, top, side = round(x - side / 2), round(y - side / 2), math.ceil(side)
    crop = PIL.Image.fromarray(image[max(top, 0) : max(top + side, 1), max(left, 0) : max(left + side, 1)])
    picture, zoom = PIL.Image.new("RGB", (SIDE, SIDE), "gainsboro"), SIDE / side
    small = crop.resize((math.ceil(crop.width * zoom), math.ceil(crop.height * zoom)))
    picture.paste(small, (round(max(-left, 0) * zoom), round(max(-top, 0) * zoom)))
    for ring in finding.outline.rings if finding else ():
        corners = ((ring - (left, top)) * zoom).ravel().tolist()
        ImageDraw.Draw(picture).polygon(corners, outline="yellow")
    cell.paste(picture)
    _write(cell, 0, f"{finding.confidence:.2f} {finding.label}" if finding else "nothing found", "black")
    _write(cell, 1, name if len(name) <= 20 else "..." + name[-17:], "dimgray")
    return cell


def _write(cell: PIL.Image.Image, line: int, text: str, color: str) -> None:
    text = " ".join(text.split()).encode(errors="replace").decode()
    font = font_of(14 if text.isascii() else 16, text.isascii())
    ImageDraw.Draw(cell).text((0, SIDE + (line + 0.5) * LINE), text, color, font, anchor="lm")


def _page(cells: list[PIL.Image.Image], left_out: int) -> bytes:
    if left_out:
        cells = [*cells, PIL.Image.new("RGB", cells[0].size, "white")]
        _write(cells[-1], 0, f"and {left_out:,} more", "black")
    columns = math.ceil(math.sqrt(1.6 * len(cells)))
    across, down, rows = SIDE + GAP, SIDE + 2 * LINE + GAP, math.ceil(len(cells) / columns)
    page = PIL.Image.new("RGB", (min(columns, len(cells)) * across + GAP, rows * down + GAP), "white")
    for number, cell in enumerate(cells):
        page.paste(cell, (GAP + number % columns * across, GAP + number // columns * down))
    return encoded(page, "PNG")
