import weakref
from dataclasses import replace

import numpy as np

from cresceptron._results.reviews import with_verdict
from cresceptron._results.sheets import Sheet, Sheets
from cresceptron.formats.batch import recognize_all
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.export import Outputs
from cresceptron.formats.photos import Photo
from formats.made import picture_file, scene, taught


def test_a_rerun_exports_the_reviews_and_leaves_them_alone(tmp_path):
    project, photo = taught(1, 2), Photo(picture_file(tmp_path / "a.png", scene()))
    (outcome,) = recognize_all(project, [photo])
    first, second = outcome.findings
    reviews = with_verdict(with_verdict((), first, "rejected"), second, "corrected", label="duck")
    project.state = before = replace(project.state, sheets=Sheets([Sheet(outcome.identity, reviews)]))
    (again,) = recognize_all(project, [photo], Outputs(labelme=tmp_path))
    assert len(again.detections) == 2
    assert [shape.label for shape in read_dataset([tmp_path]).photos[0].shapes] == ["duck"]
    assert project.state is before


def test_only_a_few_photos_are_in_memory_at_once(tmp_path, monkeypatch):
    images = []

    def read(photo):
        images.append(weakref.ref(image := np.full((16, 16, 3), 99, np.uint8)))
        return image

    monkeypatch.setattr(Photo, "read", read)
    photos = [Photo(tmp_path / f"{number}.png") for number in range(20)]
    for _ in recognize_all(taught(1), photos, Outputs(coco=tmp_path / "f.json", masks=tmp_path)):
        assert sum(image() is not None for image in images) <= 3
    assert len(images) == 20
