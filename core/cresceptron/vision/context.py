"""What the rest of a photo says about a candidate: its rivals for the place, and its like elsewhere."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel
from cresceptron.network.top import MISSING, ramp
from cresceptron.vision import evidence
from cresceptron.vision._outlines.appearance import likenesses
from cresceptron.vision._outlines.patch import place_of
from cresceptron.vision.evidence import Candidate
from cresceptron.vision.reference import Kinds
from cresceptron.vision.rivalry import SAME_PLACE, Overlaps, overlaps

NAMES = (
    *("lead over rivals", "shape lead", "best shape here", "within its class", "within another"),
    *("gap to the class's best", "gap to the photo's best", "company", "crowded", "odd silhouette"),
    *("misshapen", "contested", "unproven", "one example", "outshone", "unrivaled"),
)

KIN = 16
"""The strongest finds of a class that the others are compared with. Chosen: more change nothing."""

CHANCE, CHANCE_SHAPE = -6.0, 1.0
"""The drive and the shape of the least rival for any place. Chosen: those of a look at clutter."""

ONE_PERSON = 2.05, 2.4
"""How `alike` a class's faces are. Chosen: different people's seldom pass it, and one person's mostly do."""

CONFIRMING = 5, 2
"""The drive for all of a mask's quality, and of its agreement. Chosen: a glance comes too early to fit it."""

MISFIT, LEFTOVER = 0.5, 1.4
"""The drive for an e-fold of misfit to the example's silhouette, and for being a leftover.

Chosen: a mask may be a part or a group, and a weak window round a leftover is wider than it.
"""

_CLEAN, _SILHOUETTE, _WORST, _GAPS = map(
    evidence.NAMES.index, ("clean", "silhouette", "worst misfit", "gaps")
)
_ALIKE, _FIRM, _FACE = map(evidence.NAMES.index, ("alike", "firm", "face"))
_SHAPE, _FIDELITY, _TURN, _MIRRORING = map(evidence.NAMES.index, ("shape", "fidelity", "turn", "mirroring"))


class Field(NamedTuple):
    """A photo's candidates, one to a row. See `Kinds` and `Appearance` for the columns."""

    evidence: Array
    kinds: Array
    labels: Array
    counter: Array
    vectors: Array
    sizes: Array
    """As logarithms."""
    frames: Array
    near: Overlaps
    alone: bool
    """Whether the project has only one class, so that there can be no rival."""
    faces: float
    """How many of its classes are faces."""

    @classmethod
    def of(cls, candidates: Sequence[Candidate], kinds: Kinds) -> Field:
        seen, own = [each.appearance for each in candidates], kinds.of[[c.look.exemplar for c in candidates]]
        frames = np.array([each.frame for each in seen])
        return cls(
            np.array([each.evidence for each in candidates]),
            own,
            kinds.labels[own],
            kinds.counter[own],
            np.array([each.vector for each in seen]),
            np.log([each.area for each in seen]) / 2,
            frames,
            overlaps(frames, np.array([each.mask for each in seen])),
            not kinds.labels.any(),
            float(kinds.faces[~kinds.counter].sum()),
        )

    @property
    def strain(self) -> Array:
        """What each loses in a close contest for being turned or mirrored, so that upright wins a tie."""
        return np.asarray(0.5 * (self.evidence[:, _TURN] > 30) + 0.5 * self.evidence[:, _MIRRORING])

    @property
    def handicap(self) -> Array:
        """What each loses to the others of its class at its place. A leftover gains.

        In `pretrained` it loses if no good mask agrees with it, or it is not shaped like the example.
        """
        own = dict(zip(evidence.names_of(self.evidence), self.evidence.T))
        gain = LEFTOVER * own["leftover"]
        if "mask agreement" not in own:
            return np.asarray(-gain)
        quality, agreement = (own[name].clip(0.5, 1) for name in ("best mask here", "mask agreement"))
        loss = CONFIRMING[0] * (0.9 - quality) + CONFIRMING[1] * (1 - agreement)
        loss *= own["inexact"] * (own["mask agreement"] > 0).any()
        misfit = own["silhouette"] * (own["face"] <= 0.5)  # A face has no border with its head.
        return np.asarray(loss + MISFIT * misfit - gain)


def context(field: Field, drives: Array, standing: Array) -> tuple[Array, Array]:
    """(standing, NAMES) of evidence, and each one's rival or -1.

    `drives` are those at a glance. `standing` numbers each class's winners, the strongest first.
    """
    here, rivals = _here(
        field.evidence, field.strain, field.labels, field.counter, drives, standing, *field.near
    )
    own = field.evidence[standing]
    doubts, unrivaled = _doubts(own, here), _unrivaled(own, field.faces)
    if field.alone:
        here[:, :2] = MISSING
    elsewhere = _elsewhere(
        field.labels,
        field.vectors,
        field.sizes,
        field.evidence[:, _SILHOUETTE].copy(),
        drives,
        standing,
        *field.near,
    )
    misshapen = _misshapen(own, field.frames[standing], drives[standing])
    single = own[:, _ALIKE] == MISSING
    gap, company = elsewhere[:, 1], elsewhere[:, 2]
    outshone = (gap != MISSING) * np.clip(-gap, 0, 3) * np.interp(company, (0, 0.8), (1, 0))
    return np.column_stack([here, elsewhere, misshapen, *doubts, single, outshone, unrivaled]), rivals


