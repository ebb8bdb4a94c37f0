"""What the suites' scores do not show: growth, scaling, precision, and hard cases.

    python tests/benchmarks/engine.py SHARED [PART ...]

SHARED is as for `recognition.py`. With no part named, all run.
"""

import resource
import sys
import time
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "resources/make"))

import cv2
import numpy as np
from suites import bench_script, scored, shared_suites

from cresceptron import Project, Retina
from cresceptron._knowledge import teaching
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.geometry import box_iou, scaling
from cresceptron.inspection import growth_history
from cresceptron_resources import DEMO
from scenes import paste, toy


def suite_named(shared, name):
    return next(suite for suite in shared_suites(shared) if suite.name == name)


def taught(shared, name):
    return suite_named(shared, name).taught("default")


def backdrops(shared):
    return [read_image(path) for path in sorted((shared / "design" / "natural").iterdir())]


def seconds(work, *arguments, **keywords):
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def gear():
    """The demo's, as a picture and an outline."""
    import_lessons(project := Project(), [DEMO / "lessons/gear.json"])
    (example,) = project.state.examples
    return example.image, example.outline


def tray(columns, rows, size=56):
    """Gears at any angle, in a grid."""
    thing, random, cell = gear(), np.random.default_rng(0), round(1.2 * size)
    ground = np.full((cell, cell, 3), thing[0][2, 2])
    tiles = [
        paste(ground, thing, cell / 2, cell / 2, size / thing[1].size, angle)[0]
        for angle in random.uniform(0, 360, 64)
    ]
    return np.vstack(
        [np.hstack([tiles[n] for n in row]) for row in random.integers(64, size=(rows, columns))]
    )


def gears(shared):
    thing, photo, project = gear(), tray(10, 10, 90), Project()
    for count in range(1, 32):
        project.learn(*paste(thing[0] * 0 + thing[0][2, 2], thing, *thing[1].center, 0.7, 7 * count), "gear")
        if count in (1, 31):
            found, each = project.recognize(photo), seconds(project.recognize, photo)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"100 gears, {count} examples: {len(found)} found in {each:.2f} s; the process "
                f"holds {peak:.0f} MB"
            )


def crowd(shared):
    thing, project = gear(), Project()
    project.learn(*paste(thing[0] * 0 + thing[0][2, 2], thing, *thing[1].center, 56 / thing[1].size), "gear")
    project.recognize(tray(2, 2))
    for columns, rows in (20, 15), (60, 50):
        photo, calls = tray(columns, rows), [time.perf_counter()]
        found = project.recognize(photo, progress=lambda *_, calls=calls: calls.append(time.perf_counter()))
        calls.append(time.perf_counter())
        longest = max(after - before for before, after in pairwise(calls))
        print(
            f"{columns * rows} gears: {len(found)} found in {calls[-1] - calls[0]:.2f} s; progress "
            f"at least every {longest:.2f} s"
        )


def blood(shared):
    """Seventy examples: the suite's seven, and the whole cells of its first photos, taught as boxes."""
    suite = suite_named(shared, "blood")
    project, names = suite.taught("default"), list(suite.photos)
    later = {image["id"] for image in suite.truth["images"][6:]}
    truth = suite.truth | {
        "images": suite.truth["images"][6:],
        "annotations": [each for each in suite.truth["annotations"] if each["image_id"] in later],
    }
    rest = suite._replace(photos={name: suite.photos[name] for name in names[6:]}, truth=truth)
    more = iter(bench_script(shared, "score").by_name(suite.truth))
    for count in len(project.state.examples), 70:
        while len(project.state.examples) < count:
            each = next(more)
            x, y, width, height = each["bbox"]
            if 0.7 < width / height < 1.4 and min(width, height) > 16:
                box = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
                project.learn(suite.photos[each["photo"]](), box, each["label"])
        figures = scored(shared, rest, project)
        print(
            f"blood, {count} examples: {figures['ms']:.0f} ms a photo, AP {figures['ap50']}, F1 "
            f"{figures['f1']}"
        )


def classes(shared):
    project, photos, lessons = Project(), backdrops(shared)[:10], []
    scenes = [paste(photo, toy(k), 160, 160)[0] for k, photo in enumerate(photos)]
    for count in range(1, 201):
        lessons.append(seconds(project.learn, *toy(count - 1)) + seconds(project.prepare))
        if count in (20, 200):
            first, start = seconds(project.recognize, scenes[0]), time.perf_counter()
            right = sum(
                [d.label for d in project.recognize(s)[:1]] == [f"object {k + 1}"]
                for k, s in enumerate(scenes)
            )
            each = 100 * (time.perf_counter() - start)
            print(f"{count} classes: {each:.0f} ms a photo (first {first:.1f} s), {right} of 10 right")
    print(f"lesson 2: {lessons[1]:.2f} s; 200: {lessons[-1]:.2f} s")
    print(f"forgetting the first of 200: {seconds(project.forget, project.state.examples[0].id):.2f} s")


