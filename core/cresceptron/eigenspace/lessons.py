"""An object's views as examples that the Cresceptron can learn."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace.pictures import read_reduced
from cresceptron.eigenspace.plain import backdrop
from cresceptron.eigenspace.segmentation import cut_out
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.examples import Example, cut_example
from cresceptron.geometry import Outline
from cresceptron.network.planes import Network
from cresceptron.network.settings import Settings

_CLOSEST = {"pose": 12, "light": 50, "tilt": 15}
"""Chosen: views that are closer than this, in degrees, look the same to the network."""

_MOST_CANDIDATES = 72
"""Chosen to bound the time that one object takes to teach."""


@dataclass(eq=False)
class LessonCache:
    """What searches have learned from the views. It is no part of a project's truth, and changes in place."""

    views: dict[tuple[Settings, str], tuple[Example, ...]] = field(default_factory=dict)
    """The views that were chosen to be taught, by the settings and the object's id."""
    grown: tuple[tuple[Example, ...], Network] | None = None
    """The lessons that were last taught, in order, and the network that they grew."""


def object_id(example_id: str) -> str:
    """The id of the turntable object that an example is a view of."""
    return example_id.partition("-")[0]


def candidates(turntable: Turntable) -> Iterator[Example]:
    """Views worth trying, each as far as can be from those before. An id starts with the object's."""
    layout = turntable.layout
    units = np.array([_CLOSEST[axis.name] for axis in layout.axes])
    start = [axis.place(None) for axis in layout.axes]

    def apart(place: Array) -> Array:
        return np.asarray((np.abs((layout.places - place + 180) % 360 - 180) / units).max(1))

    number, nearest = int(apart(np.array(start)).argmin()), np.full(len(turntable.views), np.inf)
    for _ in range(_MOST_CANDIDATES):
        view = turntable.views[number]
        photo, outline = _outlined(
            read_reduced(view.picture, turntable.cropped, view.source), turntable.cropped
        )
        with suppress(CresceptronError):  # The object may be too thin from this side.
            example = cut_example(photo, outline, turntable.name)
            yield replace(example, id=f"{turntable.id}-{number}", turntable=True)
        nearest = np.minimum(nearest, apart(layout.places[number]))
        number = int(nearest.argmax())
        if nearest[number] < 1:
            return


def _outlined(picture: Array, cropped: bool) -> tuple[Image, Outline]:
    """The view with room round it, as a photo would have, and the object's outline."""
    margin, layers = max(picture.shape[:2]) // 2, cut_out(picture, cropped)
    transparent = picture.shape[2] == 4
    photo = cv2.cvtColor(layers, cv2.COLOR_RGBA2RGB) if transparent else picture
    fill = [0] * 3 if transparent else backdrop(picture)[0].tolist()
    border = cv2.BORDER_REPLICATE if cropped and not transparent else cv2.BORDER_CONSTANT
    photo = cv2.copyMakeBorder(photo, margin, margin, margin, margin, border, value=fill)
    mask = cv2.morphologyEx(np.pad(layers[..., 3], margin), cv2.MORPH_CLOSE, np.ones((3, 3)))
    outline = Outline.from_mask(mask > 200, tolerance=0.8)
    # Without an alpha channel, a hole is as likely to be paint of the backdrop's color.
    return photo, outline if transparent else Outline(outline.parts)
