"""How examples become network, and leave it again. Each function makes a new state."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import single_threaded_blas
from cresceptron.examples import Example, Switches
from cresceptron.network import clutter
from cresceptron.network.circuit import Circuit, strips_of
from cresceptron.network.growth import grow, keep, observe
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, Network
from cresceptron.network.retina import Retina
from cresceptron.network.settings import Settings


@single_threaded_blas()
def teach(state: State, example: Example) -> State:
    """Learn one more example. A new label makes a class."""
    settings, retina, gaze = state.settings, Retina(example.image), example.window.gaze
    outline = example.outline.transformed(np.linalg.inv(gaze))
    inputs = settings.design.primitive.planes(retina.fovea(gaze, settings.margin))
    patterns, energy = observe(inputs, outline, settings)
    network, plane = grow(state.network, patterns, energy)
    circuit = Circuit(network, plane)
    chance = [circuit.respond(strips).values[0] for strips in clutter.fixations(settings.preset)]
    exemplar = Exemplar(
        plane=plane,
        picture=retina.fovea(gaze, PICTURE_MARGIN),
        outline=outline,
        energy=float(energy.sum()),
        own=float(circuit.respond(strips_of(inputs, settings)).values[0]),
        chance=float(np.mean(chance)),
        spread=float(np.std(chance)),
    )
    switches = Switches(mirror=settings.design.screened)
    return replace(
        state,
        network=replace(network, exemplars=(*network.exemplars, exemplar)),
        examples=(*state.examples, example),
        classes={**state.classes, example.label: state.classes.get(example.label, switches)},
    )


def forget(state: State, ids: Collection[str]) -> State:
    """Drop examples, and the planes that only they used. A class goes with its last example."""
    alive = {example.label for example in state.examples if not example.counter and example.id not in ids}
    kept = [n for n, example in enumerate(state.examples) if example.label in alive and example.id not in ids]
    return replace(
        state,
        network=keep(state.network, kept),
        examples=tuple(state.examples[n] for n in kept),
        classes={label: switches for label, switches in state.classes.items() if label in alive},
    )


def regrow(state: State, settings: Settings, progress: Progress = silent) -> State:
    """Grow a new network from the examples alone."""
    grown = replace(state, network=Network(settings), examples=())
    for done, example in enumerate(state.examples):
        progress(done, len(state.examples), "Growing the network")
        grown = teach(grown, example)
    return grown
