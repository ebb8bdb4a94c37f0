"""Made-up clutter, against which a new exemplar learns what chance can do."""

from functools import cache

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron.geometry import FOVEA
from cresceptron.network.settings import Settings

PICTURES = 40


def dead_leaves(random: np.random.Generator, side: int) -> Image:
    """Overlapping ellipses and boxes of every size: a picture with the edges of a photo, and no object."""
    picture = np.full((2 * side, 2 * side, 3), 128, np.uint8)
    for size in np.sort(side / random.uniform(0.5, 14, 150))[::-1]:
        angle = random.choice([0, random.uniform(0, 180)])
        leaf = (
            random.uniform(0, 2 * side, 2).tolist(),
            (2 * size * random.uniform(0.3, 2, 2)).tolist(),
            float(angle),
        )
        color = (random.normal(128, 40) + random.normal(0, 12, 3)).tolist()
        if random.random() < 0.5:
            cv2.ellipse(picture, leaf, color, cv2.FILLED)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(leaf).astype(np.int32), color)
    noisy = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA) + random.normal(
        0, 2, (side, side, 1)
    )
    return noisy.clip(0, 255).astype(np.uint8)


@cache
def fixations(preset: str) -> list[Array]:
    """The same clutter every time, as input planes. Turns and mirrors treat twins alike."""
    settings, random = Settings(preset), np.random.default_rng(1993)
    count = PICTURES if settings.design.screened else 1  # The paper's top plane does not use chance.
    pictures = [dead_leaves(random, FOVEA + 2 * settings.margin) for _ in range(count)]
    views = (
        np.rot90(side, turns)
        for picture in pictures
        for side in (picture, picture[::-1])
        for turns in range(4)
    )
    return [settings.design.primitive.planes(np.ascontiguousarray(view)) for view in views]
