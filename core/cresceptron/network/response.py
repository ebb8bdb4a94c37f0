"""The network run forward over a whole picture, layer by layer."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import kernel, uint64
from cresceptron._support.threads import single_threaded_blas
from cresceptron.network.counting import counted_level
from cresceptron.network.layers import CORNERS, NODE, blur, cone, detect, reduce_nodes, spacing, squash
from cresceptron.network.planes import LEVELS, Network
from cresceptron.network.primitives import ZeroCrossings


@single_threaded_blas()
def first_level(network: Network, inputs: Array) -> dict[int, Array]:
    """Layers 0 to 3, each as (planes, rows, columns), from the input planes."""
    design, (s, t) = network.settings.design, network.settings.sigmoid
    h, weights = design.h, network.levels[1].weights
    padded = np.pad(inputs, ((0, 0), (h, h), (h, h)))
    patches = sliding_window_view(padded, inputs.shape[1:], (1, 2)).transpose(1, 2, 0, 3, 4)
    taps = (2 * h + 1) ** 2 * len(inputs)
    # With every plane tapping the same nodes, regular detection is one matrix product.
    z = (np.float32(1 if t else s) * weights.reshape(-1, taps)) @ patches.reshape(taps, -1)
    detected = np.clip(z, 0, 1, out=z).reshape(-1, *inputs.shape[1:])
    if t:
        squash(z.reshape(-1), 0, z.size, s, t)
    reduced = reduce_nodes(detected, NODE // design.primitive.node)
    return {0: inputs, 1: detected, 2: reduced, 3: blur_planes(reduced, design.radii[0], design.reaches[0])}


def upper_level(network: Network, level: int, below: Array) -> dict[int, Array]:
    """The two layers of a level from 2 to 6, from the output layer of the level below."""
    design, planes = network.settings.design, network.levels[level]
    detected = detect_planes(below, planes.inputs, planes.weights, spacing(level), *network.settings.sigmoid)
    blurred = blur_planes(detected, design.radii[level - 1], design.reaches[level - 1])
    return {2 * level: detected, 2 * level + 1: blurred}


def first_output(network: Network, inputs: Array) -> Array:
    """Layer 3 alone."""
    if isinstance(network.settings.design.primitive, ZeroCrossings):
        return counted_level(network, inputs)
    return first_level(network, inputs)[3]


def last_layer(network: Network, inputs: Array) -> Array:
    """Layer 13. Its node (0, 0) sees the fovea that starts `slack` nodes in from the input's corner."""
    maps = first_output(network, inputs)
    for level in LEVELS[1:]:
        maps = upper_level(network, level, maps)[2 * level + 1]
    return maps


def peaks(planes: Array) -> Array:
    """Each plane's greatest response. No response is below 0, so their bits order as they do."""
    flat, size, stride = _flat(planes)
    return _greatest(flat.view(np.int32), size, stride, *planes.shape).view(np.float32)


def detect_planes(below: Array, inputs: Array, weights: Array, r: int, s: float, t: float) -> Array:
    """A subsampled detection layer. Its maps are `r` nodes smaller than those `below`."""
    flat, size, stride = _flat(below)
    taps = np.maximum(inputs, 0).astype(np.int64) * size + r * CORNERS @ (1, stride)
    out, count = _shrunk(len(inputs), below, r, stride)
    _detect_all(_flat(out)[0], _flat(out)[1], count, flat, taps, weights, s, t)
    return out


def blur_planes(planes: Array, radius: float, reach: int) -> Array:
    """A blurring layer. Its maps are 2 × `reach` nodes smaller than the `planes`."""
    if not reach:
        return planes
    flat, size, stride = _flat(planes)
    offsets, weights = cone(radius, reach)
    out, count = _shrunk(len(planes), planes, 2 * reach, stride)
    _blur_all(_flat(out)[0], _flat(out)[1], count, len(planes), flat, size, offsets @ (1, stride), weights)
    return out


def _flat(planes: Array) -> tuple[Array, int, int]:
    """The array that the planes are a view of, and its steps from plane to plane and from row to row."""
    count, rows, columns = planes.shape
    size, stride = planes.strides[0] // 4, planes.strides[1] // 4
    length = max((count - 1) * size + (rows - 1) * stride + columns, 0) if count else 0
    return np.lib.stride_tricks.as_strided(planes, (length,), (4,)), size, stride


def _shrunk(count: int, like: Array, by: int, stride: int) -> tuple[Array, int]:
    """Empty maps, `by` nodes smaller but with the same stride, and the length of the run that covers one."""
    rows, columns = like.shape[1] - by, like.shape[2] - by
    return np.empty((count, rows, stride), np.float32)[:, :, :columns], (rows - 1) * stride + columns


@kernel
def _detect_all(
    out: Array, step: int, count: int, source: Array, taps: Array, weights: Array, s: float, t: float
) -> None:
    for plane in range(len(taps)):
        detect(out, plane * step, count, source, taps[plane], weights[plane], s, t)


@kernel
def _blur_all(
    out: Array, step: int, count: int, planes: int, source: Array, size: int, taps: Array, weights: Array
) -> None:
    for plane in range(planes):
        blur(out, plane * step, count, source, plane * size, taps, weights)


@kernel
def _greatest(source: Array, size: int, stride: int, count: int, rows: int, columns: int) -> Array:
    greatest, line = np.zeros(count, np.int32), np.empty(columns, np.int32)
    for plane in range(count):
        line[:] = 0
        for row in range(rows):
            for i in range(uint64(columns)):
                line[i] = max(line[i], source[uint64(plane * size + row * stride) + i])
        for value in line:
            greatest[plane] = max(greatest[plane], value)
    return greatest
