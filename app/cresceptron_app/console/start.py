"""Start the application and open its window."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from cresceptron import warm_up
from cresceptron_app.cli.terminal import stopping_signals
from cresceptron_app.console import theme
from cresceptron_app.console.session import Session
from cresceptron_app.console.shell.window import MainWindow
from cresceptron_app.console.worker import explain
from cresceptron_resources import ICON


def run(paths: Sequence[Path]) -> int:
    """Open the console on a project, photos or folders, and return its exit status when it closes."""
    application = make_application()
    window = open_window()
    for number in stopping_signals():
        signal.signal(number, lambda number, _: _end(window, number))
    QTimer.singleShot(0, window, lambda: window.opening.start([Path(path) for path in paths]))
    return application.exec()


def _end(window: MainWindow, number: int) -> None:
    """Complete any exports, then die of the signal. The next start offers back any unsaved work."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def end() -> None:
        try:
            window.tasks.session.close()
            window.tasks.batch.close()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    QTimer.singleShot(0, window, end)


def make_application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("Cresceptron")
    application.setApplicationName("Cresceptron")
    application.setDesktopFileName("cresceptron")
    application.setWindowIcon(QIcon(str(ICON)))
    application.setStyle("Fusion")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    theme.use(str(QSettings().value("scheme", "system")))
    # A repaint takes the GIL back hundreds of times, and each time waits this long for a busy worker.
    sys.setswitchinterval(0.0002)
    _collect_garbage_here(application)
    return application


def open_window() -> MainWindow:
    session = Session()

    def report(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            session.complain(explain(error))

    sys.excepthook = report
    window = MainWindow(session)
    window.show()
    session.worker.submit(lambda _: warm_up(), lambda _: gc.freeze(), background=True)
    return window


def dismiss(window: MainWindow) -> None:
    """End a scripted console, asking nothing. PySide can crash at exit if a window is still showing."""
    window.tasks.close()
    window.hide()


def _collect_garbage_here(owner: QObject) -> None:
    """Collect cycles on the GUI thread alone: Qt crashes if the worker happens to destroy a widget."""
    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=500)

    def collect() -> None:
        _, young, middle = gc.get_count()
        gc.collect(2 if middle > 10 else 1 if young > 10 else 0)

    timer.timeout.connect(collect)
    timer.start()
