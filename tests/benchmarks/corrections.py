"""Score each job before and after three of its photos are learned as complete.

    python tests/benchmarks/corrections.py SHARED [NAME ...] [--preset NAME] [--shift N] [--full]
                                           [--left-out DIR]

SHARED holds `jobs/` and `bench/score.py`. A project takes a job's lessons, and then its first, middle and
last photos, or those `--shift` places on. The other photos are scored both times. Times are the processor's,
over all threads: seconds to learn one photo, and milliseconds to read and search one.
With `--left-out`, a job gets the top planes that `resources/make/calibration.py` fitted without it.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "resources" / "make"))

import numpy as np
from calibration import left_out_file, with_calibration
from suites import of_photos, print_table, scored, shared_suites

from cresceptron import PRESETS
from cresceptron.formats.datasets import read_dataset
from cresceptron.geometry import scaling
from cresceptron.network.top import Calibration
from cresceptron.vision.adaptation import adaptation_of

FIGURES = "ap50", "f1", "count_error", "ms"


def annotated_photos(shared, suite):
    return read_dataset([shared / suite.group / suite.name / "truth.json"]).photos


def without(suite, names):
    return of_photos(suite, [image for image in suite.truth["images"] if image["file_name"] not in names])


def timed_score(shared, suite, project):
    project.recognize(next(iter(suite.photos.values()))())
    start = time.process_time()
    return scored(shared, suite, project) | {"ms": 1000 * (time.process_time() - start) / len(suite.photos)}


def run(shared, suite, preset, shift, left_out):
    if left_out:
        text = left_out_file(left_out, preset, suite).read_text(encoding="utf-8")
        preset = with_calibration(preset, Calibration.from_json(text))
    truth = sorted(annotated_photos(shared, suite), key=lambda annotated: annotated.photo.name)
    done = [truth[(place + shift) % len(truth)] for place in (0, len(truth) // 2, -1)]
    rest, project = without(suite, {annotated.photo.name for annotated in done}), suite.taught(preset)
    before, examples, start = timed_score(shared, rest, project), project.state.examples, time.process_time()
    for annotated in done:
        project.learn_complete(
            annotated.photo.path, [(each.label, each.outline) for each in annotated.shapes]
        )
    seconds, after = (time.process_time() - start) / len(done), timed_score(shared, rest, project)
    sides = {"before": before, "after": after}
    row = {f"{name} {side}": figures[name] for name in FIGURES for side, figures in sides.items()}
    return row | {"new exemplars": len(project.state.examples) - len(examples), "s to learn": seconds}


def time_a_full_photo(shared, suite, preset):
    """Learn four pictures, each of two photos side by side."""
    project, truth = suite.taught(preset), annotated_photos(shared, suite)
    project.recognize(truth[0].read())
    for left, right in zip(truth[:4], truth[4:]):
        picture, across = np.hstack([left.read(), right.read()]), scaling(1, left.size[0], 0)
        objects = [(each.label, each.outline) for each in left.shapes]
        objects += [(each.label, each.outline.transformed(across)) for each in right.shapes]
        examples, start = len(project.state.examples), time.process_time()
        project.learn_complete(picture, objects)
        adaptation_of(project.state.studies)
        seconds, added = time.process_time() - start, len(project.state.examples) - examples
        print(f"{suite.name}: {len(objects)} objects, {added} new exemplars, {seconds:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "names", nargs="*", help="of suites, or of their folders: jobs (the default) or suites"
    )
    parser.add_argument("--preset", default="default", choices=PRESETS)
    parser.add_argument("--left-out", type=Path, metavar="DIR")
    parser.add_argument("--shift", type=int, default=0)
    parser.add_argument("--full", action="store_true", help="time the lessons of photos with many objects")
    options = parser.parse_args()
    suites, names = shared_suites(options.shared), set(options.names or ["jobs"])
    if not (wanted := [suite for suite in suites if names & {suite.name, suite.group}]):
        parser.error(f"{options.shared} has no such suite")
    if options.full:
        for suite in wanted:
            time_a_full_photo(options.shared, suite, options.preset)
        return
    setting = options.preset, options.shift, options.left_out
    print_table({suite.name: run(options.shared, suite, *setting) for suite in wanted})


if __name__ == "__main__":
    main()
