"""An outline while it is being drawn and corrected: a value, so that undo is keeping the old one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cresceptron import Finding, Points, Prompt
from cresceptron.geometry import Outline

Point = tuple[float, float]

Vertex = tuple[int, int]
"""The number of a ring, and a place in it."""


@dataclass(frozen=True, eq=False)
class Draft:
    outline: Outline | None = None
    """The closed rings."""
    path: tuple[Point, ...] = ()
    """The ring that is still open. With an outline, it will be a hole in it."""
    corrects: Finding | None = None
    """The result that the outline came from."""
    proposal: tuple[Prompt, Outline] | None = None
    """The box and clicks that were last answered, and the answer."""

    def __bool__(self) -> bool:
        return bool(self.outline or self.path)

    @property
    def prompt(self) -> Prompt | None:
        """What further clicks would add to. There is none after an edit by hand, which they would undo."""
        return self.proposal[0] if self.proposal and self.proposal[1] is self.outline else None

    @cached_property
    def rings(self) -> tuple[Points, ...]:
        return self.outline.rings if self.outline else ()

    def closed(self) -> Draft:
        ring = np.array(self.path, float)
        if self.outline:
            return replace(self, outline=Outline(self.outline.parts, (*self.outline.holes, ring)), path=())
        return replace(self, outline=Outline((ring,)), path=())

    def vertex_near(self, point: Point, reach: float) -> Vertex | None:
        return _nearest([np.hypot(*(ring - point).T) for ring in self.rings], reach)

    def edge_near(self, point: Point, reach: float) -> Vertex | None:
        """The place that a vertex would take, if it were put into the edge under the point."""
        distances = []
        for ring in self.rings:
            along, offset = np.roll(ring, 1, axis=0) - ring, point - ring
            share = np.clip((along * offset).sum(1) / np.maximum((along**2).sum(1), 1e-12), 0, 1)
            distances.append(np.hypot(*(offset - share[:, None] * along).T))
        return _nearest(distances, reach)

    def moved(self, vertex: Vertex, point: Point) -> Draft:
        ring = self.rings[vertex[0]].copy()
        ring[vertex[1]] = point
        return self._with_ring(vertex[0], ring)

    def inserted(self, vertex: Vertex, point: Point) -> Draft:
        return self._with_ring(vertex[0], np.insert(self.rings[vertex[0]], vertex[1], point, axis=0))

    def removed(self, vertex: Vertex) -> Draft:
        """Without that vertex; a triangle goes altogether."""
        return self._with_ring(vertex[0], np.delete(self.rings[vertex[0]], vertex[1], axis=0))

    def _with_ring(self, number: int, ring: Points) -> Draft:
        assert self.outline
        rings = [*self.rings[:number], ring, *self.rings[number + 1 :]]
        split = len(self.outline.parts)
        parts, holes = (tuple(r for r in group if len(r) >= 3) for group in (rings[:split], rings[split:]))
        return replace(self, outline=Outline(parts, holes)) if parts else Draft()


def _nearest(distances: list[Points], reach: float) -> Vertex | None:
    best = min(((d.min(), ring, int(d.argmin())) for ring, d in enumerate(distances)), default=None)
    return best[1:] if best and best[0] <= reach else None
