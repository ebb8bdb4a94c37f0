"""What each layer is called, and what it does, in words for someone who is learning the network."""

from cresceptron import LAYERS, counted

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


def about_inputs(layer: int, inputs: int) -> str:
    if layer == 0:
        return "Its input is the fovea itself."
    if LAYERS[layer].kind == "classes":
        return (
            f"It takes the best of {counted(inputs, 'example')}, shown with their responses. Why has the sum."
        )
    if pools(layer):
        return f"Its input, and that pattern's {counted(inputs - 1, 'part')} with weights. Click to go down."
    return f"{counted(inputs, 'input')}, with weights. Click one to go down."


def about_parents(parents: int) -> str:
    return f"It feeds {counted(parents, 'plane')}. Click one to go up." if parents else "It feeds no plane."


def pools(layer: int) -> bool:
    """Whether its planes only pass on those of the layer below, made tolerant of a shift."""
    return LAYERS[layer].kind in ("node reduction", "blurring")
