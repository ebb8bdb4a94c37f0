"""Linear layers that multiply in 8-bit integers, which an x86 processor does about twice as fast."""

from functools import partial
from typing import Any

import numpy as np
import torch

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel

_LARGEST_WEIGHT = 63
"""Without VNNI, two products are added in 16 bits. Larger weights would overflow that."""


def quantize(network: Any) -> None:
    """Change each of a network's linear layers, in place."""
    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            weights, steps = _in_steps(layer.weight.data, _LARGEST_WEIGHT)
            packed = torch.ops.onednn.qlinear_prepack((weights - 128).view(torch.int8), None)
            zeros = torch.zeros(len(steps), dtype=torch.long)
            layer.forward = partial(_linear, packed, steps.ravel(), zeros, layer.bias)
            del layer.weight


def _in_steps(rows: Any, largest: int) -> tuple[Any, Any]:
    """Each row has a step of its own. A few tokens are huge, and one step for all would blur the rest."""
    levels, steps = map(torch.from_numpy, _rounded(rows.numpy().reshape(-1, rows.shape[-1]), largest))
    return levels.view(rows.shape), steps.view(*rows.shape[:-1], 1)


@kernel
def _rounded(rows: Array, largest: int) -> tuple[Array, Array]:
    """Levels, in which 128 is zero, and steps. It reads a row twice, where PyTorch would take five passes."""
    levels, steps, bits = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32), rows.view(np.int32)
    for n in range(len(rows)):
        peak = np.int32(0)
        for k in range(rows.shape[1]):  # Floats without their signs are in the order of their bits.
            peak = max(peak, np.int32(bits[n, k] & 0x7FFFFFFF))
        steps[n] = np.maximum(np.int32(peak).view(np.float32), 1e-9) / largest
        scale = np.float32(1 / steps[n])
        for k in range(rows.shape[1]):
            levels[n, k] = np.int32(rows[n, k] * scale + np.float32(128.5))
    return levels, steps


def _linear(packed: Any, weight_steps: Any, zeros: Any, bias: Any, tokens: Any) -> Any:
    rounded, steps = _in_steps(tokens.contiguous(), 127)
    products = torch.ops.onednn.qlinear_pointwise(
        rounded, 1.0, 128, packed, weight_steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return torch.addcmul(bias, products, steps, out=products)
