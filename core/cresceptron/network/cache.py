"""The grown network as plain arrays, for the project file. It can always be regrown from the examples."""

import hashlib
from collections.abc import Mapping
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron.geometry import FOVEA, Outline
from cresceptron.network import natural
from cresceptron.network.planes import ABSENT, LEVELS, PICTURE_MARGIN, Exemplar, Imprint, Level, Network
from cresceptron.network.settings import Settings

ENGINE = 5
"""Raise this with any change to the code that alters what a lesson grows."""


@cache
def fingerprint(settings: Settings) -> str:
    """Equal fingerprints grow equal networks from equal examples."""
    design = {
        name: value
        for name, value in vars(settings.design).items()
        if name not in ("primitive", "calibration")
    }
    engine = repr((ENGINE, settings, design, settings.design.primitive.names))
    return hashlib.sha256(engine.encode() + natural.FILE.read_bytes()).hexdigest()


def to_arrays(network: Network) -> dict[str, Array]:
    exemplars, side = network.exemplars, FOVEA + 2 * max(PICTURE_MARGIN, network.settings.margin)
    imprints = [exemplar.imprint for exemplar in exemplars]
    rings = [ring for imprint in imprints for ring in imprint.outline.rings]
    return {
        **{f"{name}{n}": array for n, level in network.levels.items() for name, array in vars(level).items()},
        "planes": np.array([e.plane for e in exemplars], np.int32),
        "figures": np.array(
            [(e.own, i.energy, i.chance, i.spread) for e, i in zip(exemplars, imprints)]
        ).reshape(-1, 4),
        "pictures": np.array([i.picture for i in imprints], np.uint8).reshape(-1, side, side, 3),
        "rings": np.array([(len(i.outline.parts), len(i.outline.holes)) for i in imprints], np.int32),
        "vertices": np.array([len(ring) for ring in rings], np.int32),
        "points": np.concatenate([np.zeros((0, 2)), *rings]),
    }


def from_arrays(settings: Settings, arrays: Mapping[str, Array]) -> Network:
    """Raises ValueError or KeyError if the arrays are not a network. The kernels trust what passes."""
    empty, count = to_arrays(Network(settings)), len(arrays["planes"])
    for name, like in empty.items():
        array = arrays[name]
        fits = array.ndim > 0 and (name == "rings" or array.shape[1:] == like.shape[1:])
        _require(fits and array.dtype == like.dtype and np.isfinite(array).all())
    levels = [Level(*(arrays[f"{name}{n}"] for name in ("weights", "inputs", "creators"))) for n in LEVELS]
    for level in levels:
        _require(len(level) == len(level.inputs) == len(level.creators) and _within(level.creators, 0, count))
        _require((np.diff(level.creators) >= 0).all())
    for below, level in pairwise(levels):
        _require(_within(level.inputs, ABSENT, len(below)) and level.weights.any(1).all())
        _require(np.array_equal(level.weights > 0, level.inputs != ABSENT))
    _require(levels[0].weights.any((1, 2, 3)).all() and _within(arrays["planes"], 0, len(levels[-1])))
    _require(arrays["vertices"].sum() == len(arrays["points"]) and (arrays["vertices"] >= 3).all())
    _require(arrays["rings"].sum() == len(arrays["vertices"]) and (arrays["rings"] >= 0).all())
    rings = iter(arrays["points"][a:b] for a, b in pairwise(accumulate(arrays["vertices"], initial=0)))
    outlines = [Outline(*(tuple(next(rings) for _ in range(n)) for n in pair)) for pair in arrays["rings"]]
    _require(all(outline.parts for outline in outlines))
    columns = zip(
        arrays["planes"].tolist(), arrays["pictures"], outlines, arrays["figures"].tolist(), strict=True
    )
    exemplars = (Exemplar(p, Imprint(seen, o, *figures), own) for p, seen, o, (own, *figures) in columns)
    return Network(settings, tuple(levels), tuple(exemplars))


def _within(numbers: Array, low: int, high: int) -> bool:
    return bool(((numbers >= low) & (numbers < high)).all())


def _require(sound: object) -> None:
    if not sound:
        raise ValueError("the arrays are not a network")
