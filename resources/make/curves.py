"""Fitting a top plane: logistic regression on monotone, piecewise linear curves, OR-ed over a few nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from cresceptron._support.arrays import Array
from cresceptron.network.top import KNOTS, MISSING, Curve, Node, Plane

RIDGE, BENDING = 4.5e-3, 7.5e-3
"""The cost of a curve's squared steps, and of their squared changes. Chosen on left-out suites."""

SOFT = 0.6
"""How softly the greatest node is taken while fitting. A hard maximum would starve the weaker one."""

GUIDED = 0.4
"""The share of the cost in which each node answers alone for its own suites. It keeps their meanings."""

OFFSETS = 0.015
"""While fitting, a suite may have an offset of its own, at this cost. It is a random intercept.

Without it, curves are bent to tell easy suites from hard ones, and rank the candidates of a new one badly.
Chosen on left-out suites.
"""

SLIGHT = 0.05
"""A curve that moves the drive by less than this is dropped."""


class Shape(NamedTuple):
    """A curve that is to be fitted."""

    evidence: str
    slope: int
    """1 if it may only rise, -1 if it may only fall, and 0 if it is free."""
    gate: str = ""
    trust: float = 1.0
    """The cost of its steps is divided by this."""


class Samples(NamedTuple):
    names: tuple[str, ...]
    evidence: Array
    """(samples, names)."""
    targets: Array
    """From 0 to 1."""
    weights: Array
    leanings: Array
    """(samples, nodes): booleans, true for the node that a sample's suite starts by teaching."""
    suites: Array
    """The number of each one's offset, or 0 if it has none."""


def fit(samples: Samples, shapes: Sequence[Shape], nodes: Sequence[str]) -> Plane:
    weights = (samples.weights / samples.weights.sum()).astype(np.float32)
    spans = [_span(samples, shape) for shape in shapes]
    # Each curve is 0 for an average sample, so a contribution says what is better or worse than that.
    middles = [_middle(samples, shape, *span) for shape, span in zip(shapes, spans)]
    design = np.hstack([_columns(samples, *each) for each in zip(shapes, spans, middles)])
    means = weights @ design
    design = np.column_stack([design - means, np.ones(len(design), np.float32)])
    slopes = [slope for shape in shapes for slope in (*[shape.slope] * (KNOTS - 1), 0)]
    bounds = [(0 if slope > 0 else None, 0 if slope < 0 else None) for slope in [*slopes, 0]] * len(nodes)
    trusts = np.array([[shape.trust] for shape in shapes])
    taught, count = weights * samples.leanings.T, len(nodes) * design.shape[1]
    scales = 1 / np.sqrt(np.bincount(samples.suites, weights) + 1e-6)
    scales[0] = 0

    def cost(flat: Array, guided: float) -> tuple[float, Array]:
        steps, offsets = flat[:count].reshape(len(nodes), -1), flat[count:]
        drives = np.array([design @ own for own in steps.astype(np.float32)], float)
        drives += (offsets * scales)[samples.suites]
        slopes = guided * taught * (expit(drives) - samples.targets)
        loss = guided * (taught * (np.logaddexp(0, drives) - samples.targets * drives)).sum()
        shares = np.exp((drives - drives.max(0)) / SOFT)
        shares /= shares.sum(0)
        drive, rest = (shares * drives).sum(0), (1 - guided) * weights
        slopes += shares * (1 + (drives - drive) / SOFT) * rest * (expit(drive) - samples.targets)
        loss += rest @ (np.logaddexp(0, drive) - samples.targets * drive)
        gradient = np.array([own @ design for own in slopes.astype(np.float32)], float)
        curves = steps[:, :-1].reshape(len(nodes), -1, KNOTS)
        bends, pull = np.diff(curves[..., :-1]), RIDGE * curves
        pull[..., 1:-1] += BENDING * bends
        pull[..., :-2] -= BENDING * bends
        pull /= trusts
        gradient[:, :-1] += pull.reshape(len(nodes), -1)
        pushes = scales * np.bincount(samples.suites, slopes.sum(0)) + OFFSETS * offsets
        loss += ((curves * pull).sum() + OFFSETS * offsets @ offsets) / 2
        return float(loss), np.concatenate([gradient.ravel(), pushes])

    flat, bounds = np.zeros(count + len(scales)), bounds + [(None, None)] * len(scales)
    for guided in 1, GUIDED:
        flat = minimize(cost, flat, (guided,), "L-BFGS-B", True, bounds=bounds, options={"maxiter": 150}).x
    plane = {}
    for name, steps in zip(nodes, flat[:count].reshape(len(nodes), -1)):
        curves = map(_curve, shapes, spans, middles, steps[:-1].reshape(-1, KNOTS))
        telling = tuple(curve for curve in curves if np.ptp(curve.heights) > SLIGHT)
        plane[name] = Node(telling, round(float(means @ steps[:-1] - steps[-1]), 3))
    return plane


def _curve(shape: Shape, span: tuple[float, float], middle: Array, steps: Array) -> Curve:
    heights = np.cumsum([0, *steps[:-1]]) - middle @ steps[:-1]
    return Curve(shape.evidence, *span, tuple(np.round([*heights, steps[-1]], 3).tolist()), shape.gate)


def _column(samples: Samples, name: str) -> Array:
    return samples.evidence[:, samples.names.index(name)]


def _span(samples: Samples, shape: Shape) -> tuple[float, float]:
    """Where nearly all of the true objects lie, and most of the false ones."""
    values = _column(samples, shape.evidence)
    present = values > MISSING / 2
    weights = (
        samples.weights
        * (samples.targets + 0.05)
        * (_column(samples, shape.gate) + 1e-3 if shape.gate else 1)
    )
    low, high = np.quantile(values[present], (0.01, 0.99), weights=weights[present], method="inverted_cdf")
    return round(float(low), 3), round(float(max(high, low + 0.01)), 3)


def _climbed(samples: Samples, shape: Shape, low: float, high: float) -> tuple[Array, Array]:
    """(samples, KNOTS - 1): how much of each of the curve's steps a sample has climbed; and who
    has a value.
    """
    values = _column(samples, shape.evidence)
    return np.clip(
        (values[:, None] - low) / (high - low) * (KNOTS - 1) - np.arange(KNOTS - 1), 0, 1
    ), values > MISSING / 2


def _middle(samples: Samples, shape: Shape, low: float, high: float) -> Array:
    """The mean climb, halfway between that of the true samples and that of the false."""
    climbed, present = _climbed(samples, shape, low, high)
    sides = samples.weights * present * np.array([samples.targets, 1 - samples.targets]) + 1e-12
    return np.asarray((sides @ climbed / sides.sum(1, keepdims=True)).mean(0))


def _columns(samples: Samples, shape: Shape, span: tuple[float, float], middle: Array) -> Array:
    """(samples, KNOTS): what each of the curve's steps is multiplied by, and then its height for missing."""
    climbed, present = _climbed(samples, shape, *span)
    gate = _column(samples, shape.gate)[:, None] if shape.gate else 1
    return np.asarray(np.column_stack([(climbed - middle) * present[:, None], ~present]) * gate, np.float32)
