"""What each layer is called, and what it does, in words for someone who is learning the network."""

from cresceptron.network.layers import LAYERS

MEANINGS = {
    "input": "The fovea's edges, one plane for each kind and direction.",
    "pattern detection": "Each plane answers to one small pattern of edges, wherever it is (like AND).",
    "node reduction": "Each node keeps the best response of a small block below it (like OR).",
    "blurring": "Each node keeps the best response near it, so a part may move a little (like OR).",
    "subsampled detection": "Each plane joins up to four parts from the level below into one (like AND).",
    "classes": "One plane for each class. Its response is the confidence.",
}


def layer_title(layer: int) -> str:
    level, kind = LAYERS[layer].level, LAYERS[layer].kind
    return f"Layer {layer}: {kind}" + (f" (level {level})" if level else "")


def meaning(layer: int) -> str:
    return MEANINGS[LAYERS[layer].kind]
