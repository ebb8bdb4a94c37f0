"""What searches have learned from turntable views, as plain arrays. It can always be learned again."""

import json
from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from cresceptron._knowledge.state import State
from cresceptron._pose.views import SWITCHES, reusable
from cresceptron._storage.manifest import from_manifest, to_manifest
from cresceptron._support.arrays import Array
from cresceptron.eigenspace.lessons import object_id
from cresceptron.network import cache


def to_arrays(state: State) -> dict[str, Array]:
    """Only what this state uses: nothing of a removed object or of a forgotten example."""
    chosen = state.eigenspaces.lessons.views
    objects = [o.id for o in state.eigenspaces.untaught if (state.settings, o.id) in chosen]
    if not objects:
        return {}
    views, grown = tuple(view for id_ in objects for view in chosen[state.settings, id_]), reusable(state)
    index = {
        "fingerprint": cache.fingerprint(state.settings),
        "objects": objects,
        "views": to_manifest(State(grown.network, views, {view.label: SWITCHES for view in views})),
        "lengths": {view.id: len(view.png) for view in views},
        "grown": [example.id for example in grown.examples],
    }
    return {
        "index": np.frombuffer(json.dumps(index).encode(), np.uint8),
        "crops": np.frombuffer(b"".join(view.png for view in views), np.uint8),
        **cache.to_arrays(grown.network),
    }


def restore(state: State, arrays: Mapping[str, Array]) -> None:
    """Fill the state's cache, unless the arrays are absent or stale. Raises if they are damaged."""
    index = json.loads(arrays["index"].tobytes()) if arrays else {}
    if index.get("fingerprint") != cache.fingerprint(state.settings):
        return
    spans = dict(zip(index["lengths"], pairwise(accumulate(index["lengths"].values(), initial=0))))
    views = from_manifest(index["views"], lambda id_: arrays["crops"][slice(*spans[id_])].tobytes()).examples
    known = {example.id: example for example in views + state.examples}
    examples, network = tuple(known[id_] for id_ in index["grown"]), cache.from_arrays(state.settings, arrays)
    if len(network.exemplars) != len(examples):
        raise ValueError("the network does not match its lessons")
    lessons = state.eigenspaces.lessons
    lessons.grown = examples, network
    for id_ in index["objects"]:
        lessons.views[state.settings, id_] = tuple(view for view in views if object_id(view.id) == id_)
