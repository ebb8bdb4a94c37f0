import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cresceptron import CresceptronError, Project
from cresceptron.eigenspace import Eigenspaces
from cresceptron.eigenspace.estimation import estimate
from turntable_scenes import grid, render, save, table, turntable


def toys(*seeds):
    return Eigenspaces(tuple(map(turntable, seeds)))


def test_a_project_outlives_the_source_folder(tmp_path):
    project = Project()
    project.build(table(tmp_path / "set/train.csv", [1, 2], grid()))
    project.save(tmp_path / "toys.cresceptron")
    shutil.rmtree(tmp_path / "set")
    before, after = (each.estimate(render(2, 133)) for each in (project, Project.load(project.path)))
    assert (after.object, after.angles, after.distance) == ("toy2", before.angles, before.distance)


@pytest.mark.parametrize("cache", [{}, {"cache_fingerprint": np.frombuffer(b"older", np.uint8)}])
def test_a_lost_or_stale_cache_is_rebuilt_from_the_views(cache):
    spaces = Eigenspaces((turntable(1, backdrop=None), turntable(2, cropped=True)), dimensions=7)
    arrays = {name: array for name, array in spaces.to_arrays().items() if name != "cache_fingerprint"}
    loaded = Eigenspaces.from_arrays({**arrays, **cache, "cache_normalized": 0 * arrays["cache_normalized"]})
    assert loaded.dimensions == 7
    for old, new in zip(spaces.objects, loaded.objects, strict=True):
        assert (new.id, new.name, new.views, new.cropped) == (old.id, old.name, old.views, old.cropped)
        assert (new.normalized == old.normalized).all()


def test_large_pictures_are_stored_small_and_still_rebuild(tmp_path):
    grain = np.random.default_rng(0).integers(0, 4, (640, 640, 3), np.uint8)
    files = [
        save(tmp_path / f"toy__{a}.png", cv2.resize(render(1, a), (640, 640)) + grain) for a in (0, 120, 240)
    ]
    project = Project()
    project.build(tmp_path)
    arrays = project.state.eigenspaces.to_arrays()
    assert arrays["pictures"].nbytes < sum(file.stat().st_size for file in files) / 3
    cache = arrays.pop("cache_normalized")
    assert (Eigenspaces.from_arrays(arrays).objects[0].normalized == cache).all()


@pytest.mark.parametrize("name", ["index", "angles", "pictures", "lengths"])
def test_damaged_views_are_refused(name):
    arrays = toys(1).to_arrays()
    with pytest.raises(ValueError):
        Eigenspaces.from_arrays({**arrays, name: arrays[name][:-1]})


def test_adding_one_at_a_time_equals_building_at_once():
    stepwise = toys(1, 3).with_objects([turntable(2)]).without("toy3")
    first, second = (estimate(spaces, render(2, 77)) for spaces in (stepwise, toys(1, 2)))
    assert (first.angles, first.distance) == (second.angles, second.distance)


def test_renaming_onto_another_manifold_is_refused():
    assert toys(1, 2).renamed("toy1", "cup").names == ("cup", "toy2")
    with pytest.raises(CresceptronError, match="each have a manifold"):
        toys(1, 2).renamed("toy1", "toy2")


def test_two_writers_keep_each_others_changes():
    base = toys(1, 2, 3)
    mine = base.without("toy1").with_objects([turntable(4), turntable(6, name="cup")])
    theirs = (
        base.without("toy2").renamed("toy3", "duck").with_objects([turntable(5), turntable(7, name="cup")])
    )
    merged = mine.merged(base, replace(theirs, dimensions=5))
    assert merged.names == ("duck", "toy4", "cup", "toy5", "cup (2)")
    assert merged.dimensions == 5
