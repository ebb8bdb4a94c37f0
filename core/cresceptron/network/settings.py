"""The presets, and the one number that a user sets."""

from dataclasses import dataclass, replace
from functools import cached_property

from cresceptron._support.errors import CresceptronError
from cresceptron.network import top
from cresceptron.network.primitives import InhibitedEdges, Primitive, ZeroCrossings

VIGILANCE_RANGE = (0.5, 1.0)

ABOUT = 2.2
"""The drive at which an inner plane's response is "about 1". Chosen: 0.9."""


@dataclass(frozen=True)
class Preset:
    """Tuples run over levels 1 to 6. Distances are in nodes of 2 pixels."""

    primitive: Primitive
    vigilance: float
    h: int
    """Level 1 looks at (2h + 1)² input nodes."""
    radii: tuple[float, ...]
    """R of equation 3."""
    reaches: tuple[int, ...]
    """How far each blur looks. Under R - 1, it cuts the cone off."""
    novelty: tuple[float, ...] | None
    """A pattern is new if no plane is within `novelty` × (1 - vigilance) of it, by cosine.

    With none, it is new if no plane responds to it: see `novelty.py`.
    """
    steep: bool
    """Whether equations 1 and 2 set the inner sigmoids. If not, they are linear from 0 to 1."""
    screened: bool
    """Whether attention is screened and looks twice. If not, it scans every window once."""
    calibration: top.Calibration | None
    """The numbers of the top planes. With none, equations 1 and 2 set them."""
    pretrained: bool = False
    """Whether DINOv2's patches are further input planes, and SAM 2 traces borders."""


PRESETS = {
    "default": Preset(
        primitive=InhibitedEdges(),
        vigilance=0.8,
        h=0,
        radii=(16, 20, 24, 32, 48, 96),
        reaches=(0, 1, 1, 1, 1, 2),
        novelty=(0.5, 1.25, 0.7, 0.25, 0.1, 0.05),
        steep=False,
        screened=True,
        calibration=top.shipped("default"),
    ),
    "paper": Preset(
        primitive=ZeroCrossings(),
        vigilance=0.71,
        h=1,
        radii=(3, 3, 4, 6, 8, 96),
        reaches=(2, 2, 3, 5, 7, 4),
        novelty=None,
        steep=True,
        screened=False,
        calibration=None,
    ),
}
PRESETS["pretrained"] = replace(PRESETS["default"], calibration=top.shipped("pretrained"), pretrained=True)


@dataclass(frozen=True, init=False)
class Settings:
    preset: str
    vigilance: float
    """Higher, and the network shares fewer planes and wants a closer match."""

    def __init__(self, preset: str = "default", vigilance: float | None = None) -> None:
        if preset not in PRESETS:
            raise CresceptronError(f"there is no preset {preset!r}: choose {' or '.join(PRESETS)}")
        vigilance = PRESETS[preset].vigilance if vigilance is None else vigilance
        low, high = VIGILANCE_RANGE
        if not low <= vigilance <= high:
            raise CresceptronError(f"vigilance must be from {low} to {high}, not {vigilance}")
        object.__setattr__(self, "preset", preset)
        object.__setattr__(self, "vigilance", float(vigilance))

    @property
    def design(self) -> Preset:
        return PRESETS[self.preset]

    @cached_property
    def calibration(self) -> top.Calibration:
        """The top planes' numbers at this vigilance."""
        if self.design.calibration is None:
            return top.of_the_paper(self.vigilance)
        return self.design.calibration.raised(top.VIGILANCE_WEIGHT * (self.vigilance - self.design.vigilance))

    @property
    def sigmoid(self) -> tuple[float, float]:
        """s and T of the inner planes, whose weights are scaled so that z0 is 1.

        Equations 1 and 2: the response is about 1 at z = v × z0, and about 0 at half of that.
        """
        return (4 * ABOUT / self.vigilance, 3 * ABOUT) if self.design.steep else (1.0, 0.0)

    @property
    def slack(self) -> int:
        """How many nodes all the blurs together let a level-1 pattern stray."""
        return sum(self.design.reaches)

    @property
    def margin(self) -> int:
        """The pixels round the fovea that a strayed pattern can land on."""
        return 2 * (self.slack + 1)
