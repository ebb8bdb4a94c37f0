"""What the models see in one example. It depends on no other lesson."""

from typing import NamedTuple, cast

import numpy as np

from cresceptron._knowledge.proposal import is_rectangle
from cresceptron._knowledge.state import State
from cresceptron._support.arrays import Array
from cresceptron.examples import Example
from cresceptron.geometry import Outline, box_iou, scaling, transform, turning
from cresceptron.network.retina import Retina
from cresceptron.pretrained._dino import LENGTH, cover_of
from cresceptron.pretrained._sam import alone_in
from cresceptron.vision._patches.closeup import SIDE, CloseUp, close_up, with_hair
from cresceptron.vision._patches.vectors import read, unit
from cresceptron.vision.faces import face_likeness
from cresceptron.vision.search import oriented

VIEWS = (9, 16, 0), (5, 10, 0), (3, 7, 0), (6, 9, 90), (6, 9, 180), (6, 9, 270)
"""The patches across the object, those across the view, and its turn.

Chosen: the model minds size and angle.
"""

WAYS = oriented(0, False), oriented(0, True)
"""An example has a close-up as it was taught, and a mirrored one."""

GROUND = 0.7
"""A patch round the object is kept if its cosine to all that were kept is under this.

Chosen: a few dozen are.
"""

TRUSTED = 0.8
"""From this IoU with a taught outline up, SAM 2 sees the object as the user does.

Chosen: it is less for parts.
"""


class Patches(NamedTuple):
    vectors: Array
    """(n, LENGTH): the object's patches, in all views. Like `ground`, they are in half precision."""
    views: Array
    """(n,): each one's number in `VIEWS`."""
    places: Array
    """(n, 2): their middles, in the pixels of the example's crop."""
    ground: Array
    """(m, LENGTH): the sorts of patch round it."""
    traceable: Array
    """(): the IoU of the taught outline and SAM 2's, or of their boxes if a box was taught."""
    close: Array
    covers: Array
    """The vectors of its `close_ups`, one after the other, and their (WAYS, SIDE, SIDE) covers."""

    @property
    def close_ups(self) -> list[CloseUp]:
        return list(map(CloseUp, np.split(self.close, [np.count_nonzero(self.covers[0])]), self.covers))

    @property
    def sound(self) -> bool:
        """Whether the arrays fit together."""
        count, shapes = len(self.vectors), [array.shape for array in self]
        fitting = [(count, LENGTH), (count,), (count, 2), (len(self.ground), LENGTH), ()]
        fitting += (int((self.covers > 0).sum()), LENGTH), (len(WAYS), SIDE, SIDE)
        return shapes == fitting and set(self.views.tolist()) == set(range(len(VIEWS)))


def patches_of(state: State, index: int) -> Patches:
    exemplar = state.network.exemplars[index]
    if Patches not in exemplar.imprint.memo:
        example = state.examples[index]
        outline = exemplar.imprint.outline.transformed(example.window.gaze)
        exemplar.imprint.memo[Patches] = _seen(example, outline, face_likeness(exemplar.imprint))
    return cast(Patches, exemplar.imprint.memo[Patches])


def novel(vectors: Array, least: float) -> Array:
    """The numbers of the rows whose cosine to each earlier one of these is under `least`."""
    near, kept = vectors @ vectors.T >= least, np.ones(len(vectors), bool)
    for row in range(len(vectors)):
        if kept[row]:
            kept[row + 1 :] &= ~near[row, row + 1 :]
    return np.flatnonzero(kept)


def _seen(example: Example, outline: Outline, face: float) -> Patches:
    retina = Retina(example.image)
    traced, traceable = alone_in(retina, example.outline.box).outline, 0.0
    if traced.parts and is_rectangle(example.outline):
        traceable = box_iou(traced.box, example.outline.box)
        outline = traced if traceable > TRUSTED else outline
    elif traced.parts:
        own, other = (each.mask(retina.height, retina.width) for each in (outline, traced))
        traceable = float((own & other).sum() / max(int((own | other).sum()), 1))
    rows, ground = [], []
    for number, (span, side, turn) in enumerate(VIEWS):
        to_crop = (
            scaling(outline.size / span, *outline.center) @ turning(turn) @ scaling(1, -side / 2, -side / 2)
        )
        vectors, cover = read(retina, to_crop, side, side), cover_of(outline, to_crop, side)
        places = transform(to_crop, np.indices((side, side))[::-1].transpose(1, 2, 0) + 0.5)
        inside = cover >= 0.6 * cover.max()
        rows.append((vectors[inside].astype(np.float16), np.full(inside.sum(), number), places[inside]))
        if not turn:
            on_crop = ((places > 0) & (places < (retina.width, retina.height))).all(2)
            ground.append(vectors[on_crop & (cover_of(example.outline, to_crop, side) == 0)])
    around = np.concatenate(ground)
    firsts = around[novel(around, GROUND)]
    sorts = unit((firsts @ around.T >= GROUND) @ around).astype(np.float16)
    vectors, views, places = map(np.concatenate, zip(*rows))
    outline = with_hair(outline, face)
    close, covers = zip(*(close_up(retina, outline, example.window.gaze @ way) for way in WAYS))
    return Patches(
        vectors, views, places, sorts, np.array(traceable), np.concatenate(close), np.array(covers)
    )
