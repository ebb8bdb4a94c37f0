"""Time the readers, the exports, the project file and the commands, on small and large made-up input.

    python tests/benchmarks/files.py [--photos N]

Times are medians. Memory is the peak resident size of the command's process, so this needs Linux.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import cv2
import numpy as np

import scenes
from cresceptron._results.reviews import Review, apply_reviews
from cresceptron._results.sheets import Identity, Sheet, Sheets
from cresceptron.formats.datasets import read_dataset
from cresceptron.formats.export import Exporter, Outputs
from cresceptron.formats.images import read_image, read_thumbnail
from cresceptron.formats.photos import Photo, list_photos
from cresceptron.geometry import Outline
from cresceptron.project import Project
from formats.made import detection, lesson_file, picture_file, scene, taught, video_file

EXPORTS = {"coco": "f.json", "csv": "f.csv", "labelme": "out", "masks": "out", "overlays": "out"}

# The kernel's own count for a child starts from its parent's size, so the command reports on itself.
MEASURED = """
import sys
from cresceptron_app.main import main
status = main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
sys.exit(status)
"""


def seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def row(work, measured, target=""):
    measured = measured if isinstance(measured, str) else f"{measured * 1000:,.1f} ms"
    print(f"| {work} | {measured} | {target} |", flush=True)


def python(*words):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr


def command(*words):
    """Its seconds, start-up included, and its megabytes."""
    start = time.perf_counter()
    kilobytes = int(python("-c", MEASURED, *words).split()[-1])
    return time.perf_counter() - start, kilobytes / 1024


def copies(photo, folder, count):
    folder.mkdir()
    for number in range(count):
        (folder / f"IMG_{number}{photo.suffix}").hardlink_to(photo)
    return folder


def large_photo(seed=0):
    """Twelve megapixels with a camera's grain, and five toys."""
    photo, outlines = scenes.clutter(seed, 600, 800), []
    for number in range(5):
        photo, outline = scenes.paste(photo, scenes.toy(5 * seed + number), 100 + 150 * number, 300)
        outlines.append(outline.transformed(np.diag([5, 5, 1])))
    grain = np.random.default_rng(seed).integers(0, 10, (3000, 4000, 3), np.uint8)
    return cv2.add(cv2.resize(photo, (4000, 3000), interpolation=cv2.INTER_CUBIC), grain), outlines


def reading(folder):
    small = picture_file(folder / "small.jpg", scenes.clutter(0, 480, 640), quality=92)
    large = picture_file(folder / "large.jpg", large_photo()[0], quality=92)
    for name, path in (("640 × 480", small), ("12-megapixel", large)):
        row(f"Decode a {name} JPEG", seconds(lambda path=path: read_image(path)))
        row("The same with `cv2.imread`", seconds(lambda path=path: cv2.imread(path)))
        row("Its thumbnail", seconds(lambda path=path: read_thumbnail(path, 128)))
    many = copies(small, folder / "many", 10_000)
    row("List a folder of 10,000 photos", seconds(lambda: list_photos([many]), 3), "2 s")
    frames = list_photos([video_file(folder / "clip.avi", [scenes.clutter(0, 480, 640)] * 200)]).photos
    row("Read a 640 × 480 video, per frame", seconds(lambda: [f.read()[0, 0, 0] for f in frames], 3) / 200)
    for seed in range(1000):
        lesson_file(folder / "lessons", seed)
    row("Read 1,000 LabelMe files", seconds(lambda: read_dataset([folder / "lessons"]), 3))


def exporting(folder):
    circle = np.exp(np.linspace(0, 2j * np.pi, 48, endpoint=False)).view(float).reshape(-1, 2)
    places = [(200 + 400 * (n % 10), 150 + 300 * (n // 10)) for n in range(100)]
    tray = [detection("washer", Outline.of(circle * 120 + at, [circle * 50 + at])) for at in places]
    for name, image, detections in (
        ("2 objects in 640 × 480", scenes.clutter(0, 480, 640), [detection("a", scenes.toy(1)[1])] * 2),
        ("100 washers in 12 megapixels", large_photo()[0], tray),
    ):
        added = Photo(folder / "a.jpg"), image, apply_reviews(detections)
        for kind, place in EXPORTS.items():
            with Exporter(Outputs(**{kind: folder / place}), []) as exporter:
                row(f"`--{kind}`, {name}", seconds(lambda e=exporter, added=added: e.add(*added), 3))


def projects(folder):
    path = folder / "200.cresceptron"
    for seed in range(200):
        lesson_file(folder / "lessons", seed)
    row("`cresceptron --help`", seconds(lambda: python("-m", "cresceptron_app", "--help"), 9), "0.2 s")
    row("`learn`, 200 examples, start-up included", command("learn", path, folder / "lessons")[0])
    row(
        f"Open that project ({path.stat().st_size / 2**20:.0f} MB)",
        seconds(lambda: Project.load(path)),
        "1 s",
    )
    row("`info` on it, start-up included", statistics.median(command("info", path)[0] for _ in range(3)))
    project = Project.load(path)
    row("Forget one example", seconds(lambda: project.forget(project.state.examples[0].id)), "2 s")
    row("Save it", seconds(project.save))
    outline = scenes.toy(1)[1]
    photos = [Identity(f"/photos/{n}.jpg", f"{n:032}") for n in range(5000)]
    sheets = Sheets(Sheet(photo, (Review("accepted", "a", outline, 0.9),)) for photo in photos)
    project.state = replace(project.state, sheets=sheets)
    row("Save it with reviews of 5,000 photos", seconds(project.save))
    row("Open it with those", seconds(lambda: Project.load(path)))


def large_photos(folder):
    project = Project()
    for seed in range(4):
        image, outlines = large_photo(seed)
        for outline in outlines:
            project.learn(image, outline)
    project.save(folder / "large.cresceptron")
    photo = picture_file(folder / "large.jpg", image, quality=92)
    work = f"Decode and recognize 12 megapixels, 20 examples ({len(project.recognize(photo))} found of 5)"
    row(work, seconds(lambda: project.recognize(photo), 3), "1 s")
    one, _ = command("recognize", project.path, photo)
    six, megabytes = command("recognize", project.path, copies(photo, folder / "six", 6))
    row("`recognize` on one such photo, start-up included", one)
    row("`recognize`, each further photo", f"{(six - one) * 200:,.0f} ms, {megabytes:,.0f} MB", "1 s, 1 GB")


def long_runs(folder, count):
    taught(1, 2).save(folder / "toys.cresceptron")
    photo = picture_file(folder / "a.jpg", scene()[16:144, 6:134])
    for number in (count // 10, count):
        outputs = [word for kind, to in EXPORTS.items() for word in (f"--{kind}", folder / f"{number}-{to}")]
        photos = copies(photo, folder / str(number), number)
        took, megabytes = command("recognize", folder / "toys.cresceptron", photos, *outputs)
        work = f"`recognize` with every export, {number:,} photos of 128 × 128"
        row(work, f"{took:,.1f} s, {megabytes:,.0f} MB", "flat memory")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=5000, help="how many photos the long run has")
    count = parser.parse_args().photos
    print("| Work | Measured | Target |\n|---|---|---|")
    for part in (reading, exporting, projects, large_photos, lambda folder: long_runs(folder, count)):
        with tempfile.TemporaryDirectory() as name:
            part(Path(name))
