"""Everything that a project holds, as one immutable value."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from cresceptron._codecs.palette import palette
from cresceptron._knowledge.studies import Studies
from cresceptron._results.counting import Counting
from cresceptron._results.sheets import Sheets
from cresceptron._support.errors import CresceptronError
from cresceptron.eigenspace import Eigenspaces
from cresceptron.examples import Example, Switches
from cresceptron.network.planes import Network
from cresceptron.network.settings import Settings


@lru_cache(maxsize=4)
def _memo(network: Network, taught: str) -> dict[Hashable, object]:
    """Only the last few are kept, since an undo history holds many networks."""
    return {}


@dataclass(frozen=True, eq=False)
class State:
    """A change makes a new state, so any thread may read one, and undo is keeping the old one."""

    network: Network
    """Grown from `examples`, and holding one exemplar for each, in the same order."""
    examples: tuple[Example, ...] = ()
    """In the order taught, counter-examples among them."""
    classes: Mapping[str, Switches] = field(default_factory=dict)
    """By label, oldest first. A class's place here is the number of its top plane."""
    eigenspaces: Eigenspaces = field(default_factory=Eigenspaces)
    sheets: Sheets = field(default_factory=Sheets)
    """The reviews of each photo."""
    counting: Counting = field(default_factory=Counting)
    colors: Mapping[str, str] = field(default_factory=dict)
    """As `#rrggbb`, by label. `palette` also has those of the classes that are not listed here."""
    studies: Studies = field(default_factory=Studies)
    """The done photos that have been learned from."""

    @property
    def memo(self) -> dict[Hashable, object]:
        """What searches have worked out. States that differ only in reviews and the like share it."""
        return _memo(self.network, self._taught)

    @cached_property
    def _taught(self) -> str:
        return repr((self.members, self.classes))

    @cached_property
    def members(self) -> dict[tuple[str, bool], list[int]]:
        """The numbers of the examples, by their label and by whether they are counter-examples."""
        members: dict[tuple[str, bool], list[int]] = {}
        for index, example in enumerate(self.examples):
            members.setdefault((example.label, example.counter), []).append(index)
        return members

    @property
    def settings(self) -> Settings:
        return self.network.settings

    @property
    def labels(self) -> list[str]:
        """Those that a detection can have: the classes, and turntable objects that are still to be taught."""
        return list(dict.fromkeys([*self.classes, *self.eigenspaces.names]))

    @property
    def counted_labels(self) -> list[str]:
        """Those that an object can have: `labels`, and any that only reviews still use."""
        reviewed = (r.label for sheet in self.sheets for r in sheet.reviews if r.verdict != "rejected")
        return list(dict.fromkeys([*self.labels, *reviewed]))

    @property
    def palette(self) -> Mapping[str, str]:
        """Every label's color."""
        return palette(self.labels, self.colors)

    def example(self, example_id: str) -> Example:
        for example in self.examples:
            if example.id == example_id:
                return example
        raise CresceptronError(f"the project has no example {example_id!r}")

    def switches(self, label: str) -> Switches:
        if label not in self.classes:
            raise CresceptronError(f"the project has no class {label!r}")
        return self.classes[label]
