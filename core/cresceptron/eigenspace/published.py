"""The method as Murase and Nayar published it, with none of this program's departures."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.progress import Progress
from cresceptron._support.threads import in_parallel
from cresceptron.eigenspace.appearance import Appearance
from cresceptron.eigenspace.model import Model
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.pictures import read_reduced
from cresceptron.eigenspace.segmentation import cut_out
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.vectors import Vectorizer

SIDE = 64
"""Chosen: the paper leaves the size open. Twice as many pixels each way changed little but the time."""

UNIVERSAL_DIMENSIONS, OWN_DIMENSIONS = 30, 10
"""Chosen: the paper leaves the numbers open too, and its curves are level by these."""


class PublishedModel(Model):
    """The object is the one whose g_k passes nearest in the universal space, and f_k gives its angles.

    Only distances inside the eigenspaces count, so too few dimensions lose the answer.
    """

    @staticmethod
    def normalize(picture: Array, cropped: bool) -> Array:
        """The square round the object's box, at a fixed size. All zero if there is only backdrop."""
        layers = cut_out(picture, cropped)
        if not cropped:
            left, top, width, height = cv2.boundingRect((layers[..., 3] > 127).view(np.uint8))
            if not width:
                return np.zeros((SIDE, SIDE, 4), np.uint8)
            side = max(width, height)
            shift = np.array([[1, 0, (side - width) / 2 - left], [0, 1, (side - height) / 2 - top]])
            layers = cv2.warpAffine(layers, shift, (side, side))
        return cv2.resize(layers, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _fit(self, objects: Sequence[Turntable], gray: bool, progress: Progress) -> None:
        self.vectorize = Vectorizer(gray, None, SIDE)
        vectors = [self.vectorize(each) for each in in_parallel(self._views, objects, progress, self.FITTING)]
        self.universal = Space.fit(np.concatenate(vectors), 1, UNIVERSAL_DIMENSIONS)
        for done, (turntable, own) in enumerate(zip(objects, vectors)):
            progress(done, len(objects), self.FITTING)
            for appearances, space in (
                (self.appearances, Space.fit(own, 1, OWN_DIMENSIONS)),
                (self._naming, self.universal),
            ):
                appearances[turntable.name] = replace(Appearance.of(turntable, own, space), published=True)

    def _views(self, turntable: Turntable) -> Array:
        pictures = (read_reduced(view.picture, turntable.cropped, view.source) for view in turntable.views)
        return np.stack([self.normalize(picture, turntable.cropped) for picture in pictures])
