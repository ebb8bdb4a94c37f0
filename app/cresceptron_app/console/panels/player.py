"""The bar under the canvas, for a video or a camera."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QSlider, QSpinBox, QToolButton, QVBoxLayout, QWidget

from cresceptron_app.console import theme, wording
from cresceptron_app.console.actions import Actions
from cresceptron_app.console.tasks.wiring import Tasks
from cresceptron_app.console.widgets import ElidedLabel, dialog_buttons, row, with_tip

_MOST_FRAMES = 10**9


class Player(QWidget):
    def __init__(self, tasks: Tasks, actions: Actions) -> None:
        super().__init__()
        self.tasks, self.playing, self.watching = tasks, tasks.playing, tasks.watching
        self.buttons = {
            name: QToolButton() for name in ("play", "frames", "line_tool", "clear_line", "camera")
        }
        for name, button in self.buttons.items():
            button.setDefaultAction(actions[name])
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider = with_tip(QSlider(Qt.Orientation.Horizontal), "Drag to go through the video")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.time, self.counts = theme.label(), ElidedLabel()
        self.state = ElidedLabel()
        self.device = with_tip(QSpinBox(prefix="Camera ", maximum=9), "Which camera, if there are several")
        self.device.setKeyboardTracking(False)
        self.device.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        play, frames, line, clear, camera = self.buttons.values()
        top = row(play, self.slider, self.state, self.time, self.device, frames, line, clear, camera)
        for widget in (self.slider, self.state):
            top.setStretchFactor(widget, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(top)
        layout.addWidget(self.counts)
        self.slider.valueChanged.connect(self._scrub)
        self.device.valueChanged.connect(self.watching.switch)
        for signal in (self.playing.changed, self.watching.changed):
            signal.connect(self._refresh)
        tasks.tracks.changed.connect(self._show_counts)
        self.hide()

    def _scrub(self, place: int) -> None:
        self.playing.pause()
        self.playing.go(place)

    def _refresh(self) -> None:
        playing, camera = self.playing, self.watching.camera
        self.setVisible(bool(playing.frames or camera))
        for widget in (self.slider, self.time, self.buttons["frames"]):
            widget.setVisible(not camera)
        for widget in (self.state, self.buttons["camera"]):
            widget.setVisible(bool(camera))
        self.device.setVisible(bool(camera and isinstance(camera.device, int)))
        moving = playing.playing or self.watching.live
        self.buttons["play"].defaultAction().setIcon(theme.icon("mdi6.pause" if moving else "mdi6.play"))
        self.state.set_text("Live. Space freezes a frame." if moving else "Frozen. Teach, then press Space.")
        for box in (self.slider, self.device):
            box.blockSignals(True)
        self.device.setValue(self.watching.number)
        self.slider.setRange(0, max(len(playing.frames) - 1, 0))
        self.slider.setValue(playing.place)
        for box in (self.slider, self.device):
            box.blockSignals(False)
        if playing.times:
            self.time.setText(f"{_clock(playing.times[playing.place])} / {_clock(playing.times[-1])}")

    def _show_counts(self) -> None:
        census, parts = self.tasks.tracks.census, []
        for name, counts in census.counts.items():
            classes = ", ".join(f"{wording.short(label, 16)} {n:,}" for label, n in counts.most_common())
            parts.append(f"{name.capitalize()}: {classes or 0}.")
        self.counts.set_text("  ".join(parts) if census.distinct or census.line else "")


class FramesDialog(QDialog):
    def __init__(self, tasks: Tasks, parent: QWidget) -> None:
        super().__init__(parent)
        self.playing = tasks.playing
        self.setWindowTitle("Choose the frames")
        numbers, form = [photo.frame or 0 for photo in self.playing.frames], QFormLayout(self)
        self.first = QSpinBox(maximum=_MOST_FRAMES, value=numbers[0])
        self.last = QSpinBox(maximum=_MOST_FRAMES, value=numbers[-1])
        stride = numbers[1] - numbers[0] if len(numbers) > 1 else 1
        self.stride = QSpinBox(minimum=1, maximum=_MOST_FRAMES, value=stride)
        form.addRow("First frame", self.first)
        form.addRow("Last frame", self.last)
        form.addRow("Take one in", self.stride)
        form.addRow(dialog_buttons(self, "Choose"))

    def accept(self) -> None:
        self.playing.choose_frames(slice(self.first.value(), self.last.value() + 1, self.stride.value()))
        super().accept()


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
