"""How quickly the plane browser follows the attention window and the scroll bar, in the whole console.

python tests/benchmarks/planes.py [LESSONS ...]

The objects are made up, unless LabelMe files or folders are given: then they come first.
"""

import itertools
import math
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.pop(0)  # This folder's console.py would hide the tests' console/.
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

import scenes
from console.user import User
from cresceptron import Project, inspection
from cresceptron._knowledge import teaching
from cresceptron.formats.lessons import import_lessons
from cresceptron_app.cli.terminal import print_table
from cresceptron_app.console import start
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_resources import DEMO

SECONDS = 2
EVENTS_A_SECOND = 60


def grow(project, examples, enough):
    seeds = itertools.count()
    for example in examples:
        if not enough(project.state):
            project.state = teaching.teach(project.state, example)
    while not enough(project.state):
        project.learn(*scenes.toy(next(seeds)))
    return project


def measure(view, act):
    """Call `act` as a mouse would. Returns the view's updates a second, and the longest stall in ms."""
    loop, mouse, pulse = QEventLoop(), QTimer(), QTimer()
    updates, beats, steps = [], [time.perf_counter()], itertools.count(1)
    counting = view.updated.connect(lambda: updates.append(1))
    mouse.timeout.connect(lambda: act(next(steps)))
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    for timer, interval in ((mouse, 1000 // EVENTS_A_SECOND), (pulse, 2)):
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        timer.start(interval)
    QTimer.singleShot(1000 * SECONDS, loop.quit)
    loop.exec()
    mouse.stop()
    pulse.stop()
    view.disconnect(counting)
    return len(updates) / (beats[-1] - beats[0]), 1000 * np.diff(beats).max()


def drag(user, view):
    canvas, window = user.canvas, user.session.window

    def place(step):
        x, y = window.x + 150 * math.sin(step / 20), window.y + 80 * math.sin(step / 13)
        return canvas.place_of(x, y).toPoint()

    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=place(0))
    figures = measure(view, lambda step: QTest.mouseMove(canvas, place(step)))
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=place(0))
    assert user.session.window is not window
    return figures


def scroll(user, view):
    """Drag the scroll bar so fast that every update is of planes not seen before."""
    bar = view.grid.verticalScrollBar()
    return measure(view, lambda step: bar.setValue(step * 997 % bar.maximum()))


def rows(user, name, project):
    user.session.set_state(project.state)
    user.window.use_tool(Tool.WINDOW)
    panel, counts = user.workspace.planes.panel, inspection.plane_counts(project.state)
    largest = max(counts, key=counts.get)
    for title, show, gesture in (
        ("drag, Overview", lambda: panel.setCurrentWidget(panel.overview), drag),
        ("drag, Plane", lambda: panel.open_plane(10, 0), drag),
        (f"drag, Layer of {counts[largest]:,}", lambda: panel.open_layer(2 * largest + 1), drag),
        (f"scroll, Layer of {counts[largest]:,}", lambda: None, scroll),
    ):
        show()
        user.settle()
        rate, stall = gesture(user, panel.currentWidget())
        user.settle()
        yield name, f"{sum(counts.values()):,}", title, f"{rate:.1f}", f"{stall:.0f}"


def main(lessons):
    source = Project()
    if lessons:
        import_lessons(source, lessons)
    networks = {
        "25 objects": (Project(), lambda state: len(state.examples) >= 25),
        "25 objects, paper": (Project("paper"), lambda state: len(state.examples) >= 25),
        "20,000 planes": (Project(), lambda state: sum(inspection.plane_counts(state).values()) >= 20_000),
        "20,000 in a layer": (
            Project(vigilance=1),
            lambda state: max(inspection.plane_counts(state).values()) >= 20_000,
        ),
    }
    start.make_application()
    user = User(start.open_window())
    user.window.showNormal()
    user.window.resize(1920, 1050)
    user.window.opening.open([DEMO / "photos/1-collage.jpg"])
    user.settle()
    user.workspace.toggle("Look inside")
    user.settle()
    table = []
    for name, (project, enough) in networks.items():
        table += rows(user, name, grow(project, source.state.examples, enough))
    start.dismiss(user.window)
    print(f"A 1920×1050 window, with {EVENTS_A_SECOND} mouse events a second for {SECONDS} s.")
    print_table(["network", "planes", "gesture, view", "updates/s", "longest stall, ms"], table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)
        main([Path(path) for path in sys.argv[1:]])
