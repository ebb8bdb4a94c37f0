"""How far a border that was found is the example's own, whatever its size, angle and slant."""

import math

import numpy as np

from cresceptron._support.arrays import Affine, Array, Points
from cresceptron._support.kernels import int64, kernel
from cresceptron.vision._outlines.contour import POINTS, normals_of


@kernel
def register(own: Points, found: Points, weights: Array, gaze: Affine) -> tuple[Affine, float, float, float]:
    """Iterated closest points (Chen and Medioni 1992), from the example's border in the fovea to
    one on the photo.

    Returns a better `gaze`, and what is left between the borders under it: their mean and their worst
    distance, in the fovea's pixels, and the mean angle between them. Points of no weight are left out.
    """
    own_normals, moved, change = normals_of(own, int64(1)), np.empty((POINTS, 2)), np.zeros(6)
    det = gaze[0, 0] * gaze[1, 1] - gaze[0, 1] * gaze[1, 0]
    seen, middle = np.empty((POINTS, 2)), np.zeros(2)
    for n in range(POINTS):
        x, y = found[n, 0] - gaze[0, 2], found[n, 1] - gaze[1, 2]
        seen[n, 0], seen[n, 1] = (
            (gaze[1, 1] * x - gaze[0, 1] * y) / det,
            (gaze[0, 0] * y - gaze[1, 0] * x) / det,
        )
        middle[0], middle[1] = middle[0] + own[n, 0] / POINTS, middle[1] + own[n, 1] / POINTS
    normals, row = normals_of(seen, int64(1)), np.empty(7)
    distance = worst = angle = 0.0
    for turn in range(4):
        for n in range(POINTS):
            x, y = (own[n, 0] - middle[0]) / 24, (own[n, 1] - middle[1]) / 24
            for axis in range(2):
                moved[n, axis] = (
                    own[n, axis] + change[3 * axis] * x + change[3 * axis + 1] * y + change[3 * axis + 2]
                )
        system, distance, worst, angle, total = np.zeros((6, 7)), 0.0, 0.0, 0.0, 1e-6
        for n in range(POINTS):
            nearest, least = 0, 1e18
            for k in range(POINTS if weights[n] > 0 else 0):
                facing = normals[n, 0] * own_normals[k, 0] + normals[n, 1] * own_normals[k, 1]
                apart = (seen[n, 0] - moved[k, 0]) ** 2 + (seen[n, 1] - moved[k, 1]) ** 2 - 4 * facing
                nearest, least = (k, apart) if apart < least else (nearest, least)
            across, down = own_normals[nearest, 0] + normals[n, 0], own_normals[nearest, 1] + normals[n, 1]
            length = math.sqrt(across * across + down * down) + 1e-6
            dx, dy = seen[n, 0] - moved[nearest, 0], seen[n, 1] - moved[nearest, 1]
            gap = (dx * across + dy * down) / length
            x, y = (own[nearest, 0] - middle[0]) / 24, (own[nearest, 1] - middle[1]) / 24
            row[0], row[1], row[2], row[3], row[4], row[5] = (
                across * x,
                across * y,
                across,
                down * x,
                down * y,
                down,
            )
            row[6], weight = gap * length, weights[n] / (1 + gap * gap) / (length * length + 0.1)
            for i in range(6):
                for j in range(7):
                    system[i, j] += weight * row[i] * row[j]
            if weights[n] > 0:
                far = max(abs(gap), math.sqrt(dx * dx + dy * dy) - 2)
                distance, worst, total = distance + far, max(worst, far), total + 1
                angle += 2 * math.acos(min(length / 2, 1))
        distance, angle = distance / total, angle / total
        if turn < 3:
            _solve(system, change)
    fit = np.eye(3)
    for axis in range(2):
        a, b = change[3 * axis] / 24, change[3 * axis + 1] / 24
        shift = change[3 * axis + 2] - a * middle[0] - b * middle[1]
        for row_of in range(2):
            fit[row_of, 0] = (fit[row_of, 0] if axis else gaze[row_of, 0]) + gaze[row_of, axis] * a
            fit[row_of, 1] = (fit[row_of, 1] if axis else gaze[row_of, 1]) + gaze[row_of, axis] * b
            fit[row_of, 2] = (fit[row_of, 2] if axis else gaze[row_of, 2]) + gaze[row_of, axis] * shift
    return fit, distance, worst, angle


@kernel
def _solve(system: Array, change: Array) -> None:
    """Add the solution of (6, 7) normal equations to `change`. A ridge keeps a disk from spinning."""
    for i in range(6):
        system[i, i] += 0.3
    for i in range(6):
        for other in range(6):
            factor = system[other, i] / system[i, i] if other != i else 0.0
            for j in range(7):
                system[other, j] -= factor * system[i, j]
    for i in range(6):
        change[i] += system[i, 6] / system[i, i]
