"""The numbers that every export gives for an object, rounded alike."""

from cresceptron._results.reviews import Finding
from cresceptron._support.arrays import Points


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
    if finding.verdict:
        known["review"] = finding.verdict
    return {"x": rounded(x), "y": rounded(y), "area": rounded(finding.outline.area), **known}


def rounded(value: float, places: int = 2) -> float:
    return round(float(value), places) + 0.0  # Adding zero turns -0.0 into 0.0.


def rounded_points(ring: Points) -> Points:
    return ring.astype(float).round(2)
