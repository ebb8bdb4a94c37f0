"""What the pretrained models saw in each example, as plain arrays. They can always look again."""

import hashlib
from collections.abc import Mapping

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._pose.views import reusable
from cresceptron._support.arrays import Array
from cresceptron.network import cache
from cresceptron.network.planes import Imprint
from cresceptron.pretrained import MODELS
from cresceptron.pretrained._dino import MIDDLE
from cresceptron.vision._patches.closeup import AREA, HAIR
from cresceptron.vision._patches.lesson import VIEWS, Patches
from cresceptron.vision._patches.vectors import FILE


def _imprints(state: State) -> list[tuple[str, Imprint]]:
    """Each example's and turntable view's, under a name that changes with what the models would see."""
    if not state.settings.design.pretrained:
        return []
    design = cache.fingerprint(state.settings), MODELS, VIEWS, MIDDLE, AREA, HAIR
    engine = hashlib.sha256(repr(design).encode() + FILE.read_bytes())
    return [
        (hashlib.sha256(engine.digest() + b"".join(example.content)).hexdigest()[:24], exemplar.imprint)
        for each in (reusable(state), state)
        for example, exemplar in zip(each.examples, each.network.exemplars)
    ]


def to_arrays(state: State) -> dict[str, Array]:
    return {
        f"{name}/{field}": array
        for name, imprint in _imprints(state)
        if isinstance(patches := imprint.memo.get(Patches), Patches)
        for field, array in patches._asdict().items()
    }


def restore(state: State, arrays: Mapping[str, Array]) -> None:
    """Give the examples what the arrays hold of them, where that is sound."""
    for name, imprint in _imprints(state):
        if f"{name}/vectors" in arrays:
            patches = Patches(*(arrays[f"{name}/{field}"] for field in Patches._fields))
            if patches.sound and all(np.isfinite(array).all() for array in patches):
                imprint.memo[Patches] = patches
