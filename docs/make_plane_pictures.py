"""Make the pictures of the network's inside from the demo: python docs/make_plane_pictures.py"""

import os
import tempfile

from make_pictures import IMAGES, do, rest
from PIL import Image, ImageQt

from cresceptron_app.console import start

GAP = 12


def main() -> None:
    window = start.open_window()
    window.showNormal()
    window.resize(1366, 768)
    do(window, "light", "reset_layout", "demo", "planes")
    results, panel = window.tasks.results, window.workspace.planes.panel
    results.select(next(finding for finding in results.findings if finding.label == "cup"))

    def look() -> Image.Image:
        rest(window)
        return ImageQt.fromqimage(panel.grab().toImage())

    def save(name: str, left: Image.Image, right: Image.Image) -> None:
        both = Image.new("RGB", (left.width + GAP + right.width, left.height), "white")
        both.paste(left)
        both.paste(right, (left.width + GAP, 0))
        both.save(IMAGES / f"{name}.png", optimize=True)

    overview = look()
    part = panel.overview.figure.rows[2].tiles[0]
    panel.open_plane(part.layer, part.plane)
    save("planes", overview, look())
    panel.setCurrentWidget(panel.why)
    look().save(IMAGES / "planes-why.png", optimize=True)
    panel.setCurrentWidget(panel.backtracking)
    panel.backtracking.slider.setValue(4)
    parts = look()
    panel.backtracking.slider.setValue(7)
    save("planes-backtracking", parts, look())
    start.dismiss(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch)
        application = start.make_application()
        main()
