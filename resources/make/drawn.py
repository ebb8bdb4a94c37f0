"""Suites that are drawn, for the kinds of work that the photographed ones lack: plain parts and small goods.

Each has look-alikes that are not taught. They join the calibration, and no headline figure.
"""

from collections.abc import Callable, Sequence
from functools import partial

import cv2
import numpy as np
from suites import Suite, composed

from cresceptron._support.arrays import Array, Image
from cresceptron.geometry import Outline, scaling, turning, warp
from cresceptron.network.clutter import dead_leaves

SIDE = 160
Random = np.random.Generator
Thing = Callable[[Random], tuple[Array, Array]]
"""Draws one member of a kind: (SIDE, SIDE, 3) colors, and (SIDE, SIDE) coverage from 0 to 1."""

_Y, _X = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j] * 1.25


def _noise(random: Random, grain: float, shape: Sequence[int] = (SIDE, SIDE)) -> Array:
    noise: Array = cv2.GaussianBlur(random.normal(size=shape), (0, 0), grain)
    return np.asarray(noise / noise.std())


def _polygon(corners: int, inner: float = 1.0) -> Array:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = 62 * np.where(np.arange(corners) % 2, inner, 1)
    ring = SIDE / 2 + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return Outline.of(ring).mask(SIDE, SIDE)


