"""What the suites' scores do not show: growth, scaling, precision, and hard cases.

    python tests/benchmarks/engine.py SHARED [PART ...]

SHARED is as for `suites.py`. With no part named, all run.
"""

import sys
import time
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import cv2
import numpy as np
from suites import bench_script, score, taught, truth_of

from cresceptron import Project, geometry
from cresceptron._knowledge import teaching
from cresceptron._support.progress import silent
from cresceptron.formats.images import read_image
from cresceptron.geometry import box_iou
from cresceptron.inspection import growth_history
from cresceptron.network.retina import Retina
from cresceptron.vision import attention, rivalry, scan
from cresceptron.vision.search import Search
from scenes import paste, toy


def backdrops(shared):
    return [read_image(path) for path in sorted((shared / "design" / "natural").iterdir())]


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def growth(shared):
    project = taught(shared / "suites" / "clutter")
    for example in taught(shared / "suites" / "everyday").state.examples[:5]:
        project.state = teaching.teach(project.state, example)
    totals = growth_history(project.state).sum(1)
    print(f"planes after 25 objects: {totals[-1]}; first lesson {totals[0]}, last {totals[-1] - totals[-2]}")


def scaling(shared):
    project, photos, lessons = Project(), backdrops(shared)[:10], []
    for seed in range(200):
        picture, outline = toy(seed)
        lessons.append(seconds(lambda: project.learn(picture, outline)))  # noqa: B023
        if seed + 1 in (20, 200):
            scenes = [paste(photo, toy(k), 160, 160)[0] for k, photo in enumerate(photos)]
            first = seconds(lambda: project.recognize(scenes[0]))  # noqa: B023
            start = time.perf_counter()
            right = sum(
                [d.label for d in project.recognize(s)[:1]] == [f"object {k + 1}"]
                for k, s in enumerate(scenes)
            )
            each = 100 * (time.perf_counter() - start)
            print(f"{seed + 1} examples: {each:.0f} ms a photo (first {first:.1f} s), {right} of 10 right")
    print(f"lesson 1: {lessons[0]:.2f} s; 2: {lessons[1]:.2f} s; 200: {lessons[-1]:.2f} s")


def copies(shared):
    """Each example of `clutter` is pasted back on other photos: turned, hidden, cut and far away."""
    project, photos, random = (
        taught(shared / "suites" / "clutter"),
        backdrops(shared),
        np.random.default_rng(0),
    )
    angles, centers, found = [], [], {"30% hidden": [], "30% off the photo": [], "at 0.3 of its size": []}
    for example, photo, other in zip(project.state.examples, photos, photos[10:]):
        thing, scale = (example.image, example.outline), 110 / example.outline.size

        def seen(scene, label=example.label):
            return label in [detection.label for detection in project.recognize(scene)]

        for angle in random.uniform(-180, 180, 3):
            best = project.recognize(paste(photo, thing, 160, 160, scale, angle)[0], any_angle=True)[:1]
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
    photo = np.vstack([np.hstack(tiles[row : row + 5]) for row in range(0, 25, 5)])
    hits = 0
    for example in taught(shared / "suites" / "clutter").state.examples[::4]:
        scene, outline = paste(photo, (example.image, example.outline), 2100, 1300, 50 / example.outline.size)
        project = Project()
        project.learn(scene, outline)
        start, found = time.perf_counter(), project.recognize(scene)
        hits += bool(found) and box_iou(found[0].box, outline.box) > 0.8
    print(f"50 pixels in 12 megapixels: {hits} of 5 found, the last in {time.perf_counter() - start:.1f} s")


def gray(shared):
    def grayed(photo):
        return cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)

    suite, project = shared / "suites" / "everyday", Project()
    colored = taught(suite)
    for example in colored.state.examples:
        project.learn(grayed(read_image(Path(example.source))), _on_photo(example), example.label)
    print("everyday, taught in color and shown gray:", score(suite, colored, change=grayed))
    print("everyday, taught gray and shown in color:", score(suite, project))


def _on_photo(example):
    return example.outline.transformed(geometry.scaling(example.scale, *example.origin))


def exemplars(shared):
    suite = shared / "suites" / "kinds"
    state = taught(suite).state
    places = [
        [e.label for e in state.examples[:n]].count(example.label) for n, example in enumerate(state.examples)
    ]
    for count in (1, 2, 3):
        scores = []
        for first in range(3 if count < 3 else 1):
            project = Project()
            dropped = {e.id for e, place in zip(state.examples, places) if (place - first) % 3 >= count}
            project.state = teaching.forget(state, dropped)
            scores.append(score(suite, project)["ap50"])
        print(f"kinds, {count} exemplars a class: AP {np.mean(scores):.3f}, mean over the choices")


def screen(shared):
    """The network run on every window, 4 pixels apart, against the screened search, on every tenth photo."""
    kept = total = right_kept = right = 0
    for name in ("clutter", "reporter", "cars", "video", "everyday"):
        suite = shared / "suites" / name
        project, truth = taught(suite), truth_of(suite, 10)
        objects = bench_script(shared, "score").by_name(truth)
        for image in truth["images"]:
            retina, state = Retina(read_image(suite / "photos" / image["file_name"])), project.state
            search = Search(state, max(retina.height, retina.width))
            windows = sorted(
                scan.suggestions(search, retina, silent, step=4),
                key=lambda window: -state.network.exemplars[window.exemplar].fidelity(window.promise),
            )
            looks = [attention.follow(search, retina, iter([w]), silent)[0] for w in islice(windows, 500)]
            screened = project.recognize(retina)
            for confidence, look in rivalry.winners(state.settings, looks, 0.5):
                label, box = look.candidate.label, cv2.boundingRect(look.hull)
                if confidence > 0.5:
                    also = any(d.label == label and box_iou(d.box, box) > 0.4 for d in screened)
                    true = any(
                        (o["photo"], o["label"]) == (image["file_name"], label)
                        and box_iou(o["bbox"], box) > 0.5
                        for o in objects
                    )
                    total, kept, right, right_kept = (
                        total + 1,
                        kept + also,
                        right + true,
                        right_kept + (true and also),
                    )
    print(
        f"the screen loses {total - kept} of {total} detections, {right - right_kept} of {right} right ones"
    )


PARTS = {part.__name__: part for part in (scaling, growth, copies, needle, gray, exemplars, screen)}

if __name__ == "__main__":
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]))
