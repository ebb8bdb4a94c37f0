"""The numbers that every export gives for an object, rounded alike."""

import math
from typing import NamedTuple

import numpy as np

from cresceptron._codecs.masks import patch
from cresceptron._results.counting import PIXELS, Scale
from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Array, Points
from cresceptron.geometry import Outline
from cresceptron.shapes import sizes


class Measurement(NamedTuple):
    """An object's `shapes.Sizes` in a unit, and its mean intensity."""

    area: float
    perimeter: float
    length: float
    width: float
    diameter: float
    intensity: float
    """The mean over its pixels and the photo's bands. It is not a number if it holds no pixel."""
    unit: str


def measure(outline: Outline, samples: Array, scale: Scale | None = None) -> Measurement:
    """`samples` is the photo, as (rows, columns, bands)."""
    scale = scale or PIXELS
    left, top, mask = patch(outline, *samples.shape[:2])
    values = samples[top : top + mask.shape[0], left : left + mask.shape[1]][mask]
    values = values[np.isfinite(values)]
    intensity = float(values.mean(dtype=float)) if values.size else math.nan
    return Measurement(*sizes(outline, scale.across, scale.down), intensity, scale.unit)


def measures(finding: Finding) -> dict[str, float | bool | str]:
    """What is known of the object besides its label and outline. Unknown keys are left out."""
    known: dict[str, float | bool | str] = {}
    x, y = finding.outline.center
    if (detection := finding.detection) and detection.label == finding.label:
        x, y = (x, y) if finding.verdict == "corrected" else detection.center
        known |= {"angle": rounded(detection.angle), "scale": rounded(detection.scale, 4)}
        known["mirrored"] = bool(detection.mirrored)
        angles = {"pose": detection.pose, "light": detection.light, "tilt": detection.tilt}
        known |= {name: rounded(angle) for name, angle in angles.items() if angle is not None}
    if finding.track:
        known["track"] = finding.track
    if finding.verdict:
        known["review"] = finding.verdict
    return {"x": rounded(x), "y": rounded(y), "area": rounded(finding.outline.area), **known}


def rounded(value: float, places: int = 2) -> float:
    return round(float(value), places) + 0.0  # Adding zero turns -0.0 into 0.0.


def rounded_points(ring: Points) -> Points:
    return ring.astype(float).round(2)
