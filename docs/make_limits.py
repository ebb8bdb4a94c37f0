"""The README's strip of mistakes, each one really made on the demo's photos. make_pictures.py calls it."""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from cresceptron import Project
from cresceptron._codecs.overlays import overlay_file
from cresceptron._results.reviews import apply_reviews
from cresceptron.formats.datasets import read_dataset
from cresceptron_resources import DEMO
from cresceptron_resources.demo_project import teach_demo

SIDE, GAP, CAPTION = 280, 10, 50


def cases() -> Iterator[tuple[str, Project, Image.Image, Callable[[int], bool]]]:
    """A caption, a project, a square photo, and what must hold of the count for the caption to be true."""
    nuclei, project = read_dataset([DEMO / "truth.json"], DEMO / "photos").photos[-1], Project()
    project.learn(
        nuclei.read(), sorted((s.outline for s in nuclei.shapes), key=lambda o: o.area)[-6], "nucleus"
    )
    yield (
        "Missed: slivers at the border",
        project,
        Image.fromarray(nuclei.read()),
        lambda n: 0 < n < len(nuclei.shapes),
    )
    coins = Image.open(DEMO / "photos/5-coins.jpg").crop((0, 0, 420, 420))
    yield "Look-alikes: one gray blob\npasses for another", project, coins, lambda n: n > 0
    negative = ImageOps.invert(Image.open(DEMO / "lessons/cat.jpg")).crop((70, 0, 370, 300))
    yield "Missed: the taught cat,\nas a negative", teach_demo(), negative, lambda n: n == 0


def panel(caption: str, project: Project, photo: Image.Image, holds: Callable[[int], bool]) -> Image.Image:
    pixels = np.array(photo)
    found = project.recognize(pixels)
    if not holds(len(found)):
        raise SystemExit(f"The engine now finds {len(found)}, so this caption is untrue: {caption!r}")
    overlay = Image.open(BytesIO(overlay_file(pixels, apply_reviews(found), list(project.state.classes))))
    picture = ImageOps.expand(overlay.resize((SIDE, SIDE)), (0, 0, 0, CAPTION), "white")
    ImageDraw.Draw(picture).text((2, SIDE + 6), caption, "black", ImageFont.load_default(16))
    return picture


def save_limits(path: Path) -> None:
    panels = [panel(*case) for case in cases()]
    strip = Image.new("RGB", (len(panels) * (SIDE + GAP) + GAP, SIDE + CAPTION + GAP), "white")
    for number, picture in enumerate(panels):
        strip.paste(picture, (GAP + number * (SIDE + GAP), GAP))
    strip.save(path, optimize=True)
