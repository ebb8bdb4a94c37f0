"""How examples become network, and leave it again. Each function makes a new state."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cresceptron._knowledge.proposal import object_within
from cresceptron._knowledge.state import State
from cresceptron._support.errors import CresceptronError
from cresceptron._support.progress import Progress, silent
from cresceptron._support.threads import single_threaded_blas
from cresceptron.examples import Example, Switches
from cresceptron.network import clutter
from cresceptron.network.circuit import Circuit
from cresceptron.network.growth import before_lesson, grow, observe, upper_weights
from cresceptron.network.novelty import grow_by_response
from cresceptron.network.planes import PICTURE_MARGIN, Exemplar, Imprint, Network
from cresceptron.network.retina import Retina
from cresceptron.network.settings import Settings


def first_switches(settings: Settings) -> Switches:
    """Those of a new class. The paper's full scan is too slow to repeat at every angle unasked."""
    return Switches(mirror=settings.design.screened, any_angle=settings.design.screened)


def teach(state: State, example: Example) -> State:
    """Learn one more example. A new label makes a class."""
    switches = state.classes.get(example.label, first_switches(state.settings))
    return replace(
        state,
        network=_learned(state.network, [_imprint(example, state.settings)]),
        examples=(*state.examples, example),
        classes={**state.classes, example.label: switches},
    )


def forget(state: State, ids: Collection[str]) -> State:
    """Drop examples. A class goes with its last example.

    Later lessons may have shared the planes of a forgotten one, so they are grown again from their imprints.
    The network is then the one that the remaining examples alone would have grown.
    """
    alive = {example.label for example in state.examples if not example.counter and example.id not in ids}
    kept = [n for n, example in enumerate(state.examples) if example.label in alive and example.id not in ids]
    untouched = sum(place == n for place, n in enumerate(kept))
    later = [state.network.exemplars[n].imprint for n in kept[untouched:]]
    studies = state.studies
    for label in state.classes.keys() - alive - set(state.eigenspaces.names):
        studies = studies.relabeled(label, None)
    return replace(
        state,
        studies=studies,
        network=_learned(before_lesson(state.network, untouched), later),
        examples=tuple(state.examples[n] for n in kept),
        classes={label: switches for label, switches in state.classes.items() if label in alive},
    )


def regrow(state: State, settings: Settings, progress: Progress = silent) -> State:
    """Grow a new network from the examples alone."""
    imprints = []
    for done, example in enumerate(state.examples):
        progress(done, len(state.examples), "Growing the network")
        imprints.append(_imprint(example, settings))
    return replace(state, network=_learned(Network(settings), imprints), studies=state.studies.unsampled())


@single_threaded_blas()
def _imprint(example: Example, settings: Settings) -> Imprint:
    retina, gaze = Retina(example.image), example.window.gaze
    inputs = settings.design.primitive.planes(retina.fovea(gaze, settings.margin))
    outline = example.outline.transformed(to_fovea := np.linalg.inv(gaze))
    weights, energy, _ = observe(inputs, outline, settings)
    if settings.design.screened and (inner := object_within(retina, example.outline)) is not example.outline:
        with suppress(CresceptronError):  # A box whose only edges are in its corners is learned whole.
            weights, energy, _ = observe(inputs, inner := inner.transformed(to_fovea), settings)
            outline = inner
    # Chance is measured on the example's own patterns, so that it does not depend on other lessons.
    shares = [shares.ravel() for shares, _ in upper_weights(energy)]
    circuit = Circuit(settings, weights, np.concatenate([np.ones(1, np.float32), *reversed(shares)]))
    chance = [circuit.respond(inputs).values[0] for inputs in clutter.fixations(settings.preset)]
    picture = retina.fovea(gaze, max(PICTURE_MARGIN, settings.margin))
    return Imprint(picture, outline, float(energy.sum()), float(np.mean(chance)), float(np.std(chance)))


@single_threaded_blas()
def _learned(network: Network, imprints: Sequence[Imprint]) -> Network:
    settings = network.settings
    inputs = [settings.design.primitive.planes(imprint.fovea(settings.margin)) for imprint in imprints]
    lessons = [observe(seen, each.outline, settings) for seen, each in zip(inputs, imprints)]
    levels, planes = (grow if settings.design.novelty else grow_by_response)(network, lessons)
    grown = Network(settings, levels)
    exemplars = [
        Exemplar(plane, imprint, float(Circuit.of(grown, plane).respond(seen).values[0]))
        for plane, imprint, seen in zip(planes, imprints, inputs)
    ]
    return replace(grown, exemplars=(*network.exemplars, *exemplars))
