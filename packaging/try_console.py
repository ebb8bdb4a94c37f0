"""Open the installed console's demo, and visit the panels that load on demand. For `try_install.py`."""

import sys
import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from cresceptron_app.console import start


def main() -> None:
    start.make_application()
    window = start.open_window()
    sys.excepthook = sys.__excepthook__
    session, problems = window.tasks.session, []
    session.said.connect(lambda message: problems.extend([message.text] * message.error))

    def settle() -> None:
        QTest.qWait(50)
        while not session.worker.idle:
            time.sleep(0.02)  # `qWait` keeps the interpreter from the worker while it waits.
            QTest.qWait(1)

    QTest.mouseClick(window.workspace.welcome.buttons["demo"], Qt.MouseButton.LeftButton)
    settle()
    found = [finding.label for finding in window.tasks.results.findings]
    window.workspace.toggle("Look inside")
    settle()
    planes = window.workspace.planes.panel
    planes.setCurrentWidget(planes.growth)
    settle()
    window.tabs.setCurrentIndex(1)
    settle()
    start.dismiss(window)
    print("The demo's first photo holds:", ", ".join(found))
    if problems or not (found and planes.growth.plot and window.eigenspace.panel):
        sys.exit(f"The console did not work. {' '.join(problems)}")


if __name__ == "__main__":
    main()
