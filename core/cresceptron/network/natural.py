"""What edges look like in ordinary photos. `resources/make/natural.py` measures it."""

from functools import cache
from importlib.resources import files

import numpy as np

from cresceptron._support.arrays import Array

FILE = files(__package__) / "natural.npz"


@cache
def statistics() -> dict[str, Array]:
    """The primitive's decorrelating `mix`; the screen's `cell_mean` and `cell_covariance`."""
    with FILE.open("rb") as file:
        return dict(np.load(file))
