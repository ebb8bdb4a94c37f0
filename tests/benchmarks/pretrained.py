"""The speed and memory of the preset `pretrained`, and its time beside the DINOv2 + SAM 2 script.

    OMP_NUM_THREADS=1 python tests/benchmarks/pretrained.py SHARED [PHOTOS_PER_SUITE [SUITE ...]]

Times are the process's CPU time, so other work on the machine does not count.
`resources/make/calibration.py --preset pretrained` measures its accuracy.
"""

import json
import resource
import sys
import time
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from cresceptron import Project, Prompt, Retina, outline_of, prepare_prompts
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron_resources import DEMO


def timed(work, *arguments, **keywords):
    start = time.process_time()
    work(*arguments, **keywords)
    return round(1000 * (time.process_time() - start))


def beside_the_peer(suite, count):
    import peers

    pages = [(path, json.loads(path.read_text())) for path in sorted((suite / "teach").glob("*.json"))]
    examples = [
        (shape["label"], cv2.imread(str(path.with_name(page["imagePath"]))), peers.polygon_of(shape))
        for path, page in pages
        for shape in page["shapes"]
    ]
    find, project = peers.dinosam(examples, [0]), Project("pretrained")
    import_lessons(project, [suite / "teach"])
    project.prepare()
    photos = sorted((suite / "photos").iterdir())
    photos = photos[len(photos) // count // 2 :: len(photos) // count][:count]
    ours = np.mean([timed(project.recognize, photo) for photo in photos])
    theirs = np.mean([timed(list, find(cv2.imread(str(photo)))) for photo in photos])
    print(f"{suite.name:10} {ours:6.0f} ms, the peer {theirs:6.0f} ms", flush=True)
    return ours, theirs


def on_the_demo():
    project, photo = Project("pretrained"), Retina(read_image(DEMO / "photos/1-collage.jpg"))
    import_lessons(project, [DEMO / "lessons"])
    found = project.recognize(photo.image)
    print("Preparing a photo for prompts:", timed(prepare_prompts, photo), "ms")
    clicks = [Prompt().clicked(*each.outline.center) for each in found]
    print("A click to outline:", median(timed(outline_of, photo, click) for click in clicks), "ms")
    print("Preparing it for a search:", timed(project.prepare_photo, photo), "ms")
    print(
        "Clicks to recognize:", [timed(project.recognize, photo, point=f.outline.center) for f in found], "ms"
    )
    print("A lesson:", median(timed(project.learn, photo, each.outline) for each in found), "ms")
    print(
        "A click straight after a lesson:",
        timed(project.recognize, photo, point=found[0].outline.center),
        "ms",
    )
    large, project = np.full((3000, 4000, 3), 60, np.uint8), Project("pretrained")
    coins = read_image(DEMO / "photos/5-coins.jpg")
    large[1000 : 1000 + coins.shape[0], 2000 : 2000 + coins.shape[1]] = coins
    project.learn(
        coins, np.multiply([(0.79, 0.05), (0.955, 0.05), (0.955, 0.24), (0.79, 0.24)], coins.shape[1::-1])
    )
    spent = timed(lambda: print("Of 24 coins in 12 megapixels, found", len(project.recognize(large))))
    print(f"That took {spent} ms, and at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    shared, count, names = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3, sys.argv[3:]
    sys.path.insert(0, str(shared / "bench"))
    on_the_demo()
    suites = [s for s in sorted(shared.glob("*/*/teach")) if s.parts[-3] in ("jobs", "suites")]
    times = [
        beside_the_peer(s.parent, count)
        for s in suites
        if count and s.parent.name in (names or [s.parent.name])
    ]
    if times:
        ours, theirs = np.mean(times, 0)
        print(f"mean       {ours:6.0f} ms, the peer {theirs:6.0f} ms: {ours / theirs:.2f}")