def _blocks(*rows: str) -> Array:
    cells = np.array([[mark == "#" for mark in row] for row in rows])
    zoom = 120 // max(cells.shape)
    mask = cells.repeat(zoom, 0).repeat(zoom, 1)
    return np.pad(mask, [((SIDE - n) // 2, (SIDE - n + 1) // 2) for n in mask.shape])


_RADIUS = np.hypot(_X, _Y)
FAMILIES = (
    [
        _polygon(64),
        _polygon(6),
        _polygon(8),
        _polygon(4),
        _polygon(5),
        _polygon(3),
        _polygon(10, 0.5),
        _polygon(16, 0.75),
    ],
    [
        _blocks("###", "#..", "##.", "#..", "#.."),
        _blocks("###", "#..", "##.", "#..", "#.#", "###"),
        _blocks("###", ".#.", ".#.", ".#."),
        _blocks("###", ".#.", ".#.", "###"),
        _blocks("#.#", "#.#", "#.#", "###"),
        _blocks(".#.", "###", ".#.", ".#."),
        _blocks("##.", ".#.", ".#.", ".##"),
        _blocks("#", "#", "#", "#"),
        _blocks("#..", "#..", "#..", "##."),
        _blocks("#.#", "###", "#.#", "#.#"),
    ],
    [
        (_RADIUS < 1) & (_RADIUS > 0.5),
        _RADIUS < 1,
        _polygon(6) & (_RADIUS > 0.45),
        _polygon(4) & (_RADIUS > 0.35),
        (_RADIUS < 1) & (_X < 0.4),
    ],
)
"""Parts of one color, which only their silhouettes tell apart."""


def _part(mask: Array, color: Array, relief: float, random: Random) -> tuple[Array, Array]:
    down, across = np.gradient(cv2.GaussianBlur(mask.astype(float), (0, 0), 3))
    light = 1 + relief * (3 * (down + across) + 0.04 * _noise(random, 1.5) + random.normal(0, 0.05))
    return light[..., None] * color, mask.astype(float)


def _nested(random: Random) -> list[Array]:
    """A part made of bars, and two that are the same but for one more stub."""
    cells = np.zeros((6, 6), bool)
    cells[:, random.integers(2)] = cells[random.choice([0, 5]), : random.integers(4, 7)] = True
    spine = int(cells.all(0).argmax())
    cells[random.integers(2, 4), spine : spine + random.integers(1, 4)] = True
    masks = [cells, cells.copy(), cells.copy()]
    masks[1][5 if cells[0].sum() > 1 else 0, spine : spine + random.integers(3, 5)] = True
    masks[2][1:5, 3] |= np.arange(4) // 2 == (cells[5].sum() > 1)
    return [np.pad(mask.repeat(20, 0).repeat(20, 1), 20) for mask in masks]


def _goods(random: Random) -> Thing:
    """A kind of seed, pill or coin. Its members differ in their outline, shade and markings."""
    color = random.uniform(50, 210) + random.normal(0, random.choice([3, 35]), 3)
    slim, wobble, grain = (
        random.choice([1, 1, 1.4, 2.2]),
        random.choice([0, 0.03, 0.07]),
        random.uniform(1.5, 8),
    )
    marks, dome = random.choice([0.02, 0.08, 0.16]), random.uniform(0, 0.6)

    def member(random: Random) -> tuple[Array, Array]:
        radius = np.hypot(_X, _Y * slim * (1 + random.normal(0, 2 * wobble))) + wobble * _noise(random, 22)
        light = (
            random.normal(1, 0.09)
            + marks * _noise(random, grain)
            + dome * (0.3 - 0.6 * radius**2 - 0.25 * _Y)
        )
        return light[..., None] * (color + random.normal(0, 4, 3)), (radius < 1).astype(float)

    return member


def _scene(
    random: Random, ground: Array, things: Sequence[tuple[str, Thing]], count: int, size: float, packed: bool
) -> tuple[Image, list[tuple[str, Outline]]]:
    height, width = ground.shape[:2]
    photo, taken, truth = ground.astype(float), np.zeros((height, width), bool), list[tuple[str, Outline]]()
    for _ in range(30 * count):
        label, thing = things[int(random.integers(len(things)))]
        scale, inset = size / 128 * random.uniform(0.87, 1.15), size * (0.15 if packed else 0.7)
        x, y = random.uniform(inset, (width - inset, height - inset))
        if len(truth) == count or taken[int(y), int(x)]:
            continue
        move = scaling(scale, x, y) @ turning(random.uniform(0, 360)) @ scaling(1, -SIDE / 2, -SIDE / 2)
        colors, cover = thing(random)
        cover = warp(cv2.GaussianBlur(cover, (0, 0), 0.4 / scale), np.linalg.inv(move), width, height)
        if (taken & (cover > 0.5)).sum() <= 0.06 * packed * cover.sum():
            colors = warp(cv2.GaussianBlur(colors, (0, 0), 0.4 / scale), np.linalg.inv(move), width, height)
            photo *= 1 - 0.25 * packed * cv2.blur(np.roll(cover, 2, 0), (5, 5))[..., None]
            photo += cover[..., None] * (colors - photo)
            taken |= cv2.dilate((cover > 0.5).view(np.uint8), np.ones((1, 1) if packed else (7, 7))) > 0
            truth.append((label, Outline.from_mask(cover > 0.5)))
    return photo.clip(0, 255).astype(np.uint8), truth


def _suite(
    name: str, seed: int, things: Sequence[Thing], taught: int, tone: Array, rough: float, packed: bool
) -> Suite:
    random, named = np.random.default_rng([seed, 3]), [(f"kind {n}", thing) for n, thing in enumerate(things)]
    size = random.uniform(40, 64)

    def ground() -> Array:
        shape = 300, 400
        light = 1 + rough * (0.08 * _noise(random, 60, shape) + 0.025 * _noise(random, 1, shape))
        stuff = cv2.resize(dead_leaves(random, 160), shape[::-1]) - 128.0
        return np.asarray(light[..., None] * tone + stuff * rough * random.choice([0, 0, 0.25]))

    lessons = []
    for label, thing in named[:taught]:
        for _ in range(1 + packed * seed % 3):
            photo, [(_, outline)] = _scene(random, ground(), [(label, thing)], 1, size, False)
            lessons.append((photo, outline, label))
    counts = (3, 8, 16, 24, 6) if packed else (2, 4, 7, 10, 4)
    scenes = [
        _scene(random, ground(), named[taught * (n == 4) :], count, size * random.uniform(0.8, 1.3), packed)
        for n, count in enumerate(counts)
    ]
    return composed(f"{name} {seed}", lessons, scenes)


def drawn_suites() -> list[Suite]:
    suites = []
    for seed in range(24):
        random = np.random.default_rng(seed)
        family, relief, dark = (
            FAMILIES[seed % 3] if seed < 15 else _nested(random),
            float(seed % 4 > 1),
            seed % 5 < 3,
        )
        color, tone = (
            random.uniform(*span) + random.normal(0, 15, 3)
            for span in ((30, 90), (170, 235))[:: 1 if dark else -1]
        )
        order = np.roll(np.arange(len(family)), -(seed // 3) * (seed < 15))
        parts = [partial(_part, family[n], color, relief) for n in order]
        suites.append(
            _suite(
                "parts", seed, parts, 1 + 2 * (seed % 4 == 1 and seed < 15), tone, relief, seed in (3, 7, 11)
            )
        )
    for seed in range(12):
        random = np.random.default_rng([seed, 1])
        tone = random.choice([35, 225]) + random.normal(0, 12, 3)
        suites.append(
            _suite("goods", seed, [_goods(random) for _ in range(2 + seed % 2)], 1 + seed % 2, tone, 1, True)
        )
    return suites
