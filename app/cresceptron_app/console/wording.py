"""Messages and names as the window words them."""

import math
from collections.abc import Sequence

from cresceptron import counted

MEASURES = {
    "area": "Area",
    "perimeter": "Perimeter",
    "length": "Length",
    "width": "Width",
    "diameter": "Equivalent diameter",
    "intensity": "Mean intensity",
}
"""By field of a `Measurement`."""


def sentence(text: str) -> str:
    """One of the engine's messages, which begin in lower case, as a sentence. A file's name is kept."""
    first = text.split(" ", 1)[0]
    text = text[:1].upper() + text[1:] if first.isalpha() else text
    return text if not text or text[-1] in ".?!…" else text + "."


def first_of(problems: Sequence[str]) -> str:
    more = f" And {counted(len(problems) - 1, 'more problem')}." if len(problems) > 1 else ""
    return sentence(problems[0]) + more


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def below(confidence: float, threshold: float) -> str:
    """A confidence that does not pass, written so that it cannot be read as the threshold or above it."""
    return f"{confidence:.2f}" if round(confidence, 2) < threshold else f"just under {threshold:.2f}"


def figure(value: float) -> str:
    """Three figures or more, and never an exponent."""
    if not value or not math.isfinite(value):
        return "0" if not value else "–"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def amount(measure: str, value: float, unit: str) -> str:
    """One of the `MEASURES`, with its unit."""
    return figure(value) + {"area": f"\u00a0{unit}²", "intensity": ""}.get(measure, f"\u00a0{unit}")
