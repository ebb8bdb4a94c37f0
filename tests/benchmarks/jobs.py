"""Count the actions that two jobs take in the console: exact counts, and a labelled dataset.

    python tests/benchmarks/jobs.py count SUITE [PHOTOS]
    python tests/benchmarks/jobs.py label SUITE [PHOTOS]

SUITE is a folder with `teach/` (LabelMe), `photos/` and `truth.json` (COCO). A scripted user imports the
lessons, then corrects each photo with keys and clicks until it agrees with the truth, and exports. A key
with its modifiers, a click and a drag are one action each. To count, a result must lie on its object. To
label, its box needs an IoU of 0.5. Boxes by hand, as in labelme, take two clicks and Enter each, one more
click when the class changes, and a key for each photo.
"""

import csv
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

sys.path.pop(0)  # In this folder, `console` is the benchmark of that name.
sys.path.insert(0, str(Path(__file__).parents[1]))

from console.user import SHIFT, User
from cresceptron.formats.datasets import read_dataset
from cresceptron.geometry import box_iou
from cresceptron_app.console import start
from cresceptron_app.console.actions import DIGITS
from cresceptron_app.console.panels.export import ExportDialog

AIM = 0.06
"""The spread of a click about an object's middle, as a share of its box."""


class Job:
    def __init__(self, user, counting):
        self.user, self.counting, self.results = user, counting, user.tasks.results
        self.actions = Counter()
        self.random = np.random.default_rng(0)

    def do(self, purpose, gesture, *arguments):
        self.actions[purpose] += 1
        getattr(self.user, gesture)(*arguments)

    def pairs(self, shapes):
        """Each result that will do for a true object, with that object."""
        pairs = {}
        overlaps = [(box_iou(f.outline.box, s.box), f, s) for f in self.results.findings for s in shapes]
        for overlap, found, shape in sorted(overlaps, key=lambda entry: -entry[0]):
            on_it = self.counting and overlap > 0.2 and shape.outline.contains(*found.outline.center)
            if (overlap >= 0.5 or on_it) and found not in pairs and shape not in pairs.values():
                pairs[found] = shape
        return pairs

    def select(self, purpose, findings):
        if set(findings) == set(self.results.selection):
            return
        if len(findings) == len(self.results.findings):
            self.do(purpose, "press", "Ctrl+A")
            return
        for number, finding in enumerate(findings):
            left, top, width, height = finding.outline.box
            places = [(left + width * x, top + height * y) for x, y in self.random.uniform(0, 1, (400, 2))]
            step = 2 / self.user.canvas.scale
            around = [(step, 0), (-step, 0), (0, step), (0, -step)]
            clear = (
                p for p in places if all(self.results.finding_at(np.add(p, d)) is finding for d in around)
            )
            self.do(purpose, "click", next(clear, finding.outline.center), *[SHIFT] * bool(number))

    def digit(self, label):
        return DIGITS[self.user.session.state.labels.index(label)]

    def correct(self, shapes):
        for _ in range(3):
            if wrong := [found for found in self.results.findings if found not in self.pairs(shapes)]:
                self.select("reject", wrong)
                self.do("reject", "press", "Del")
        for label in self.user.session.state.labels:
            if misnamed := [f for f, shape in self.pairs(shapes).items() if shape.label == label != f.label]:
                self.select("relabel", misnamed)
                self.do("relabel", "press", self.digit(label))
        chosen = self.user.tasks.repairing.label
        missed = [shape for shape in shapes if shape not in self.pairs(shapes).values()]
        for shape in sorted(missed, key=lambda shape: (shape.label != chosen, shape.label)):
            self.add(shape, shapes)
        self.do("next photo", "press", "Shift+D")

    def add(self, shape, shapes):
        if not self.user.window.commands["add_tool"].isChecked() or self.results.selection:
            self.do("add", "press", "V")
        if self.user.tasks.repairing.label != shape.label:
            self.do("choose a class", "press", self.digit(shape.label))
        left, top, width, height = shape.box
        point = tuple(shape.outline.center + self.random.normal(0, AIM, 2) * (width, height))
        margin = 0.05 * max(width, height)
        box = (left - margin, top - margin), (left + width + margin, top + height + margin)
        for gesture in [("click", point)] * (not self.results.finding_at(point)) + [("drag", *box)]:
            before = len(self.results.findings)
            self.do("add", *gesture)
            if shape in self.pairs(shapes).values():
                return
            if len(self.results.findings) > before:
                self.do("redo a poor outline", "press", "Ctrl+Z")
        for gesture in [("press", "P"), *(("click", corner) for corner in _corners(shape.box))]:
            self.do("draw by hand", *gesture)
        for key in ("Return", "Y"):
            self.do("draw by hand", "press", key)

    def export(self, folder):
        self.do("export", "press", "Ctrl+E")
        dialog = self.user.window.findChild(ExportDialog)
        dialog.folder.setText(str(folder))  # In place of the folder that is offered, beside the photos.
        if not self.counting:
            self.do("export", "tick", dialog.exports["yolo"])
        self.do("export", "press", "Return")


def _corners(box):
    left, top, width, height = box
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def by_hand(truth):
    labels = [label for annotated in truth for label in sorted(shape.label for shape in annotated.shapes)]
    return 3 * len(labels) + sum(a != b for a, b in zip([None, *labels], labels)) + len(truth)


def run(user, counting, suite, photos, scratch):
    truth = read_dataset([suite / "truth.json"]).photos[:photos]
    job = Job(user, counting)
    user.drop(*(annotated.photo.path for annotated in truth))
    job.do("import and search", "drop", *sorted((suite / "teach").glob("*.json")))
    job.do("import and search", "press", "R")
    for annotated in truth:
        assert user.session.photo.source == annotated.photo
        job.correct(annotated.shapes)
    job.export(scratch)
    with (scratch / "counts.csv").open(encoding="utf-8-sig") as file:
        counts = [
            +Counter({k: int(n) for k, n in row.items() if k != "photo"}) for row in csv.DictReader(file)
        ]
    exact = sum(got == Counter(shape.label for shape in a.shapes) for got, a in zip(counts, truth))
    objects = sum(len(annotated.shapes) for annotated in truth)
    print(f"{suite.name}: {objects} objects; the exported counts are exact in {exact} of {len(truth)} photos")
    print(f"In the preset {user.session.state.settings.preset}:", end=" ")
    print(f"{job.actions.total()} actions, against {by_hand(truth)} by hand: {dict(job.actions)}")


if __name__ == "__main__":
    application = start.make_application()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        os.environ["XDG_STATE_HOME"] = folder
        window = start.open_window()
        window.showNormal()
        window.resize(1366, 768)
        QTest.qWaitForWindowActive(window)
        most = int(sys.argv[3]) if sys.argv[3:] else None
        run(User(window), sys.argv[1] == "count", Path(sys.argv[2]).absolute(), most, Path(folder, "out"))
        start.dismiss(window)
