"""Three toys for the demo's turntable, and a small ray caster that pictures them."""

from dataclasses import dataclass

import cv2
import numpy as np

from cresceptron._support.arrays import Array

Vector = tuple[float, float, float]
"""Right, up and toward the camera, at pose 0. A toy fits within one unit of the origin."""

CAMERA_ELEVATION = 20.0
LIGHT_ELEVATION = 40.0


@dataclass(frozen=True)
class Ellipsoid:
    center: Vector
    radii: Vector
    color: Vector

    def hit(self, origins: Array, ray: Array) -> tuple[Array, Array]:
        """How far each ray goes before it enters (infinity for a miss), and the normal there."""
        start, step = (origins - self.center) / self.radii, ray / self.radii
        a, b = step @ step, start @ step
        square = b * b - a * ((start * start).sum(-1) - 1)
        distance = (-b - np.sqrt(np.abs(square))) / a
        return np.where(square > 0, distance, np.inf), (start + distance[:, None] * step) / self.radii


@dataclass(frozen=True)
class Block:
    """A box, less whatever lies beyond each of its `cuts`: a normal and its product with the plane."""

    center: Vector
    half_sides: Vector
    color: Vector
    cuts: tuple[tuple[Vector, float], ...] = ()

    def hit(self, origins: Array, ray: Array) -> tuple[Array, Array]:
        normals = np.array([*np.eye(3), *-np.eye(3), *(normal for normal, _ in self.cuts)])
        offsets = np.array([*self.half_sides * 2, *(offset for _, offset in self.cuts)])
        slopes = normals @ ray + 1e-9
        crossings = (offsets - (origins - self.center) @ normals.T) / slopes
        entries = np.where(slopes < 0, crossings, -np.inf)
        inside = entries.max(1) < crossings[:, slopes > 0].min(1)
        return np.where(inside, entries.max(1), np.inf), normals[entries.argmax(1)]


YELLOW, ORANGE, RED = (250, 205, 40), (240, 120, 25), (205, 45, 40)
BLUE, SKY, GREEN = (45, 100, 205), (160, 215, 245), (55, 160, 80)
CREAM, BROWN, SLATE = (240, 228, 200), (135, 80, 45), (75, 78, 88)

TOYS: dict[str, list[Ellipsoid | Block]] = {
    "duck": [
        Ellipsoid((-0.08, -0.3, 0), (0.66, 0.42, 0.48), YELLOW),
        Ellipsoid((-0.68, -0.02, 0), (0.16, 0.28, 0.17), YELLOW),
        Ellipsoid((0.3, 0.36, 0), (0.33, 0.33, 0.31), YELLOW),
        Ellipsoid((0.66, 0.29, 0), (0.22, 0.07, 0.17), ORANGE),
        Ellipsoid((0.27, 0.64, 0), (0.27, 0.05, 0.27), BLUE),
        Ellipsoid((0.27, 0.68, 0), (0.17, 0.15, 0.17), BLUE),
        Ellipsoid((0.27, 0.08, 0), (0.3, 0.07, 0.3), RED),
        *(Ellipsoid((0.49, 0.45, side * 0.2), (0.06, 0.07, 0.06), SLATE) for side in (-1, 1)),
        *(Ellipsoid((-0.15, -0.24, side * 0.41), (0.38, 0.21, 0.14), ORANGE) for side in (-1, 1)),
    ],
    "truck": [
        Block((0, -0.3, 0), (0.8, 0.07, 0.33), CREAM),
        Block((-0.3, 0.12, 0), (0.5, 0.36, 0.38), BLUE),
        Block((-0.3, 0.14, 0), (0.38, 0.07, 0.385), YELLOW),
        Block((-0.8, 0.1, 0), (0.01, 0.26, 0.24), CREAM),
        Block((0.52, 0.04, 0), (0.28, 0.28, 0.34), RED, (((1, 0.6, 0), 0.26),)),
        Block((0.5, 0.15, 0), (0.17, 0.1, 0.345), SKY, (((1, 0.6, 0), 0.15),)),
        Block((0.55, 0.15, 0), (0.25, 0.1, 0.28), SKY, (((1, 0.6, 0), 0.175),)),
        *(Ellipsoid((0.8, -0.12, side * 0.22), (0.04, 0.07, 0.07), YELLOW) for side in (-1, 1)),
        *(
            Ellipsoid((x, -0.4, side * z), (radius, radius, 0.08), color)
            for x in (-0.48, 0.48)
            for side in (-1, 1)
            for z, radius, color in ((0.36, 0.22, SLATE), (0.4, 0.11, CREAM))
        ),
    ],
    "house": [
        Block((0, -0.25, 0), (0.55, 0.38, 0.42), CREAM),
        Block((0, 0.36, 0), (0.63, 0.24, 0.52), RED, (((0, 1, 0.92), 0.24), ((0, 1, -0.92), 0.24))),
        Block((0.33, 0.5, -0.18), (0.09, 0.24, 0.09), BROWN),
        Block((-0.22, -0.39, 0.42), (0.12, 0.24, 0.015), GREEN),
        Block((0.24, -0.22, 0.42), (0.15, 0.12, 0.015), BLUE),
        Block((0.55, -0.22, 0), (0.015, 0.12, 0.24), BLUE),
        Ellipsoid((-0.55, -0.18, 0), (0.03, 0.16, 0.16), ORANGE),
        *(Block((x, -0.25, -0.42), (0.08, 0.18, 0.015), BLUE) for x in (-0.33, 0, 0.33)),
        Ellipsoid((0.62, -0.45, 0.42), (0.18, 0.21, 0.18), GREEN),
    ],
}


def direction(azimuth: float, elevation: float) -> Array:
    across, up = np.radians([azimuth, elevation])
    return np.array([np.sin(across) * np.cos(up), np.sin(up), np.cos(across) * np.cos(up)])


def render(name: str, pose: float, light: float, side: int) -> Array:
    """(side, side, 4) floats from 0 to 1: the toy's color, multiplied by its coverage, and the coverage."""
    toward, up = direction(-pose, CAMERA_ELEVATION), direction(-pose, CAMERA_ELEVATION + 90)
    steps = ((np.arange(2 * side) + 0.5) / side - 1) * 1.05
    origins = (steps[None, :, None] * np.cross(up, toward) - steps[:, None, None] * up).reshape(-1, 3)
    distances, normals = map(np.array, zip(*(solid.hit(origins, -toward) for solid in TOYS[name])))
    nearest = distances.argmin(0)
    normal = normals[nearest, np.arange(len(origins))]
    lit = normal @ direction(light - pose, LIGHT_ELEVATION) / np.linalg.norm(normal, axis=1)
    colors = np.array([solid.color for solid in TOYS[name]])[nearest] / 255
    pixels = np.column_stack([colors * (0.45 + 0.55 * lit.clip(0))[:, None], np.ones(len(origins))])
    pixels[np.isinf(distances.min(0))] = 0
    return cv2.resize(pixels.reshape(2 * side, 2 * side, 4), (side, side), interpolation=cv2.INTER_AREA)
