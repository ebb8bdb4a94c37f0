import numpy as np
import pytest

from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace import Angles
from cresceptron.eigenspace.layout import Axis, Layout
from cresceptron.eigenspace.manifold import Manifold
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.splines import spline
from cresceptron.eigenspace.views import View
from turntable_scenes import CIRCLE, grid


def layout(angles):
    return Layout.of("toy", [View(b"", each, f"view{n}.png") for n, each in enumerate(angles)])


def embed(angles):
    """A smooth surface whose nearest points are known."""
    pose, light, tilt = np.radians(np.nan_to_num(np.array(angles, float))).T
    waves = [np.cos(pose), np.sin(pose), np.sin(2 * pose + light) / 3, np.sin(light), np.cos(light), tilt]
    return np.column_stack(waves).astype(np.float32)


def manifold(angles):
    return Manifold.through(embed(angles), layout(angles))


@pytest.mark.parametrize("rows", [30, 500])
def test_pca_equals_the_singular_value_decomposition(rows):
    random = np.random.default_rng(0)
    vectors = (random.normal(size=(rows, 200)) * 0.8 ** np.arange(200) + 5).astype(np.float32)
    _, values, axes = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    explained = np.cumsum(values**2) / (values**2).sum()
    space = Space.fit(vectors, share=0.9)
    assert space.dimensions == np.argmax(explained >= 0.9) + 1
    assert space.explained[:10] == pytest.approx(explained[:10], abs=1e-4)
    assert np.abs(space.eigenvectors[:10] @ axes[:10].T) == pytest.approx(np.eye(10), abs=1e-2)
    assert Space.fit(vectors[::-1], 0.9).basis == pytest.approx(space.basis, abs=1e-3)
    points, outside = space.project(vectors)
    assert ((space.reconstruct(points) - vectors) ** 2).sum(1) == pytest.approx(outside, abs=1e-3)


@pytest.mark.parametrize("count", [1, 2, 3, 6])
@pytest.mark.parametrize("closed", [False, True])
def test_a_spline_passes_through_its_knots_and_wraps_or_stops_at_its_ends(count, closed):
    knots = np.array([10.0, 30, 90, 100, 200, 310])[:count]
    values = np.random.default_rng(0).normal(size=(count, 2, 3))
    assert spline(knots, values, closed, knots) == pytest.approx(values)
    assert spline(knots, values, closed, knots + 360) == pytest.approx(
        values if closed else values[[-1] * count]
    )


def test_a_step_along_an_arc_does_not_ripple():
    values = spline(np.arange(0.0, 80, 10), np.repeat([0.0, 1.0], 4), False, np.arange(0.0, 71))
    assert not values[:31].any() and (np.diff(values) >= 0).all()


@pytest.mark.parametrize(
    ("angles", "understood"),
    [
        (CIRCLE, "0° to 340° every 20°, full circle"),
        ((0, 120, 240), "0° to 240° every 120°, full circle"),
        (range(-170, 180, 20), "-170° to 170° every 20°, full circle"),
        ([a for a in range(0, 360, 5) if a not in (80, 85, 90)], "0° to 355° every 5°, full circle"),
        ((0, 50, 130, 200, 290), "0° to 290° at 5 angles, full circle"),
        ((0, 90, 180), "0° to 180° every 90°"),
        (range(0, 280, 10), "0° to 270° every 10°"),
        ((330, 345, 0, 15), "330° to 15° every 15°"),
        ((-95, -70, -25, 0, 25, 70, 95), "-95° to 95° at 7 angles"),
    ],
)
def test_an_axis_knows_whether_it_goes_full_circle(angles, understood):
    assert str(Axis.of("pose", np.array(angles, float))) == f"pose {understood}"


@pytest.mark.parametrize(
    ("angles", "message"),
    [
        (grid((0, 90)), "at least 3 views.*view0.png, view1.png"),
        (grid((0, 120, 240, 360)), "2 views at pose 0°: view0.png, view3.png"),
        (grid((None,) * 3), "needs a pose, light or tilt"),
        ((*grid(CIRCLE, (0,)), Angles(5)), "a light for some views but not for: view18.png"),
        ((*grid(CIRCLE, (0,)), Angles(0, 30)), "too few poses at light 30°.*view18.png"),
    ],
)
def test_views_that_make_no_manifold_are_named(angles, message):
    with pytest.raises(CresceptronError, match=message):
        layout(angles)


def test_missing_views_are_reported_and_bridged():
    holes = [Angles(40, 0), Angles(100, -30), Angles(100, 0), Angles(100, 30)]
    bridged = manifold([a for a in grid(CIRCLE, (-30, 0, 30)) if a not in holes])
    assert bridged.layout.missing == holes
    assert np.array([bridged.point(hole) for hole in holes]) == pytest.approx(embed(holes), abs=0.02)
    assert layout(grid((0, 50, 130, 200, 290))).missing == []


@pytest.mark.parametrize(
    ("taught", "asked"),
    [
        (grid(), [Angles(7.3), Angles(359.4), Angles(0.4)]),
        (grid((0, 15, 45, 60, 100, 130, 170, 200, 220, 260, 300, 335)), [Angles(33.3), Angles(350.7)]),
        (grid((320, 340, 0, 20, 40)), [Angles(331.1), Angles(9.5), Angles(40)]),
        (grid((None,), (-60, -40, -10, 0, 30, 60)), [Angles(None, -23.4)]),
        (grid(CIRCLE, (15,)), [Angles(201.1, 15)]),
        (grid(CIRCLE, (-40, -20, 0, 20, 40)), [Angles(127.7, 11.1), Angles(3.3, -40)]),
        (grid(CIRCLE, (-30, 0, 30), (0, 20)), [Angles(290.9, -12.2, 6.6)]),
    ],
)
@pytest.mark.parametrize("search", SEARCHES)
def test_angles_between_the_views_are_recovered(taught, asked, search):
    surface, queries = manifold(taught), embed(asked)
    positions, squared = surface.refine(queries, SEARCHES[search](surface)(queries))
    assert np.array(surface.angles(positions), float) == pytest.approx(
        np.array(asked, float), abs=0.5, nan_ok=True
    )
    assert squared.max() < 1e-3


def test_binary_search_equals_the_exact_one_near_the_manifold_and_far_from_it():
    surface, random = manifold(grid(CIRCLE, (-30, 0, 30))), np.random.default_rng(0)
    noise = random.normal(size=(120, 6)) * np.geomspace(1e-3, 2, 120)[:, None]
    queries = (random.choice(surface.points, 120) + noise).astype(np.float32)
    plain = np.linalg.norm(queries[:, None] - surface.points, axis=2)
    for name in ("exact", "binary"):
        assert plain[np.arange(120), SEARCHES[name](surface)(queries)] == pytest.approx(
            plain.min(1), abs=1e-4
        )
