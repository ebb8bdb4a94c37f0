"""A photo made ready, on the worker, for the engine and for the screen."""

from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtGui import QImage

from cresceptron import Identity, Image, Retina
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Window, legal_size
from cresceptron_app.console.levels import Span, span_of


@dataclass(frozen=True, eq=False)
class OpenPhoto:
    name: str
    source: Photo | None
    identity: Identity
    retina: Retina
    levels: tuple[QImage, ...]
    """The photo at full size, then halved again and again, so that any zoom paints few pixels."""
    span: Span

    @classmethod
    def of(cls, image: Image, name: str, source: Photo | None = None) -> OpenPhoto:
        retina, identity = Retina(image), source.identify(image) if source else Identity(name)
        levels, span = [_for_painting(image)], span_of(image)
        while max(image.shape) > 512 and min(image.shape[:2]) > 1:
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            levels.append(_for_painting(image))
        return cls(name, source, identity, retina, tuple(levels), span)

    @property
    def key(self) -> str:
        """What results, drafts and lessons know this photo by."""
        return self.source.key if self.source else self.name

    @property
    def first_window(self) -> Window:
        """Where attention is when the photo is shown."""
        return Window(
            self.width / 2, self.height / 2, legal_size(max(min(self.width, self.height) / 2.5, 16))
        )

    @property
    def image(self) -> Image:
        return self.retina.image

    @property
    def width(self) -> int:
        return self.levels[0].width()

    @property
    def height(self) -> int:
        return self.levels[0].height()


def _for_painting(image: Image) -> QImage:
    """The picture in the format that Qt paints fastest. OpenCV fills it without holding the GIL."""
    height, width = image.shape[:2]
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    cv2.cvtColor(image, cv2.COLOR_RGB2BGRA, np.frombuffer(picture.bits(), np.uint8).reshape(height, width, 4))
    return picture