def _doubts(evidence: Array, here: Array) -> tuple[Array, Array]:
    """Two reasons, from 0 to 1, to take a match to a class of one example for a stranger.

    Another class matches the place strongly, and about as well; or the outline is firm, and the match loose.
    """
    single, firm, fidelity = evidence[:, _ALIKE] == MISSING, evidence[:, _FIRM], evidence[:, _FIDELITY]
    rival = np.interp(here[:, 2] - np.sinh(here[:, 1]) / 4, (1.3, 1.8), (0, 1))
    close = np.interp(here[:, 1], (0.4, 1.1), (1, 0)) * np.interp(fidelity, (0.55, 0.75), (1, 0))
    return single * rival * close, single * firm * np.interp(fidelity, (0.35, 0.55), (1, 0))


def _unrivaled(evidence: Array, faces: float) -> Array:
    """From 0 to 1: the class is one person's face, and too few `faces` are known to show up a stranger."""
    alike = evidence[:, _ALIKE]
    one_person = np.where(alike == MISSING, 1, np.interp(alike, ONE_PERSON, (0, 1)))
    return np.asarray(one_person * evidence[:, _FACE] / max(faces, 1))


@kernel
def _misshapen(evidence: Array, frames: Array, drives: Array) -> Array:
    """From 0 to 1: how surely each is a plain part whose silhouette is not the example's.

    The limits are chosen, a little beyond what true parts show. An object that lies against it
    excuses a flaw.
    """
    out = np.zeros(len(frames))
    for n in range(len(frames)):
        touching, (x, y, size) = 0.0, place_of(frames[n])
        for other in range(len(frames) if evidence[n, _CLEAN] else 0):
            other_x, other_y, other_size = place_of(frames[other])
            if 0.2 < ((x - other_x) ** 2 + (y - other_y) ** 2) / ((size + other_size) / 2) ** 2 < 1.2:
                touching = max(touching, ramp(drives[other], -1.0, 1.0))
        sharp = min(size / 48, 1)  # A small object is measured less closely.
        misfit, worst = sharp * math.exp(evidence[n, _SILHOUETTE]), sharp * math.exp(evidence[n, _WORST])
        flaw = max(ramp(worst, 1.6, 2.4), ramp(evidence[n, _GAPS], 0.1, 0.17), ramp(misfit, 0.42, 0.6))
        out[n] = evidence[n, _CLEAN] * max(flaw * (1 - touching), ramp(misfit, 0.7, 1.1))
    return out


@kernel
def _here(
    evidence: Array,
    strain: Array,
    labels: Array,
    counter: Array,
    drives: Array,
    standing: Array,
    starts: Array,
    others: Array,
    shares: Array,
) -> tuple[Array, Array]:
    out, rivals, stands = (
        np.zeros((len(standing), 5)),
        np.full(len(standing), -1),
        np.zeros(len(labels), np.bool_),
    )
    for n in standing:
        stands[n] = True
    for row, n in enumerate(standing):
        best, rival_shape, shape = CHANCE, CHANCE_SHAPE, evidence[n, _SHAPE]
        for pair in range(starts[n], starts[n + 1]):
            other, same_place = others[pair], shares[pair, 0] > SAME_PLACE
            own = labels[other] == labels[n]
            if counter[other]:
                continue
            # A 6 is no worse for being a turned 9, nor a b for being a mirrored d.
            exact = evidence[n, _FIDELITY] > max(0.75, evidence[other, _FIDELITY] - 0.1)
            if same_place and own:
                shape = max(shape, evidence[other, _SHAPE])
            elif same_place and not (exact and strain[other] > strain[n]):
                rival_shape = max(rival_shape, evidence[other, _SHAPE])
                if drives[other] > best:
                    best, rivals[row] = drives[other], other
            if stands[other] and drives[other] > drives[n] and (own or not same_place):
                out[row, 3 if own else 4] += shares[pair, 1] / (1 + math.exp(-drives[other]))
        out[row, 0], out[row, 1], out[row, 2] = (
            math.asinh(drives[n] - best),
            math.asinh(4 * (shape - rival_shape)),
            shape,
        )
    return out, rivals


@kernel
def _elsewhere(
    labels: Array,
    vectors: Array,
    sizes: Array,
    misfits: Array,
    drives: Array,
    standing: Array,
    starts: Array,
    others: Array,
    shares: Array,
) -> Array:
    out, apart = np.full((len(standing), 5), MISSING), np.ones(len(labels), np.bool_)
    for row, n in enumerate(standing):
        for pair in range(starts[n], starts[n + 1]):
            apart[others[pair]] = max(shares[pair, 1], shares[pair, 2]) < 0.5
        kin, company, best, second = 0, 0.0, 9.0, 9.0
        for other in standing:
            if other == n or not apart[other]:
                continue
            if out[row, 1] == MISSING:
                out[row, 1] = math.asinh(drives[n] - drives[other])
            if labels[other] != labels[n]:
                continue
            if not kin:
                out[row, 0] = math.asinh(drives[n] - drives[other])
            color, _, grain, pattern = likenesses(vectors[n], vectors[other : other + 1])[0, :4]
            unlike = 4 * (sizes[n] - sizes[other]) ** 2 + 2 * (1 - color) + (2 - grain - pattern)
            company, kin = company + math.exp(-unlike) / (1 + math.exp(-2 * drives[other] - 1)), kin + 1
            if drives[other] > 0:  # The best may be the taught object itself, so the second is the measure.
                best, second = min(best, misfits[other]), min(second, max(best, misfits[other]))
            if kin == KIN:
                break
        out[row, 2], out[row, 3] = math.log1p(company), min(company / 3, 1)
        out[row, 4] = max(misfits[n] - second, 0)
        for pair in range(starts[n], starts[n + 1]):
            apart[others[pair]] = True
    return out
