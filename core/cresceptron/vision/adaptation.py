"""What a project's done photos add to the drives of its top planes.

It is logistic regression with the shipped drive as its offset, under a Gaussian process prior whose mean is
zero (Rasmussen and Williams 2006, algorithm 3.1). So the top planes move only as far as the photos insist.
The kernel is a sum of three parts, and each of them is a term of the `Decision`.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from cresceptron._knowledge.studies import Samples, Studies
from cresceptron._support.arrays import Array
from cresceptron._support.memo import remembered
from cresceptron.network.top import MISSING
from cresceptron.vision.evidence import LEFTOVER

TERMS = "done photos: class", "done photos: evidence", "done photos: appearance"

BIAS, SLOPES, APPEARANCE = (0.4, 0.3), (3.0, 1.0), (2.0, 6.0)
"""The prior variance of each term: what all classes share, and what is each one's own.

Chosen on random triples of the jobs' photos. A few times more or less changes little.
"""

REACH, SIZE = 0.4, 0.5
"""Vectors are alike within this share of their usual squared distance, and sizes within this logarithm."""

SOFTNESS, LENIENCY = 0.7, 0.8
"""A shipped drive is about the log odds, raised by the second and multiplied by the first. So are these.

Chosen: F1 is best where a find has about 30%, and softer drives keep near misses within reach of the slider.
"""

FEW = 20
"""With this many objects and false alarms the variances are halved. Chosen: a handful teach mostly luck."""

AGAIN = 10.0, 0.03
"""The variance and the reach for what looks just like a sample.

Chosen: a thing that recurs, such as a screw in a fixture, is settled by a verdict or two.
"""

LEFTOVERS = 12.0
"""The variance for a class's leftovers of one size. Chosen: only the user can say whether specks count."""

MOST_SAMPLES = 1000
"""Chosen: a fit then takes about a fifth of a second."""


IDLE = 0.002
"""A wrong sample with less weight than this is dropped after the fit, which saves every search time."""


class Adaptation(NamedTuple):
    samples: Samples
    weights: Array
    """(samples,): how hard each one pulls, up if it was right."""
    middle: Array
    spread: Array
    """These two standardize the evidence."""
    reach: float
    trust: float
    trusts: Array
    """What the prior's variances are multiplied by: the shared ones, and for each sample its class's."""

    def terms(self, seen: Samples) -> Array:
        """(candidates, TERMS). A class that no done photo has shown gets nothing."""
        terms = np.column_stack([part @ self.weights for part in self.kernels(seen)])
        return np.asarray(SOFTNESS * terms * np.isin(seen.labels, self.samples.labels)[:, None])

    def kernels(self, seen: Samples) -> list[Array]:
        """For each term, (candidates, samples) of covariances."""
        known = self.samples
        same = seen.labels[:, None] == known.labels
        linear = self._standard(seen) @ self._standard(known).T / len(self.middle)
        apart = _distances(seen.vectors, known.vectors)
        sized = np.exp(-(((seen.sizes[:, None] - known.sizes) / SIZE) ** 2) / 2)
        both_left = np.outer(seen.evidence[:, LEFTOVER], known.evidence[:, LEFTOVER])
        shared, own = self.trust, same * self.trusts
        return [
            BIAS[0] * shared + BIAS[1] * own,
            (SLOPES[0] * shared + SLOPES[1] * own) * linear,
            sized * (APPEARANCE[0] * shared + APPEARANCE[1] * own) * np.exp(-apart / self.reach)
            + sized * same * (AGAIN[0] * np.exp(-apart / AGAIN[1]) + LEFTOVERS * both_left),
        ]

    def _standard(self, seen: Samples) -> Array:
        scores = np.clip((seen.evidence - self.middle) / self.spread, -2.5, 2.5)
        return np.asarray(scores * (seen.evidence > MISSING / 2))


def _trusts(samples: Samples) -> tuple[float, Array]:
    telling = samples.right | (samples.drives > 0)
    labels = np.unique(samples.labels, return_inverse=True)[1]
    own = np.bincount(labels, telling)[labels]
    total = float(telling.sum())
    return total**4 / (total**4 + FEW**4), own**4 / (own**4 + FEW**4)


def _distances(rows: Array, columns: Array) -> Array:
    """Squared, between every pair."""
    return np.asarray((rows**2).sum(1)[:, None] + (columns**2).sum(1) - 2 * rows @ columns.T)


@remembered
def adaptation_of(studies: Studies) -> Adaptation | None:
    some = [study.samples for study in studies if study.samples and len(study.samples.right)]
    return fit(Samples(*map(np.concatenate, zip(*some)))) if some else None


def fit(samples: Samples) -> Adaptation:
    """Where there are too many samples, those that the shipped planes were surest and right about go."""
    doubt = np.where(samples.right, 2 - samples.drives, samples.drives)
    samples = samples.take(np.argsort(-doubt, kind="stable")[:MOST_SAMPLES])
    present = np.ma.masked_less(samples.evidence, MISSING / 2)
    middle, spread = present.mean(0).filled(0), present.std(0).filled(0)
    reach = REACH * max(2 * float(samples.vectors.var(0).sum()), 0.2)
    weights = np.zeros(len(samples.right))
    prior = Adaptation(
        samples, weights, middle, spread + 0.05 * np.abs(middle) + 0.02, reach, *_trusts(samples)
    )
    covariance, odds = np.sum(prior.kernels(samples), 0), samples.drives / SOFTNESS - LENIENCY

    def cost(weights: Array) -> float:
        drives = odds + (shifts := covariance @ weights)
        return float(weights @ shifts / 2 + (np.logaddexp(0, drives) - samples.right * drives).sum())

    for _ in range(12):
        shifts = covariance @ weights
        chances = expit(odds + shifts)
        root = np.sqrt(chances * (1 - chances))
        pull = root**2 * shifts + samples.right - chances
        factor = cho_factor(np.eye(len(root)) + root[:, None] * covariance * root, check_finite=False)
        step = pull - root * cho_solve(factor, root * (covariance @ pull)) - weights
        weights = min((weights + share * step for share in (1, 0.5, 0.2, 0.05)), key=cost)
        if np.abs(covariance @ step).max() < 0.02:
            break
    pulling = (np.abs(weights) > IDLE) | samples.right
    return prior._replace(
        samples=samples.take(pulling), weights=weights[pulling], trusts=prior.trusts[pulling]
    )
