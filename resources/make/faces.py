"""Measure the pattern that tells a lesson of a face from any other, and report it on faces it has not seen.

    python resources/make/faces.py SHARED

It is a linear discriminant (Fisher 1936). Each face is laid where the pattern so far fits it best.
"""

import sys
from pathlib import Path

import numpy as np
from retaught import outline_of
from suites import Suite, shared_suites

from cresceptron import CresceptronError, Project
from cresceptron._support.arrays import Array
from cresceptron.vision.faces import CERTAIN, DOUBTFUL, FILE, SHIFTS, SIZES, TILTS, windows_of

FACES = "faces", "portraits", "reporter"

OBJECTS, ROUNDS, SHRINKAGE = 60, 6, 0.3
"""About so many of each suite's objects are taught, and the faces are laid anew so often."""


def lessons(suite: Suite) -> Array:
    """(lessons, windows, weights), for its own lessons and for some of its objects."""
    files = {image["id"]: image["file_name"] for image in suite.truth["images"]}
    exemplars, objects = list(suite.taught("default").state.network.exemplars), suite.truth["annotations"]
    for each in objects[:: len(objects) // OBJECTS or 1]:
        try:
            (project := Project()).learn(suite.photos[files[each["image_id"]]](), outline_of(each), "thing")
        except CresceptronError:  # It is a sliver.
            continue
        exemplars += project.state.network.exemplars
    return np.array([windows_of(each.imprint) for each in exemplars], np.float16)


def pattern(faces: Array, things: Array) -> Array:
    """Its responses to other things have a standard deviation of 1."""
    ground, faces = things.reshape(-1, things.shape[2])[::53].astype(float), faces.astype(np.float32)
    spread = np.cov(ground.T)
    spread += SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread))
    places = np.full(len(faces), int((SIZES.index(1) * len(TILTS) + 0.5) * np.prod(SHIFTS)))
    for _ in range(ROUNDS):
        weights = np.linalg.solve(spread, faces[np.arange(len(faces)), places].mean(0) - ground.mean(0))
        places = (faces @ weights.astype(np.float32)).argmax(1)
    return np.asarray(weights / (ground @ weights).std(), np.float32)


def main(shared: Path) -> None:
    seen = {suite.name: lessons(suite) for suite in shared_suites(shared)}
    things = np.concatenate([own for name, own in seen.items() if name not in FACES])

    def share(some: Array, weights: Array) -> str:
        passed = sum((each @ weights).max() > (DOUBTFUL + CERTAIN) / 2 for each in some)
        return f"{passed} of {len(some)}"

    for name in FACES:
        weights = pattern(np.concatenate([seen[other] for other in FACES if other != name]), things)
        print(f"Without {name}: {share(seen[name], weights)} of its faces; {share(things, weights)} things")
    np.save(str(FILE), pattern(np.concatenate([seen[name] for name in FACES]), things))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
