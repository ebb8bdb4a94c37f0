"""A project's turntable objects, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron.eigenspace import storage
from cresceptron.eigenspace.lessons import LessonCache
from cresceptron.eigenspace.model import Model
from cresceptron.eigenspace.normalization import is_gray
from cresceptron.eigenspace.published import PublishedModel
from cresceptron.eigenspace.turntable import Turntable

METHODS: dict[str, type[Model]] = {"default": Model, "paper": PublishedModel}


@dataclass(frozen=True, eq=False)
class Eigenspaces:
    """Every change returns a new value. The eigenspaces themselves are fitted on first use."""

    objects: tuple[Turntable, ...] = ()
    dimensions: int | None = None
    """The user's number of dimensions, or None to have it chosen from the data."""
    lessons: LessonCache = field(default_factory=LessonCache, repr=False)
    """Shared with every value that is made from this one."""
    _models: dict[tuple[str, bool, int | None], Model] = field(default_factory=dict, init=False, repr=False)

    def model(self, gray: bool = False, progress: Progress = silent, method: str = "default") -> Model:
        """The fitted eigenspaces. Color is compared only if both the objects and the query have it."""
        kind = method, gray or self._gray
        if (*kind, None) not in self._models:
            self._models[*kind, None] = self.method(method)(self.objects, kind[1], progress)
        if (*kind, self.dimensions) not in self._models:
            self._models[*kind, self.dimensions] = self._models[*kind, None].cut(self.dimensions)
        return self._models[*kind, self.dimensions]

    def method(self, name: str) -> type[Model]:
        """Raises if it is unknown, or if there is nothing to use it on."""
        if not self.objects:
            raise CresceptronError("the project has no turntable objects: build some first")
        if name not in METHODS:
            raise CresceptronError(f"there is no method {name!r}: choose from {', '.join(METHODS)}")
        return METHODS[name]

    def with_dimensions(self, dimensions: int | None) -> Eigenspaces:
        """The same objects in that many dimensions. What has been fitted is not fitted again."""
        spaces = replace(self, dimensions=dimensions)
        spaces._models.update({key: model for key, model in self._models.copy().items() if key[2] is None})
        return spaces

    @cached_property
    def _gray(self) -> bool:
        return all(is_gray(turntable.normalized).all() for turntable in self.objects)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(turntable.name for turntable in self.objects)

    @property
    def untaught(self) -> tuple[Turntable, ...]:
        """The objects whose views are not among the project's examples."""
        return tuple(turntable for turntable in self.objects if not turntable.taught)

    def __getitem__(self, name: str) -> Turntable:
        if name not in self.names:
            raise CresceptronError(f"the project has no turntable object {name!r}")
        return self.objects[self.names.index(name)]

    def with_objects(self, objects: Iterable[Turntable]) -> Eigenspaces:
        """Add the objects. One with a known name replaces the old one."""
        by_name = {turntable.name: turntable for turntable in (*self.objects, *objects)}
        return replace(self, objects=tuple(by_name.values()))

    def without(self, name: str) -> Eigenspaces:
        if name not in self.names:
            return self
        return replace(self, objects=tuple(o for o in self.objects if o.name != name))

    def renamed(self, old: str, new: str) -> Eigenspaces:
        if old not in self.names or old == new:
            return self
        if new in self.names:
            raise CresceptronError(
                f"{old!r} and {new!r} each have a manifold: remove one before merging them"
            )
        return replace(
            self, objects=tuple(replace(o, name=new) if o.name == old else o for o in self.objects)
        )

    def merged(self, base: Eigenspaces, theirs: Eigenspaces) -> Eigenspaces:
        """These objects, with what another writer did since `base`. If both built one name, both stay."""
        before, others = ({o.id: o for o in spaces.objects} for spaces in (base, theirs))
        kept = []
        for mine in self.objects:
            if other := others.pop(mine.id, None):
                untouched = mine.id in before and before[mine.id].name == mine.name
                name = other.name if untouched else mine.name
                kept.append(replace(mine, name=name, taught=mine.taught or other.taught))
            elif mine.id not in before:
                kept.append(mine)
        by_name: dict[str, Turntable] = {}
        for turntable in kept + [o for o in others.values() if o.id not in before]:
            while turntable.name in by_name:
                turntable = replace(turntable, name=f"{turntable.name} (2)", taught=False)
            by_name[turntable.name] = turntable
        dimensions = theirs.dimensions if self.dimensions == base.dimensions else self.dimensions
        return replace(self, objects=tuple(by_name.values()), dimensions=dimensions)

    def to_arrays(self) -> dict[str, Array]:
        return storage.to_arrays(self.objects, self.dimensions)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Eigenspaces:
        return cls(*storage.from_arrays(arrays))
