"""Carrying a correction from one frame of a video along its track."""

from collections.abc import Iterator, Sequence

import numpy as np

from cresceptron import Finding, Identity
from cresceptron.formats.photos import Photo
from cresceptron.geometry import Outline
from cresceptron_app.console.tasks.results import Results


def along_track(
    results: Results, photos: Sequence[Photo], here: Identity, finding: Finding
) -> Iterator[tuple[Identity, Finding]]:
    """The same object in the video's other frames, less those that the user has marked done."""
    video = Photo.from_key(here.path).path
    for photo in photos if finding.track else ():
        if photo.path == video and photo.key != here.path and not results.sheet_of(photo.key).done:
            for other in results.objects_in(photo.key):
                if other.track == finding.track:
                    yield results.identities[photo.key], other


def carried(outline: Outline, source: Finding, target: Finding) -> Outline:
    """An outline that was drawn for one finding, moved and stretched as its box is in another frame."""
    (x, y, width, height), (left, top, across, down) = source.outline.box, target.outline.box
    wider, taller = across / max(width, 1), down / max(height, 1)
    return outline.transformed(
        np.array([[wider, 0, left - wider * x], [0, taller, top - taller * y], [0, 0, 1]])
    )
