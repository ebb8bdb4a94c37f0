"""Score and time recognition on the nine suites, beside the peers, in one run.

    python tests/benchmarks/suites.py SHARED [SUITE ...] [--peers sift ncc] [--preset paper] [--without STEP]

SHARED holds `suites/`, and `bench/` with `score.py` and `peers.py`. A time is the mean for one photo,
with decoding and outlines, after one photo has warmed the caches. Detections are kept down to 0.1.
"""

import argparse
import importlib
import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from cresceptron import Project
from cresceptron.examples import Switches
from cresceptron.formats.images import read_image
from cresceptron.formats.lessons import import_lessons
from cresceptron.inspection import plane_counts
from cresceptron.network import settings, top
from cresceptron.vision import fixation, rivalry, segmentation, templates

SUITES = ["clutter", "turned", "faces", "reporter", "portraits", "cars", "kinds", "video", "everyday"]


def redesign(**changes):
    settings.PRESETS["default"] = replace(settings.PRESETS["default"], **changes)


WITHOUT = {
    "color": lambda: setattr(fixation, "compare_colors", lambda *_: None),
    "size": lambda: top.WEIGHTS.update({"prominence": 0, "change of size": 0}),
    "rivals": lambda: (setattr(top, "rivalry", lambda *_: 0), setattr(rivalry, "_borrowed", lambda *_: 0)),
    "second-look": lambda: setattr(fixation, "MOST_LOOKS", 1),
    "views": lambda: setattr(templates, "UPRIGHT", ((0, 1.0),)),
    "sharing": lambda: redesign(novelty=(0.5, 0, 0, 0, 0, 0)),
    "linear-sigmoids": lambda: redesign(steep=True),
    "refining": lambda: setattr(segmentation, "WORTH_REFINING", 1),
}
"""Each takes one departure from the paper away. Without views, mirroring is off too."""


def bench_script(shared, name):
    sys.path.insert(0, str(shared / "bench"))
    return importlib.import_module(name)


def taught(suite, preset="default"):
    project = Project(preset)
    import_lessons(project, [suite / "teach"])
    return project


def truth_of(suite, every=1):
    truth = json.loads((suite / "truth.json").read_text(encoding="utf-8"))
    images = truth["images"][::every]
    kept = {image["id"] for image in images}
    return truth | {
        "images": images,
        "annotations": [a for a in truth["annotations"] if a["image_id"] in kept],
    }


def score(suite, project, every=1, change=lambda photo: photo, **search):
    """The suite's own scorer's figures, and the milliseconds for a photo."""
    truth, found, seconds = truth_of(suite, every), [], []
    search |= {"any_angle": suite.name == "turned", "min_confidence": 0.1}
    names = [image["file_name"] for image in truth["images"]]
    project.recognize(read_image(suite / "photos" / names[0])[:96, :96], **search)
    for name in names:
        start = time.perf_counter()
        detections = project.recognize(change(read_image(suite / "photos" / name)), **search)
        seconds.append(time.perf_counter() - start)
        found += [
            {
                "photo": name,
                "label": d.label,
                "score": d.confidence,
                "bbox": d.box,
                "segmentation": d.outline.parts,
            }
            for d in detections
        ]
    return bench_script(suite.parents[1], "score").score(truth, found) | {"ms": 1000 * np.mean(seconds)}


def print_table(rows):
    columns = list(next(iter(rows.values())))
    present = {
        column: [row[column] for row in rows.values() if row[column] is not None] for column in columns
    }
    mean = {column: np.mean(values) if values else None for column, values in present.items()}
    print("| suite |", " | ".join(columns), "|")
    for name, row in (rows | {"mean": mean}).items():
        cells = ("" if v is None else f"{v:.3f}" if v < 3 else f"{v:.0f}" for v in row.values())
        print(f"| {name} |", " | ".join(cells), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument("suites", nargs="*", default=SUITES)
    parser.add_argument("--peers", nargs="*", default=["sift"])
    parser.add_argument("--preset", default="default", choices=settings.PRESETS)
    parser.add_argument("--without", choices=WITHOUT)
    parser.add_argument("--every", type=int, default=1, help="use every nth photo; the peers use all")
    parser.add_argument("--min-size", type=float)
    options, rows = parser.parse_args(), {}
    if options.without:
        WITHOUT[options.without]()
    for name in options.suites:
        suite = options.shared / "suites" / name
        project = taught(suite, options.preset)
        for label in project.state.classes if options.without == "views" else ():
            project.set_switches(label, Switches(mirror=False))
        rows[name] = score(suite, project, options.every, min_size=options.min_size)
        rows[name]["planes"] = sum(plane_counts(project.state).values())
        for peer in options.peers:
            peers = bench_script(options.shared, "peers")
            figures = peers.run(suite, getattr(peers, peer))
            rows[name] |= {f"{peer} {key}": figures[key] for key in ("ap50", "mask_iou", "ms_per_photo")}
    print_table(rows)


if __name__ == "__main__":
    main()
