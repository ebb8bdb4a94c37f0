"""Make the pictures of the console and of its limits from the demo: python docs/make_pictures.py"""

import os
import tempfile
import time
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from make_limits import save_limits
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from cresceptron import Outline, Prompt, Scale
from cresceptron_app.console import start
from cresceptron_app.console.shell.window import MainWindow
from cresceptron_resources import DEMO

IMAGES = Path(__file__).parent / "images"


def rest(window: MainWindow) -> None:
    """Wait until the worker has been idle for a moment."""
    calm = 0
    while calm < 30:
        QTest.qWait(1)
        calm = calm + 1 if window.tasks.session.worker.idle else 0
        time.sleep(0.005)


def do(window: MainWindow, *commands: str) -> None:
    for name in commands:
        window.commands[name].trigger()
        rest(window)


def save(window: MainWindow, name: str) -> None:
    rest(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def eigenspace(window: MainWindow) -> None:
    window.tabs.open_in_eigenspace(DEMO / "turntable/train.csv")
    rest(window)
    panel = window.eigenspace.panel
    panel.importer.build.click()
    panel.space.which.setCurrentIndex(1)
    rest(window)
    panel.open_query(DEMO / "turntable/views/house_p348_l-30.jpg")
    save(window, "eigenspace")


def main() -> None:
    window = start.open_window()
    window.showNormal()
    window.resize(1366, 768)
    tasks = window.tasks
    do(window, "light", "reset_layout", "demo", "planes")
    tasks.results.select(next(finding for finding in tasks.results.findings if finding.label == "cat"))
    save(window, "console")

    do(window, "planes", "next", "next", "recognize")
    save(window, "console-counting")

    tasks.bounding.set_scale(Scale(0.25, 0.25, "mm"))
    do(window, "recognize_all", "done", "count")
    tasks.bounding.for_all = False
    photo = tasks.session.photo
    assert photo
    corners = [(0.04, 0.05), (0.75, 0.05), (0.75, 0.95), (0.04, 0.95)]
    tasks.bounding.set_region(Outline.of([(x * photo.width, y * photo.height) for x, y in corners]))
    save(window, "console-measuring")

    do(window, "count", "dark", "next", "next", "draw_tool")
    photo = tasks.session.photo
    assert photo
    tasks.outlining.propose(
        Prompt((0.78 * photo.width, 0.03 * photo.height, 0.19 * photo.width, 0.23 * photo.height))
    )
    save(window, "console-teaching")

    do(window, "light")
    eigenspace(window)
    start.dismiss(window)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    application = start.make_application()
    with tempfile.TemporaryDirectory() as scratch:
        # The pictures neither show nor change the settings of whoever makes them.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        os.environ["XDG_STATE_HOME"] = scratch
        main()
    save_limits(IMAGES / "limits.png")
