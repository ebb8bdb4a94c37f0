"""Accuracy and speed of the eigenspace, beside the paper's method on scikit-learn.

    python tests/benchmarks/turntables.py SHARED [PART ...] [--seed N] [--cache DIR]

SHARED holds `turntables/`, `design/natural/` and `bench/`. The parts are accuracy, gray, unknown,
searches, speed and clutter; by default all run. The baseline's columns are empty without scikit-learn.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from cresceptron.eigenspace import Eigenspaces, in_between
from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.estimation import PoseScore, estimate_all
from cresceptron.eigenspace.importing import read_turntables
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.tables import read_table
from cresceptron.formats.images import read_image
from cresceptron.geometry import box_iou
from cresceptron.project import Project

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
COMMAND = [sys.executable, "-m", "cresceptron_app"]


class Bench:
    def __init__(self, shared, seed, cache):
        self.shared, self.seed, self.cache = shared, seed, cache
        self.coil = shared / "turntables/coil-100"
        self.project, self.estimates = cache / "bench.cresceptron", cache / "estimates.csv"

    def script(self, name, *arguments, **environment):
        """What one of the shared scripts prints, or None if it cannot run."""
        command = [sys.executable, "-B", self.shared / "bench" / name, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        return json.loads(done.stdout or "{}") if done.returncode == 0 else None

    @property
    def rendered(self):
        folder = self.cache / f"rendered-{self.seed}"
        if not (folder / "test.csv").exists():
            self.script("turntable.py", folder, self.seed)
        return folder

    def run(self, train, test, *build_options):
        """Run both commands. Returns the score, and the seconds and peak megabytes of each."""
        self.project.unlink(missing_ok=True)
        build = timed("build", self.project, train, *build_options)
        pose = timed("pose", self.project, test, "--csv", self.estimates, "--always-name")
        return self.script("score_pose.py", test, self.estimates), build, pose

    def accuracy(self):
        raw, yale = self.shared / "turntables/coil-20-raw", self.shared / "turntables/yale-lights"
        sets = [(f"rendered, {n} poses", self.rendered, f"train-{n}", "test") for n in (90, 18)]
        sets += [(f"coil-100, {n} views", self.coil, f"train-{n}", f"test-{n}") for n in (18, 8, 4)]
        sets += [
            ("coil-20-raw, 18 views", raw, "train-18", "test-18"),
            ("yale-lights", yale, "train", "test"),
        ]
        header("Set", "Default", "`--method paper`", "Baseline")
        for name, folder, train, test in sets:
            tables = folder / f"{train}.csv", folder / f"{test}.csv"
            ours, *_ = self.run(*tables, *["--cropped"] * (folder == yale))
            timed(
                "pose", self.project, tables[1], "--csv", self.estimates, "--always-name", "--method", "paper"
            )
            paper = self.script("score_pose.py", tables[1], self.estimates)
            row(name, *map(figures, (ours, paper, self.script("peer_pose.py", *tables, **ONE_THREAD))))

    def gray(self):
        folder = self.cache / "gray"
        (folder / "images").mkdir(parents=True, exist_ok=True)
        for file in (self.coil / "images").iterdir():
            cv2.imwrite(folder / "images" / file.name, cv2.imread(file, cv2.IMREAD_GRAYSCALE))
        for table in self.coil.glob("*.csv"):
            shutil.copyfile(table, folder / table.name)
        header("COIL-100 in gray", "Default", "Without made-up views")
        for views in (18, 8, 4):
            train, test = (read_table(folder / f"{name}-{views}.csv") for name in ("train", "test"))
            cells = []
            for wide in (in_between.WIDE_GAP, 360):
                with patch.object(in_between, "WIDE_GAP", wide):
                    score = scored(Eigenspaces(tuple(read_turntables(train))), test, always_name=True)
                cells.append(f"{score.right / score.known:.3f}, {np.abs(score.errors['pose']).mean():.2f}°")
            row(f"{views} views", *cells)

    def unknown(self):
        train, test = (read_table(self.coil / f"{name}-18.csv") for name in ("train", "test"))
        objects = read_turntables(train)
        chosen = np.random.default_rng(self.seed).permutation(len(objects))[:50]
        spaces = Eigenspaces(tuple(objects[n] for n in chosen))
        score = scored(spaces, test)
        header("50 COIL objects taught at 18 views", "Called unknown")
        row("The other 50", f"{score.strangers_refused / score.strangers:.1%}")
        row("Other views of the taught", f"{score.refused / score.known:.1%}")

    def searches(self):
        header(
            "Set", "Search", "Accuracy", "Pose error", "Set-up, ms", "ms an image, in a batch", "ms, alone"
        )
        for name, folder, train, test in (
            ("coil-100, 18 views", self.coil, "train-18", "test-18"),
            ("coil-100, 4 views", self.coil, "train-4", "test-4"),
            ("rendered, 90 poses", self.rendered, "train-90", "test"),
        ):
            spaces = Eigenspaces(tuple(read_turntables(read_table(folder / f"{train}.csv"))))
            shots = read_table(folder / f"{test}.csv")[::7]
            pictures = np.stack([found.picture for found in estimate_all(spaces, [s.path for s in shots])])
            model = spaces.model()
            for search in SEARCHES:
                score = PoseScore(spaces.names)
                setup = sum(milliseconds(SEARCHES[search], a.manifold) for a in model.appearances.values())
                for shot, found in zip(shots, model.estimate({False: pictures}, search, always_name=True)):
                    score.add(shot, found)
                batch = milliseconds(model.estimate, {False: pictures}, search) / len(shots)
                one = np.median(
                    [milliseconds(model.estimate, {False: p[None]}, search) for p in pictures[::20]]
                )
                errors = np.abs(score.errors["pose"]).mean()
                row(
                    name,
                    search,
                    f"{score.right / score.known:.3f}",
                    f"{errors:.2f}°",
                    f"{setup:.0f}",
                    f"{batch:.2f}",
                    f"{one:.1f}",
                )

    def speed(self):
        train, test = self.coil / "train-18.csv", self.coil / "test-18.csv"
        shots, project = read_table(test), Project()
        _, (build, _), (pose, _) = self.run(train, test)
        peers = [self.script("peer_pose.py", train, test, **threads) for threads in ({}, ONE_THREAD)]

        def build_here():
            project.build(train)
            project.state.eigenspaces.model()

        def query(shot):
            project.state.eigenspaces.model().retrieve(project.estimate(shot.path).picture)

        builds = [build, milliseconds(build_here) / 1000, *(peer and peer["build_s"] for peer in peers)]
        poses = [
            1000 * pose / len(shots),
            milliseconds(scored, project.state.eigenspaces, shots) / len(shots),
        ]
        poses += [peer and peer["ms_per_image"] for peer in peers]
        header("coil-100", "Command, with start-up", "Library", "Baseline", "Baseline, one thread")
        row("Build, 1,800 views", *(seconds and f"{seconds:.2f} s" for seconds in builds))
        row("Pose, an image", *(each and f"{each:.2f} ms" for each in poses))
        one = np.median([milliseconds(query, shot) for shot in shots[::100]])
        row("One query with its nearest views", "", f"{one:.1f} ms", "", "")
        self.project.unlink()
        for command in ("build", "pose"):
            seconds, megabytes = timed(command, self.project, self.coil / "images")
            row(f"{command.capitalize()}, all 7,200", f"{seconds:.1f} s, {megabytes:.0f} MB", "", "", "")

    def scenes(self, names, count):
        """Untaught views pasted on natural photos, at 0.8 to 1.2 of their size: (photo, shot, box)."""
        random = np.random.default_rng([self.seed, 1])
        shots = [shot for shot in read_table(self.coil / "test-18.csv") if shot.object in names]
        grounds = sorted((self.shared / "design/natural").iterdir())
        for number in random.permutation(len(shots))[:count]:
            photo, zoom = read_image(grounds[random.integers(len(grounds))]), random.uniform(0.8, 1.2)
            view = cv2.resize(
                read_image(shots[number].path), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC
            )
            blobs, _ = cv2.findContours(np.uint8(view.max(2) > 45), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
            mask = cv2.drawContours(np.zeros(view.shape[:2], np.uint8), [max(blobs, key=len)], -1, 255, -1)
            alpha = cv2.GaussianBlur(mask, (0, 0), 0.7)[..., None] / 255
            top, left = random.integers(np.subtract(photo.shape[:2], len(view)))
            place = photo[top : top + len(view), left : left + len(view)]
            place[:] = alpha * view + (1 - alpha) * place
            yield photo, shots[number], np.add(cv2.boundingRect(mask), (left, top, 0, 0))

    def clutter(self):
        names = {f"obj{n + 1}" for n in np.random.default_rng(self.seed).permutation(100)[:10]}
        objects = read_turntables([s for s in read_table(self.coil / "train-18.csv") if s.object in names])
        project = Project()
        project.state = replace(project.state, eigenspaces=Eigenspaces(tuple(objects)))
        scenes = list(self.scenes(names, 100))
        teaching = milliseconds(project.recognize, scenes[0][0]) / 1000
        errors, named, others, posed, start = [], 0, 0, 0, time.perf_counter()
        for photo, shot, box in scenes:
            found = project.recognize(photo)
            right = [d for d in found if d.label == shot.object and box_iou(d.box, box) >= 0.5][:1]
            errors += [abs(turn(d.pose, shot.angles.pose)) for d in right if d.pose is not None]
            named += len(right)
            posed += sum(d.pose is not None for d in found if d not in right)
            others += len(found) - len(right)
        each = (time.perf_counter() - start) * 1000 / len(scenes)
        header("Ten COIL objects in clutter", "Figure")
        row("Found and named", f"{named} of {len(scenes)}")
        row("Given a pose", f"{len(errors)}")
        row("Pose error: median, mean", f"{np.median(errors):.1f}°, {np.mean(errors):.1f}°")
        row("Other detections a photo", f"{others / len(scenes):.2f}")
        row("Of those, given a pose", f"{posed} of {others}")
        row(
            "Views taught to the network",
            f"{len(project.search_state().examples)} of 180, in {teaching:.1f} s",
        )
        row("Time a photo", f"{each:.0f} ms")


def timed(*arguments):
    """Seconds and peak megabytes of a command."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def milliseconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start)


def scored(spaces, shots, always_name=False):
    score = PoseScore(spaces.names)
    for shot, found in zip(shots, estimate_all(spaces, shots, always_name=always_name)):
        score.add(shot, found)
    return score


def figures(score):
    score = score or {}
    formats = {"accuracy": "{:.3f}", "pose_mean": "{:.2f}°", "light_mean": "light {:.2f}°"}
    return ", ".join(text.format(score[name]) for name, text in formats.items() if name in score)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    print("|", " | ".join(cell or "" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "parts", nargs="*", default=["accuracy", "gray", "unknown", "searches", "speed", "clutter"]
    )
    parser.add_argument("--seed", type=int, default=0, help="of the rendered set, and of the objects chosen")
    parser.add_argument("--cache", type=Path, help="keep the rendered set here, to save a minute next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.shared.resolve(), arguments.seed, arguments.cache or Path(scratch))
        bench.cache.mkdir(parents=True, exist_ok=True)
        for part in arguments.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
