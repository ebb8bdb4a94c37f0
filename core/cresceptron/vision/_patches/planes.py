"""Patch planes: each is one patch of one example, and later examples share it if theirs is like enough.

They grow as the paper's planes do, at once and under the vigilance. The response to a patch is a cosine.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron._support.memo import remembered
from cresceptron._support.progress import Progress, silent
from cresceptron.network.retina import Retina
from cresceptron.pretrained._dino import LENGTH
from cresceptron.pretrained._store import require
from cresceptron.vision._patches.lesson import VIEWS, novel, patches_of
from cresceptron.vision._patches.vectors import natural, unit
from cresceptron.vision.reference import kinds_of

NOVELTY = 0.6
"""A patch is new if no plane is within this × (1 - vigilance) of it, by cosine.

Chosen: about half are shared.
"""

NOT_GROUND = 0.55
"""A patch round an example that is this like a taught object may be another of them.

Chosen: cells' neighbors are.
"""

RIDGE = 0.004
"""What keeps a kind's discriminant from trusting the rare directions. Chosen on left-out suites."""


class Growth(NamedTuple):
    """What one lesson did."""

    weights: Array
    """(new planes, LENGTH)."""
    sources: Array
    """(new planes,): the number of the example's patch that each is."""
    used: Array
    """(patches,): the plane that stands for each of the example's patches."""
    wholes: Array
    """(VIEWS, LENGTH): the direction of the object's mean patch in each view."""


def growth_of(state: State, index: int) -> Growth:
    """An exemplar is replaced when an earlier one goes, so its memo never outlives the planes it shares."""
    memo = state.network.exemplars[index].memo
    if Growth not in memo:
        earlier = [np.zeros((0, LENGTH), np.float32), *(growth_of(state, n).weights for n in range(index))]
        patches, least = patches_of(state, index), 1 - NOVELTY * (1 - state.settings.vigilance)
        vectors = unit(patches.vectors.astype(np.float32))
        responses = vectors @ np.concatenate(earlier).T
        unmet = np.flatnonzero(responses.max(1, initial=-1) < least)
        new = unmet[novel(vectors[unmet], least)]
        used = np.hstack([responses, vectors @ vectors[new].T]).argmax(1)
        wholes = unit(np.array([vectors[patches.views == view].sum(0) for view in range(len(VIEWS))]))
        memo[Growth] = Growth(vectors[new], new, used, wholes)
    return cast(Growth, memo[Growth])


def grow_patch_planes(state: State, progress: Progress = silent) -> None:
    """Grow those that are still to be grown, if the preset has any. Raises if the models are not there."""
    if state.settings.design.pretrained:
        require()
        for index, exemplar in enumerate(state.network.exemplars):
            if Growth not in exemplar.memo:
                progress(index, len(state.examples), "Growing patch planes")
                growth_of(state, index)


@dataclass(frozen=True, eq=False)
class PatchPlanes:
    """All of a project's. Kinds are numbered as in `Kinds`."""

    weights: Array
    """(planes, LENGTH), in order of age."""
    of_kinds: list[Array]
    """The planes that feed each kind."""
    wholes: Array
    """(exemplars, VIEWS, LENGTH)."""
    ground: Array
    """(n, LENGTH): patches of what is no taught object, from round the examples and from ordinary photos."""
    discriminants: Array
    """(kinds, LENGTH): each gives about 1 for its kind's patches, and 0 for all others."""
    kinship: Array
    """(kinds,): how alike its examples are as wholes; NaN if it has one."""
    responses: WeakKeyDictionary[Retina, Any] = field(default_factory=WeakKeyDictionary)


@remembered
def planes_of(state: State) -> PatchPlanes:
    growths, members = [growth_of(state, n) for n in range(len(state.examples))], list(state.members.values())
    weights, wholes = np.concatenate([g.weights for g in growths]), np.array([g.wholes for g in growths])
    of_kinds = [np.unique(np.concatenate([growths[n].used for n in some])) for some in members]
    around = unit(
        np.concatenate([patches_of(state, n).ground for n in range(len(growths))]).astype(np.float32)
    )
    objects = wholes[~kinds_of(state).counter[kinds_of(state).of], :3].reshape(-1, LENGTH)
    around, usual = (g[(g @ objects.T).max(1) < NOT_GROUND] for g in (around, natural()["patches"]))
    groups = [weights[planes] for planes in of_kinds]
    return PatchPlanes(
        weights,
        of_kinds,
        wholes,
        np.concatenate([around, usual]),
        _discriminants(groups, [around, usual]),
        np.array([_kinship(wholes[some, 1]) for some in members]),
    )


def _discriminants(kinds: list[Array], grounds: list[Array]) -> Array:
    """Ridge regression of each kind against the rest, in closed form. Each group of patches counts alike."""
    shares = [1 / len(kinds)] * len(kinds) + [1.0] * len(grounds)
    scatter = sum(share * rows.T @ rows / max(len(rows), 1) for share, rows in zip(shares, kinds + grounds))
    means = np.array([rows.mean(0) for rows in kinds])
    directions = np.linalg.solve(scatter + RIDGE * np.eye(LENGTH), means.T).T
    return np.asarray(directions / (directions * means).sum(1, keepdims=True), np.float32)


def _kinship(wholes: Array) -> float:
    cosines = wholes @ wholes.T - 2 * np.eye(len(wholes))
    return float(cosines.max(1).mean()) if len(wholes) > 1 else np.nan
