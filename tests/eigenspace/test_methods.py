"""The published method, and the views that the default one makes up."""

from dataclasses import replace

import numpy as np
import pytest

from cresceptron.eigenspace import Eigenspaces, estimate, estimate_all, turn
from cresceptron.eigenspace.model import dense_views
from turntable_scenes import grid, render, turntable

POSES = range(7, 360, 31)


def errors(spaces, seed, way=1, **options):
    found = estimate_all(spaces, [render(seed, way * pose) for pose in POSES], always_name=True, **options)
    return np.abs([turn(each.angles.pose, pose) for each, pose in zip(found, POSES)])


@pytest.mark.parametrize("search", ["exact", "binary", "rbf"])
def test_the_published_method_names_each_object_with_its_pose(search):
    spaces = Eigenspaces(tuple(turntable(seed) for seed in range(3)))
    for seed in range(3):
        found = estimate(spaces, render(seed, 130), search, method="paper")
        assert (found.object, found.angles.pose) == (f"toy{seed}", pytest.approx(130, abs=4))


def test_the_published_distance_lies_in_the_universal_space_alone():
    spaces = Eigenspaces(tuple(turntable(seed) for seed in range(3))).with_dimensions(3)
    model, found = spaces.model(method="paper"), estimate(spaces, render(9, 30), method="paper")
    point, outside = model.universal.project(model.vectorize(found.picture[None]))
    nearest = min(np.linalg.norm(g.points - point, axis=1).min() for g in model.manifolds[3:])
    assert found.distance == pytest.approx(nearest, abs=0.01) and outside[0] > 4 * found.distance**2


def test_cutting_the_dimensions_equals_fitting_with_them():
    objects = (turntable(1), turntable(2))
    fitted = Eigenspaces(objects)
    estimate(fitted, render(1, 50))
    cut, fresh = (
        estimate(each, render(1, 50)) for each in (fitted.with_dimensions(3), Eigenspaces(objects, 3))
    )
    assert (cut.angles, cut.distance) == (fresh.angles, fresh.distance)


@pytest.mark.parametrize("way", [1, -1])
def test_made_up_views_beat_the_spline_whichever_way_the_table_turns(way, monkeypatch):
    def mean_error():
        toys = [turntable(seed, grid(range(0, 360, 45))) for seed in range(4)]
        order = [way * number for number in range(8)]
        toys = [replace(toy, normalized=toy.normalized[order]) for toy in toys]
        return np.mean([errors(Eigenspaces((toy,)), seed, way) for seed, toy in enumerate(toys)])

    with_them = mean_error()
    monkeypatch.setattr("cresceptron.eigenspace.in_between.WIDE_GAP", 360)
    assert with_them < 0.8 * mean_error()


def test_views_are_made_up_only_inside_wide_gaps():
    close, arc = turntable(1), turntable(1, grid((0, 40, 80), (-30, 30)))
    assert len(dense_views([close], close).places) == len(close.views)
    made = dense_views([arc], arc).places[len(arc.views) :]
    assert sorted(made.tolist()) == [
        [pose, light] for pose in (10, 20, 30, 50, 60, 70) for light in (-30, 30)
    ]