def clicks(shared):
    for name in "everyday", "nuts", "blood":
        suite = suite_named(shared, name)
        project, times = suite.taught("default"), []
        project.recognize(next(iter(suite.photos.values()))())
        for each in bench_script(shared, "score").by_name(suite.truth)[
            :: len(suite.truth["annotations"]) // 15
        ]:
            x, y, width, height = each["bbox"]
            retina = Retina(suite.photos[each["photo"]]())
            times.append(1000 * seconds(project.recognize, retina, point=(x + width / 2, y + height / 2)))
        print(f"a click on {name}: {np.median(times):.0f} ms as the median, {max(times):.0f} ms at most")


def growth(shared):
    project = taught(shared, "clutter")
    for example in taught(shared, "everyday").state.examples[:5]:
        project.state = teaching.teach(project.state, example)
    totals = growth_history(project.state).sum(1)
    print(f"planes after 25 objects: {totals[-1]}; first lesson {totals[0]}, last {totals[-1] - totals[-2]}")


def copies(shared):
    """Each example of `clutter` is pasted back on other photos: turned, hidden, cut and far away."""
    project, photos, random = taught(shared, "clutter"), backdrops(shared), np.random.default_rng(0)
    angles, centers, found = [], [], {"30% hidden": [], "30% off the photo": [], "at 0.3 of its size": []}
    for example, photo, other in zip(project.state.examples, photos, photos[10:]):
        thing, scale = (example.image, example.outline), 110 / example.outline.size

        def seen(scene, label=example.label):
            return label in [detection.label for detection in project.recognize(scene)]

        for angle in random.uniform(-180, 180, 3):
            best = project.recognize(paste(photo, thing, 160, 160, scale, angle)[0])[:1]
            angles += [abs((d.angle - angle + 180) % 360 - 180) for d in best] or [180]
            centers += [np.hypot(*np.subtract(d.center, 160)) for d in best] or [999]
        scene, outline = paste(photo, thing, 160, 160, scale)
        left, right = np.percentile(np.nonzero(outline.mask(*scene.shape[:2]))[1], [30, 70]).astype(int)
        found["30% off the photo"].append(seen(scene[:, left:]))
        scene[:321, right:321] = other[:321, right:321]
        found["30% hidden"].append(seen(scene))
        found["at 0.3 of its size"].append(seen(paste(photo, thing, 160, 160, 0.3 * example.scale)[0]))
    print(f"turned copies, medians: {np.median(angles):.2f} degrees, {np.median(centers):.2f} pixels")
    for case, hits in found.items():
        print(f"{case}: {sum(hits)} of {len(hits)} found")


def needle(shared):
    tiles = [cv2.resize(photo, (800, 600)) for photo in backdrops(shared)[:25]]
    photo, hits = np.vstack([np.hstack(tiles[row : row + 5]) for row in range(0, 25, 5)]), 0
    for example in taught(shared, "clutter").state.examples[::4]:
        scene, outline = paste(photo, (example.image, example.outline), 2100, 1300, 50 / example.outline.size)
        project = Project()
        project.learn(scene, outline)
        start, found = time.perf_counter(), project.recognize(scene)
        hits += bool(found) and box_iou(found[0].box, outline.box) > 0.8
    print(f"50 pixels in 12 megapixels: {hits} of 5 found, the last in {time.perf_counter() - start:.1f} s")


def coins(shared):
    photos, counts = read_dataset([DEMO / "truth.json"], DEMO / "photos").photos, []
    (annotated,) = (each for each in photos if "coins" in each.photo.name)
    for shape in annotated.shapes:
        (x, y, width, height), project = np.add(shape.outline.box, (-2, -2, 4, 4)), Project()
        project.learn(annotated.read(), [(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        counts.append(len(project.recognize(annotated.read())))
    print("coins found from each one:", *counts)


def close_up(shared):
    (picture, outline), project = gear(), Project()
    zoom = 1220 / outline.size
    project.learn(cv2.resize(picture, None, fx=zoom, fy=zoom), outline.transformed(scaling(zoom)))
    print(f"a gear taught at 1,220 pixels finds {len(project.recognize(DEMO / 'photos/3-tray.jpg'))} of 23")


PARTS = {
    part.__name__: part
    for part in (gears, crowd, blood, classes, clicks, growth, copies, needle, coins, close_up)
}

if __name__ == "__main__":
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]))
