"""The README's strip of mistakes, each one really made by the demo's project. make_pictures.py calls it."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from cresceptron import Project
from cresceptron._codecs.overlays import overlay_file
from cresceptron._results.reviews import apply_reviews
from cresceptron_resources import DEMO
from cresceptron_resources.demo_project import teach_demo

SIDE, GAP, CAPTION = 280, 10, 50


def lesson(name: str) -> Image.Image:
    return Image.open(DEMO / f"lessons/{name}.jpg")


def cases() -> Iterator[tuple[str, Image.Image, list[str]]]:
    """A caption, a square photo, and the labels that must be found for the caption to be true."""
    astronaut = lesson("astronaut").crop((60, 0, 380, 320)).rotate(90)
    yield "Missed: the astronaut is turned,\nand Any angle is off", astronaut, []
    eye = lesson("cat").rotate(90, expand=True).crop((0, 120, 300, 420))
    yield "A look-alike: the eye of a\nturned cat is called a gear", eye, ["gear"]
    covered = lesson("coffee").crop((78, 0, 478, 400))
    covered.paste(Image.open(DEMO / "photos/5-coins.jpg").crop((0, 0, 150, 400)), (270, 0))
    yield "A rough outline: it runs on\nover what hides the saucer", covered, ["cup"]


def panel(project: Project, caption: str, photo: Image.Image, expected: list[str]) -> Image.Image:
    pixels = np.array(photo)
    found = project.recognize(pixels)
    if (labels := [each.label for each in found]) != expected:
        raise SystemExit(f"The engine now finds {labels}, so this caption is untrue: {caption!r}")
    overlay = Image.open(BytesIO(overlay_file(pixels, apply_reviews(found), list(project.state.classes))))
    picture = ImageOps.expand(overlay.resize((SIDE, SIDE)), (0, 0, 0, CAPTION), "white")
    ImageDraw.Draw(picture).text((2, SIDE + 6), caption, "black", ImageFont.load_default(16))
    return picture


def save_limits(path: Path) -> None:
    project = teach_demo()
    panels = [panel(project, *case) for case in cases()]
    strip = Image.new("RGB", (len(panels) * (SIDE + GAP) + GAP, SIDE + CAPTION + GAP), "white")
    for number, picture in enumerate(panels):
        strip.paste(picture, (GAP + number * (SIDE + GAP), GAP))
    strip.save(path, optimize=True)
