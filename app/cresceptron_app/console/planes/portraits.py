"""An object as the fovea frames it, at the photo's own sharpness. Made on the worker."""

import cv2
import numpy as np
from PySide6.QtGui import QImage

from cresceptron import Affine, Retina, State
from cresceptron.examples import Example
from cresceptron.geometry import FOVEA, Outline, scaling
from cresceptron_app.console.pictures import to_qimage

SIDE = 320


def through(retina: Retina, gaze: Affine, outline: Outline) -> QImage:
    """What a gaze holds, dimmed outside the outline."""
    to_photo = gaze @ scaling(FOVEA / SIDE)
    picture = retina.view(to_photo, SIDE, SIDE)
    inside = outline.transformed(np.linalg.inv(to_photo)).mask(SIDE, SIDE)
    return to_qimage(cv2.copyTo(picture, inside.view(np.uint8), picture // 3))


def of_example(example: Example) -> QImage:
    return through(Retina(example.image), example.window.gaze, example.outline)


def caption(state: State, example: Example) -> str:
    return f"Lesson {state.examples.index(example) + 1}\n{'not ' * example.counter}{example.label}"
