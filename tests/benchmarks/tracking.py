"""Tracking: a face through a clip, a belt of parts, and memory over a long video.

    python tests/benchmarks/tracking.py SHARED [clip] [belt] [memory] [--seed N] [--csrt DIR] [--keep DIR]

OpenCV's CSRT is in the wheel opencv-contrib-python-headless. Install that into DIR with `pip --target`.
"""

import argparse
import json
import os
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import av
import cv2
import numpy as np

from cresceptron import Outline, Project
from cresceptron.formats.batch import recognize_all
from cresceptron.formats.export import Outputs
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.formats.photos import list_photos
from cresceptron.geometry import box_iou
from cresceptron.tracking import Census, Line

PARTS = runpy.run_path(str(Path(__file__).parents[2] / "resources/make/parts.py"))
WIDTH, HEIGHT, SPEED, SIDE = 480, 240, 8, 64

CSRT = """
import cv2, json, sys, time
video, boxes = cv2.VideoCapture(sys.argv[1]), [json.loads(sys.argv[2])]
tracker = cv2.TrackerCSRT.create()
tracker.init(video.read()[1], boxes[0])
start = time.process_time()
while (frame := video.read()[1]) is not None:
    boxes.append(tracker.update(frame)[1])
print(json.dumps([boxes, (time.process_time() - start) / len(boxes)]))
"""


def film(path, frames):
    with av.open(path, "w") as container:
        stream = None
        for frame in frames:
            height, width = frame.shape[:2]
            options = {"crf": "20", "preset": "veryfast"}
            stream = stream or container.add_stream("libx264", 25, options, width=width, height=height)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        container.mux(stream.encode())
    return path


def tracked(project, video, **keywords):
    """Each frame's findings, and the seconds of CPU for a frame, with decoding."""
    photos = list_photos([video]).photos
    list(recognize_all(project, photos[:3], **keywords))
    start = time.process_time()
    frames = [outcome.findings for outcome in recognize_all(project, photos, **keywords)]
    return frames, (time.process_time() - start) / len(frames)


