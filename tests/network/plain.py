"""The paper's equations as plain loops. The fast code is held equal to these."""

import itertools
import math

import numpy as np


def sigmoid(z, s, t):
    z = min(max(z, 0.0), 1.0)
    return 1 / (1 + math.exp(t - s * z)) if t else z


def regular_detection(inputs, weights, s, t):
    """One plane's map. `weights` is (rows, columns, input planes); past the border there is nothing."""
    h, (_, rows, columns) = len(weights) // 2, inputs.shape
    out = np.zeros((rows, columns))
    for y, x in np.ndindex(rows, columns):
        z = 0.0
        for i, j in itertools.product(range(-h, h + 1), repeat=2):
            if 0 <= y + i < rows and 0 <= x + j < columns:
                z += weights[i + h, j + h] @ inputs[:, y + i, x + j]
        out[y, x] = sigmoid(z, s, t)
    return out


def node_reduction(plane, block):
    out = np.zeros((len(plane) // block, plane.shape[1] // block))
    for y, x in np.ndindex(out.shape):
        out[y, x] = plane[block * y : block * (y + 1), block * x : block * (x + 1)].max()
    return out


def subsampled_detection(below, inputs, weights, r, s, t):
    out = np.zeros((below.shape[1] - r, below.shape[2] - r))
    for y, x in np.ndindex(out.shape):
        taps = zip(inputs, weights, ((0, 0), (0, r), (r, 0), (r, r)))
        out[y, x] = sigmoid(sum(w * below[m, y + i, x + j] for m, w, (i, j) in taps if m >= 0), s, t)
    return out


def blurring(plane, radius, reach):
    out = np.zeros((len(plane) - 2 * reach, plane.shape[1] - 2 * reach))
    for y, x in np.ndindex(out.shape):
        for i, j in itertools.product(range(-reach, reach + 1), repeat=2):
            fading = (radius - math.hypot(i, j)) / radius
            out[y, x] = max(out[y, x], fading * plane[y + reach + i, x + reach + j])
    return out


def output_node(network, inputs, level, plane, y, x, memo):
    """One node of a level's output layer, by recursion. (y, x) is the corner of its pattern, unblurred."""
    design, (s, t) = network.settings.design, network.settings.sigmoid
    planes, radius, reach = network.levels[level], design.radii[level - 1], design.reaches[level - 1]

    def detected(y, x):
        if (level, plane, y, x) not in memo:
            if level == 1:
                z = planes.weights[plane, 0, 0] @ inputs[:, y, x]
            else:
                r = 2 ** (level - 2)
                taps = zip(planes.inputs[plane], planes.weights[plane], ((0, 0), (0, r), (r, 0), (r, r)))
                z = sum(
                    w * output_node(network, inputs, level - 1, m, y + i, x + j, memo)
                    for m, w, (i, j) in taps
                    if m >= 0
                )
            memo[level, plane, y, x] = sigmoid(z, s, t)
        return memo[level, plane, y, x]

    steps = itertools.product(range(-reach, reach + 1), repeat=2)
    return max((radius - math.hypot(i, j)) / radius * detected(y + i, x + j) for i, j in steps)
