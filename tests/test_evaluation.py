import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from cresceptron._codecs.annotations import Shape
from cresceptron.evaluation import Evaluation
from cresceptron.formats.datasets import read_dataset
from cresceptron.geometry import Outline
from formats.made import detection, json_file, square, washer


@pytest.mark.parametrize("seed", range(4))
def test_average_precision_equals_pycocotools(tmp_path, seed):
    random = np.random.default_rng(seed)
    truth, results = [], []
    for number in range(1, 121):
        left, top, side = random.uniform([0, 0, 20], [90, 90, 70]).tolist()
        ids = {"image_id": int(random.integers(1, 10)), "category_id": int(random.integers(1, 4))}
        crowd = int(random.random() < 0.08)
        truth.append(
            {**ids, "id": number, "bbox": [left, top, side, side], "area": side**2, "iscrowd": crowd}
        )
        for _ in range(random.integers(3)):
            x, y, size = (np.array([left, top, side]) + random.normal(0, side / 10, 3)).tolist()
            label = {"category_id": int(random.integers(1, 4))} if random.random() < 0.2 else {}
            results.append({**ids, **label, "bbox": [x, y, size, size], "score": round(random.random(), 2)})
    images = [{"id": n, "file_name": f"{n}.png"} for n in range(1, 11)]
    categories = [{"id": n, "name": str(n)} for n in range(1, 4)]
    data = {"info": {}, "images": images, "categories": categories, "annotations": truth}
    file = json_file(tmp_path / "truth.json", data)

    ours = Evaluation("123")
    for number, annotated in enumerate(read_dataset([file]).photos, 1):
        here = [result for result in results if result["image_id"] == number]
        found = [detection(str(r["category_id"]), square(*r["bbox"][:3]), r["score"]) for r in here]
        ours.add(annotated.shapes, found, 200, 200)

    coco = COCO(file)
    theirs = COCOeval(coco, coco.loadRes(results), "bbox")
    theirs.evaluate()
    theirs.accumulate()
    precision = theirs.eval["precision"][..., 0, -1]
    assert 0.1 < precision[0].mean() < 0.9
    assert [score.ap50 for score in ours.by_class().values()] == pytest.approx(precision[0].mean(0))
    assert [score.ap for score in ours.by_class().values()] == pytest.approx(precision.mean((0, 1)))
    assert (ours.overall().ap50, ours.overall().ap) == pytest.approx((precision[0].mean(), precision.mean()))


def test_counts_are_of_what_passes_the_threshold():
    outlines = [washer(0, 0), Outline.of(square(100, 0, 40))]
    truth = [Shape("a", outline, outline.box) for outline in outlines] + [Shape("c", washer(), washer().box)]
    evaluation = Evaluation(["a", "b"])
    found = [
        detection("a", square(0, 0, 40), 0.9),
        detection("a", square(1, 0, 40), 0.8),
        detection("a", square(100, 0, 40), 0.3),
        detection("b", square(50, 50, 40), 0.7),
    ]
    evaluation.add(truth, found, 200, 200)
    a, b = evaluation.by_class().values()
    assert (a.found, a.false_alarms, a.precision, a.recall, a.f1, a.mask_iou) == (1, 1, 0.5, 0.5, 0.5, 0.75)
    assert (b.false_alarms, b.recall, b.ap50, b.mask_iou) == (1, None, None, None)
    assert (evaluation.overall().false_alarms, evaluation.overall().ap50) == (2, a.ap50)
    assert evaluation.untaught == {"c": 1}
