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
    side, padded = 2 * design.h + NODE, np.pad(inputs.astype(np.uint8), ((0, 0), *[(design.h,) * 2] * 2))
    # One map for each pixel of a node's field, so that each tap of each phase reads one whole map.
    maps = np.zeros((side * side * len(inputs) + 1, rows * columns), np.uint8)
    for (y, x), shifted in zip(np.ndindex(side, side), maps[:-1].reshape(side * side, -1, rows, columns)):
        shifted[:] = padded[:, y::NODE, x::NODE][:, :rows, :columns]
    plane, y, x, kind = np.nonzero(weights)
    taps = np.array([((y + i) * side + x + j) * len(inputs) + kind for i, j in np.ndindex(NODE, NODE)])
    starts, reach = np.searchsorted(plane, np.arange(len(weights) + 1)), design.reaches[0]
    offsets, heights = cone(design.radii[0], reach)
    out = np.empty((len(weights), rows - 2 * reach, columns), np.float32)
    _count_all(
        out.reshape(-1),
        out.shape[1] * columns,
        out.shape[1] * columns - 2 * reach,
        maps,
        taps,
        starts,
        offsets @ (1, columns),
        heights,
        *network.settings.sigmoid,
    )
    return out[:, :, : columns - 2 * reach]


@kernel
def _count_all(
    out: Array,
    step: int,
    count: int,
    maps: Array,
    taps: Array,
    starts: Array,
    blur_taps: Array,
    heights: Array,
    s: float,
    t: float,
) -> None:
    """`taps` is (phases, n): rows of `maps`, a plane's from its entry in `starts`. The last map is blank."""
    size, blank = uint64(maps.shape[1]), len(maps) - 1
    sums, best, z = np.empty(size, np.uint8), np.empty(size, np.uint8), np.empty(size, np.float32)
    for plane in range(len(starts) - 1):
        first, end = starts[plane], starts[plane + 1]
        best[:] = 0
        for phase in taps:
            sums[:] = 0
            for k in range(first, end, 4):
                a, b = maps[phase[k]], maps[phase[k + 1] if k + 1 < end else blank]
                c, d = (
                    maps[phase[k + 2] if k + 2 < end else blank],
                    maps[phase[k + 3] if k + 3 < end else blank],
                )
                for i in range(size):
                    sums[i] += a[i] + b[i] + c[i] + d[i]
            for i in range(size):
                best[i] = max(best[i], sums[i])
        weight = float32(1 / (end - first))
        for i in range(size):
            z[i] = weight * float32(best[i])
        squash(z, int64(0), len(z), s, t)
        blur(out, plane * step, count, z, int64(0), blur_taps, heights)
