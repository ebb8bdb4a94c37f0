"""Time the console: start-up, a click, a 24-megapixel photo, a folder of 10,000, and every stall.

    python tests/benchmarks/console.py [SUITE]

SUITE is a folder with `teach/` (LabelMe) and `photos/`; with none, only the demo is used. The window opens
on the screen if there is one (use `xvfb-run -a -s "-screen 0 1920x1080x24"`), and offscreen otherwise.
A stall is the longest gap between two ticks of a 1 ms timer on the GUI thread. "Busy" is the most
processor time that the thread used in one gap, which other programs on the machine disturb less.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cresceptron import Prompt

FIRST_PAINT = """
import os, sys
from cresceptron_app.console.panels.welcome import Welcome
from cresceptron_app.main import main
Welcome.paintEvent = lambda *_: os._exit(0)
main([])
"""


def start_up():
    times = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True, stderr=subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
    print(f"{'Start, to the first paint (median of 5)':52}{1000 * statistics.median(times):9.0f}")


class Bench:
    def __init__(self):
        from PySide6.QtCore import Qt, QTimer

        from cresceptron_app.console import dialogs, start

        dialogs.ask = lambda *_: "Discard"
        self.application = start.make_application()
        self.window = start.open_window()
        self.close = lambda: start.dismiss(self.window)
        self.tasks, self.canvas, self.session = (
            self.window.tasks,
            self.window.canvas,
            self.window.tasks.session,
        )
        self.stall = self.worst = self.busy = self.last_busy = 0.0
        self.heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.heart.timeout.connect(self.beat)
        self.rest(until=self.window.windowHandle().isExposed)
        self.heart.start()
        self.last = time.perf_counter()

    def beat(self):
        now = time.perf_counter()
        self.stall, self.last = max(self.stall, now - self.last), now
        self.busy, self.last_busy = max(self.busy, time.thread_time() - self.last_busy), time.thread_time()

    def rest(self, until=None):
        """Run the event loop until the worker is idle, and the window has painted the outcome."""
        from PySide6.QtCore import QEventLoop, QTimer

        loop, poll, calm = QEventLoop(), QTimer(interval=1), []

        def check():
            calm.append((until or (lambda: self.session.worker.idle))())
            if calm[-3:] == [True] * 3:
                loop.quit()

        poll.timeout.connect(check)
        poll.start()
        loop.exec()
        poll.stop()

    def time(self, name, *steps, until=None):
        """Print the median and the longest time of the steps, and the longest stall in any."""
        times, self.stall, self.last = [], 0.0, time.perf_counter()
        self.busy, self.last_busy = 0.0, time.thread_time()
        for step in steps:
            began = time.perf_counter()
            step()
            self.rest(until)
            times.append(1000 * (time.perf_counter() - began))
        self.worst = max(self.worst, self.stall)
        problem = self.session.message.text if self.session.message.error else ""
        figures = statistics.median(times), max(times), 1000 * self.stall, 1000 * self.busy
        print(f"{name:52}" + "".join(f"{figure:9.0f}" for figure in figures), problem)

    def do(self, name):
        return self.window.commands[name].trigger

    def open(self, *paths):
        return lambda: self.window.opening.open(paths)

    def click(self, x, y):
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest

        return lambda: QTest.mouseClick(self.canvas, Qt.LeftButton, pos=self.canvas.place_of(x, y).toPoint())

    def drags(self):
        photo, size = self.session.photo, self.session.window.size
        place = self.tasks.drawing.place_window
        return [lambda n=n: place(photo.width * n / 40, photo.height / 2, size) for n in range(5, 35)]

    def recognize_all(self):

        self.tasks.batch.recognize_all()

    def centers(self):
        return [finding.outline.center for finding in self.tasks.results.findings]


def demo(bench):
    bench.time("Load the kernels, in the background", lambda: None)
    bench.time("Open the demo", bench.do("demo"))
    bench.time("Click to recognize (demo)", *(bench.click(*center) for center in bench.centers() * 3))
    bench.time("Next photo", bench.do("next"), bench.do("next"))
    bench.time("Recognize the tray", bench.do("recognize"))
    bench.time(f"Draw its {len(bench.centers())} results in each style", *[bench.do("next_style")] * 4)
    slider = bench.window.workspace.results.slider
    bench.time("Move the confidence slider", *(lambda n=n: slider.setValue(n) for n in range(30, 51)))
    bench.time("Accept a result", *[bench.do("accept")] * 5)
    bench.time("Correct one and teach it", lambda: (bench.do("correct")(), bench.do("class")()))
    bench.time("Undo it", bench.do("undo"), bench.do("undo"))
    bench.time("Open Look inside", bench.do("planes"))
    bench.time("Drag the attention window, with the planes", *bench.drags())
    bench.time("Close Look inside", bench.do("planes"))
    bench.time("Open the Eigenspace", lambda: bench.window.tabs.setCurrentIndex(1))
    bench.time("Come back", bench.window.tabs.show_cresceptron)
    bench.time("Change the theme", bench.do("dark"), bench.do("light"))


def large_photo(bench, folder):
    import cv2
    from PySide6.QtCore import QPointF

    from cresceptron_resources.demo_project import PHOTOS

    cv2.imwrite(str(folder / "24.jpg"), cv2.resize(cv2.imread(str(min(PHOTOS.iterdir()))), (6000, 4000)))
    bench.time("24 megapixels: open", bench.open(folder / "24.jpg"))
    bench.time("24 megapixels: recognize", bench.do("recognize"))
    bench.time("24 megapixels: click", *(bench.click(*center) for center in bench.centers()))
    bench.time("24 megapixels: zoom, a step", *[bench.do("zoom_in")] * 16)
    bench.time("24 megapixels: pan, a step", *[lambda: bench.canvas.pan(QPointF(40, 25))] * 20)
    bench.do("fit")()
    bench.time("24 megapixels: drag the attention window, a step", *bench.drags())
    bench.time(
        "24 megapixels: propose an outline",
        lambda: bench.tasks.outlining.propose(Prompt((300, 300, 2000, 2000))),
    )
    bench.time("24 megapixels: learn", lambda: (bench.tasks.teaching.select("cup"), bench.do("class")()))


def large_folder(bench, folder):
    from cresceptron_resources.demo_project import PHOTOS

    (folder / "many").mkdir()
    first = shutil.copy(min(PHOTOS.iterdir()), folder / "many" / "0.jpg")
    for number in range(1, 10_000):
        os.link(first, folder / "many" / f"{number}.jpg")
    album, bar = bench.tasks.album, bench.window.workspace.strip.horizontalScrollBar()
    bench.time("10,000 photos: list, and show the first", bench.open(folder / "many"))
    jumps = [lambda n=n: bar.setValue(bar.maximum() * n // 10) for n in range(1, 11)]
    bench.time("10,000 photos: scroll far, and fill the strip", *jumps)
    bench.recognize_all()
    bench.time(
        "10,000 photos: next photo, during Recognize all",
        *[bench.do("next")] * 20,
        until=lambda: bench.session.photo.source == album.photos[album.index],
    )
    bench.time("10,000 photos: cancel", bench.window.status.cancel)
    # The rest get the first photo's results, as if the run had gone to its end.
    for photo in album.photos:
        bench.tasks.results.keep(photo.identify(), bench.tasks.results.of(album.photos[0].key))
    bench.time("10,000 photos: go to the least certain", *[bench.do("least_certain")] * 3)
    bench.time("10,000 photos: open the table of counts", bench.do("count"))
    bench.time("10,000 photos: reject, with the table", bench.do("reject"))
    bench.time("10,000 photos: open the gallery, and close it", *[bench.do("gallery")] * 2)


def suite(bench, folder):
    bench.do("new")()
    bench.time(
        f"{folder.name}: import the lessons", lambda: bench.tasks.teaching.import_files([folder / "teach"])
    )
    bench.time(f"{folder.name}: open the folder", bench.open(folder / "photos"))
    truth = json.loads((folder / "truth.json").read_text())
    names = {image["id"]: Path(image["file_name"]).name for image in truth["images"]}
    places = {photo.name: place for place, photo in enumerate(bench.tasks.album.photos)}
    times = []
    for annotation in truth["annotations"][:30]:
        bench.tasks.album.go(places[names[annotation["image_id"]]])
        bench.rest()
        left, top, width, height = annotation["bbox"]
        began = time.perf_counter()
        bench.click(left + width / 2, top + height / 2)()
        bench.rest()
        times.append(1000 * (time.perf_counter() - began))
    print(f"{folder.name + ': click to recognize':52}{statistics.median(times):9.0f}{max(times):9.0f}")
    bench.time(f"{folder.name}: recognize all {len(places)}", bench.recognize_all)


def main():
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = scratch
        print(f"{'Milliseconds':52}{'median':>9}{'longest':>9}{'stall':>9}{'busy':>9}")
        start_up()
        bench = Bench()
        demo(bench)
        large_photo(bench, Path(scratch))
        large_folder(bench, Path(scratch))
        for folder in sys.argv[1:]:
            suite(bench, Path(folder))
        print(f"{'Worst stall of the GUI thread':70}{1000 * bench.worst:9.0f}")
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        bench.close()


if __name__ == "__main__":
    main()
