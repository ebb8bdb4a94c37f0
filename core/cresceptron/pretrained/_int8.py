"""Linear layers that multiply in 8-bit integers, which an x86 processor does about twice as fast."""

from functools import partial
from typing import Any

import torch

_LARGEST_WEIGHT = 63
"""Without VNNI, two products are added in 16 bits. Larger weights would overflow that."""


def quantize(network: Any) -> None:
    """Change each of a network's linear layers, in place."""
    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            steps, weights = _in_steps(layer.weight.data, _LARGEST_WEIGHT)
            packed = torch.ops.onednn.qlinear_prepack(weights.round().to(torch.int8), None)
            zeros = torch.zeros(len(steps), dtype=torch.long)
            layer.forward = partial(_linear, packed, steps.ravel(), zeros, layer.bias)
            del layer.weight


def _in_steps(rows: Any, largest: int) -> tuple[Any, Any]:
    """Each row has a step of its own. A few tokens are huge, and one step for all would blur the rest."""
    steps = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-9) / largest
    return steps, rows / steps


def _linear(packed: Any, weight_steps: Any, zeros: Any, bias: Any, tokens: Any) -> Any:
    steps, scaled = _in_steps(tokens, 127)
    rounded = scaled.add_(128.5).to(torch.uint8)
    products = torch.ops.onednn.qlinear_pointwise(
        rounded, 1.0, 128, packed, weight_steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return torch.addcmul(bias, products, steps, out=products)