def clip(arguments):
    folder, project = arguments.shared / "clip", Project()
    import_lessons(project, [folder / "teach"])
    truth = np.loadtxt(folder / "boxes.csv", delimiter=",")
    frames = [photo.read() for photo in list_photos([folder / "clip.mp4"]).photos]
    ground = sorted((arguments.shared / "design/natural").iterdir())[arguments.seed]
    board = cv2.resize(read_image(ground), (2 * 320, 240))[:, 200:310]
    hidden, in_view = [frame.copy() for frame in frames], np.ones(len(frames), bool)
    for number, frame in enumerate(hidden):
        left = (3 * number) % 480 - 140  # A board sweeps across, three times.
        frame[:, max(left, 0) : max(left + 110, 0)] = board[:, max(-left, 0) : max(320 - left, 0)]
        x, _, width, _ = truth[number]
        in_view[number] = min(x + width, left + 110) - max(x, left) < width / 2
    print(
        "\n| Clip | Held by one track | Tracks | Stray boxes | ms of CPU | CSRT: held | ms |\n"
        + "|---" * 7
        + "|"
    )
    for title, video, boxes, counted in (
        ("As it is", folder / "clip.mp4", truth, slice(None)),
        ("Every third frame", film(arguments.keep / "third.mp4", frames[::3]), truth[::3], slice(None)),
        ("Hidden three times by a board", film(arguments.keep / "hidden.mp4", hidden), truth, in_view),
    ):
        found, seconds = tracked(project, video)
        held = defaultdict(lambda boxes=boxes: np.zeros(len(boxes)))
        for number, findings in enumerate(found):
            for each in findings:
                held[each.track][number] = box_iou(each.outline.box, boxes[number]) >= 0.5
        stray = sum(
            box_iou(f.outline.box, box) < 0.1 for box, findings in zip(boxes, found) for f in findings
        )
        best = max(each[counted].mean() for track, each in held.items() if track)
        cells = [title, f"{best:.3f}", len(held.keys() - {None}), stray, f"{1000 * seconds:.1f}", "", ""]
        if arguments.csrt:
            command = [sys.executable, "-c", CSRT, video, str(boxes[0].astype(int).tolist())]
            output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": arguments.csrt})
            theirs, seconds = json.loads(output)
            share = np.array([box_iou(a, b) >= 0.5 for a, b in zip(theirs, boxes)])[counted].mean()
            cells[-2:] = f"{share:.3f}", f"{1000 * seconds:.1f}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def part(label, turn):
    """(SIDE, SIDE, 4): color multiplied by coverage, and coverage."""
    if label == "bracket":
        solid = np.zeros((PARTS["SIDE"],) * 2, np.uint8)
        cv2.fillPoly(
            solid, [np.array([(45, 45), (115, 45), (115, 125), (195, 125), (195, 195), (45, 195)])], 1
        )
        for hole in ((80, 80), (160, 160)):
            cv2.circle(solid, hole, 16, 0, -1)
        solid = cv2.warpAffine(solid, cv2.getRotationMatrix2D((120, 120), turn, 1), solid.shape) > 0
        layers = PARTS["_shade"](solid, np.ones(solid.shape), (0.7, 0.72, 0.76))
    else:
        layers = PARTS[label](turn)
    return cv2.resize(layers.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def laid(random, count):
    """A strip of belt, and each part's label and box on it. A third of the parts touch the one before."""
    strip = cv2.GaussianBlur(random.normal(62, 25, (HEIGHT, 2 * WIDTH + 60 * count, 1)), (0, 0), 1.5)
    strip, taken, parts = np.dstack([strip] * 3).astype(np.float32), np.zeros(strip.shape, bool), []
    x, y = WIDTH, 90
    for label in random.choice(["gear", "nut", "bracket"], count).tolist():
        layers = part(label, random.uniform(0, 360))
        if random.random() < 1 / 3:
            y = int(np.clip(y + random.integers(-30, 31), 4, HEIGHT - SIDE - 4))
        else:
            x, y = x + int(random.integers(15, 60)), int(random.integers(4, HEIGHT - SIDE - 4))
        while (taken[y : y + SIDE, x : x + SIDE] & (layers[..., 3] > 0.3)).any() or (
            parts and x == parts[-1][2]
        ):
            x += 1
        place = strip[y : y + SIDE, x : x + SIDE]
        place[:] = 255 * layers[..., :3] + (1 - layers[..., 3:]) * place
        taken[y : y + SIDE, x : x + SIDE] |= cv2.dilate(layers[..., 3], np.ones((1, 1))) > 0.3
        left, top, width, height = cv2.boundingRect(np.uint8(layers[..., 3] > 0.5))
        parts.append((label, (x + left, y + top, width, height), x))
    return strip[:, : x + SIDE + WIDTH + SPEED], [(label, box) for label, box, _ in parts]


def belt_project(random):
    project = Project()
    for label in ("gear", "nut", "bracket"):
        layers = np.pad(part(label, 0), ((60, 60), (60, 60), (0, 0)))
        picture = 255 * layers[..., :3] + (1 - layers[..., 3:]) * random.normal(62, 4, (184, 184, 1))
        project.learn(np.uint8(picture.clip(0, 255)), Outline.from_mask(layers[..., 3] > 0.5), label)
    return project


def belt_frames(strip, random):
    blurred = cv2.blur(strip, (5, 1))
    for left in range(0, strip.shape[1] - WIDTH, SPEED):
        yield np.uint8(
            (blurred[:, left : left + WIDTH] + random.normal(0, 3, (HEIGHT, WIDTH, 1))).clip(0, 255)
        )


def belt(arguments):
    random = np.random.default_rng(arguments.seed)
    strip, parts = laid(random, 200)
    video = film(arguments.keep / "belt.mp4", belt_frames(strip, random))
    found, seconds = tracked(belt_project(random), video, any_angle=True)
    census, identities = Census(Line((WIDTH / 2, HEIGHT), (WIDTH / 2, 0))), defaultdict(list)
    for number, findings in enumerate(found):
        census.add(findings)
        for each in (each for each in findings if each.track):
            x, y, width, height = each.outline.box
            ious = [box_iou((x + SPEED * number, y, width, height), box) for _, box in parts]
            if max(ious) >= 0.5:
                identities[np.argmax(ious)].append(each.track)
    print("\n| A belt of 200 parts | Gears | Nuts | Brackets |\n|---|---|---|---|")
    truth = Counter(label for label, _ in parts)
    for title, counts in (
        ("There are", truth),
        ("Distinct", census.distinct),
        ("Over a line", census.forward),
    ):
        print(f"| {title} | {counts['gear']} | {counts['nut']} | {counts['bracket']} |")
    changes = sum(np.count_nonzero(np.diff(tracks)) for tracks in identities.values())
    print(f"\n{changes} changes of identity in {len(found):,} frames, at {1000 * seconds:.0f} ms of CPU each")


def memory(arguments):
    folder, project = arguments.shared / "clip", Project()
    import_lessons(project, [folder / "teach"])
    frames = [photo.read() for photo in list_photos([folder / "clip.mp4"]).photos]
    video = film(arguments.keep / "long.mp4", ((frames + frames[::-1]) * 11)[:10_000])
    outputs = Outputs(csv=arguments.keep / "long.csv", mot=arguments.keep / "long.txt", overwrite=True)
    for number, _ in enumerate(recognize_all(project, list_photos([video]).photos, outputs), 1):
        if number in (1000, 5000, 10_000):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"After {number:,} frames: {pages * resource.getpagesize() / 2**20:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", default=["clip", "belt", "memory"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--csrt", help="a folder that holds OpenCV with its contrib modules")
    parser.add_argument("--keep", type=Path, help="leave the videos here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.keep = arguments.keep or Path(scratch)
        for name in arguments.parts:
            {"clip": clip, "belt": belt, "memory": memory}[name](arguments)


if __name__ == "__main__":
    main()
