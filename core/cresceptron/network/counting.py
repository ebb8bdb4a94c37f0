"""Level 1 for input planes that hold only 0 and 1, as zero-crossings do.

The weights are the responses observed, so z is a count of edges. Counts fit in bytes, and the sigmoid keeps
their order, so it can wait until after node reduction. `response.first_level` gives the same, slowly.
"""

import numpy as np

from cresceptron._support.arrays import Array
from cresceptron._support.kernels import float32, int64, kernel, uint64
from cresceptron.network.layers import NODE, blur, cone, squash
from cresceptron.network.planes import Network


def counted_level(network: Network, inputs: Array) -> Array:
    """Layer 3, as (planes, rows, columns), from (planes, rows, columns) input planes of a node a pixel."""
    design, weights = network.settings.design, network.levels[1].weights
    rows, columns = inputs.shape[1] // NODE, inputs.shape[2] // NODE
    h, reach = design.h, design.reaches[0]
    padded = np.pad(
        inputs[:, : NODE * rows + h, : NODE * columns + h].astype(np.uint8), ((0, 0), (h, 0), (h, 0))
    )
    # Split into the phases of a node, each tap reads one run. The last map is blank, and fills up the fours.
    stride, phases = columns + h + 1, list(np.ndindex(NODE, NODE))
    maps = np.zeros((len(phases) + 1, len(inputs), rows + h + 1, stride), np.uint8)
    for (y, x), phase in zip(phases, maps):
        pixels = padded[:, y::NODE, x::NODE]
        phase[:, : pixels.shape[1], : pixels.shape[2]] = pixels
    plane, y, x, kind = np.nonzero(weights)
    down, across = np.transpose(phases)[:, :, None] + np.array([y, x])[:, None]
    taps = np.ravel_multi_index(
        (down % NODE * NODE + across % NODE, kind, down // NODE, across // NODE), maps.shape
    )
    starts = np.searchsorted(plane, np.arange(len(weights) + 1))
    offsets, heights = cone(design.radii[0], reach)
    out = np.empty((len(weights), rows - 2 * reach, stride), np.float32)
    blurring = offsets @ (1, stride), heights, out.shape[1] * stride - 2 * reach
    counting = maps.reshape(-1), np.ascontiguousarray(taps), starts, maps[:-1].size, rows * stride
    _count_all(out.reshape(-1), out.shape[1] * stride, *counting, *blurring, *network.settings.sigmoid)
    return out[:, :, : columns - 2 * reach]


@kernel
def _count_all(
    out: Array,
    step: int,
    maps: Array,
    taps: Array,
    starts: Array,
    blank: int,
    nodes: int,
    blur_taps: Array,
    heights: Array,
    count: int,
    s: float,
    t: float,
) -> None:
    """`taps` is (phases, n): offsets into `maps`, a plane's from its entry in `starts`."""
    size = uint64(nodes)
    sums, best, z = np.empty(size, np.uint8), np.empty(size, np.uint8), np.empty(size, np.float32)
    for plane in range(len(starts) - 1):
        first, end = starts[plane], starts[plane + 1]
        best[:] = 0
        for phase in taps:
            sums[:] = 0
            for k in range(first, end, 4):
                a, b = uint64(phase[k]), uint64(phase[k + 1] if k + 1 < end else blank)
                c = uint64(phase[k + 2] if k + 2 < end else blank)
                d = uint64(phase[k + 3] if k + 3 < end else blank)
                for i in range(size):
                    sums[i] += maps[a + i] + maps[b + i] + maps[c + i] + maps[d + i]
            for i in range(size):
                best[i] = max(best[i], sums[i])
        weight = float32(1 / (end - first))
        for i in range(size):
            z[i] = weight * float32(best[i])
        squash(z, int64(0), len(z), s, t)
        blur(out, plane * step, count, z, int64(0), blur_taps, heights)
