"""Made-up objects and photos, so that the tests need no files."""

import cv2
import numpy as np

from cresceptron.geometry import Outline, scaling, warp
from cresceptron.network.clutter import dead_leaves

SIDE = 160


def toy(seed):
    """A patterned blob about 100 pixels across on a gray ground, and its outline."""
    random = np.random.default_rng([seed, 1])
    angles = np.linspace(0, 2 * np.pi, 11, endpoint=False) + random.uniform(0, 0.4, 11)
    ring = SIDE / 2 + random.uniform(36, 56, (11, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    base = cv2.cvtColor(np.uint8([[[random.integers(180), 200, 210]]]), cv2.COLOR_HSV2RGB)[0, 0]
    skin = np.full((SIDE, SIDE, 3), base, np.uint8)
    for number in range(14):
        color = random.integers(0, 256, 3).tolist()
        start, end = random.integers(40, SIDE - 40, (2, 2)).tolist()
        if number % 2:
            cv2.circle(skin, start, int(random.integers(4, 12)), color, cv2.FILLED, cv2.LINE_AA)
        else:
            cv2.line(skin, start, end, color, 3, cv2.LINE_AA)
    outline = Outline.of(ring)
    return np.where(outline.mask(SIDE, SIDE)[..., None], skin, np.uint8(110)), outline


def clutter(seed, height=240, width=320):
    """A photo full of edges, with no toy in it."""
    random = np.random.default_rng([seed, 2])
    rows, columns = -(-height // SIDE), -(-width // SIDE)
    tiles = [np.hstack([dead_leaves(random, SIDE) for _ in range(columns)]) for _ in range(rows)]
    return np.ascontiguousarray(np.vstack(tiles)[:height, :width])


def paste(photo, toy, x, y, scale=1.0, angle=0.0, mirror=False):
    """The photo with the toy's middle at (x, y), turned anticlockwise, and the toy's outline there."""
    picture, outline = toy
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ np.diag([-1 if mirror else 1, 1, 1])
    move = scaling(scale, x, y) @ turn @ scaling(1, *-np.array(outline.center))
    if scale < 1:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.4 / scale)
    height, width = photo.shape[:2]
    moved = outline.transformed(move)
    pasted = warp(picture, np.linalg.inv(move), width, height)
    return np.where(moved.mask(height, width)[..., None], pasted, photo), moved


CELLS = (60, 70), (150, 110), (260, 90), (340, 160), (80, 210), (190, 230), (290, 240), (200, -22)


def cells(*specks):
    """Green disks on a dark ground, and paler specks. The photo's edge leaves a sliver of the last disk."""
    photo = np.full((300, 400, 3), 25, np.uint8)
    for middle in CELLS:
        cv2.circle(photo, middle, 31, (90, 200, 120), cv2.FILLED, cv2.LINE_AA)
    noise = np.random.default_rng(0).integers(0, 12, photo.shape, np.uint8)
    photo = cv2.GaussianBlur(photo, (0, 0), 1) + noise
    for middle in specks:
        cv2.circle(photo, middle, 4, (60, 120, 80), cv2.FILLED, cv2.LINE_AA)
    return photo


def disk(middle, radius):
    return cv2.ellipse2Poly(middle, (radius, radius), 0, 0, 360, 15)
